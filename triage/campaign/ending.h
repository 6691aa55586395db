// What a campaign does before it starts and before it may call itself clean.
#pragma once

#include "triage/campaign/campaign.h"

// Replays the folder's findings, and looks for passes that newly decline what the baseline takes.
// Failures are counted in `result`.
void wr_campaign_prepare(const wr_campaign_settings *settings, wr_campaign_result *result);
// Whether the folder holds a finding that fails the run: any open one, or only one that is new and
// that this run added.
bool wr_campaign_has_failed(const wr_triage_settings *settings, bool only_new);
// A case in the queue may show a new bug. So this reduces them until one does, or none is left.
void wr_campaign_drain(const wr_campaign_settings *settings, bool only_new,
                       wr_campaign_result *result);
// How many cases the last campaign on the folder got through the tools under test.
uint64_t wr_campaign_tested_count(const char *folder);
