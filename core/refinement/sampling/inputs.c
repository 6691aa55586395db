// The search has five stages: find sizes and plain values that stay in bounds, go through a
// schedule of styles, try each constant that the module compares with, vary inputs that worked for
// as long as that reaches new blocks, and repeat the styles that need luck.
#include "core/refinement/sampling/inputs.h"

#include "core/refinement/sampling/filling.h"

enum {
  // Work is counted in steps and in bytes of input.
  SCHEDULE_WORK = 1500000,
  TOTAL_WORK = 6000000,
  VARIATION_LIMIT = 160,
  PATIENCE = 40, // Variations in a row that reach nothing new.
  REPEATS = 24,
  FAILURES_KEPT = 3,
};

typedef struct {
  wr_arena *arena;
  wr_input_request request;
  wr_value_source source;
  wr_samples good, failed;
  uint8_t *reached;
  size_t unreached;
  uint64_t work;
  unsigned growth;
} search;

#define STYLES(even_style, odd_style) .even = WR_STYLE_##even_style, .odd = WR_STYLE_##odd_style

static const wr_filling plain_fillings[] = {
    {STYLES(SMALL, SMALL)}, {STYLES(TINY, TINY)}, {STYLES(ONE, ONE)}, {STYLES(ZERO, ZERO)}};

// Each extreme meets ordinary neighbours on either side, since operands tend to lie side by side.
static const wr_filling schedule[] = {
    {STYLES(TINY, TINY)},
    {STYLES(SIGNED, SIGNED), .specializes = true},
    {STYLES(CONSTANT, CONSTANT)},
    {STYLES(MEDIUM, MEDIUM), .overlaps = true},
    {STYLES(FLOAT_WORDS, FLOAT_WORDS)},
    {STYLES(ANY_BITS, ANY_BITS)},
    {STYLES(SMALL, SMALL), .specializes = true, .overlaps = true},
    {STYLES(MIXED, MIXED)},
    {STYLES(ZERO, ZERO)},
    {STYLES(SMALL, ONE), .doubled_axis = 1},
    {STYLES(ONE, SMALL), .specializes = true},
    {STYLES(MEDIUM, ZERO)},
    {STYLES(ZERO, MEDIUM)},
    {STYLES(LOWEST, MEDIUM)},
    {STYLES(MEDIUM, LOWEST)},
    {STYLES(HIGHEST, SMALL)},
    {STYLES(SMALL, HIGHEST)},
    {STYLES(MINUS_ONE, MEDIUM)},
    {STYLES(MEDIUM, MINUS_ONE)},
    {STYLES(LOWEST, SIGNED)},
    {STYLES(SIGNED, LOWEST)},
    {STYLES(POWER, POWER)},
    {STYLES(CONSTANT, SMALL), .specializes = true},
    {STYLES(TINY, CONSTANT), .overlaps = true},
    {STYLES(FLOAT_WORDS, SMALL)},
    {STYLES(TINY, FLOAT_WORDS)},
    {STYLES(ANY_BITS, TINY)},
    {STYLES(SMALL, ANY_BITS)},
};

static search start_search(wr_arena *arena, const wr_input_request *request) {
  size_t blocks = wr_program_interface(request->program)->block_count;
  wr_value_source source = wr_value_source_create(arena, request->module, request->seed);
  return (search){arena, *request, source, .reached = WR_NEW_ARRAY(arena, uint8_t, blocks),
                  .unreached = blocks};
}

static wr_sample run_filling(search *state, wr_filling filling) {
  filling.growth = state->growth;
  wr_program *program = state->request.program;
  wr_input *input = wr_input_fill(state->arena, program, &state->source, &filling);
  wr_run *run = wr_program_run(state->arena, program, input, &state->request.options);
  state->work += run->steps;
  for (size_t i = 0; i < input->n_resources; i++) state->work += input->resources[i]->data.len;
  return (wr_sample){input, run};
}

static void keep(search *state, wr_sample sample) {
  if (sample.run->status != WR_RUN_OK) {
    if (state->failed.count < FAILURES_KEPT) WR_PUSH(state->arena, &state->failed, sample);
    return;
  }
  WR_PUSH(state->arena, &state->good, sample);
  size_t blocks = wr_program_interface(state->request.program)->block_count;
  for (size_t i = 0; i < WR_MIN(blocks, sample.run->block_count); i++) {
    state->unreached -= sample.run->reached[i] && !state->reached[i];
    state->reached[i] |= sample.run->reached[i];
  }
}

// Grows the resources for as long as the run leaves them, and keeps the size only if that helped.
static wr_sample run_growing(search *state, wr_filling filling) {
  wr_sample sample = run_filling(state, filling);
  while (sample.run->out_of_bounds && state->growth < WR_GROWTH_LIMIT) {
    state->growth++;
    sample = run_filling(state, filling);
  }
  if (sample.run->status != WR_RUN_OK) state->growth = 0;
  return sample;
}

// Returns the first plain input that works, or else the first of all.
static wr_sample find_plain_input(search *state, const wr_input *base) {
  wr_sample first = {0};
  for (size_t i = 0; i < WR_COUNT_OF(plain_fillings); i++) {
    wr_filling filling = plain_fillings[i];
    filling.base = base;
    wr_sample sample = run_growing(state, filling);
    if (sample.run->status == WR_RUN_OK) return sample;
    if (!i) first = sample;
  }
  return first;
}

// Where a threshold in every place is too much, it goes to some places of an input that worked.
static void meet_thresholds(search *state) {
  WR_FOREACH(threshold, &state->source.thresholds) {
    if (state->work > (state->unreached ? TOTAL_WORK : SCHEDULE_WORK)) return;
    state->source.threshold = *threshold;
    wr_filling filling = {STYLES(THRESHOLD, THRESHOLD), .specializes = true, .redrawn_percent = 30};
    wr_sample sample = run_filling(state, filling);
    filling.specializes = false;
    filling.base = state->good.count ? state->good.items[0].input : NULL;
    keep(state, sample.run->status && filling.base ? run_filling(state, filling) : sample);
  }
}

// Only a shader that asks where it is in the dispatch can tell the axes apart.
static void try_other_axes(search *state) {
  bool asks = false;
  WR_FOREACH(port, &wr_program_interface(state->request.program)->ports)
    asks |= port->is_automatic && port->is_used;
  for (unsigned axis = 2; asks && axis <= 3 && state->work < SCHEDULE_WORK; axis++)
    keep(state, run_filling(state, (wr_filling){STYLES(SMALL, TINY), .doubled_axis = axis}));
}

// For what shows on few inputs of a style: several conditions at once, or a rounding.
static void repeat_style(search *state, wr_value_style style, size_t count) {
  for (size_t i = 0; i < count && state->work < SCHEDULE_WORK; i++)
    keep(state, run_filling(state, (wr_filling){style, style}));
}

// Half are fresh inputs of moderate values, and half are a few changes to one that worked.
static wr_filling variation(search *state) {
  static const wr_value_style moderate[] = {WR_STYLE_TINY, WR_STYLE_TINY, WR_STYLE_SMALL,
                                            WR_STYLE_SIGNED, WR_STYLE_MEDIUM};
  static const unsigned percents[] = {3, 10, 30};
  wr_random *random = &state->source.random;
  wr_filling filling = {WR_RANDOM_PICK(random, moderate)};
  if (!state->good.count || wr_random_percent(random, 50)) {
    filling.odd = filling.even;
    filling.specializes = wr_random_percent(random, 50);
    return filling;
  }
  filling.odd = WR_RANDOM_PICK(random, schedule).odd;
  if (wr_random_percent(random, 50)) filling.even = filling.odd = WR_STYLE_CONSTANT;
  filling.base = state->good.items[wr_random_below(random, state->good.count)].input;
  filling.redrawn_percent = WR_RANDOM_PICK(random, percents);
  return filling;
}

// Larger counts and indices may reach more, if only the resources are larger too.
static wr_sample run_with_room(search *state, wr_filling filling) {
  wr_sample sample = run_filling(state, filling);
  if (!sample.run->out_of_bounds || filling.base || !state->unreached ||
      state->growth == WR_GROWTH_LIMIT)
    return sample;
  state->growth++;
  sample = run_filling(state, filling);
  state->growth--;
  return sample;
}

static void vary(search *state) {
  for (unsigned i = 0, fruitless = 0; i < VARIATION_LIMIT && fruitless < PATIENCE; i++) {
    bool has_enough = !state->unreached && state->good.count >= WR_COUNT_OF(schedule) / 2;
    if (has_enough || state->work > TOTAL_WORK) return;
    size_t unreached = state->unreached;
    keep(state, run_with_room(state, variation(state)));
    fruitless = state->unreached < unreached ? 0 : fruitless + 1;
  }
}

wr_samples wr_inputs_choose(wr_arena *arena, const wr_input_request *request) {
  search state = start_search(arena, request);
  wr_sample plain = find_plain_input(&state, NULL);
  keep(&state, plain);
  if (plain.run->status != WR_RUN_UNSUPPORTED || plain.run->steps) {
    state.work = plain.run->steps;
    for (size_t i = 0; i < WR_COUNT_OF(schedule) && state.work < SCHEDULE_WORK; i++)
      keep(&state, run_filling(&state, schedule[i]));
    try_other_axes(&state);
    meet_thresholds(&state);
    vary(&state);
    if (state.source.thresholds.count > 1) repeat_style(&state, WR_STYLE_ANY_THRESHOLD, REPEATS);
    if (state.source.forbids_regrouping) repeat_style(&state, WR_STYLE_ANY_BITS, REPEATS);
  }
  WR_APPEND(arena, &state.good, state.failed.items, state.failed.count);
  return state.good;
}

wr_sample wr_input_complete(wr_arena *arena, const wr_input_request *request,
                            const wr_input *partial) {
  if (!wr_input_lacks_resources(partial, request->program))
    return (wr_sample){(wr_input *)partial,
                       wr_program_run(arena, request->program, partial, &request->options)};
  search state = start_search(arena, request);
  return find_plain_input(&state, partial);
}

wr_samples wr_inputs_of_case(wr_arena *arena, const wr_input_request *request,
                             const wr_case *test_case) {
  if (!test_case->n_inputs) return wr_inputs_choose(arena, request);
  wr_samples samples = {0};
  for (size_t i = 0; i < test_case->n_inputs; i++)
    WR_PUSH(arena, &samples, wr_input_complete(arena, request, test_case->inputs[i]));
  return samples;
}

wr_input *wr_input_view(wr_arena *arena, const wr_input *input, bool keeps_specializations) {
  wr_input *copy = wr_arena_copy(arena, input, sizeof *input);
  copy->resources = WR_NEW_ARRAY(arena, wr_resource *, input->n_resources);
  copy->n_resources = 0;
  for (size_t i = 0; i < input->n_resources; i++) {
    if (keeps_specializations || input->resources[i]->kind != WR_RESOURCE(SPECIALIZATION))
      copy->resources[copy->n_resources++] =
          wr_arena_copy(arena, input->resources[i], sizeof(wr_resource));
  }
  return copy;
}
