#include "core/refinement/explanation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/refinement/comparison.h"
#include "core/refinement/explanation_names.h"
#include "core/refinement/explanation_scalars.h"

enum { MOST_VALUES = 24, STEP_LIMIT = 30 * WR_DEFAULT_STEP_LIMIT, DIGITS_OF_DOUBLE = 17 };

typedef struct {
  wr_arena *arena;
  const wr_witness *witness;
  const wr_interface *interface;
  wr_names names;
  wr_explanation result;
} explainer;

static const char *type_name(wr_arena *arena, wr_field field) {
  static const char *const kinds[] = {[WR_FIELD_UNSIGNED] = "uint",
                                      [WR_FIELD_SIGNED] = "int",
                                      [WR_FIELD_FLOAT] = "float",
                                      [WR_FIELD_BOOL] = "bool",
                                      [WR_FIELD_ADDRESS] = "address"};
  if (field.encoding) return wr_arena_format(arena, "bits of a float%u_t", field.width);
  if (field.width == 32 || field.kind == WR_FIELD_BOOL || field.kind == WR_FIELD_ADDRESS)
    return kinds[field.kind];
  return wr_arena_format(arena, "%s%u_t", kinds[field.kind], field.width);
}

// The fewest digits that give the same bits again.
static const char *float_text(wr_arena *arena, uint64_t bits, unsigned width) {
  double value = wr_float_decode(bits, width);
  if (value == trunc(value) && fabs(value) < 1e7) return wr_arena_format(arena, "%.1f", value);
  for (int digits = 1; digits <= DIGITS_OF_DOUBLE; digits++) {
    const char *text = wr_arena_format(arena, "%.*g", digits, value);
    if (wr_float_encode(strtod(text, NULL), width) == bits) return text;
  }
  return wr_arena_format(arena, "nan (0x%" PRIx64 ")", bits);
}

static const char *value_text(wr_arena *arena, wr_field field, uint64_t bits) {
  if (field.encoding || field.kind == WR_FIELD_ADDRESS)
    return wr_arena_format(arena, "0x%" PRIx64, bits);
  switch (field.kind) {
  case WR_FIELD_BOOL: return bits ? "true" : "false";
  case WR_FIELD_FLOAT: return float_text(arena, bits, field.width);
  case WR_FIELD_SIGNED:
    return wr_arena_format(arena, "%" PRId64, wr_sign_extend(bits, field.width));
  default:
    return wr_arena_format(arena, bits > UINT16_MAX ? "%" PRIu64 " (0x%" PRIx64 ")" : "%" PRIu64,
                           bits, bits);
  }
}

static void add_values(explainer *state, const wr_resource *resource) {
  const wr_port *port = wr_port_of_resource(state->interface, resource);
  size_t count = wr_port_scalar_count(port, resource->data.len);
  for (size_t i = 0; i < count; i++) {
    wr_field field = wr_port_scalar(port, i);
    uint64_t bits = wr_resource_read(resource, field);
    if (bits == wr_port_plain_bits(port)) continue;
    if (state->result.values.count == MOST_VALUES)
      state->result.omitted++;
    else
      WR_PUSH(state->arena, &state->result.values,
              {wr_name_of_input(&state->names, port, resource, field),
               type_name(state->arena, field), value_text(state->arena, field, bits)});
  }
}

static void set_writer(explainer *state, wr_writer writer) {
  if (writer.site)
    state->result.writer =
        wr_line_of(state->interface->write_sites.items[writer.site - 1].instruction);
}

static bool covers(wr_field field, uint32_t offset) {
  return offset >= field.offset && offset - field.offset < wr_scalar_size(field);
}

// Memory is compared in words, whatever it holds.
static void retype_values(explainer *state, wr_field field) {
  const wr_witness *witness = state->witness;
  uint32_t start = field.offset - witness->byte_offset;
  if (field.offset < witness->byte_offset || start + wr_scalar_size(field) > witness->byte_size) {
    state->result.type = wr_arena_format(state->arena, "a part of a %s", state->result.type);
    return;
  }
  uint64_t mask = wr_width_mask((unsigned)wr_scalar_size(field) * 8);
  if (witness->tolerance > 0 || (witness->defined_mask >> start * 8 & mask) != mask) return;
  state->result.expected =
      value_text(state->arena, field, witness->expected_bits >> start * 8 & mask);
  state->result.actual = value_text(state->arena, field, witness->actual_bits >> start * 8 & mask);
}

// NULL if there is none, or one in each of several descriptors of an array.
static const wr_written_scalar *find_written(const wr_witness *witness, const wr_run *run,
                                             uint32_t offset) {
  const wr_written_scalar *found = NULL;
  WR_FOREACH(written, &run->written) {
    const wr_memory *memory = written->memory;
    if (memory->set != witness->set || memory->binding != witness->binding ||
        !covers(written->field, offset) ||
        witness->in_buffer != (memory->kind == WR_RESOURCE(BUFFER) && !memory->array_element))
      continue;
    if (found && found->memory != memory) return NULL;
    found = written;
  }
  return found;
}

static void explain_memory(explainer *state, const wr_run *run) {
  const wr_witness *witness = state->witness;
  uint64_t changed = (witness->expected_bits ^ witness->actual_bits) & witness->defined_mask;
  uint32_t offset = witness->byte_offset + (changed ? (uint32_t)__builtin_ctzll(changed) / 8 : 0);
  wr_resource place = {.set = witness->set, .binding = witness->binding};
  const wr_written_scalar *written = find_written(witness, run, offset);
  if (!written && !witness->in_buffer) return;
  if (written) {
    place.kind = written->memory->kind;
    place.array_element = written->memory->array_element;
    set_writer(state, written->writer);
  }
  const wr_port *port = wr_port_of_resource(state->interface, &place);
  for (size_t i = 0; port && i < wr_port_scalar_count(port, offset + 1); i++) {
    wr_field field = wr_port_scalar(port, i);
    if (!covers(field, offset)) continue;
    state->result.name = wr_name_of_input(&state->names, port, &place, field);
    state->result.type = type_name(state->arena, field);
    retype_values(state, field);
    return;
  }
}

// A witness has an output only in words, so this asks the comparison for its words on each.
static bool is_place(wr_output output, const char *place) {
  WR_SCOPED_ARENA(scratch);
  output.value.scalar = (wr_scalar){0};
  const wr_witness *difference =
      wr_runs_compare(&scratch, &(wr_run){.outputs = {&output, 1}}, &(wr_run){0}, false).difference;
  return difference && !strcmp(difference->place, place);
}

static void explain_output(explainer *state, const wr_run *run) {
  WR_FOREACH(output, &run->outputs) {
    if (!is_place(*output, state->witness->place)) continue;
    state->result.name = wr_name_of_output(&state->names, output);
    state->result.type =
        type_name(state->arena, (wr_field){0, output->value.kind, output->value.width});
    set_writer(state, output->writer);
    return;
  }
}

// `other` loads the output's program when the first resource needs it.
static void add_values_of_output(explainer *state, explainer *other, const wr_module *output,
                                 const wr_resource *resource) {
  if (!other->interface) {
    *other = *state;
    other->interface =
        wr_program_interface(wr_witness_program(state->arena, output, state->witness));
    other->names = wr_names_collect(state->arena, output, other->interface->stage);
  }
  other->result = state->result;
  add_values(other, resource);
  state->result = other->result;
}

wr_explanation wr_witness_explain(wr_arena *arena, const wr_module *module, const wr_module *output,
                                  const wr_witness *witness) {
  WR_SCOPED_ARENA(scratch);
  wr_program *program = wr_witness_program(arena, module, witness);
  const wr_interface *interface = wr_program_interface(program);
  explainer state = {arena,
                     witness,
                     interface,
                     wr_names_collect(arena, module, interface->stage),
                     {"", "", witness->expected, witness->actual, {""}}};
  explainer of_output = {0};
  for (size_t i = 0; i < witness->input->n_resources; i++) {
    const wr_resource *resource = witness->input->resources[i];
    if (output && !wr_port_of_resource(interface, resource))
      add_values_of_output(&state, &of_output, output, resource);
    else
      add_values(&state, resource);
  }
  const wr_run *run = wr_program_run(
      &scratch, program, witness->input,
      &(wr_run_options){STEP_LIMIT, .follow_uncertain = true, .track_writers = true});
  (witness->byte_size ? explain_memory : explain_output)(&state, run);
  return state.result;
}
