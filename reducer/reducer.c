// A reduction is a quick search whose result is then confirmed. If that fails, it starts over with
// more care.
#include "reducer/reducer.h"

#include "core/base/clock.h"
#include "core/case/message.h"
#include "reducer/others.h"
#include "reducer/schedule.h"

typedef struct {
  wr_arena *arena;
  const wr_case *original;
  const wr_verdict *verdict;
  wr_reduce_settings settings;
  double start_time;
} task;

static wr_reduction result_of(wr_arena *arena, const wr_search *search) {
  wr_reduction result = search->best;
  result.finished = !wr_search_must_stop(search);
  result.seconds = wr_clock_seconds() - search->start_time;
  result.test_case = wr_case_clone(arena, result.test_case);
  if (result.verdict) result.verdict = wr_message_clone(arena, &result.verdict->base);
  result.others = (wr_other_bugs){0};
  WR_FOREACH(other, &search->best.others)
    wr_other_bugs_note(arena, &result.others, other->name, other->test_case);
  return result;
}

// Returns false if the full judge does not confirm what the short cuts led to.
static bool search_once(const task *work, wr_shortcuts *shortcuts, wr_reduction *result) {
  WR_SCOPED_ARENA(scratch);
  const wr_verdict *verdict = work->verdict;
  wr_search search = {
      .arena = &scratch,
      .settings = &work->settings,
      .tester = wr_tester_create(&scratch, &work->settings, work->original, verdict, shortcuts),
      .toolchain = wr_worker_toolchain(&work->settings.worker),
      .needs_input = verdict && verdict->witness && verdict->witness->input,
      .start_time = work->start_time};
  wr_search_adopt(&search, work->original, verdict);
  search.best.original_size = search.best.size;
  search.best.unit = work->original->language == WR_LANGUAGE(SPIRV) ? "instructions" : "tokens";
  wr_schedule_run(&search);
  *result = result_of(work->arena, &search);
  bool holds = !shortcuts || !result->improvements;
  if (!holds) {
    wr_goal_move_to(&search.tester->goal, work->original, verdict);
    holds = (result->verdict = wr_tester_confirm(work->arena, search.tester, result->test_case));
  }
  wr_tester_destroy(search.tester);
  wr_arena_release(&search.best_arena);
  wr_arena_release(&search.earlier_arena);
  return holds;
}

static wr_reduction reduce_by_judge(const task *work) {
  wr_reduction result;
  wr_shortcuts shortcuts = wr_shortcuts_for(work->original, work->verdict, &work->settings.worker);
  do {
    if (search_once(work, &shortcuts, &result)) return result;
  } while (wr_shortcuts_weaken(&shortcuts));
  search_once(work, NULL, &result);
  return result;
}

// A command that now and then says yes for no reason leads to a result that shows nothing.
static wr_reduction reduce_by_command(task *work) {
  wr_reduction result;
  wr_command_test command = *work->settings.command;
  work->settings.command = &command;
  for (;;) {
    search_once(work, NULL, &result);
    if (!result.improvements || !result.finished || wr_command_confirm(&command, result.test_case))
      return result;
    if (wr_command_distrust(&command)) continue;
    result.test_case = wr_case_clone(work->arena, work->original);
    result.size = result.original_size;
    result.improvements = 0;
    result.finished = false;
    result.is_in_vain = true;
    return result;
  }
}

wr_reduction wr_reduce(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                       const wr_reduce_settings *settings) {
  task work = {arena, test_case, verdict, *settings, wr_clock_seconds()};
  return settings->command ? reduce_by_command(&work) : reduce_by_judge(&work);
}
