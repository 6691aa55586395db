#include "tests/findings/records/reports.h"

#include "core/base/file.h"
#include "triage/filing.h"
#include "triage/reduction.h"
#include "triage/replay.h"
#include "triage/reporting.h"

// Sets the toolchain in `settings` to the first that fails as the record says. NULL if none does.
static const wr_verdict *replay(wr_arena *arena, const wr_record *record, wr_strings prefixes,
                                wr_triage_settings *settings) {
  for (size_t i = 0; i <= prefixes.count; i++) {
    settings->worker.toolchain_prefix = i ? prefixes.items[i - 1] : NULL;
    const wr_verdict *verdict = wr_record_replay(arena, record, settings->worker.toolchain_prefix);
    if (wr_record_matches(arena, record, verdict)) return verdict;
  }
  return NULL;
}

// Records are distinct causes already, so each gets a folder of its name and is never grouped.
static bool store(wr_arena *arena, const wr_triage_settings *settings, wr_device *device,
                  const wr_record *record, const wr_verdict *verdict, wr_error *error) {
  const wr_case *test_case = wr_record_case(arena, record);
  wr_finding *finding = wr_finding_create(arena, &settings->worker, test_case, test_case, verdict);
  wr_history *history = wr_history_create(arena);
  history->known_as = (char *)record->name;
  history->known_cause = (char *)record->cause;
  if (record->upstream) {
    history->mark = WR_MARK(FILED);
    history->url = (char *)record->upstream;
  }
  wr_second_opinion opinion =
      wr_replay_confirm(arena, &settings->worker, device, test_case, verdict);
  history->assessment->confirmed_by = (char *)opinion.confirmed_by;
  history->assessment->confirmation = (char *)opinion.reason;
  finding->confirmed = *opinion.confirmed_by != '\0';
  // The search for a recipe is slow where there is none, and the record knows that.
  if (record->reach && strcmp(record->reach, "none"))
    wr_filing_assess(arena, settings, finding, history->assessment);
  bool is_new;
  wr_store_addition addition = {record->name, finding, history, .must_lead = true};
  return wr_filing_add_lead(settings, addition, &is_new, error);
}

bool wr_records_write_reports(wr_arena *arena, wr_records records, const char *folder,
                              wr_strings prefixes, wr_strings *left_out, wr_error *error) {
  if (!wr_folder_create(wr_path_join(arena, folder, WR_FINDINGS_FOLDER), error)) return false;
  wr_device *device = wr_device_create(NULL, 0);
  bool is_stored = true;
  for (size_t i = 0; is_stored && i < records.count; i++) {
    WR_SCOPED_ARENA(scratch);
    const wr_record *record = &records.items[i];
    if (!strcmp(wr_path_name(wr_path_folder(&scratch, record->path)), "fixed")) continue;
    wr_triage_settings settings = {folder};
    // As for wr_record_replay: a reduced case that runs for a second never ends.
    if (!strcmp(record->kind, "hang")) settings.worker.timeout_seconds = 1;
    const wr_verdict *verdict = replay(&scratch, record, prefixes, &settings);
    if (verdict)
      is_stored = store(&scratch, &settings, device, record, verdict, error);
    else
      WR_PUSH(arena, left_out, record->name);
  }
  wr_device_destroy(device);
  return is_stored && wr_reporting_write(folder, error);
}
