#include "reducer/tester.h"

#include "core/tools/passes/passes.h"
#include "reducer/command.h"

enum { LONGEST_STEPWISE_LIST = 3 };

wr_tester wr_tester_create(const wr_reduce_settings *settings, const wr_case *original,
                           const wr_verdict *goal, wr_shortcuts *shortcuts) {
  wr_worker_settings worker =
      shortcuts ? wr_shortcuts_worker_settings(shortcuts) : settings->worker;
  return (wr_tester){settings, original, goal,
                     .worker = settings->command ? NULL : wr_worker_create(&worker)};
}

void wr_tester_destroy(wr_tester *tester) {
  if (tester->worker) wr_worker_destroy(tester->worker);
}

static void submit(wr_worker *worker, const wr_case *candidate) {
  wr_strings passes = wr_case_passes(candidate);
  wr_worker_submit(worker, candidate,
                   passes.count <= LONGEST_STEPWISE_LIST &&
                       !(wr_passes_have(passes, WR_PASS_RECIPE)));
}

void wr_tester_start(wr_tester *tester, const wr_case *candidate) {
  tester->candidate = candidate;
  if (tester->worker)
    submit(tester->worker, candidate);
  else
    tester->command_run = wr_command_test_start(tester->settings->command, candidate);
}

// A wrong word in a buffer is what a device can confirm, best of all one that owes nothing to an
// undefined value. A reduction must not trade that for an endless run.
static int strength_of(const wr_witness *witness) {
  if (!witness || !witness->in_buffer) return 0;
  // On a device, undefined values are mostly zero, which hides the bug if zero is right.
  return !witness->needs_undefined_value ? 3 : witness->expected_bits ? 2 : 1;
}

static bool has_same_values(const wr_witness *found, const wr_witness *goal) {
  return found && !strcmp(found->expected, goal->expected) && !strcmp(found->actual, goal->actual);
}

static bool is_same_bug(const wr_tester *tester, const wr_verdict *verdict) {
  return wr_verdict_is_finding(verdict) &&
         wr_symptom_equal(verdict->symptom, tester->goal->symptom) &&
         strength_of(verdict->witness) >= strength_of(tester->goal->witness) &&
         (!tester->holds_values || has_same_values(verdict->witness, tester->goal->witness));
}

static bool fails_in_original_setup(wr_arena *arena, const wr_tester *tester) {
  wr_case twin = *tester->original;
  twin.shader = tester->candidate->shader;
  twin.valid_by_construction = tester->candidate->valid_by_construction;
  if (wr_bytes_equal(wr_case_encode(arena, &twin), wr_case_encode(arena, tester->candidate)))
    return true;
  submit(tester->worker, &twin);
  return is_same_bug(tester, wr_worker_collect(arena, tester->worker));
}

bool wr_tester_finish(wr_arena *arena, wr_tester *tester, wr_verdict **verdict) {
  *verdict = NULL;
  if (!tester->worker) return wr_command_test_finish(tester->command_run, tester->settings->stop);
  *verdict = wr_worker_collect(arena, tester->worker);
  const wr_reduce_settings *settings = tester->settings;
  return is_same_bug(tester, *verdict) &&
         (!settings->keep_original_setup || fails_in_original_setup(arena, tester)) &&
         (!settings->accepts || settings->accepts(settings->context, tester->candidate, *verdict));
}

bool wr_tester_test(wr_arena *arena, wr_tester *tester, const wr_case *candidate,
                    wr_verdict **verdict) {
  wr_tester_start(tester, candidate);
  return wr_tester_finish(arena, tester, verdict);
}

void wr_tester_abandon(wr_arena *arena, wr_tester *tester) {
  if (tester->worker)
    wr_worker_collect(arena, tester->worker);
  else
    wr_command_test_cancel(tester->command_run);
}
