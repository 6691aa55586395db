#include "fuzzers/patch/steering.h"

#include <math.h>

#include "core/base/hash.h"
#include "core/tools/passes/passes.h"
#include "fuzzers/harness/decode.h"
#include "fuzzers/patch/hints.h"
#include "mutators/mutate.h"
#include "mutators/pipeline/pipeline.h"

// How close a block or a case is to a change.
typedef enum { ELSEWHERE, IN_FILE, IN_FUNCTION, ON_LINE, CHANGES_OUTPUT } closeness;
static const double REWARDS[] = {0, 4, 16, 48, 256};
// A route is taken to have earned this in a first case, so that none is given up for good.
static const double FIRST_REWARD = 3, FIRST_REWARD_IF_NAMED = 100;

enum { MOST_KINDS = 256, PICKS_TO_HALVE = 50, COST_OF_RECIPE = 8 };
enum { FRESH_PERCENT = 45, CHANGED_PERCENT = 60, SEED_PERCENT = 35 };
enum { FOLLOWED_PERCENT = 15, SAME_PASSES_PERCENT = 75, CROSSED_PERCENT = 10 };

typedef struct {
  closeness closeness;
  uint64_t hits;
  uint64_t last_case;    // The number of the last that hit it.
  const wr_case *holder; // One that did; may be NULL.
} block;

// A case that shows one kind of difference. The commonest are mostly harmless: a name, an id.
typedef struct {
  wr_arena arena;
  const wr_case *test_case; // NULL for an unused slot.
  uint64_t picks;
} changed_case;

struct wr_steering {
  wr_arena *arena;
  const wr_patch *patch;
  block *blocks;
  // A goal is a changed function. Where none is known, the one goal is to change the output.
  size_t goal_count;
  double *rewards;            // By goal, and then by route.
  double *costs;              // By route.
  const wr_route *last_route; // NULL if the last case was a mutant.
  uint64_t case_count;
  WR_VECTOR(const wr_case *) seeds;
  changed_case changed[MOST_KINDS];
  wr_features hinted;
};

static void bring_closer(wr_steering *self, wr_words blocks, closeness at_least) {
  WR_FOREACH(index, &blocks)
    self->blocks[*index].closeness = WR_MAX(self->blocks[*index].closeness, at_least);
}

wr_steering *wr_steering_create(wr_arena *arena, const wr_patch *patch) {
  wr_steering *self = WR_NEW(arena, wr_steering);
  size_t goal_count = WR_MAX(patch->code.functions.count, 1), route_count = patch->routes.count;
  *self = (wr_steering){arena,
                        patch,
                        WR_NEW_ARRAY(arena, block, patch->code.block_count),
                        goal_count,
                        WR_NEW_ARRAY(arena, double, (goal_count * route_count)),
                        WR_NEW_ARRAY(arena, double, route_count)};
  self->hinted = wr_hints_of_patch(arena, patch).features;
  WR_FOREACH(function, &patch->code.functions) {
    bring_closer(self, function->file_blocks, IN_FILE);
    bring_closer(self, function->blocks, IN_FUNCTION);
    WR_FOREACH(line, &function->lines) bring_closer(self, line->blocks, ON_LINE);
  }
  return self;
}

// Chooses one of many in a single walk: each takes the place of the last by its share so far.
static bool takes_over(wr_random *random, double weight, double *total) {
  *total += weight;
  return (double)(wr_random_bits(random) >> 11) * 0x1p-53 * *total < weight;
}

// An untried route is presumed good.
// Squaring keeps the many routes that lead nowhere from outweighing the one that leads on.
static const wr_route *choose_route(const wr_steering *self, wr_random *random, size_t goal) {
  const wr_route *routes = self->patch->routes.items, *chosen = routes;
  double total = 0;
  for (size_t i = 0, count = self->patch->routes.count; i < count; i++) {
    double first = routes[i].is_named ? FIRST_REWARD_IF_NAMED : FIRST_REWARD;
    double mean = (first + self->rewards[goal * count + i]) / (1 + self->costs[i]);
    if (self->costs[i] == 0) mean = WR_MAX(mean, REWARDS[IN_FUNCTION]);
    bool is_recipe = wr_passes_have(routes[i].passes, WR_PASS_RECIPE);
    if (takes_over(random, mean * mean / (is_recipe ? COST_OF_RECIPE : 1), &total))
      chosen = &routes[i];
  }
  return chosen;
}

// Of judging a mutant. Without this, ever larger cases would take the time.
static double cost_of(const wr_case *parent) {
  enum { USUAL_BYTES = 4000 };
  double size = WR_MAX((double)parent->shader.len / USUAL_BYTES, 1);
  bool has_recipe = wr_passes_have(wr_case_passes(parent), WR_PASS_RECIPE);
  return size * size * (has_recipe ? COST_OF_RECIPE : 1);
}

static const wr_case *choose_holder(const wr_steering *self, wr_random *random, wr_words blocks) {
  enum { WORTH_OF_LINE = 8 };
  const wr_case *chosen = NULL;
  double total = 0;
  WR_FOREACH(index, &blocks) {
    const block *each = &self->blocks[*index];
    double worth = each->closeness == ON_LINE ? WORTH_OF_LINE : 1;
    if (each->holder &&
        takes_over(random, worth / sqrt((double)each->hits) / cost_of(each->holder), &total))
      chosen = each->holder;
  }
  return chosen;
}

static double freshness(const changed_case *slot) {
  return 1 / (1 + (double)slot->picks / PICKS_TO_HALVE);
}

// NULL ever more often while no new kind turns up.
static const wr_case *choose_changed(wr_steering *self, wr_random *random) {
  changed_case *chosen = NULL;
  double total = 1;
  for (changed_case *slot = self->changed; slot < self->changed + MOST_KINDS; slot++) {
    if (slot->test_case && takes_over(random, freshness(slot) / cost_of(slot->test_case), &total))
      chosen = slot;
  }
  if (chosen) chosen->picks++;
  return chosen ? chosen->test_case : NULL;
}

// NULL while nothing has come near.
static const wr_case *choose_parent(wr_steering *self, wr_random *random, size_t goal) {
  const wr_case *changed =
      wr_random_percent(random, CHANGED_PERCENT) ? choose_changed(self, random) : NULL;
  if (changed) return changed;
  if (self->seeds.count && wr_random_percent(random, SEED_PERCENT))
    return self->seeds.items[wr_random_below(random, self->seeds.count)];
  if (!self->patch->code.functions.count) return NULL;
  const wr_changed_function *function = &self->patch->code.functions.items[goal];
  const wr_case *near = choose_holder(self, random, function->blocks);
  return near ? near : choose_holder(self, random, function->file_blocks);
}

// A pass may leave an analysis stale, or lose what only a later one relies on.
static void add_follower(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                         wr_case *test_case) {
  wr_strings passes = wr_case_passes(test_case);
  wr_strings later = wr_pipeline_choose(arena, random, settings, NULL);
  passes.capacity = 0;
  WR_APPEND(arena, &passes, later.items, later.count);
  wr_case_set_passes(test_case, passes);
}

static wr_case *generate(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                         const wr_route *route, wr_features hinted) {
  enum { HINT_PERCENT = 40 };
  wr_mutation_settings aimed = *settings;
  for (wr_features each = 1; each && each <= hinted; each <<= 1) {
    if (hinted & each && wr_random_percent(random, HINT_PERCENT)) aimed.wanted_features |= each;
  }
  aimed.aimed_passes = route->passes;
  wr_case *test_case = wr_target_generate(arena, random, route->target, &aimed);
  if (route->passes.count && !settings->aimed_passes.count && !route->target->recipe &&
      wr_random_percent(random, FOLLOWED_PERCENT))
    add_follower(arena, random, settings, test_case);
  return test_case;
}

wr_case *wr_steering_make(wr_arena *arena, wr_steering *steering, wr_random *random,
                          const wr_mutation_settings *settings) {
  size_t goal = wr_random_below(random, steering->goal_count);
  const wr_case *parent =
      wr_random_percent(random, FRESH_PERCENT) ? NULL : choose_parent(steering, random, goal);
  steering->last_route = parent ? NULL : choose_route(steering, random, goal);
  if (!parent) return generate(arena, random, settings, steering->last_route, steering->hinted);
  const wr_case *donor =
      wr_random_percent(random, CROSSED_PERCENT) ? choose_parent(steering, random, goal) : NULL;
  wr_case *mutant = donor && donor->task == parent->task && donor->language == parent->language
                        ? wr_cross_cases(arena, random, settings, parent, donor)
                        : wr_mutate_case(arena, random, settings, parent);
  if (parent->task == WR_TASK(OPTIMIZE) && (steering->patch->routes.items[0].target->recipe ||
                                            wr_random_percent(random, SAME_PASSES_PERCENT)))
    wr_case_set_passes(mutant, wr_case_passes(parent));
  return mutant;
}

// NULL for a counter that is none of the tools' blocks, or is far from the patch.
static block *block_of(const wr_steering *self, uint32_t counter) {
  size_t index = counter >> 8;
  return index < self->patch->code.block_count && self->blocks[index].closeness
             ? &self->blocks[index]
             : NULL;
}

// A block near a change gets another holder ever more seldom, so that no one case is all it has.
static bool is_due(const block *hit) {
  return hit->closeness == IN_FILE ? !hit->hits : !(hit->hits & (hit->hits + 1));
}

bool wr_steering_wants(const wr_steering *steering, const wr_experience *experience) {
  for (size_t i = 0; i < experience->counters->count; i++) {
    const block *hit = block_of(steering, experience->counters->items[i]);
    if (hit && (is_due(hit) || (!experience->is_own && hit->closeness >= IN_FUNCTION))) return true;
  }
  return false;
}

static closeness count_hits(wr_steering *self, const wr_experience *experience) {
  const wr_case *kept = NULL;
  closeness closest = ELSEWHERE;
  self->case_count++;
  for (size_t i = 0; i < experience->counters->count; i++) {
    block *hit = block_of(self, experience->counters->items[i]);
    if (!hit) continue;
    if (experience->may_breed && (is_due(hit) || !hit->holder)) {
      if (!kept) kept = wr_case_clone(self->arena, experience->test_case);
      hit->holder = kept;
    }
    hit->hits++;
    hit->last_case = self->case_count;
    closest = WR_MAX(closest, hit->closeness);
  }
  return closest;
}

static bool has_hit(const wr_steering *self, wr_words blocks) {
  WR_FOREACH(index, &blocks) {
    if (self->blocks[*index].last_case == self->case_count) return true;
  }
  return false;
}

static closeness mark_lines(const wr_steering *self, const wr_changed_function *function) {
  bool is_on_line = false;
  WR_FOREACH(line, &function->lines) {
    if (!has_hit(self, line->blocks)) continue;
    *wr_patch_line_mark(self->patch, line) = is_on_line = true;
  }
  if (is_on_line) return ON_LINE;
  if (has_hit(self, function->blocks)) return IN_FUNCTION;
  return has_hit(self, function->file_blocks) ? IN_FILE : ELSEWHERE;
}

static void reward(wr_steering *self, const wr_experience *experience) {
  const wr_patch *patch = self->patch;
  const wr_route *route = experience->is_own ? self->last_route : NULL;
  size_t index = route ? (size_t)(route - patch->routes.items) : 0;
  for (size_t goal = 0; goal < self->goal_count; goal++) {
    bool is_function = goal < patch->code.functions.count;
    closeness reached = is_function ? mark_lines(self, &patch->code.functions.items[goal]) : 0;
    if (experience->differs && (!is_function || reached >= IN_FUNCTION)) reached = CHANGES_OUTPUT;
    if (route) self->rewards[goal * patch->routes.count + index] += REWARDS[reached];
  }
}

// With other passes beside it, any of them may have been the one.
static void mark_route(const wr_patch *patch, const wr_case *test_case) {
  WR_FOREACH(route, &patch->routes) {
    bool is_same = route->target->task == test_case->task &&
                   (!route->passes.count || route->passes.count == test_case->n_passes);
    for (size_t i = 0; is_same && i < route->passes.count; i++)
      is_same = !strcmp(route->passes.items[i], test_case->passes[i]);
    if (is_same) *wr_patch_route_mark(patch, route) = true;
  }
}

// Mutants tend to grow, so a larger case seldom takes the place of a smaller one.
static void keep_changed(wr_steering *self, const wr_case *test_case, uint64_t kind) {
  enum { LARGER_ONE_IN = 8 };
  changed_case *slot = &self->changed[kind % MOST_KINDS];
  if (slot->test_case && slot->test_case->shader.len < test_case->shader.len &&
      wr_hash_number(self->case_count) % LARGER_ONE_IN)
    return;
  wr_arena_release(&slot->arena);
  slot->test_case = wr_case_clone(&slot->arena, test_case);
}

void wr_steering_charge(wr_steering *steering, const wr_experience *experience) {
  if (experience->is_own && steering->last_route)
    steering->costs[steering->last_route - steering->patch->routes.items] += experience->cost;
}

void wr_steering_learn(wr_steering *steering, const wr_experience *given) {
  const wr_patch *patch = steering->patch;
  wr_experience copy = *given, *experience = &copy;
  wr_steering_charge(steering, experience);
  closeness closest = count_hits(steering, experience);
  // A pass whose output depends on addresses may differ between any two builds.
  experience->differs &= closest != ELSEWHERE || !wr_patch_is_mapped(patch);
  reward(steering, experience);
  patch->tally->reaching += closest == ON_LINE;
  patch->tally->differing += experience->differs;
  if (patch->code.functions.count ? closest == ON_LINE : experience->differs)
    mark_route(patch, experience->test_case);
  if (!experience->may_breed) return;
  if (experience->differs) keep_changed(steering, experience->test_case, experience->kind);
  if (!experience->is_own && (experience->differs || closest >= IN_FUNCTION))
    WR_PUSH(steering->arena, &steering->seeds,
            wr_case_clone(steering->arena, experience->test_case));
}
