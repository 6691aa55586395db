// What geometry, mesh and ray shaders hand to the rest of the pipeline, and ray queries.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/interpreter/instructions/instructions.h"

static void add_pointee(wr_machine *machine, wr_effect *effect, uint32_t id) {
  const wr_type *pointer = wr_program_type(machine->program, id);
  wr_scalar *value = wr_allocate(machine, &machine->scratch,
                                 pointer->element->size[WR_LAYOUT_CELLS], sizeof *value);
  wr_load(machine, machine->registers + wr_program_id(machine->program, id)->slot, pointer->layout,
          pointer->element, value, WR_ACCESS_READ);
  wr_effect_add(machine, effect, pointer->element, value);
}

static void run_emit_vertex(wr_machine *machine, const wr_op *op) {
  wr_run_effect(machine, op);
  wr_collect_outputs(machine,
                     &machine->run->effects.items[machine->run->effects.count - 1].outputs);
  wr_undefine_outputs(machine);
}

// The payload is among the outputs.
static void run_last_effect(wr_machine *machine, const wr_op *op) {
  wr_run_effect(machine, op);
  wr_run_finish(machine, op);
}

// The NV instructions name their payload by its location. The variant is its storage class.
static uint32_t payload_of(wr_machine *machine, const wr_op *op) {
  const wr_program *program = machine->program;
  uint32_t last = wr_op_operand_count(op) - 1;
  if (wr_value_type(machine, op, last)->opcode == SpvOpTypePointer) return wr_op_word(op, last);
  WR_FOREACH(variable, &program->variables) {
    if (variable->storage_class == op->variant &&
        wr_program_decoration(program, variable->id, SpvDecorationLocation, 0) ==
            wr_value(machine, op, last)->bits)
      return variable->id;
  }
  wr_stop(machine, WR_RUN_UNSUPPORTED, "no payload has the location that it names");
}

// Floats go into the effect, where they are compared within their bounds, and not into the hash.
static void run_shader_call(wr_machine *machine, const wr_op *op) {
  uint32_t payload = payload_of(machine, op);
  const wr_type *pointer = wr_program_type(machine->program, payload);
  wr_run_effect(machine, op);
  add_pointee(machine, &machine->run->effects.items[machine->run->effects.count - 1], payload);
  wr_scalar hash = wr_hash_operands(machine, op, 0, false);
  wr_scalar *value =
      wr_allocate(machine, &machine->scratch, pointer->element->scalar_count, sizeof *value);
  uint64_t seed = wr_known(machine, &hash, "a ray or call with") + machine->invocation->launches++;
  wr_make_up(machine, seed, pointer->element, value);
  wr_store(machine, machine->registers + wr_program_id(machine->program, payload)->slot,
           pointer->layout, pointer->element, value, WR_ACCESS_WRITE);
}

// A ray query is a hash of all that was done to it, over a count of the candidates that are left.
enum { CANDIDATE_BITS = 2, CANDIDATE_MASK = (1 << CANDIDATE_BITS) - 1 };

static wr_scalar query_state(wr_machine *machine, const wr_op *op) {
  wr_scalar state;
  if (wr_value_type(machine, op, 0)->element->scalar_count != 1) wr_run_unsupported(machine, op);
  wr_load_operand(machine, op, 0, &state);
  return state;
}

static wr_scalar mix(wr_scalar state, wr_scalar hash) {
  return wr_scalar_derive(wr_hash_combine(state.bits, hash.bits), 64, (wr_scalar[]){state, hash},
                          2);
}

static void run_query_start(wr_machine *machine, const wr_op *op) {
  query_state(machine, op);
  wr_run_effect(machine, op);
  wr_scalar state = wr_hash_operands(machine, op, 1, false);
  state.bits += machine->invocation->launches++;
  wr_store_operand(machine, op, 0, &state);
}

static void run_query_update(wr_machine *machine, const wr_op *op) {
  wr_scalar state = query_state(machine, op);
  uint64_t left = op->opcode == SpvOpRayQueryTerminateKHR ? 0 : state.bits & CANDIDATE_MASK;
  if (op->opcode == SpvOpRayQueryProceedKHR) {
    *wr_result(machine, op) = wr_scalar_derive(left != 0, 1, &state, 1);
    left -= left != 0;
  }
  if (op->opcode == SpvOpRayQueryGenerateIntersectionKHR) wr_run_effect(machine, op);
  state = mix(state, (wr_scalar){.bits = op->opcode});
  state.bits = state.bits << CANDIDATE_BITS | left;
  wr_store_operand(machine, op, 0, &state);
}

static void run_query_get(wr_machine *machine, const wr_op *op) {
  wr_make_up_result(machine, op,
                    mix(query_state(machine, op), wr_hash_operands(machine, op, 1, false)));
}

static bool reads_query(uint32_t opcode) {
  return wr_string_starts_with(wr_opcode_name(opcode), "OpRayQuery") &&
         wr_opcode_find(opcode)->has_result;
}

wr_row wr_stage_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpEmitVertex, run_emit_vertex);
    WR_ROW(SpvOpEmitStreamVertex, run_emit_vertex);
    WR_ROW(SpvOpEmitMeshTasksEXT, run_last_effect);
    WR_ROW(SpvOpIgnoreIntersectionKHR, run_last_effect);
    WR_ROW(SpvOpIgnoreIntersectionNV, run_last_effect);
    WR_ROW(SpvOpTerminateRayKHR, run_last_effect);
    WR_ROW(SpvOpTerminateRayNV, run_last_effect);
    WR_ROW(SpvOpTraceRayKHR, run_shader_call);
    WR_ROW(SpvOpTraceRayMotionNV, run_shader_call);
    WR_ROW(SpvOpExecuteCallableKHR, run_shader_call);
    WR_ROW(SpvOpTraceNV, run_shader_call, SpvStorageClassRayPayloadKHR);
    WR_ROW(SpvOpTraceMotionNV, run_shader_call, SpvStorageClassRayPayloadKHR);
    WR_ROW(SpvOpExecuteCallableNV, run_shader_call, SpvStorageClassCallableDataKHR);
    WR_ROW(SpvOpRayQueryInitializeKHR, run_query_start);
    WR_ROW(SpvOpRayQueryProceedKHR, run_query_update);
    WR_ROW(SpvOpRayQueryTerminateKHR, run_query_update);
    WR_ROW(SpvOpRayQueryConfirmIntersectionKHR, run_query_update);
    WR_ROW(SpvOpRayQueryGenerateIntersectionKHR, run_query_update);
    // Passes move these on purpose, and one fragment has nobody to wait for.
    WR_ROW(SpvOpBeginInvocationInterlockEXT, wr_run_nothing);
    WR_ROW(SpvOpEndInvocationInterlockEXT, wr_run_nothing);
    WR_ROW(SpvOpReadClockKHR, wr_run_undefined);
  default: return (wr_row){reads_query(opcode) ? run_query_get : NULL};
  }
}
