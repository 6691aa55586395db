// After the samples come the dispatches, subgroups and quads that either program can tell apart,
// and fresh inputs in further styles. Then each goal in turn has its nearest input varied.
#include "core/refinement/sampling/search.h"

#include <math.h>

#include "core/refinement/sampling/filling.h"
#include "core/refinement/sampling/goals.h"

enum {
  // Work is counted in steps, and other costs are converted to those.
  SURVEY_WORK = 2000000,
  WAY_WORK = 1500000,
  TOTAL_WORK = 16000000,
  WORK_OF_A_TRIAL = 400,
  BYTES_IN_A_STEP = 16,
  KEPT_SIZE_LIMIT = 64 << 20,
  // Attempts in a row that come no nearer to a goal.
  PATIENCE = 400,
  PATIENCE_FOR_A_WAY = 48,
  GROWTH_LIMIT = 4,
  SLOWEST_TRIAL = 16, // Times the steps of the plainest.
};

typedef struct {
  wr_arena *arena;
  wr_evidence *evidence;
  wr_program *program;
  wr_value_source source;
  wr_goals goals;
  wr_samples samples;
  uint64_t work;
} search;

static const wr_value_style MODERATE[] = {WR_STYLE_FINE,    WR_STYLE_FINE,   WR_STYLE_CENTRED,
                                          WR_STYLE_CENTRED, WR_STYLE_UNIT,   WR_STYLE_SMALL,
                                          WR_STYLE_TINY,    WR_STYLE_SIGNED, WR_STYLE_MEDIUM};
static const wr_value_style VARIED[] = {
    WR_STYLE_FINE,     WR_STYLE_CENTRED,  WR_STYLE_SMALL, WR_STYLE_TINY, WR_STYLE_SIGNED,
    WR_STYLE_MEDIUM,   WR_STYLE_ZERO,     WR_STYLE_ONE,   WR_STYLE_FAR,  WR_STYLE_FAR,
    WR_STYLE_CONSTANT, WR_STYLE_CONSTANT, WR_STYLE_POWER, WR_STYLE_MIXED};

static bool may_go_on(const search *state, uint64_t work_limit) {
  return !state->evidence->miscompile && state->work < work_limit &&
         state->goals.kept_size < KEPT_SIZE_LIMIT;
}

static void charge(search *state, const wr_input *input, wr_trial_runs trial) {
  size_t size = 0;
  bool specializes = false;
  for (size_t i = 0; i < input->n_resources; i++) {
    size += input->resources[i]->data.len;
    specializes |= input->resources[i]->kind == WR_RESOURCE(SPECIALIZATION);
  }
  state->work += trial.work + WORK_OF_A_TRIAL + state->goals.open.count;
  for (wr_side side = 0; side < WR_SIDE_COUNT && trial.runs[side]; side++) {
    state->work += size / BYTES_IN_A_STEP;
    // The interpreter decodes the module again.
    if (specializes) state->work += 4 * state->evidence->pair.before->module->instruction_count;
  }
}

// Tries it again with more room while that may help. Returns how near it came to `goal`, if any.
static wr_nearness try_variant(search *state, wr_variant *variant, const wr_goal *goal) {
  for (unsigned growths = 0;; growths++) {
    WR_SCOPED_ARENA(scratch);
    wr_trial_runs trial = wr_evidence_add(&scratch, state->evidence, (wr_sample){variant->input});
    wr_nearness nearness = goal ? wr_goal_nearness(&state->goals, goal, trial) : (wr_nearness){0};
    charge(state, variant->input, trial);
    wr_goals_update(&state->goals, variant, trial, goal);
    const wr_run *run = trial.runs[WR_BEFORE];
    bool wants_room = !trial.was_compared ||
                      (!growths && (!goal || (!goal->is_met && nearness.stage == WR_STAGE_LOOSE)));
    if (!run || !wants_room || growths == GROWTH_LIMIT || !may_go_on(state, TOTAL_WORK) ||
        !wr_variant_make_room(variant, wr_program_interface(state->program), run))
      return nearness;
  }
}

// The first ones are likeliest to be in bounds.
static uint32_t any_invocation(search *state) {
  wr_random *random = &state->source.random;
  uint32_t limit = 1U << wr_random_below(random, 11);
  return 1 + wr_random_below(random, limit);
}

// What only the output reads gets values too, unless it is the same data at another binding.
static wr_input *fill_for_both(wr_arena *arena, search *state, wr_filling filling) {
  const wr_pair *pair = &state->evidence->pair;
  wr_input *input = wr_input_fill(arena, state->program, &state->source, &filling);
  if (pair->contract.clauses & WR_CLAUSE_CHANGES_DESCRIPTORS || pair->kernel_after ||
      !wr_input_lacks_resources(input, pair->after->program))
    return input;
  return wr_input_fill(arena, pair->after->program, &state->source,
                       &(wr_filling){filling.even, filling.odd, .base = input});
}

static void try_fresh(search *state, wr_filling filling, const wr_goal *goal) {
  WR_SCOPED_ARENA(scratch);
  wr_input *input = fill_for_both(&scratch, state, filling);
  if (wr_random_percent(&state->source.random, 50))
    input->made_up_seed = wr_random_below(&state->source.random, UINT16_MAX);
  if (state->goals.splits_workgroups) input->only_invocation = any_invocation(state);
  for (size_t i = 0; i < input->n_resources; i++) state->work += input->resources[i]->data.len / 8;
  try_variant(state, &(wr_variant){&scratch, &(wr_input)WRINGER__INPUT__INIT, input}, goal);
}

// On as many of the samples, which are spread over those that worked.
static void try_setting(search *state, wr_setting setting, int value, size_t count) {
  size_t good = 1;
  while (good < state->samples.count && !state->samples.items[good].run->status) good++;
  for (size_t i = 0; i < WR_MIN(count, good) && !state->evidence->miscompile; i++) {
    if (i && !may_go_on(state, SURVEY_WORK)) return;
    WR_SCOPED_ARENA(scratch);
    size_t index = i ? wr_random_below(&state->source.random, good) : 0;
    wr_variant variant = wr_variant_create(&scratch, state->samples.items[index].input);
    wr_variant_set(&variant, wr_setting_slot(setting), value);
    try_variant(state, &variant, NULL);
  }
}

static void survey_settings(search *state, wr_interface seen) {
  for (wr_setting axis = 0; seen.sees_workgroup && axis < 3; axis++)
    try_setting(state, WR_SETTING_WORKGROUPS + axis, axis ? 3 : 5, 2);
  for (int size = WR_SUBGROUP_SIZE_LIMIT; seen.sees_subgroup_size && size; size /= 2)
    try_setting(state, WR_SETTING_SUBGROUP_SIZE, size, size == WR_SUBGROUP_SIZE ? 0 : 3);
  if (!seen.runs_in_quads) return;
  try_setting(state, WR_SETTING_QUAD_SCALE, WR_WIDE_QUAD_SCALE, 12);
  try_setting(state, WR_SETTING_QUAD_INDEX, 3, 4);
}

static void survey(search *state) {
  const wr_pair *pair = &state->evidence->pair;
  wr_interface seen = *wr_program_interface(pair->before->program);
  const wr_interface *other = wr_program_interface(pair->after->program);
  seen.sees_workgroup |= other->sees_workgroup;
  seen.sees_subgroup_size |= other->sees_subgroup_size;
  seen.runs_in_quads |= other->runs_in_quads;
  for (size_t i = 0; i < 2 * WR_COUNT_OF(MODERATE) && may_go_on(state, SURVEY_WORK / 2); i++) {
    wr_value_style style = MODERATE[i % WR_COUNT_OF(MODERATE)];
    try_fresh(state, (wr_filling){style, style, .specializes = i % 2}, NULL);
  }
  if (state->goals.splits_workgroups) {
    try_setting(state, WR_SETTING_ONLY_INVOCATION, 1, 8);
    try_setting(state, WR_SETTING_ONLY_INVOCATION, 2, 8);
  }
  survey_settings(state, seen);
}

static void redraw(search *state, wr_variant *variant, wr_slot slot, wr_value_style style) {
  wr_random *random = &state->source.random;
  if (slot.is_setting && slot.setting == WR_SETTING_ONLY_INVOCATION)
    wr_variant_set(variant, slot, any_invocation(state));
  else if (slot.is_setting && slot.setting >= WR_SETTING_SUBGROUP_SIZE)
    wr_variant_set(variant, slot,
                   slot.setting == WR_SETTING_SUBGROUP_SIZE ? 1 << wr_random_below(random, 8)
                   : slot.setting == WR_SETTING_QUAD_SCALE  ? wr_random_between(random, -8, 13)
                                                            : wr_random_between(random, 0, 9999));
  else if (slot.is_setting)
    wr_variant_set(variant, slot, wr_random_below(random, 4));
  else
    wr_variant_set_bits(variant, slot, wr_value_draw(&state->source, style, slot.field));
}

// What a run read last is likeliest to have made it fail. Otherwise each resource is as likely as
// each slot, so that a few counts and flags are not lost among a great many elements.
static wr_slot choose_slot(search *state, const wr_goal *goal) {
  enum { RECENT = 8, FIRST = 32 };
  wr_random *random = &state->source.random;
  wr_slots slots = goal->candidate->slots;
  if (goal->levers.count && wr_random_percent(random, 50))
    return goal->levers.items[wr_random_below(random, goal->levers.count)];
  if (goal->candidate->has_failed && wr_random_percent(random, 30))
    return slots.items[slots.count - 1 - wr_random_below(random, WR_MIN(slots.count, RECENT))];
  size_t reach = wr_random_percent(random, 50) ? slots.count : FIRST << wr_random_below(random, 3);
  return slots.items[wr_random_below(random, WR_MIN(slots.count, reach))];
}

// Sets a slot of `parent`, and returns how near that comes. `value` gets what the slot could hold.
static wr_nearness try_value(search *state, const wr_goal *goal, const wr_input *parent,
                             wr_slot slot, double *value) {
  WR_SCOPED_ARENA(scratch);
  wr_variant variant = wr_variant_create(&scratch, parent);
  wr_variant_set(&variant, slot, *value);
  *value = wr_slot_value(variant.input, slot);
  return try_variant(state, &variant, goal);
}

static bool is_distance(wr_nearness nearness) {
  return nearness.stage == WR_STAGE_MISSED || nearness.stage == WR_STAGE_MISSED_AND_FAILED;
}

// The secant method: from two values of a slot and their distances, to where that would be zero. A
// float has to go a little further, or rounding would decide the branch.
static void follow_slope(search *state, wr_goal *goal, const wr_input *parent, wr_slot slot,
                         double values[2], double distances[2]) {
  enum { STEP_LIMIT = 5 };
  for (int i = 0; i < STEP_LIMIT && !goal->is_met && may_go_on(state, TOTAL_WORK); i++) {
    size_t nearer = distances[1] < distances[0];
    double step = distances[nearer] * (values[0] - values[1]) / (distances[1] - distances[0]);
    if (slot.field.kind == WR_FIELD_FLOAT && i) step *= 1 + i / 4.0;
    double value = values[nearer] + step;
    if (!isfinite(value)) return;
    wr_nearness nearness = try_value(state, goal, parent, slot, &value);
    if (!is_distance(nearness) || value == values[nearer] || nearness.amount == distances[nearer])
      return;
    values[!nearer] = value;
    distances[!nearer] = nearness.amount;
  }
}

static double next_value(search *state, const wr_goal *goal, wr_slot slot) {
  wr_random *random = &state->source.random;
  double value = wr_slot_value(goal->candidate->input, slot);
  double sign = wr_random_percent(random, 50) ? 1 : -1;
  bool is_float = slot.field.kind == WR_FIELD_FLOAT;
  unsigned choice = wr_random_below(random, 10);
  if (choice < 3) return value + sign * (is_float ? 0.125 : 1);
  if (choice < 5 && is_distance(goal->nearness)) return value + sign * goal->nearness.amount;
  if (choice < 6 && !is_float && !slot.is_setting)
    return (double)((int64_t)fmod(value, 0x1p62) ^
                    INT64_C(1) << wr_random_below(random, WR_MIN(slot.field.width, 32)));
  if (choice < 7)
    return wr_slot_value(goal->candidate->input, choose_slot(state, goal)) +
           (choice == 6 ? 0 : sign);
  WR_SCOPED_ARENA(scratch);
  wr_variant variant = wr_variant_create(&scratch, goal->candidate->input);
  redraw(state, &variant, slot, WR_RANDOM_PICK(random, VARIED));
  return wr_slot_value(variant.input, slot);
}

static void vary_one_slot(search *state, wr_goal *goal) {
  enum { LEVER_LIMIT = 32 };
  const wr_input *parent = goal->candidate->input;
  wr_slot slot = choose_slot(state, goal);
  wr_nearness old = goal->nearness;
  double values[] = {wr_slot_value(parent, slot), next_value(state, goal, slot)};
  wr_nearness now = try_value(state, goal, parent, slot, &values[1]);
  if (!is_distance(old) || !is_distance(now) || now.amount == old.amount) return;
  if (goal->levers.count < LEVER_LIMIT) WR_PUSH(state->arena, &goal->levers, slot);
  follow_slope(state, goal, parent, slot, values, (double[]){old.amount, now.amount});
}

static bool are_neighbours(const wr_slot *a, const wr_slot *b) {
  return !a->is_setting && !b->is_setting && a->kind == b->kind && a->set == b->set &&
         a->binding == b->binding;
}

// A few slots, a run of them such as a vector or a matrix, or all those of one resource.
static void vary_many_slots(search *state, const wr_goal *goal) {
  WR_SCOPED_ARENA(scratch);
  wr_random *random = &state->source.random;
  wr_variant variant = wr_variant_create(&scratch, goal->candidate->input);
  wr_value_style style = WR_RANDOM_PICK(random, VARIED);
  wr_slot first = choose_slot(state, goal);
  unsigned choice = wr_random_below(random, 4);
  uint32_t span = choice == 2 ? 16 << wr_random_below(random, 3) : UINT32_MAX;
  redraw(state, &variant, first, style);
  for (size_t i = choice < 2 ? 1U << wr_random_below(random, 4) : 0; i; i--)
    redraw(state, &variant, choose_slot(state, goal),
           choice ? style : WR_RANDOM_PICK(random, VARIED));
  WR_FOREACH(slot, &goal->candidate->slots) {
    if (choice >= 2 && are_neighbours(slot, &first) &&
        slot->field.offset / span == first.field.offset / span &&
        (slot->field.kind == WR_FIELD_FLOAT) == (first.field.kind == WR_FIELD_FLOAT))
      redraw(state, &variant, *slot, style);
  }
  try_variant(state, &variant, goal);
}

// It keeps some of what made the input take a rare way, and changes what may have hidden that.
static void vary_half(search *state, const wr_goal *goal) {
  WR_SCOPED_ARENA(scratch);
  wr_random *random = &state->source.random;
  wr_variant variant = wr_variant_create(&scratch, goal->candidate->input);
  wr_value_style style = WR_RANDOM_PICK(random, MODERATE);
  unsigned percent = wr_random_percent(random, 70) ? 50 : 10;
  WR_FOREACH(slot, &goal->candidate->slots) {
    if (wr_random_percent(random, percent)) redraw(state, &variant, *slot, style);
  }
  try_variant(state, &variant, goal);
}

static void pursue(search *state, wr_goal *goal) {
  wr_random *random = &state->source.random;
  unsigned choice = wr_random_below(random, 100);
  goal->attempts++;
  goal->fruitless++;
  unsigned hits = goal->hits;
  if (!goal->candidate->slots.count) {
    goal->fruitless = PATIENCE;
  } else if (goal->hits) {
    vary_half(state, goal);
  } else if (choice < 8) {
    wr_value_style style = WR_RANDOM_PICK(random, MODERATE);
    try_fresh(state, (wr_filling){style, style, .specializes = choice % 2}, goal);
  } else if (choice < (is_distance(goal->nearness) ? 70 : 35)) {
    vary_one_slot(state, goal);
  } else {
    vary_many_slots(state, goal);
  }
  if (goal->hits > hits) goal->fruitless = 0;
}

// The one that has had the fewest attempts, of those that some input came near.
static wr_goal *next_goal(const search *state, bool is_optional) {
  wr_goal *next = NULL;
  WR_FOREACH(each, &state->goals.open) {
    wr_goal *goal = *each;
    if (goal->kind != WR_GOAL_DISPUTE && wr_goal_is_needed(goal) != is_optional &&
        goal->candidate && goal->fruitless < (is_optional ? PATIENCE_FOR_A_WAY : PATIENCE) &&
        (!next || goal->attempts < next->attempts))
      next = goal;
  }
  return next;
}

static void pursue_goals(search *state) {
  uint64_t way_work = 0;
  while (may_go_on(state, TOTAL_WORK)) {
    wr_goal *goal = next_goal(state, false);
    bool is_needed = goal;
    if (!goal && way_work < WAY_WORK) goal = next_goal(state, true);
    if (!goal) return;
    uint64_t start = state->work;
    pursue(state, goal);
    if (!is_needed) way_work += state->work - start;
  }
}

// The nearest of those that already rule out an ok. Pursuing another would make it look common.
static wr_goal *next_dispute(const search *state) {
  wr_goal *next = NULL;
  WR_FOREACH(each, &state->goals.open) {
    wr_goal *goal = *each;
    if (goal->kind == WR_GOAL_DISPUTE && goal->candidate && goal->fruitless < PATIENCE &&
        wr_target_is_disputed(&state->evidence->coverage.targets.items[goal->index]) &&
        (!next || goal->nearness.amount < next->nearness.amount))
      next = goal;
  }
  return next;
}

static void pursue_disputes(search *state) {
  state->work = 0; // They have a budget of their own.
  for (wr_goal *goal; may_go_on(state, TOTAL_WORK) && (goal = next_dispute(state));)
    pursue(state, goal);
}

// Only the plainest input may take long, and the others in proportion to it.
static void try_samples(search *state, bool goes_on) {
  wr_evidence *evidence = state->evidence;
  for (size_t i = 0; i < state->samples.count && !evidence->miscompile; i++) {
    WR_SCOPED_ARENA(scratch);
    wr_sample sample = state->samples.items[i];
    wr_trial_runs trial = wr_evidence_add(&scratch, evidence, sample);
    if (goes_on)
      wr_goals_update(&state->goals, &(wr_variant){&scratch, sample.input, sample.input}, trial,
                      NULL);
    uint64_t steps = trial.was_compared ? trial.runs[WR_BEFORE]->steps : 0;
    if (!i)
      evidence->options.step_limit = WR_MIN(evidence->options.step_limit,
                                            WR_MAX(WR_DEFAULT_STEP_LIMIT, SLOWEST_TRIAL * steps));
  }
}

void wr_search_inputs(wr_evidence *evidence, wr_samples samples, uint64_t seed, bool goes_on) {
  WR_SCOPED_ARENA(arena);
  const wr_pair *pair = &evidence->pair;
  search state = {&arena, evidence, pair->before->program, .samples = samples};
  if (goes_on) state.goals = wr_goals_create(&arena, evidence);
  try_samples(&state, goes_on);
  bool is_hopeless =
      !evidence->inputs && evidence->doubt && evidence->doubt->doubt == WR_DOUBT(UNSUPPORTED);
  if (!goes_on || is_hopeless) return;
  state.source = wr_value_source_create(&arena, pair->before->module, ~seed);
  wr_value_source_learn(&arena, &state.source, pair->after->module);
  survey(&state);
  pursue_goals(&state);
  pursue_disputes(&state);
}
