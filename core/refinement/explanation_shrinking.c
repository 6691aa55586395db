// Shrinks the input of a witness. Each attempt asks the checkers about that one input.
#include <math.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/refinement/explanation.h"
#include "core/refinement/explanation_scalars.h"

// An attempt costs the steps of a run, and some for each byte that it loads.
enum { BUDGET = 30000000, FEWEST_ATTEMPTS = 12, MOST_ATTEMPTS = 1500, BYTES_PER_STEP = 2 };

typedef struct {
  wr_question question;
  const wr_witness *goal;
  wr_kind kind;
  wr_input *input; // It always shows the difference.
  size_t attempts_left;
} shrinker;

// The verdict, if the goal's place differs on this input.
static wr_verdict *ask(wr_arena *arena, const shrinker *state, wr_input *input) {
  wr_artifact before = *state->question.before;
  before.n_inputs = 1;
  before.inputs = &input;
  if (*state->goal->entry_point && before.language == WR_LANGUAGE(SPIRV))
    before.entry_point = state->goal->entry_point;
  wr_verdict *verdict = wr_refinement_check(
      arena, &(wr_question){&before, state->question.after, state->question.contract});
  const wr_witness *witness = verdict->witness;
  return wr_verdict_is_finding(verdict) && wr_verdict_kind(verdict) == state->kind && witness &&
                 !strcmp(witness->place, state->goal->place) &&
                 witness->execution_model == state->goal->execution_model &&
                 witness->needs_undefined_value <= state->goal->needs_undefined_value
             ? verdict
             : NULL;
}

static bool still_differs(shrinker *state) {
  WR_SCOPED_ARENA(scratch);
  if (!state->attempts_left) return false;
  state->attempts_left--;
  return ask(&scratch, state, state->input);
}

static void try_number(shrinker *state, uint32_t *number, uint32_t plain) {
  uint32_t old = *number;
  *number = plain;
  if (old != plain && !still_differs(state)) *number = old;
}

static void shrink_dispatch(shrinker *state) {
  wr_input *input = state->input;
  for (size_t i = 0; i < input->n_workgroups; i++) try_number(state, &input->workgroups[i], 1);
  for (size_t i = 0; i < input->n_base_workgroup; i++)
    try_number(state, &input->base_workgroup[i], 0);
  try_number(state, &input->subgroup_size, 0);
  try_number(state, &input->quad_index, 0);
}

static void shorten(shrinker *state, const wr_port *port, wr_resource *resource) {
  if (!port || !port->stride || port->kind == WR_RESOURCE(IMAGE) || resource->memory) return;
  for (size_t size; (size = resource->data.len) > (size_t)port->fixed_size + port->stride;) {
    size_t elements = (size - port->fixed_size) / port->stride;
    resource->data.len = port->fixed_size + WR_MAX(elements / 2, 1) * port->stride;
    if (still_differs(state)) continue;
    resource->data.len = size;
    return;
  }
}

static bool try_clearing(shrinker *state, uint8_t *data, size_t size) {
  WR_SCOPED_ARENA(scratch);
  size_t zeros = 0;
  while (zeros < size && !data[zeros]) zeros++;
  if (zeros == size) return true;
  const uint8_t *old = wr_arena_copy(&scratch, data, size);
  memset(data, 0, size);
  if (still_differs(state)) return true;
  memcpy(data, old, size);
  return false;
}

// For data that cannot be cleared as a whole.
static void clear_halves(shrinker *state, uint8_t *data, size_t size) {
  size_t half = size / (2 * sizeof(uint32_t)) * sizeof(uint32_t);
  if (!half || !state->attempts_left) return;
  bool is_clear = try_clearing(state, data + half, size - half);
  if (is_clear || !try_clearing(state, data, half)) clear_halves(state, data, half);
  if (!is_clear) clear_halves(state, data + half, size - half);
}

static bool try_bits(shrinker *state, wr_resource *resource, wr_field field, uint64_t bits) {
  uint64_t old = wr_resource_read(resource, field);
  wr_resource_write(resource, field, bits);
  if (bits == old || still_differs(state)) return true;
  wr_resource_write(resource, field, old);
  return false;
}

static void simplify_float(shrinker *state, wr_resource *resource, wr_field field) {
  double value = wr_float_decode(wr_resource_read(resource, field), field.width);
  const double plain[] = {1, 2, -1, 0.5, round(value), round(value * 4) / 4};
  for (size_t i = 0; i < WR_COUNT_OF(plain); i++) {
    if (try_bits(state, resource, field, wr_float_encode(plain[i], field.width))) return;
  }
}

// After a few small numbers, it halves the distance to the last that failed.
static void simplify_integer(shrinker *state, wr_resource *resource, wr_field field) {
  const uint64_t plain[] = {1, 2, 3, wr_width_mask(field.width)};
  for (size_t i = 0; i < WR_COUNT_OF(plain) - (field.kind != WR_FIELD_SIGNED); i++) {
    if (try_bits(state, resource, field, plain[i])) return;
  }
  enum { MOST_PROBES = 12 };
  uint64_t low = 3, high = wr_resource_read(resource, field);
  for (unsigned i = 0; i < MOST_PROBES && low + 1 < high; i++) {
    uint64_t middle =
        high / low > 4 ? (uint64_t)sqrt((double)low * (double)high) : low + (high - low) / 2;
    *(try_bits(state, resource, field, middle) ? &high : &low) = middle;
  }
}

static void simplify_scalars(shrinker *state, const wr_port *port, wr_resource *resource,
                             bool only_clears) {
  size_t count = wr_port_scalar_count(port, resource->data.len);
  for (size_t i = 0; i < count && state->attempts_left; i++) {
    wr_field field = wr_port_scalar(port, i);
    if (try_bits(state, resource, field, wr_port_plain_bits(port)) || only_clears) continue;
    if (field.kind == WR_FIELD_FLOAT && !field.encoding)
      simplify_float(state, resource, field);
    else if (field.kind != WR_FIELD_FLOAT && field.kind != WR_FIELD_ADDRESS)
      simplify_integer(state, resource, field);
  }
}

typedef enum { CLEAR_WHOLE, SHORTEN, CLEAR_PARTS, SIMPLIFY, CLEAR_SCALARS, ROUND_COUNT } round_kind;

static void shrink_resource(shrinker *state, const wr_port *port, wr_resource *resource,
                            round_kind round) {
  ProtobufCBinaryData data = resource->data;
  if (resource->kind == WR_RESOURCE(SPECIALIZATION) || round >= SIMPLIFY)
    simplify_scalars(state, port, resource, round != SIMPLIFY);
  else if (round == SHORTEN)
    shorten(state, port, resource);
  else if (!try_clearing(state, data.data, data.len) && round == CLEAR_PARTS)
    clear_halves(state, data.data, data.len);
}

static size_t affordable_attempts(wr_program *program, const wr_question *question,
                                  const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  size_t bytes = question->before->shader.len + question->after->shader.len +
                 protobuf_c_message_get_packed_size(&input->base);
  uint64_t steps =
      wr_program_run(&scratch, program, input, &(wr_run_options){BUDGET / FEWEST_ATTEMPTS})->steps;
  return WR_MIN(WR_MAX(BUDGET / (steps + bytes / BYTES_PER_STEP + 1), FEWEST_ATTEMPTS),
                MOST_ATTEMPTS);
}

static bool is_given(const wr_artifact *original, const wr_resource *resource) {
  for (size_t i = 0; i < original->n_inputs; i++) {
    if (wr_input_find(original->inputs[i], resource->kind, resource->set, resource->binding,
                      resource->array_element))
      return true;
  }
  return false;
}

// Cheap rounds come first, because the attempts may run out.
static void shrink_input(shrinker *state, wr_program *program) {
  const wr_interface *interface = wr_program_interface(program);
  const wr_artifact *original = state->question.before;
  state->attempts_left = affordable_attempts(program, &state->question, state->input);
  for (round_kind round = 0; round < ROUND_COUNT; round++) {
    if (!original->n_inputs && (round == CLEAR_WHOLE || round == SIMPLIFY)) shrink_dispatch(state);
    for (size_t i = 0; i < state->input->n_resources; i++) {
      wr_resource *resource = state->input->resources[i];
      if (!is_given(original, resource))
        shrink_resource(state, wr_port_of_resource(interface, resource), resource, round);
    }
  }
}

wr_verdict *wr_witness_shrink(wr_arena *arena, wr_question question, const wr_verdict *finding) {
  const wr_artifact *typed =
      question.before->language == WR_LANGUAGE(SPIRV) ? question.before : question.after;
  const wr_module *module = wr_module_parse(arena, wr_case_words(typed), NULL);
  shrinker state = {question, finding->witness, wr_verdict_kind(finding),
                    wr_input_clone(arena, finding->witness->input)};
  const wr_verdict *again = module ? ask(arena, &state, state.input) : NULL;
  if (!again) return NULL;
  shrink_input(&state, wr_witness_program(arena, module, finding->witness));
  const wr_verdict *last = ask(arena, &state, state.input);
  if (!last) return NULL;
  wr_verdict *shrunk = wr_arena_copy(arena, finding, sizeof *finding);
  shrunk->witness = last->witness;
  // The judge may have added a remark.
  bool has_same_start = wr_string_starts_with(finding->reason, again->reason);
  shrunk->reason = wr_arena_format(arena, "%s%s", last->reason,
                                   has_same_start ? finding->reason + strlen(again->reason) : "");
  return shrunk;
}
