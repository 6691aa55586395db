// A fragment among three helper invocations, which run only as far as it needs their values.
#include <math.h>

#include "core/interpreter/machine.h"

typedef struct {
  wr_invocation *fragment;
  wr_scalar *outputs[WR_QUAD_SIZE];
  wr_writer *output_writers;
  uint8_t *helpers_reached;
} quad_state;

static void switch_within(wr_machine *machine, const quad_state *state, wr_invocation *lane) {
  bool is_helper = machine->is_helper = lane != state->fragment;
  wr_switch_to(machine, lane);
  machine->outputs = state->outputs[lane - machine->quad];
  machine->output_writers = is_helper ? NULL : state->output_writers;
  machine->reached = is_helper ? state->helpers_reached : machine->run->reached;
}

static void start_lane(wr_machine *machine, quad_state *state, uint32_t index) {
  switch_within(machine, state, &machine->quad[index]);
  wr_begin_invocation(machine, &machine->quad[index], index);
}

static quad_state start_quad(wr_machine *machine) {
  const wr_program *program = machine->program;
  quad_state state = {.fragment = &machine->quad[machine->input->quad_index % WR_QUAD_SIZE],
                      .output_writers = machine->output_writers,
                      .helpers_reached =
                          WR_NEW_ARRAY(&machine->scratch, uint8_t, program->interface.block_count)};
  for (uint32_t i = 0; i < WR_QUAD_SIZE; i++)
    state.outputs[i] = wr_arena_copy(&machine->scratch, machine->outputs,
                                     program->output_cell_count * sizeof(wr_scalar));
  for (uint32_t i = 0; i < WR_QUAD_SIZE; i++) start_lane(machine, &state, i);
  return state;
}

static void run_lane(wr_machine *machine, const quad_state *state, wr_invocation *lane,
                     void (*body)(wr_machine *)) {
  switch_within(machine, state, lane);
  if (machine->is_helper)
    wr_run_as_helper(machine, body);
  else
    body(machine);
}

// Helpers need not take part in other group operations, and here they do not, so that a result does
// not depend on whether the shader still has a derivative.
static void release(wr_machine *machine, const quad_state *state) {
  wr_gather_group(machine, machine->quad, WR_QUAD_SIZE);
  wr_invocation *members[WR_QUAD_SIZE];
  uint32_t count = machine->group.count;
  memcpy(members, machine->group.members, count * sizeof(wr_invocation *));
  bool with_helpers =
      members[0]->next->company >= WR_WITH_QUAD || machine->program->interface.helpers_join_groups;
  for (uint32_t i = 0; i < count; i++) {
    if (!with_helpers) {
      machine->group.members[0] = members[i];
      machine->group.count = 1;
    }
    run_lane(machine, state, members[i], wr_run_in_group);
  }
}

void wr_run_quad(wr_machine *machine, wr_invocation *quad) {
  machine->quad = quad;
  quad_state state = start_quad(machine);
  for (;;) {
    if (state.fragment->state == WR_READY) run_lane(machine, &state, state.fragment, wr_execute);
    if (state.fragment->state == WR_FINISHED) return;
    machine->run->used_made_up_values = true;
    for (wr_invocation *lane = quad; lane < quad + WR_QUAD_SIZE; lane++)
      if (lane->state == WR_READY) run_lane(machine, &state, lane, wr_execute);
    release(machine, &state);
  }
}

static bool is_interpolated(const wr_stage_slot *slot) {
  if (slot->is_flat || slot->type->kind != WR_FIELD_FLOAT) return false;
  return slot->kind == WR_OUTPUT_LOCATION || slot->location != SpvBuiltInSamplePosition;
}

// Each scalar falls along one axis and rises along the other, and no two of seven are in
// proportion.
static double step_across(const wr_machine *machine, const wr_stage_slot *slot, uint32_t component,
                          double value) {
  static const int8_t slopes[][2] = {{5, -1}, {-2, 7}, {3, -4}, {-6, 5}, {7, -2}, {-1, 3}, {4, -7}};
  enum { SLOPE_EXPONENT = -9, SCALE_LIMIT = 64 };
  int from = (int)(machine->input->quad_index % WR_QUAD_SIZE),
      to = (int)machine->invocation->local_index;
  int moves[] = {to % 2 - from % 2, to / 2 - from / 2};
  if (slot->kind == WR_OUTPUT_BUILT_IN && slot->location == SpvBuiltInFragCoord && component < 2)
    return moves[component];
  const int8_t *slope = slopes[(4 * slot->location + component) % WR_COUNT_OF(slopes)];
  int scale = WR_MAX(-SCALE_LIMIT, WR_MIN(machine->input->quad_scale, SCALE_LIMIT));
  return ldexp(moves[0] * slope[0] + moves[1] * slope[1],
               SLOPE_EXPONENT + scale + ilogb(fmax(fabs(value), 1)));
}

void wr_move_input_across_quad(wr_machine *machine, const wr_stage_slot *slot) {
  uint32_t width = slot->type->width;
  for (uint32_t i = 0; is_interpolated(slot) && i < slot->type->scalar_count; i++) {
    wr_scalar *scalar = &machine->registers[slot->cell + i];
    double value = wr_float_decode(scalar->bits, width);
    if (isfinite(value))
      *scalar =
          wr_scalar_of_float(value + step_across(machine, slot, slot->component + i, value), width);
  }
}
