// `wringer fuzz --patch`: its settings, and the account of what the campaign reached.
#pragma once

#include "cli/command.h"
#include "fuzzers/patch/patch.h"
#include "triage/campaign/campaign.h"
#include "triage/json.h"

// NULL without --patch. Otherwise it completes the settings, and seeds the campaign with the tests.
const wr_patch *wr_cli_patch_start(const wr_invocation *invocation, wr_campaign_settings *settings);
void wr_cli_patch_print(const wr_patch *patch, uint64_t runs);
void wr_cli_patch_add_json(cJSON *root, const wr_patch *patch);
// Whether any case has run a changed line. Where that cannot be told, another result shows it.
bool wr_cli_patch_was_reached(const wr_patch *patch);
