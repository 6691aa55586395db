// Puts a reduced case into a DIR: finds the finding that it belongs to, and assesses it if it
// leads.
#pragma once

#include "triage/store.h"
#include "triage/triage.h"

// The id of the finding that the case belongs to, stored or not. The record of its cause, if there
// is one, is noted in the history.
const char *wr_filing_choose_id(wr_arena *arena, const wr_triage_settings *settings,
                                const wr_finding *finding, wr_history *history);
// Notes that record alone.
wr_catalog_match wr_filing_recognize(const wr_triage_settings *settings, const wr_finding *finding,
                                     wr_history *history);
// Fills in the reach and the suspects, where the assessment has none that still hold.
void wr_filing_assess(wr_arena *arena, const wr_triage_settings *settings,
                      const wr_finding *finding, wr_assessment *assessment);
// Writes the case's files, and adds it as the one to lead.
bool wr_filing_add_lead(const wr_triage_settings *settings, wr_store_addition addition,
                        bool *is_new, wr_error *error);
