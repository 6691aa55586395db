// The schedule: which pass runs when, and when a reduction is over.
#include "reducer/reducer.h"

#include "core/base/clock.h"
#include "core/case/message.h"
#include "reducer/families.h"
#include "reducer/search.h"

typedef WR_VECTOR(wr_aimed_pass) schedule;

// Every candidate that keeps a hang costs the whole time limit, so the search uses a part of it.
enum { HANG_TIMEOUT_DIVISOR = 20 };

static schedule plan(wr_arena *arena, const wr_case *test_case) {
  schedule passes = {0};
  for (const wr_family_row *row = wr_families; row < wr_families + wr_family_count; row++) {
    if (!row->family->applies(test_case)) continue;
    for (size_t index = 0; row->family->pass(index); index++) {
      for (size_t part = 0; part <= (row->edits_shader ? test_case->n_attachments : 0); part++)
        WR_PUSH(arena, &passes, (wr_aimed_pass){row->family, index, part});
    }
  }
  return passes;
}

static bool run_tier(wr_search *search, schedule passes, wr_tier tier, bool hopeful) {
  bool improved = false;
  WR_FOREACH(pass, &passes) {
    if (pass->family->pass(pass->index)->tier == tier)
      improved |= wr_search_run_pass(search, pass, hopeful);
  }
  return improved;
}

// Goes back to the first tier after any that gained something.
static bool run_tiers(wr_search *search, schedule passes, bool hopeful) {
  bool improved = false;
  for (wr_tier tier = WR_TIER_COARSE; tier < WR_TIER_FINAL;) {
    bool gained = run_tier(search, passes, tier, hopeful);
    tier = gained ? WR_TIER_COARSE : tier + 1;
    improved |= gained;
  }
  return improved;
}

// A place that failed may succeed once others are gone, so it ends only after a round that
// remembers no refusals gains nothing.
static void run_schedule(wr_search *search) {
  schedule passes = plan(search->arena, search->best.test_case);
  for (bool hopeful = true; run_tiers(search, passes, hopeful); hopeful = false) {
    WR_FOREACH(pass, &passes) pass->refused = (wr_map){0};
  }
  run_tier(search, passes, WR_TIER_FINAL, false);
}

static wr_reduction reduce_with_timeout(wr_arena *arena, const wr_case *test_case,
                                        const wr_verdict *verdict,
                                        const wr_reduce_settings *settings, double timeout) {
  WR_SCOPED_ARENA(scratch);
  wr_search search = {.arena = &scratch,
                      .settings = settings,
                      .toolchain = wr_worker_toolchain(&settings->worker),
                      .needs_input = verdict && verdict->witness && verdict->witness->input,
                      .start_time = wr_clock_seconds()};
  for (unsigned i = 0; i < WR_MAX(settings->jobs, 1); i++)
    WR_PUSH(&scratch, &search.testers, wr_tester_create(settings, test_case, verdict, timeout));
  wr_search_adopt(&search, test_case, verdict);
  search.best.original_size = search.best.size;
  search.best.unit = test_case->language == WR_LANGUAGE(SPIRV) ? "instructions" : "tokens";
  run_schedule(&search);
  WR_FOREACH(tester, &search.testers) wr_tester_destroy(tester);

  wr_reduction result = search.best;
  result.finished = !wr_search_must_stop(&search);
  result.seconds = wr_clock_seconds() - search.start_time;
  result.test_case = wr_case_clone(arena, result.test_case);
  if (result.verdict) result.verdict = wr_message_clone(arena, &result.verdict->base);
  wr_arena_release(&search.best_arena);
  return result;
}

// What was only slow under the short limit is no hang, and then the search starts over.
static wr_reduction reduce_hang(wr_arena *arena, const wr_case *test_case,
                                const wr_verdict *verdict, const wr_reduce_settings *settings,
                                double timeout) {
  wr_reduction hasty =
      reduce_with_timeout(arena, test_case, verdict, settings, timeout / HANG_TIMEOUT_DIVISOR);
  if (!hasty.improvements) return hasty;
  hasty.verdict = wr_judge_safely(arena, &settings->worker, hasty.test_case);
  if (!strcmp(hasty.verdict->key, verdict->key)) return hasty;
  return reduce_with_timeout(arena, test_case, verdict, settings, timeout);
}

wr_reduction wr_reduce(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                       const wr_reduce_settings *settings) {
  double timeout = settings->worker.timeout_seconds > 0 ? settings->worker.timeout_seconds
                                                        : WR_DEFAULT_TIMEOUT_SECONDS;
  bool is_hang = verdict && verdict->kind == WR_KIND(HANG);
  return (is_hang ? reduce_hang : reduce_with_timeout)(arena, test_case, verdict, settings,
                                                       timeout);
}
