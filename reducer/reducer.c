// The schedule: which pass runs when, and when a reduction is over.
#include "reducer/reducer.h"

#include "core/base/clock.h"
#include "core/case/message.h"
#include "reducer/families.h"
#include "reducer/search.h"

typedef WR_VECTOR(wr_aimed_pass) schedule;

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

// A large shader often shows several miscompiles under one key, and the commonest would take over.
// So the first cuts must keep the very wrong value, which leaves only the code that makes it.
static void isolate_wrong_value(wr_search *search) {
  schedule passes = plan(search->arena, search->best.test_case);
  WR_FOREACH(tester, &search->testers) tester->holds_values = true;
  run_tier(search, passes, WR_TIER_COARSE, true);
  WR_FOREACH(tester, &search->testers) tester->holds_values = false;
  search->failed = (wr_map){0};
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

static wr_reduction search_from(wr_arena *arena, const wr_case *test_case,
                                const wr_verdict *verdict, const wr_reduce_settings *settings,
                                wr_shortcuts *shortcuts, double start_time) {
  WR_SCOPED_ARENA(scratch);
  wr_search search = {.arena = &scratch,
                      .settings = settings,
                      .toolchain = wr_worker_toolchain(&settings->worker),
                      .needs_input = verdict && verdict->witness && verdict->witness->input,
                      .start_time = start_time};
  for (unsigned i = 0; i < WR_MAX(settings->jobs, 1); i++)
    WR_PUSH(&scratch, &search.testers, wr_tester_create(settings, test_case, verdict, shortcuts));
  wr_search_adopt(&search, test_case, verdict);
  search.best.original_size = search.best.size;
  search.best.unit = test_case->language == WR_LANGUAGE(SPIRV) ? "instructions" : "tokens";
  if (search.needs_input && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE))
    isolate_wrong_value(&search);
  run_schedule(&search);
  WR_FOREACH(tester, &search.testers) wr_tester_destroy(tester);

  wr_reduction result = search.best;
  result.finished = !wr_search_must_stop(&search);
  result.seconds = wr_clock_seconds() - start_time;
  result.test_case = wr_case_clone(arena, result.test_case);
  if (result.verdict) result.verdict = wr_message_clone(arena, &result.verdict->base);
  wr_arena_release(&search.best_arena);
  return result;
}

// Gives the result the verdict of the full judge, and says whether that is the same bug.
static bool confirm(wr_arena *arena, const wr_case *original, const wr_verdict *goal,
                    const wr_reduce_settings *settings, wr_reduction *result) {
  wr_tester tester = wr_tester_create(settings, original, goal, NULL);
  bool holds = wr_tester_test(arena, &tester, result->test_case, &result->verdict);
  wr_tester_destroy(&tester);
  return holds;
}

wr_reduction wr_reduce(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                       const wr_reduce_settings *settings) {
  double start_time = wr_clock_seconds();
  if (!settings->command) {
    wr_shortcuts shortcuts = wr_shortcuts_for(test_case, verdict, &settings->worker);
    wr_reduction quick = search_from(arena, test_case, verdict, settings, &shortcuts, start_time);
    if (!quick.improvements || confirm(arena, test_case, verdict, settings, &quick)) return quick;
  }
  return search_from(arena, test_case, verdict, settings, NULL, start_time);
}
