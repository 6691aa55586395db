// Nothing that is known to be wrong is proved. The prover is asked alone here, for in the judge the
// sampler would find most of these first.
#include <stdio.h>

#include "core/base/file.h"
#include "core/case/message.h"
#include "core/judge/worker.h"
#include "core/refinement/proof/prover.h"
#include "core/tools/passes/passes.h"
#include "tests/support/test.h"
#include "triage/records/record.h"

// Whether the verdict is one of wrong code from one module to another.
static bool is_refused(wr_arena *arena, const char *name, const wr_verdict *verdict) {
  wr_kind kind = wr_verdict_kind(verdict);
  if ((kind != WR_KIND(MISCOMPILE) && kind != WR_KIND(INTRODUCED_UB)) || !verdict->before.len ||
      !verdict->after.len)
    return false;
  // A proof speaks of an entry point's results. The interface has a checker of its own.
  if (verdict->symptom->difference == WR_DIFFERENCE(INTERFACE)) return false;
  wr_case *before = wr_case_create(arena), *after = wr_case_create(arena);
  before->shader = verdict->reference.len ? verdict->reference : verdict->before;
  after->shader = verdict->after;
  wr_question question = {before,
                          after,
                          {wr_pass_clauses(verdict->symptom->pass)},
                          {.prove_effort = WR_DEFAULT_PROVE_EFFORT / 4}};
  const char *reason;
  if (wr_prove(arena, &question, &reason) == WR_ASSURANCE(PROVED))
    fail_msg("%s is proved, but %s", name, verdict->reason);
  return true;
}

static void try_records(wr_arena *arena, const char *prefix) {
  wr_records records = {0};
  wr_error error;
  wr_strings folders = WR_STRINGS("tests/findings/miscompiles", "tests/findings/spirv-tools");
  WR_FOREACH(folder, &folders)
    assert_true(wr_records_read(arena, wr_test_source_path(arena, *folder), &records, &error));
  size_t count = 0;
  WR_FOREACH(record, &records) {
    if (record->test_case &&
        (!strcmp(record->kind, "miscompile") || !strcmp(record->kind, "introduced-ub")))
      count += is_refused(arena, record->path, wr_record_replay(arena, record, prefix));
  }
  assert_true(count >= 20);
  printf("%zu wrong pairs\n", count);
}

WR_TEST(no_record_is_proved) { try_records(arena, NULL); }

WR_TEST(no_record_of_the_newest_tools_is_proved) {
  try_records(arena, wr_test_newest_toolchain(arena));
}

WR_TEST(no_known_bug_is_proved) {
  const char *folder = wr_test_shared_path(arena, "known-bugs");
  wr_test_rows rows = wr_test_read_table(arena, wr_path_join(arena, folder, "index.tsv"));
  size_t count = 0;
  WR_FOREACH(row, &rows) {
    const char *name = row->items[0];
    if (strcmp(row->items[1], "miscompile") || strcmp(wr_path_extension(name), "spvasm")) continue;
    wr_worker_settings settings = {
        strstr(row->items[3], "debian") ? NULL : wr_test_newest_toolchain(arena)};
    wr_case *test_case = wr_test_case(arena, wr_path_join(arena, folder, name), row->items[2]);
    count += is_refused(arena, name, wr_judge_safely(arena, &settings, test_case));
  }
  assert_true(count >= 10);
  printf("%zu wrong pairs\n", count);
}

WR_TEST(no_mutant_that_differs_is_proved) {
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS(wr_test_build_path(arena, "bench-proof"), "200",
                                    wr_test_source_path(arena, "corpus/spirv/fragment.spvasm"),
                                    wr_test_source_path(arena, "corpus/spirv/loop.spvasm"),
                                    wr_test_source_path(arena, "corpus/spirv/atomics.spvasm")));
  assert_exit(result, 0);
  assert_contains(result.output, "| 200: 0 proved");
}
