// The prover's batches, with a stand-in for the checker so that no release needs to have a bug.
#include "triage/campaign/proving.h"

#include <unistd.h>

#include "core/base/file.h"
#include "fuzzers/harness/environment.h"
#include "tests/support/test.h"

static wr_verdict *fault_every_change(wr_arena *arena, const wr_question *question,
                                      wr_verdict *so_far) {
  if (wr_bytes_equal(wr_case_shader(question->before), wr_case_shader(question->after)))
    return so_far;
  wr_verdict *verdict = wr_verdict_finding(arena, WR_KIND(MISCOMPILE), "", "made up");
  verdict->witness = wr_witness_create(arena);
  verdict->witness->from_solver = true;
  return verdict;
}

static const wr_checker FAULTING = {fault_every_change};

// The names in the queue after the batches that 10,000 runs earn.
static const char *queue_after(wr_arena *arena, const char *name, const char *target,
                               const wr_checker *prover) {
  const char *folder = wr_test_scratch_path(arena, name);
  wr_campaign_settings settings = {
      {.folder = folder, .worker.effort = {.prover = prover, .prove_effort = 1}},
      .target = target,
      .compiler = "",
      .aimed_passes = WR_STRINGS("--strip-debug"),
      .seed = 1};
  assert_true(wr_folder_create(wr_path_join(arena, folder, WR_QUEUE_FOLDER), NULL));
  wr_board *board = wr_board_open(wr_path_join(arena, folder, "board"), NULL);
  wr_proving *proving = wr_proving_create(arena, &settings, board);
  assert_int_equal(wr_proving_tend(proving, 5, true), 0);
  while (wr_proving_tend_by_runs(proving, 10000)) usleep(10000);
  wr_board_close(board);
  return wr_test_run(arena, WR_STRINGS("ls", wr_path_join(arena, folder, WR_QUEUE_FOLDER))).output;
}

WR_TEST(a_thinning_sample_is_queued_and_the_same_each_time) {
  const char *queue = queue_after(arena, "first", WR_ALL_TARGETS, &FAULTING);
  assert_contains(queue, WR_FIRST_SAMPLE "solver-");
  assert_in_range(wr_string_split(arena, queue, "\n").count, 2, 30);
  assert_string_equal(queue, queue_after(arena, "second", WR_ALL_TARGETS, &FAULTING));
}

WR_TEST(nothing_is_proved_for_another_tool_or_without_a_prover) {
  assert_string_equal(queue_after(arena, "parser", "parser", &FAULTING), "");
  assert_string_equal(queue_after(arena, "off", WR_ALL_TARGETS, NULL), "");
}
