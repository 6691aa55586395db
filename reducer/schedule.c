#include "reducer/schedule.h"

#include "reducer/families.h"

enum { SMALL_CASE = 80 };

typedef struct {
  wr_aimed_pass pass;
  size_t settled_at; // One more than the search's improvements when it last gained nothing.
  size_t tests, successes;
} entry;

typedef struct {
  wr_search *search;
  WR_VECTOR(entry) entries;
} schedule;

static schedule plan(wr_search *search) {
  const wr_case *test_case = search->best.test_case;
  schedule planned = {search};
  for (const wr_family_row *row = wr_families; row < wr_families + wr_family_count; row++) {
    if (!row->family->applies(test_case)) continue;
    for (size_t index = 0; row->family->pass(index); index++) {
      for (size_t part = 0; part <= (row->edits_shader ? test_case->n_attachments : 0); part++)
        WR_PUSH(search->arena, &planned.entries, (entry){{row->family, index, part}});
    }
  }
  return planned;
}

// A pass that has not run yet counts as one that pays every other time.
static bool pays_better(const entry *first, const entry *second) {
  return (first->successes + 1) * (second->tests + 2) >
         (second->successes + 1) * (first->tests + 2);
}

// Passes that have paid on this case go first, and so leave less for the others to try.
static void sort_by_pay(schedule *planned) {
  entry *entries = planned->entries.items;
  for (size_t i = 1; i < planned->entries.count; i++) {
    entry moved = entries[i];
    size_t place = i;
    for (; place && pays_better(&moved, &entries[place - 1]); place--)
      entries[place] = entries[place - 1];
    entries[place] = moved;
  }
}

static void run_pass(wr_search *search, entry *each, bool hopeful) {
  wr_reduction before = search->best;
  // A small case has few places, and needs most of them. Input data is different.
  hopeful &= before.size > SMALL_CASE || wr_aimed_pass_traits(&each->pass)->tier == WR_TIER_INPUT;
  if (!wr_search_run_pass(search, &each->pass, hopeful))
    each->settled_at = search->best.improvements + 1;
  each->tests += search->best.candidates - before.candidates;
  each->successes += search->best.improvements - before.improvements;
}

static bool run_tier(schedule *planned, wr_tier tier, bool hopeful) {
  const wr_reduction *best = &planned->search->best;
  size_t improvements = best->improvements;
  sort_by_pay(planned);
  WR_FOREACH(each, &planned->entries) {
    if (wr_aimed_pass_traits(&each->pass)->tier == tier && each->settled_at <= best->improvements)
      run_pass(planned->search, each, hopeful);
  }
  return best->improvements > improvements;
}

// Goes back to the first tier after any that gained something.
static bool run_tiers(schedule *planned, wr_tier last, bool hopeful) {
  bool improved = false;
  for (wr_tier tier = WR_TIER_COARSE; tier <= last;) {
    bool gained = run_tier(planned, tier, hopeful);
    tier = gained ? WR_TIER_COARSE : tier + 1;
    improved |= gained;
  }
  return improved;
}

static void forget_refusals(schedule *planned) {
  WR_FOREACH(each, &planned->entries) {
    each->pass.refused = (wr_map){0};
    each->settled_at = 0;
  }
}

static void hold(wr_search *search, wr_hold what) {
  search->tester->goal.hold = what;
  search->in_doubt = (wr_map){0};
}

// A witness is itself a run without undefined behaviour. A case that is not defined at first may
// become so as it shrinks, and then stays so.
static void hold_definedness(wr_search *search) {
  const wr_case *best = search->best.test_case;
  const wr_verdict *verdict = search->best.verdict;
  if (verdict ? !search->needs_input && best->task == WR_TASK(OPTIMIZE) &&
                    strcmp(verdict->symptom->tool, wr_validator.name)
              : !search->best.candidates)
    wr_tester_hold_definedness(search->tester);
  search->best.is_defined = search->needs_input || search->tester->definedness;
}

void wr_schedule_run(wr_search *search) {
  schedule planned = plan(search);
  hold_definedness(search);
  if (search->needs_input && wr_verdict_kind(search->best.verdict) == WR_KIND(MISCOMPILE)) {
    hold(search, WR_HOLD_VALUES);
    run_tier(&planned, WR_TIER_COARSE, true);
    forget_refusals(&planned);
  }
  hold(search, WR_HOLD_SUSPECTS);
  run_tiers(&planned, WR_TIER_COARSE, true);
  hold_definedness(search);
  run_tiers(&planned, WR_TIER_FINE, true);
  hold_definedness(search);
  hold(search, WR_HOLD_CAUSE);
  run_tiers(&planned, WR_TIER_INPUT, true);
  // A place that failed may succeed once others are gone, so it ends only after a round that
  // remembers no refusals gains nothing.
  do forget_refusals(&planned);
  while (run_tiers(&planned, WR_TIER_INPUT, false));
  run_tier(&planned, WR_TIER_FINAL, false);
}
