#include "reducer/tester.h"

#include "core/base/text.h"
#include "core/tools/passes/passes.h"

enum { LONGEST_STEPWISE_LIST = 3 };

// glslang builds its tables for a version of GLSL on first use, which takes as long as dozens of
// compilations. Done here, on a harmless shader, every child inherits them.
static void warm_up(const wr_case *original) {
  WR_SCOPED_ARENA(arena);
  if (original->language != WR_LANGUAGE(GLSL)) return;
  const char *version = strstr(wr_string_from_bytes(&arena, wr_case_shader(original)), "#version");
  wr_case *harmless = wr_case_create(&arena);
  harmless->language = WR_LANGUAGE(GLSL);
  harmless->target_env = original->target_env;
  wr_case_set_shader(
      harmless, wr_string_as_bytes(wr_arena_format(&arena, "%.*s\nvoid main() {}\n",
                                                   version ? (int)strcspn(version, "/\\\n") : 0,
                                                   version ? version : "")));
  wr_tool_request request = wr_case_tool_request(harmless, &wr_glslang);
  wr_toolchain_run(&arena, &(wr_toolchain){0}, &request);
}

wr_tester *wr_tester_create(wr_arena *arena, const wr_reduce_settings *settings,
                            const wr_case *original, const wr_verdict *verdict,
                            wr_shortcuts *shortcuts) {
  wr_tester *tester = WR_NEW(arena, wr_tester);
  *tester =
      (wr_tester){arena,
                  settings,
                  original,
                  shortcuts,
                  .goal = {settings, WR_HOLD_SUSPECTS, original, verdict},
                  .thorough_worker = wr_worker_create(&settings->worker),
                  .needs_solver = verdict && verdict->witness && verdict->witness->from_solver};
  if (!settings->worker.toolchain_prefix) warm_up(original);
  while (tester->jobs.count < WR_MAX(settings->jobs, 1)) WR_PUSH(arena, &tester->jobs, (wr_job){0});
  wr_tester_fit_limit(tester, SIZE_MAX);
  if (settings->keep_original_setup && verdict && verdict->witness)
    tester->needs_thorough_search = !wr_goal_has_symptom(
        &tester->goal, wr_worker_judge(arena, tester->jobs.items[0].worker, original));
  return tester;
}

void wr_tester_destroy(wr_tester *tester) {
  WR_FOREACH(job, &tester->jobs) wr_worker_destroy(job->worker);
  wr_worker_destroy(tester->thorough_worker);
  wr_worker_destroy(tester->definedness_worker);
  wr_arena_release(&tester->goal.arena);
}

void wr_tester_fit_limit(wr_tester *tester, size_t size) {
  if (tester->settings->command) return;
  wr_worker_settings settings = tester->shortcuts
                                    ? wr_shortcuts_worker_settings(tester->shortcuts, size)
                                    : tester->settings->worker;
  if (tester->jobs.items[0].worker && settings.timeout_seconds == tester->timeout_seconds) return;
  tester->timeout_seconds = settings.timeout_seconds;
  WR_FOREACH(job, &tester->jobs) {
    wr_worker_destroy(job->worker);
    job->worker = wr_worker_create(&settings);
  }
}

static wr_verdict *judge_definedness(wr_arena *arena, const wr_judge *judge,
                                     const wr_case *candidate, void *definedness) {
  (void)judge;
  return wr_definedness_holds(definedness, candidate)
             ? wr_verdict_create(arena, WR_OUTCOME(OK), "it is defined")
             : wr_verdict_inconclusive(arena, WR_DOUBT(UNDEFINED_ORIGINAL), "it is not defined");
}

void wr_tester_hold_definedness(wr_tester *tester) {
  const wr_reduce_settings *settings = tester->settings;
  if (tester->definedness || settings->allows_undefined) return;
  wr_case best = *tester->goal.test_case;
  if (settings->command && settings->command->validates)
    best.target_env = (char *)settings->command->target_env;
  wr_toolchain toolchain = wr_worker_toolchain(&settings->worker);
  tester->definedness = wr_definedness_of(tester->arena, &toolchain, &best);
  if (tester->definedness && !settings->command)
    tester->definedness_worker = wr_worker_create(
        &(wr_worker_settings){.job = judge_definedness, .context = (void *)tester->definedness});
}

wr_job *wr_tester_idle_job(wr_tester *tester) {
  WR_FOREACH(job, &tester->jobs) {
    if (!job->candidate) return job;
  }
  return NULL;
}

static void submit(wr_worker *worker, const wr_case *candidate) {
  wr_strings passes = wr_case_passes(candidate);
  wr_worker_submit(worker, candidate,
                   passes.count <= LONGEST_STEPWISE_LIST &&
                       !(wr_passes_have(passes, WR_PASS_RECIPE)));
}

void wr_tester_start(wr_tester *tester, wr_job *job, wr_case *candidate) {
  job->candidate = candidate;
  if (job->worker)
    submit(job->worker, candidate);
  else
    job->command_run = wr_command_start(tester->settings->command, tester->definedness, candidate);
}

static bool fails_in_original_setup(wr_arena *arena, const wr_tester *tester, wr_worker *worker,
                                    const wr_case *candidate) {
  if (!tester->settings->keep_original_setup) return true;
  wr_case twin = *tester->original;
  twin.shader = candidate->shader;
  twin.valid_by_construction = candidate->valid_by_construction;
  if (wr_bytes_equal(wr_case_encode(arena, &twin), wr_case_encode(arena, candidate))) return true;
  if (tester->needs_thorough_search) worker = tester->thorough_worker;
  submit(worker, &twin);
  return wr_goal_has_symptom(&tester->goal, wr_worker_collect(arena, worker));
}

static bool meets_other_demands(wr_arena *arena, const wr_tester *tester, wr_worker *worker,
                                const wr_case *candidate, const wr_verdict *verdict) {
  const wr_reduce_settings *settings = tester->settings;
  return (!tester->definedness_worker ||
          wr_worker_judge(arena, tester->definedness_worker, candidate)->outcome ==
              WR_OUTCOME(OK)) &&
         fails_in_original_setup(arena, tester, worker, candidate) &&
         (!settings->accepts || settings->accepts(settings->context, candidate, verdict));
}

// An input that only the solver found suits the very code that it was found for, so a cut to that
// code needs a new one.
static bool may_need_new_input(const wr_tester *tester, const wr_case *candidate,
                               const wr_verdict *verdict) {
  return tester->needs_solver && tester->goal.hold != WR_HOLD_VALUES && candidate->n_inputs &&
         candidate->inputs == tester->goal.test_case->inputs &&
         (verdict->outcome == WR_OUTCOME(OK) || verdict->outcome == WR_OUTCOME(INCONCLUSIVE));
}

static wr_verdict *find_new_input(wr_arena *arena, const wr_tester *tester, wr_case *candidate) {
  candidate->n_inputs = 0;
  wr_verdict *verdict = wr_worker_judge(arena, tester->thorough_worker, candidate);
  if (verdict->witness && verdict->witness->input)
    wr_case_add_input(arena, candidate, verdict->witness->input);
  return verdict;
}

static wr_test_result finish_judging(wr_arena *arena, wr_tester *tester, const wr_job *job) {
  wr_test_result result = {.verdict = wr_worker_collect(arena, job->worker)};
  bool renews_input = may_need_new_input(tester, job->candidate, result.verdict);
  if (renews_input) result.verdict = find_new_input(arena, tester, job->candidate);
  result.likeness =
      wr_goal_compare(arena, &tester->goal, job->candidate, result.verdict, &result.other);
  // Under a shorter limit, any slow pass looks like a hang.
  if (wr_verdict_kind(result.verdict) == WR_KIND(HANG) && tester->shortcuts &&
      tester->shortcuts->hang_seconds > 0)
    result.other = NULL;
  if (result.likeness != WR_BUG_KEPT) return result;
  if (!meets_other_demands(arena, tester, job->worker, job->candidate, result.verdict))
    result.likeness = WR_BUG_LOST;
  else if (renews_input)
    tester->needs_solver = result.verdict->witness && result.verdict->witness->from_solver;
  return result;
}

static wr_test_result finish_command(wr_arena *arena, const wr_tester *tester, const wr_job *job) {
  wr_command_report report = wr_command_finish(job->command_run, tester->settings->stop);
  return (wr_test_result){report.interesting ? WR_BUG_KEPT : WR_BUG_LOST,
                          .other = report.crashes_elsewhere ? wr_arena_string(arena, report.crash)
                                                            : NULL};
}

wr_test_result wr_tester_finish(wr_arena *arena, wr_tester *tester, wr_job *job) {
  wr_test_result result =
      job->worker ? finish_judging(arena, tester, job) : finish_command(arena, tester, job);
  job->candidate = NULL;
  return result;
}

void wr_tester_abandon(wr_arena *arena, wr_job *job) {
  if (job->worker)
    wr_worker_collect(arena, job->worker);
  else
    wr_command_finish(job->command_run, &(sig_atomic_t){1});
  job->candidate = NULL;
}

wr_verdict *wr_tester_confirm(wr_arena *arena, wr_tester *tester, const wr_case *result) {
  submit(tester->thorough_worker, result);
  wr_verdict *verdict = wr_worker_collect(arena, tester->thorough_worker);
  const wr_reduce_settings *settings = tester->settings;
  bool holds = wr_goal_has_symptom(&tester->goal, verdict) &&
               fails_in_original_setup(arena, tester, tester->thorough_worker, result) &&
               (!settings->accepts || settings->accepts(settings->context, result, verdict));
  return holds ? verdict : NULL;
}
