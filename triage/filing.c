#include "triage/filing.h"

#include "core/base/file.h"
#include "triage/finding_files.h"
#include "triage/reach/reach.h"
#include "triage/reporting.h"
#include "triage/suspects/suspects.h"

wr_catalog_match wr_filing_recognize(const wr_triage_settings *settings, const wr_finding *finding,
                                     wr_history *history) {
  wr_catalog_match match = wr_catalog_find(settings->known.catalog, &settings->worker, finding);
  history->known_as = (char *)(match.record ? match.record->name : "");
  history->known_cause = (char *)(match.record ? match.record->cause : "");
  return match;
}

void wr_filing_assess(wr_arena *arena, const wr_triage_settings *settings,
                      const wr_finding *finding, wr_assessment *assessment) {
  wr_reach_find(arena, &settings->worker, finding, assessment);
  wr_suspects_find(arena, &settings->worker, finding, assessment);
}

bool wr_filing_add_lead(const wr_triage_settings *settings, wr_store_addition addition,
                        bool *is_new, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  addition.staged = wr_store_stage(&arena, settings->folder, error);
  if (!addition.staged) return false;
  if (!wr_finding_files_write(addition.staged, addition.id, addition.finding,
                              addition.history->assessment, &settings->worker, error)) {
    wr_folder_remove(addition.staged);
    return false;
  }
  if (!wr_store_add(settings->folder, &addition, is_new, error)) return false;
  // A campaign runs for long before it writes all reports. That tells the user of a missing Python.
  if (settings->in_campaign)
    wr_reporting_write_markdown(wr_store_path(&arena, settings->folder, addition.id), NULL);
  return true;
}
