// Wave intrinsics. A workgroup's invocations fill its waves in order. Lanes that a branch has
// parted meet again where it ends, and those in a loop at each round.
#include "core/base/text.h"
#include "core/hlsl/machine.h"

typedef struct {
  const wr_hlsl_node *call;
  const wr_hlsl_invocation *lanes;
  const bool *active;
  uint32_t count, first; // The lanes that exist, and the first that is active.
  wr_arithmetic arithmetic;
} wave;

static void count_step(wr_hlsl_invocation *invocation) {
  if (invocation->path.count) invocation->path.items[invocation->path.count - 1]++;
}

void wr_hlsl_enter_region(wr_hlsl_machine *machine, uint64_t arm) {
  count_step(machine->invocation);
  WR_PUSH(machine->arena, &machine->invocation->path, arm);
  WR_PUSH(machine->arena, &machine->invocation->path, 0);
}

void wr_hlsl_leave_region(wr_hlsl_machine *machine) { machine->invocation->path.count -= 2; }

// Where one workgroup's rows are two wide, or there is one row, all agree on what a quad is.
static bool has_plain_quads(const wr_hlsl_machine *machine) {
  const uint32_t *size = machine->group_size;
  return machine->wave_size >= 4 &&
         (size[0] == 2 ? size[1] % 2 == 0 : size[0] % 4 == 0 && size[1] == 1);
}

void wr_hlsl_call_wave(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                       wr_hlsl_intrinsic_call *call) {
  wr_hlsl_invocation *own = machine->invocation;
  if (strcmp(machine->options.stage, "comp") || !own->path.count ||
      (*node->text == 'Q' && !has_plain_quads(machine)))
    WR_HLSL_UNSUPPORTED(machine, "%s, where the other lanes are not known", node->text);
  if (wr_string_starts_with(node->text, "WaveGetLane")) {
    bool is_count = wr_string_ends_with(node->text, "Count");
    *call->result =
        (wr_scalar){is_count ? machine->wave_size : own->local_index % machine->wave_size};
    return;
  }
  if (machine->skippable_depth)
    machine->run->contest = "compilers differ on which lanes evaluate a wave intrinsic in it";
  for (uint32_t i = 0; i < call->type->slot_count; i++) own->offered[i] = call->arguments[0][i];
  if (call->arguments[1]) own->asked_lane = *call->arguments[1];
  count_step(own);
  wr_hlsl_pause(machine, node);
  for (uint32_t i = 0; i < node->type->slot_count; i++)
    call->result[i] = own->reads.items[own->reads_replayed++];
}

static wr_operation operation_of(const wave *state) {
  return wr_hlsl_operation_for(state->call->intrinsic->operations,
                               state->call->operand_type->scalar);
}

// The lanes whose values a lane's result is made of end here.
static uint32_t end_for(const wave *state, uint32_t lane) {
  return wr_string_starts_with(state->call->text, "WavePrefix") ? lane : state->count;
}

static wr_scalar combine(wave *state, uint32_t lane, uint32_t slot) {
  wr_operation operation = operation_of(state);
  uint32_t end = end_for(state, lane);
  if (end == state->first)
    return operation == WR_OP_FMul ? wr_scalar_of_float(1, state->arithmetic.width)
                                   : (wr_scalar){operation == WR_OP_IMul};
  wr_scalar result = state->lanes[state->first].offered[slot];
  for (uint32_t other = state->first + 1; other < end; other++)
    if (state->active[other])
      result =
          wr_operate2(&state->arithmetic, operation, result, state->lanes[other].offered[slot]);
  return result;
}

static wr_scalar compare(wave *state, uint32_t slot) {
  wr_scalar result = {true}, model = state->lanes[state->first].offered[slot];
  for (uint32_t other = state->first; other < state->count; other++) {
    if (!state->active[other]) continue;
    wr_scalar is_equal = wr_operate2(&state->arithmetic, operation_of(state), model,
                                     state->lanes[other].offered[slot]);
    result = wr_operate2(&(wr_arithmetic){1}, WR_OP_LogicalAnd, result, is_equal);
  }
  return result;
}

// A word of a ballot, or a count of votes.
static wr_scalar tally(const wave *state, uint32_t lane, uint32_t slot) {
  bool is_ballot = state->call->type->slot_count > 1;
  wr_arithmetic words = {32};
  wr_scalar result = {0};
  for (uint32_t other = 0; other < end_for(state, lane); other++) {
    if (!state->active[other] || (is_ballot && other / 32 != slot)) continue;
    wr_scalar vote = wr_operate3(&words, WR_OP_Select, state->lanes[other].offered[0],
                                 (wr_scalar){is_ballot ? 1U << other % 32 : 1}, (wr_scalar){0});
    result = wr_operate2(&words, is_ballot ? WR_OP_BitwiseOr : WR_OP_IAdd, result, vote);
  }
  return result;
}

// The lane that a lane reads. One that does not exist stands for an index that is not known.
static uint64_t source_of(const wave *state, uint32_t lane) {
  const char *name = state->call->text;
  wr_scalar asked = state->lanes[lane].asked_lane;
  if (wr_string_ends_with(name, "First")) return state->first;
  if (!wr_string_ends_with(name, "At"))
    return lane ^ (wr_string_ends_with(name, "X") ? 1 : wr_string_ends_with(name, "Y") ? 2 : 3);
  if (asked.unknown || (*name == 'Q' && asked.bits > 3)) return state->count;
  return (*name == 'Q' ? lane & ~3U : 0) + asked.bits;
}

static wr_scalar result_for(wave *state, uint32_t lane, uint32_t slot) {
  switch (*state->call->intrinsic->signature) {
  case 'B': return (wr_scalar){lane == state->first};
  case 'b': return compare(state, slot);
  case 'U':
  case 'Q': return tally(state, lane, slot);
  default: break;
  }
  if (operation_of(state)) return combine(state, lane, slot);
  uint64_t source = source_of(state, lane);
  return source < state->count && state->active[source]
             ? state->lanes[source].offered[slot]
             : wr_scalar_undefined(state->arithmetic.width);
}

static bool waits_for_wave(const wr_hlsl_invocation *lane) {
  return lane->waits_at && lane->waits_at->intrinsic->role == WR_HLSL_WAVE;
}

static int compare_paths(const wr_hlsl_invocation *first, const wr_hlsl_invocation *second) {
  for (size_t i = 0; i < WR_MIN(first->path.count, second->path.count); i++)
    if (first->path.items[i] != second->path.items[i])
      return first->path.items[i] < second->path.items[i] ? -1 : 1;
  return 0;
}

bool wr_hlsl_serve_wave(wr_hlsl_machine *machine, wr_hlsl_invocation *lanes, uint32_t count,
                        bool *active) {
  uint32_t first = count;
  for (uint32_t lane = 0; lane < count; lane++)
    if (waits_for_wave(&lanes[lane]) &&
        (first == count || compare_paths(&lanes[lane], &lanes[first]) < 0))
      first = lane;
  if (first == count) return false;
  const wr_hlsl_node *call = lanes[first].waits_at;
  for (uint32_t lane = 0; lane < count; lane++) {
    active[lane] = lanes[lane].waits_at == call && !compare_paths(&lanes[lane], &lanes[first]);
    if (!active[lane] && lanes[first].open_switches)
      machine->run->contest = "devices differ on which lanes of a switch run together";
  }
  uint8_t width = (uint8_t)wr_hlsl_scalar_width(call->operand_type->scalar);
  wave state = {call, lanes, active, count, first, {width, width}};
  for (uint32_t lane = first; lane < count; lane++)
    for (uint32_t slot = 0; active[lane] && slot < call->type->slot_count; slot++)
      WR_PUSH(machine->arena, &lanes[lane].reads, result_for(&state, lane, slot));
  return true;
}
