// Execution models: what each must declare, and the statements that only it may have.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef struct {
  uint32_t model;
  wr_features feature;
  uint32_t capability, lowest_minor_version;
  // Each is an execution mode's word count, and then those words.
  uint32_t modes[16];
} stage;

#define ONE_INVOCATION 4, SpvExecutionModeLocalSize, 1, 1, 1

// The last row is for a module that asks for no other.
static const stage STAGES[] = {
    {SpvExecutionModelKernel, WR_FEATURE(KERNEL), SpvCapabilityKernel},
    {SpvExecutionModelFragment,
     WR_FEATURE(FRAGMENT),
     SpvCapabilityShader,
     0,
     {1, SpvExecutionModeOriginUpperLeft}},
    {SpvExecutionModelVertex, WR_FEATURE(VERTEX), SpvCapabilityShader},
    {SpvExecutionModelRayGenerationKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {SpvExecutionModelClosestHitKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {SpvExecutionModelMissKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {SpvExecutionModelAnyHitKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {SpvExecutionModelIntersectionKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {SpvExecutionModelCallableKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {SpvExecutionModelGeometry,
     WR_FEATURE(OTHER_STAGES),
     SpvCapabilityGeometry,
     0,
     {1, SpvExecutionModeInputPoints, 1, SpvExecutionModeOutputPoints, 2,
      SpvExecutionModeInvocations, 1, 2, SpvExecutionModeOutputVertices, 256}},
    {SpvExecutionModelTessellationControl,
     WR_FEATURE(OTHER_STAGES),
     SpvCapabilityTessellation,
     0,
     {2, SpvExecutionModeOutputVertices, 1}},
    {SpvExecutionModelTessellationEvaluation,
     WR_FEATURE(OTHER_STAGES),
     SpvCapabilityTessellation,
     0,
     {1, SpvExecutionModeTriangles, 1, SpvExecutionModeSpacingEqual}},
    {SpvExecutionModelTaskEXT,
     WR_FEATURE(OTHER_STAGES),
     SpvCapabilityMeshShadingEXT,
     4,
     {ONE_INVOCATION}},
    {SpvExecutionModelMeshEXT,
     WR_FEATURE(OTHER_STAGES),
     SpvCapabilityMeshShadingEXT,
     4,
     {ONE_INVOCATION, 1, SpvExecutionModeOutputPoints, 2, SpvExecutionModeOutputVertices, 1, 2,
      SpvExecutionModeOutputPrimitivesEXT, 1}},
    {SpvExecutionModelGLCompute, 0, SpvCapabilityShader, 0, {ONE_INVOCATION}},
};

static const stage *choose_row(wr_gen *gen) {
  uint32_t weights[WR_COUNT_OF(STAGES) - 1];
  for (size_t i = 0; i < WR_COUNT_OF(weights); i++)
    weights[i] = gen->features & STAGES[i].feature &&
                 wr_gen_version_from(gen, STAGES[i].lowest_minor_version);
  return &STAGES[wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights))];
}

static void declare_memory_model(wr_gen *gen) {
  wr_words models = WR_WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450);
  // Vulkan's model has no Volatile decoration, which the last two features need.
  bool may_be_vulkan =
      wr_gen_version_from(gen, 5) && !WR_HAS(gen, VOLATILE) && !WR_HAS(gen, RAY_TRACING);
  if (WR_HAS(gen, KERNEL)) {
    models.items[0] = SpvAddressingModelPhysical64;
    models.items[1] = SpvMemoryModelOpenCL;
  } else if (may_be_vulkan && wr_gen_chance(gen, 30)) {
    wr_gen_require(gen, SpvCapabilityVulkanMemoryModel);
    wr_gen_require(gen, SpvCapabilityVulkanMemoryModelDeviceScope);
    models.items[1] = SpvMemoryModelVulkan;
  }
  wr_builder_add_global(&gen->builder, SpvOpMemoryModel, 0, models);
}

void wr_gen_choose_stage(wr_gen *gen) {
  const stage *row = choose_row(gen);
  bool is_kernel = WR_HAS(gen, KERNEL);
  gen->stage = row->model;
  gen->uses_buffer_blocks =
      !wr_gen_version_from(gen, 3) ||
      (!wr_gen_version_from(gen, 4) && !WR_HAS(gen, VARIABLE_POINTERS) && wr_gen_chance(gen, 12));
  wr_gen_require(gen, is_kernel ? SpvCapabilityAddresses : SpvCapabilityShader);
  wr_gen_require(gen, row->capability);
  declare_memory_model(gen);
}

static bool write_built_in(wr_gen *gen, uint32_t built_in, uint32_t type) {
  uint32_t variable = wr_gen_built_in_variable(gen, built_in, SpvStorageClassOutput, type);
  wr_gen_write(gen, variable, wr_gen_value(gen, type));
  return true;
}

static bool demote(wr_gen *gen) {
  if (!gen->site.nesting) return false;
  wr_gen_require_demotion(gen);
  wr_gen_emit(gen, SpvOpDemoteToHelperInvocation, 0, WR_NO_WORDS);
  return true;
}

bool wr_gen_stage_statement(wr_gen *gen) {
  if (gen->is_guest) return false;
  switch (gen->stage) {
  case SpvExecutionModelVertex:
    return write_built_in(gen, SpvBuiltInPosition, wr_gen_float_type(gen, 32, 4));
  case SpvExecutionModelFragment: return demote(gen);
  case SpvExecutionModelGeometry:
    write_built_in(gen, SpvBuiltInPrimitiveId, gen->uint_type);
    wr_gen_emit(gen, SpvOpEmitVertex, 0, WR_NO_WORDS);
    if (wr_gen_chance(gen, 50)) wr_gen_emit(gen, SpvOpEndPrimitive, 0, WR_NO_WORDS);
    return true;
  default: return false;
  }
}

static wr_words entry_point_operands(wr_gen *gen, const char *name) {
  wr_words operands = {0};
  WR_PUSH(gen->arena, &operands, gen->stage);
  WR_PUSH(gen->arena, &operands, gen->main->id);
  wr_words_append_string(gen->arena, &operands, name);
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpFunction) break;
    if (each->opcode != SpvOpVariable) continue;
    bool is_stage_variable =
        each->operands[0] == SpvStorageClassInput || each->operands[0] == SpvStorageClassOutput;
    if (is_stage_variable || wr_gen_version_from(gen, 4))
      WR_PUSH(gen->arena, &operands, each->result);
  }
  return operands;
}

void wr_gen_declare_entry_point(wr_gen *gen) {
  wr_builder_add_global(&gen->builder, SpvOpEntryPoint, 0, entry_point_operands(gen, "main"));
  if (WR_HAS(gen, UNUSED) && wr_gen_chance(gen, 10))
    wr_builder_add_global(&gen->builder, SpvOpEntryPoint, 0, entry_point_operands(gen, "other"));
  if (WR_HAS(gen, EDGE_FLOATS) && !WR_HAS(gen, KERNEL) && wr_gen_version_from(gen, 4) &&
      wr_gen_chance(gen, 50)) {
    wr_gen_require(gen, SpvCapabilitySignedZeroInfNanPreserve);
    wr_builder_add_global(&gen->builder, SpvOpExecutionMode, 0,
                          WR_WORDS(gen->main->id, SpvExecutionModeSignedZeroInfNanPreserve, 32));
  }
  const stage *row = STAGES;
  while (row->model != gen->stage) row++;
  for (const uint32_t *mode = row->modes; *mode; mode += *mode + 1) {
    wr_words operands = WR_WORDS(gen->main->id);
    WR_APPEND(gen->arena, &operands, mode + 1, *mode);
    wr_builder_add_global(&gen->builder, SpvOpExecutionMode, 0, operands);
  }
}
