// Labels a reduced case, assesses it, and puts it into a DIR as the one that leads a finding.
#pragma once

#include "triage/store.h"
#include "triage/triage.h"

// Notes in the history the record of the case's cause, if there is one.
wr_catalog_match wr_filing_recognize(const wr_triage_settings *settings, const wr_finding *finding,
                                     wr_history *history);
// Fills in the reach and the suspects, where the assessment has none that still hold.
void wr_filing_assess(wr_arena *arena, const wr_triage_settings *settings,
                      const wr_finding *finding, wr_assessment *assessment);
// Writes the case's files, and adds it as the one to lead.
bool wr_filing_add_lead(const wr_triage_settings *settings, wr_store_addition addition,
                        bool *is_new, wr_error *error);
