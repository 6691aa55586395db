// Ray tracing: payloads, the calls of other shaders, and ray queries.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static void add_given(wr_gen *gen, uint32_t storage, uint32_t type, bool writable) {
  wr_gen_place *place = wr_gen_variable_place(gen, wr_gen_global_variable(gen, storage, type));
  place->writable = writable;
  WR_PUSH(gen->arena, &gen->places, place);
}

// A call may resume in another lane, so this is volatile. HLSL's front ends leave it to a pass to
// say so.
static void read_lane(wr_gen *gen) {
  wr_gen_require(gen, SpvCapabilityGroupNonUniform);
  uint32_t variable = wr_gen_built_in_variable(gen, SpvBuiltInSubgroupLocalInvocationId,
                                               SpvStorageClassInput, gen->uint_type);
  wr_words operands = WR_WORDS(variable);
  bool has_vulkan_model = wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel);
  if (!WR_HAS(gen, ILLEGAL_HLSL) && has_vulkan_model)
    WR_PUSH(gen->arena, &operands, SpvMemoryAccessVolatileMask);
  if (!WR_HAS(gen, ILLEGAL_HLSL) && !has_vulkan_model)
    wr_gen_decorate(gen, variable, SpvDecorationVolatile);
  wr_gen_offer(gen, wr_gen_emit(gen, SpvOpLoad, gen->uint_type, operands));
}

static void add_shader_record(wr_gen *gen) {
  uint32_t block =
      wr_gen_laid_out_struct(gen, WR_WORDS(wr_gen_float_type(gen, 32, 2), gen->uint_type), false);
  wr_gen_decorate(gen, block, SpvDecorationBlock);
  add_given(gen, SpvStorageClassShaderRecordBufferKHR, block, false);
}

void wr_gen_declare_ray_interface(wr_gen *gen) {
  if (wr_gen_chance(gen, WR_HAS(gen, ILLEGAL_HLSL) ? 90 : 25)) read_lane(gen);
  if (wr_gen_chance(gen, 30)) add_shader_record(gen);
  bool has_hit =
      gen->stage == SpvExecutionModelAnyHitKHR || gen->stage == SpvExecutionModelClosestHitKHR;
  if (has_hit) add_given(gen, SpvStorageClassHitAttributeKHR, wr_gen_float_type(gen, 32, 2), false);
  if (has_hit || gen->stage == SpvExecutionModelMissKHR)
    add_given(gen, SpvStorageClassIncomingRayPayloadKHR, wr_gen_any_type(gen), true);
  if (gen->stage == SpvExecutionModelCallableKHR)
    add_given(gen, SpvStorageClassIncomingCallableDataKHR, wr_gen_any_type(gen), true);
}

static uint32_t load_scene(wr_gen *gen) {
  uint32_t type =
      wr_builder_declare(&gen->builder, SpvOpTypeAccelerationStructureKHR, 0, WR_NO_WORDS);
  if (!gen->scene) {
    gen->scene = wr_gen_global_variable(gen, SpvStorageClassUniformConstant, type);
    wr_gen_bind(gen, gen->scene, 1);
  }
  return wr_gen_detoured_resource(gen, WR_EMIT(gen, Load, type, gen->scene));
}

// Flags, a cull mask, that many more words, and then a ray that is finite and has a length.
static void append_ray(wr_gen *gen, int word_count, wr_words *operands) {
  uint32_t scalar = wr_gen_float_type(gen, 32, 1), vector = wr_gen_float_type(gen, 32, 3);
  WR_PUSH(gen->arena, operands, load_scene(gen));
  WR_PUSH(gen->arena, operands, wr_gen_u32(gen, wr_gen_below(gen, 2)));
  gen->mode.depth += 2;
  WR_PUSH(gen->arena, operands, wr_gen_value(gen, gen->uint_type));
  for (; word_count; word_count--) WR_PUSH(gen->arena, operands, wr_gen_u32(gen, 0));
  WR_PUSH(gen->arena, operands, wr_gen_exact_value(gen, vector));
  gen->mode.depth -= 2;
  WR_PUSH(gen->arena, operands, wr_gen_float_constant(gen, scalar, 0));
  WR_PUSH(gen->arena, operands, wr_gen_float_constant(gen, vector, 1));
  WR_PUSH(gen->arena, operands, wr_gen_float_constant(gen, scalar, 8));
}

static bool report_intersection(wr_gen *gen) {
  uint32_t distance = wr_gen_exact_value(gen, wr_gen_float_type(gen, 32, 1));
  uint32_t kind = wr_gen_masked_value(gen, gen->uint_type, 127, 0);
  wr_gen_offer(gen, WR_EMIT(gen, ReportIntersectionKHR, gen->bool_type, distance, kind));
  return true;
}

// The callee reads the variable and writes it, which no instruction here shows.
bool wr_gen_shader_call(wr_gen *gen) {
  if (gen->stage == SpvExecutionModelIntersectionKHR) return report_intersection(gen);
  if (gen->stage == SpvExecutionModelAnyHitKHR) return false;
  bool traces = gen->stage != SpvExecutionModelCallableKHR && wr_gen_chance(gen, 65);
  uint32_t storage = traces ? SpvStorageClassRayPayloadKHR : SpvStorageClassCallableDataKHR;
  wr_gen_place *payload = wr_gen_find_place(gen, 0, true);
  if (!payload || payload->storage != storage)
    payload = wr_gen_initialise(gen, wr_gen_global_variable(gen, storage, wr_gen_any_type(gen)));
  wr_words operands = {0};
  if (traces)
    append_ray(gen, 3, &operands);
  else
    WR_PUSH(gen->arena, &operands, wr_gen_masked_value(gen, gen->uint_type, 3, 0));
  WR_PUSH(gen->arena, &operands, payload->root);
  wr_gen_emit(gen, traces ? SpvOpTraceRayKHR : SpvOpExecuteCallableKHR, 0, operands);
  payload->dirty = true;
  return true;
}

// These are defined whatever the query has found.
static uint32_t ask(wr_gen *gen, uint32_t query) {
  uint32_t committed = wr_gen_u32(gen, 1);
  switch (wr_gen_below(gen, 6)) {
  case 0: return WR_EMIT(gen, RayQueryGetRayFlagsKHR, gen->uint_type, query);
  case 2: return WR_EMIT(gen, RayQueryGetRayTMinKHR, wr_gen_float_type(gen, 32, 1), query);
  case 3:
    return WR_EMIT(gen, RayQueryGetWorldRayDirectionKHR, wr_gen_float_type(gen, 32, 3), query);
  case 1: return WR_EMIT(gen, RayQueryGetWorldRayOriginKHR, wr_gen_float_type(gen, 32, 3), query);
  default: return WR_EMIT(gen, RayQueryGetIntersectionTypeKHR, gen->uint_type, query, committed);
  }
}

// They are undefined unless the query has found what they ask about.
static void ask_about_intersection(wr_gen *gen, uint32_t query) {
  static const struct {
    uint32_t first, last;
    const char *type;
  } questions[] = {
      {SpvOpRayQueryGetIntersectionTKHR, SpvOpRayQueryGetIntersectionTKHR, "f"},
      {SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR,
       SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, "u"},
      {SpvOpRayQueryGetIntersectionBarycentricsKHR, SpvOpRayQueryGetIntersectionBarycentricsKHR,
       "f2"},
      {SpvOpRayQueryGetIntersectionFrontFaceKHR, SpvOpRayQueryGetIntersectionFrontFaceKHR, "b"},
      {SpvOpRayQueryGetIntersectionObjectRayDirectionKHR,
       SpvOpRayQueryGetIntersectionObjectRayOriginKHR, "f3"},
      {SpvOpRayQueryGetIntersectionObjectToWorldKHR, SpvOpRayQueryGetIntersectionWorldToObjectKHR,
       "f3x4"},
  };
  size_t row = wr_gen_below(gen, WR_COUNT_OF(questions));
  uint32_t opcode =
      questions[row].first + wr_gen_below(gen, questions[row].last - questions[row].first + 1);
  uint32_t type = wr_gen_type_from_letters(gen, questions[row].type);
  wr_gen_output(gen, wr_gen_emit(gen, opcode, type, WR_WORDS(query, wr_gen_u32(gen, 0))));
}

static void decide_triangle(wr_gen *gen, uint32_t query) {
  ask_about_intersection(gen, query);
  wr_gen_emit(gen,
              WR_PICK_WORD(gen, SpvOpRayQueryConfirmIntersectionKHR, SpvOpRayQueryTerminateKHR), 0,
              WR_WORDS(query));
}

static void decide_box(wr_gen *gen, uint32_t query) {
  wr_gen_output(gen,
                WR_EMIT(gen, RayQueryGetIntersectionCandidateAABBOpaqueKHR, gen->bool_type, query));
  WR_EMIT(gen, RayQueryGenerateIntersectionKHR, 0, query,
          wr_gen_float_constant(gen, wr_gen_float_type(gen, 32, 1), 0));
}

// While there is a candidate, and only if that is of the kind that the questions need.
static void inspect_candidate(wr_gen *gen, uint32_t query, uint32_t goes_on) {
  uint32_t arms[2], merges[2], zero = wr_gen_u32(gen, 0);
  bool is_box = wr_gen_chance(gen, 25);
  const wr_gen_scope *outer = gen->scope;
  for (size_t i = 0; i < 2; i++) {
    arms[i] = wr_module_fresh_id(gen->module);
    merges[i] = wr_module_fresh_id(gen->module);
    if (i)
      goes_on = WR_EMIT(gen, IEqual, gen->bool_type,
                        WR_EMIT(gen, RayQueryGetIntersectionTypeKHR, gen->uint_type, query, zero),
                        wr_gen_u32(gen, is_box));
    WR_EMIT(gen, SelectionMerge, 0, merges[i], SpvSelectionControlMaskNone);
    WR_EMIT(gen, BranchConditional, 0, goes_on, arms[i], merges[i]);
    wr_gen_start_block(gen, arms[i]);
  }
  (is_box ? decide_box : decide_triangle)(gen, query);
  for (size_t i = 2; i--;) {
    WR_EMIT(gen, Branch, 0, merges[i]);
    wr_gen_start_block(gen, merges[i]);
  }
  gen->scope = outer;
}

// One query object may serve two rays, so that the same question has two answers.
bool wr_gen_ray_query(wr_gen *gen) {
  wr_gen_require(gen, SpvCapabilityRayQueryKHR);
  uint32_t type = wr_builder_declare(&gen->builder, SpvOpTypeRayQueryKHR, 0, WR_NO_WORDS);
  uint32_t query = wr_gen_chance(gen, 50)
                       ? wr_gen_local_variable(gen, type)
                       : wr_gen_global_variable(gen, SpvStorageClassPrivate, type);
  for (int rays = wr_gen_between(gen, 1, 2); rays; rays--) {
    wr_words operands = WR_WORDS(query);
    append_ray(gen, 0, &operands);
    wr_gen_emit(gen, SpvOpRayQueryInitializeKHR, 0, operands);
    if (wr_gen_chance(gen, 40))
      wr_gen_offer(gen, wr_gen_set_span(gen, ask(gen, query), WR_SPAN_ROUGH));
    uint32_t goes_on = WR_EMIT(gen, RayQueryProceedKHR, gen->bool_type, query);
    if (wr_gen_chance(gen, 50)) wr_gen_offer(gen, goes_on);
    if (wr_gen_chance(gen, 50)) inspect_candidate(gen, query, goes_on);
    wr_gen_offer(gen, wr_gen_set_span(gen, ask(gen, query), WR_SPAN_ROUGH));
  }
  return true;
}
