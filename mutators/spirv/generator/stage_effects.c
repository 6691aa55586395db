// What only some stages do: built-in outputs, primitives, critical sections, and ways to end.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static bool demote(wr_gen *gen) {
  if (!gen->site.nesting) return false;
  wr_gen_require_demotion(gen);
  wr_gen_emit(gen, SpvOpDemoteToHelperInvocation, 0, WR_NO_WORDS);
  return true;
}

// A fragment must pass through one critical section exactly once. HLSL's front ends put one around
// each ordered access, and leave it to legalisation to join them.
static bool critical_section(wr_gen *gen) {
  bool runs_once = gen->site.function == gen->main && !gen->site.nesting && !WR_HAS(gen, EXITS) &&
                   !gen->has_interlock;
  if ((!runs_once && !WR_HAS(gen, ILLEGAL_HLSL)) || !wr_gen_has_room(gen)) return false;
  if (!gen->has_interlock) {
    uint32_t mode = (uint32_t)wr_gen_between(gen, SpvExecutionModePixelInterlockOrderedEXT,
                                             SpvExecutionModeShadingRateInterlockUnorderedEXT);
    wr_gen_require(gen, wr_enumerant_find(wr_operand_kind_find("ExecutionMode"), mode)
                            ->requirements.capabilities[0]);
    WR_PUSH(gen->arena, &gen->modes, mode);
  }
  gen->has_interlock = true;
  wr_gen_emit(gen, SpvOpBeginInvocationInterlockEXT, 0, WR_NO_WORDS);
  if (runs_once && !WR_HAS(gen, ILLEGAL_HLSL))
    wr_gen_statements(gen, 2);
  else
    wr_gen_output(gen, wr_gen_value(gen, gen->uint_type));
  wr_gen_emit(gen, SpvOpEndInvocationInterlockEXT, 0, WR_NO_WORDS);
  return true;
}

bool wr_gen_stage_statement(wr_gen *gen) {
  if (gen->is_guest) return false;
  switch (gen->stage) {
  case SpvExecutionModelFragment:
    return (wr_gen_chance(gen, 50) && demote(gen)) || critical_section(gen) ||
           wr_gen_write_built_in(gen);
  case SpvExecutionModelGeometry:
    wr_gen_write_built_in(gen);
    wr_gen_emit(gen, SpvOpEmitVertex, 0, WR_NO_WORDS);
    if (wr_gen_chance(gen, 50)) wr_gen_emit(gen, SpvOpEndPrimitive, 0, WR_NO_WORDS);
    return true;
  default: return wr_gen_write_built_in(gen);
  }
}

static void declare_task_payload(wr_gen *gen) {
  uint32_t type = wr_gen_array_type(gen, gen->uint_type, 2);
  gen->task_payload = wr_gen_global_variable(gen, SpvStorageClassTaskPayloadWorkgroupEXT, type);
  wr_gen_write(gen, gen->task_payload, wr_gen_value(gen, type));
  WR_PUSH(gen->arena, &gen->places, wr_gen_variable_place(gen, gen->task_payload));
}

// Of the one primitive.
static void write_indices(wr_gen *gen, uint32_t built_in, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  uint32_t variable = wr_gen_built_in_variable(gen, built_in, SpvStorageClassOutput,
                                               wr_gen_array_type(gen, type, 1));
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassOutput, type);
  wr_gen_write(gen, WR_EMIT(gen, AccessChain, pointer, variable, wr_gen_u32(gen, 0)), value);
}

static void begin_mesh(wr_gen *gen) {
  uint32_t one = wr_gen_u32(gen, 1), count = wr_gen_primitive_vertices(gen);
  WR_EMIT(gen, SetMeshOutputsEXT, 0, one, one);
  write_indices(gen, SpvBuiltInPrimitivePointIndicesEXT + count - 1,
                wr_builder_constant(&gen->builder, wr_gen_integer_type(gen, 32, false, count), 0));
  if (wr_gen_chance(gen, 70)) return;
  // In a block, because the validator of 2025.1 refuses a plain array.
  uint32_t is_culled = wr_gen_value(gen, gen->bool_type), zero = wr_gen_u32(gen, 0);
  uint32_t block = wr_gen_per_primitive_block(gen, SpvBuiltInCullPrimitiveEXT, gen->bool_type);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassOutput, gen->bool_type);
  wr_gen_write(gen, WR_EMIT(gen, AccessChain, pointer, block, zero, zero), is_culled);
}

void wr_gen_begin_stage(wr_gen *gen) {
  if (gen->stage == SpvExecutionModelMeshEXT) begin_mesh(gen);
  if (gen->stage == SpvExecutionModelTaskEXT && wr_gen_chance(gen, 70)) declare_task_payload(gen);
  if (WR_HAS(gen, RAY_TRACING)) wr_gen_declare_ray_interface(gen);
  if (gen->invocations > 1) wr_gen_exchange_values(gen);
}

void wr_gen_end_function(wr_gen *gen) {
  if (gen->stage != SpvExecutionModelTaskEXT || gen->site.function != gen->main) {
    wr_gen_emit(gen, SpvOpReturn, 0, WR_NO_WORDS);
    return;
  }
  uint32_t one = wr_gen_u32(gen, 1);
  wr_words operands = WR_WORDS(wr_gen_u32(gen, wr_gen_below(gen, 4)), one, one);
  if (gen->task_payload) WR_PUSH(gen->arena, &operands, gen->task_payload);
  wr_gen_emit(gen, SpvOpEmitMeshTasksEXT, 0, operands);
}

bool wr_gen_can_abort(const wr_gen *gen) {
  return WR_HAS(gen, FRAGMENT) || gen->stage == SpvExecutionModelAnyHitKHR;
}

void wr_gen_abort(wr_gen *gen) {
  uint32_t opcode = !WR_HAS(gen, FRAGMENT)
                        ? WR_PICK_WORD(gen, SpvOpIgnoreIntersectionKHR, SpvOpTerminateRayKHR)
                    : wr_gen_chance(gen, 70) ? SpvOpKill
                                             : SpvOpTerminateInvocation;
  if (opcode == SpvOpTerminateInvocation && !wr_gen_version_from(gen, 6))
    wr_builder_extension(&gen->builder, "SPV_KHR_terminate_invocation");
  wr_gen_emit(gen, opcode, 0, WR_NO_WORDS);
}
