// Replays the records with the tools that the fuzz targets link, and writes what identifies each
// there. Frames, messages and even the kind of a failure differ from build to build.
#include <stdio.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "fuzzers/harness/diagnosis.h"
#include "fuzzers/harness/known_causes.h"
#include "triage/causes/signature.h"
#include "triage/causes/triggers.h"
#include "triage/records/record.h"

static const double SAMPLE_SECONDS = 0.3;

// A limit strikes anywhere inside the endless loop. The frames that several runs share lead to the
// function that holds it.
static void keep_way_to_loop(const wr_case *test_case, wr_verdict *verdict) {
  enum { SAMPLES = 6 };
  wr_worker_settings settings = wr_diagnosis_worker(SAMPLE_SECONDS);
  wr_worker *worker = wr_worker_create(&settings);
  for (int i = 0; i < SAMPLES; i++) {
    WR_SCOPED_ARENA(arena);
    wr_worker_submit(worker, test_case, true);
    const wr_verdict *sample = wr_worker_collect(&arena, worker);
    // It may have been cut short before it got to the pass.
    if (!wr_verdict_ran_away(sample) ||
        !wr_strings_contain(WR_FIELD_STRINGS(sample, stack), "Pass::Run"))
      continue;
    size_t shared = wr_shared_outer_frames(verdict, sample);
    verdict->stack += verdict->n_stack - shared;
    verdict->n_stack = shared;
  }
  wr_worker_destroy(worker);
}

// A record's case is as small as its own bug allows. A new crash that strikes it first would be
// taken for that bug, but shows on less.
static bool needs_whole_case(wr_arena *arena, const wr_finding *finding) {
  enum { CANDIDATES = 40, LEAST_PERCENT = 80 };
  wr_reduce_settings settings = wr_diagnosis_settings(finding->verdict, 0, SAMPLE_SECONDS);
  settings.candidate_limit = CANDIDATES;
  wr_reduction less = wr_reduce(arena, finding->reduced, finding->verdict, &settings);
  return 100 * less.size >= LEAST_PERCENT * less.original_size &&
         !wr_triggers_first_lack(arena, finding,
                                 &(wr_finding){.reduced = less.test_case, .verdict = less.verdict});
}

static bool replay(const wr_record *record, wr_worker *worker, const char *folder,
                   wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *version = wr_toolchain_version(&arena, &(wr_toolchain){0});
  const char *file = wr_path_name(record->path);
  const char *name = wr_arena_substring(&arena, file, (size_t)(strrchr(file, '.') - file));
  const wr_case *test_case = wr_record_case(&arena, record);
  wr_verdict *verdict = test_case ? wr_worker_judge(&arena, worker, test_case) : NULL;
  if (!verdict || verdict->outcome == WR_OUTCOME(BAD_INPUT)) {
    printf("%s is refused by these tools, and suppresses nothing\n", name);
  } else if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) {
    printf("%s could not be replayed, and suppresses nothing: %s\n", name, verdict->reason);
  } else if (!wr_verdict_is_finding(verdict)) {
    printf("%s is fixed, and suppresses nothing\n", name);
  } else if (!wr_record_accounts_for(&arena, record, version, verdict)) {
    printf("%s fails in another way, and suppresses nothing: %s\n", name,
           wr_verdict_key(&arena, verdict));
  } else {
    if (wr_verdict_ran_away(verdict)) keep_way_to_loop(test_case, verdict);
    wr_finding *finding = wr_diagnosis_of_reduced(&arena, test_case, verdict).finding;
    finding->confirmed = !verdict->symptom->n_frames || needs_whole_case(&arena, finding);
    printf("%s is known%s as %s\n", name, finding->confirmed ? "" : ", in cases like its own,",
           wr_signature_text(&arena, finding->signature));
    return wr_known_causes_write(folder, name, finding, error);
  }
  return true;
}

static bool replay_all(wr_arena *arena, const char *source, const char *folder, wr_error *error) {
  wr_records records = {0};
  if (!wr_records_read_all_cases(arena, source, &records, error)) return false;
  if (!records.count) return WR_FAIL(error, "%s: there is no record", source);
  // What an earlier build left would go on suppressing a bug that is fixed.
  wr_folder_remove(folder);
  bool is_written = wr_folder_create(folder, error);
  wr_worker_settings settings = wr_diagnosis_worker(WR_TARGET_SECONDS);
  settings.effort = (wr_effort){0};
  wr_worker *worker = wr_worker_create(&settings);
  WR_FOREACH(record, &records) {
    // No target that is shipped compiles source, or runs another compiler.
    if (*record->test_case->compiler) continue;
    if (record->test_case->language == WR_LANGUAGE(SPIRV) ||
        record->test_case->language == WR_LANGUAGE(SPIRV_ASSEMBLY))
      is_written = is_written && replay(record, worker, folder, error);
  }
  wr_worker_destroy(worker);
  return is_written;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: wringer-replay-records RECORDS FOLDER_OF_THE_TARGETS\n", stderr);
    return WR_EXIT_BAD_INPUT;
  }
  WR_SCOPED_ARENA(arena);
  wr_error error;
  if (replay_all(&arena, argv[1], wr_path_join(&arena, argv[2], WR_KNOWN_FOLDER), &error))
    return WR_EXIT_OK;
  fprintf(stderr, "wringer-replay-records: %s\n", error.message);
  return WR_EXIT_BAD_INPUT;
}
