// Execution models, and what each must declare.
#include "mutators/spirv/generator/statements.h"

typedef struct {
  const char *name;
  uint32_t model;
  wr_features feature;
  uint32_t capability;
} stage;

// The last row is for a module that asks for no other.
static const stage STAGES[] = {
    {"kernel", SpvExecutionModelKernel, WR_FEATURE(KERNEL), SpvCapabilityKernel},
    {"frag", SpvExecutionModelFragment, WR_FEATURE(FRAGMENT), SpvCapabilityShader},
    {"vert", SpvExecutionModelVertex, WR_FEATURE(VERTEX), SpvCapabilityShader},
    {"rgen", SpvExecutionModelRayGenerationKHR, WR_FEATURE(RAY_TRACING),
     SpvCapabilityRayTracingKHR},
    {"rchit", SpvExecutionModelClosestHitKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {"rmiss", SpvExecutionModelMissKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {"rahit", SpvExecutionModelAnyHitKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {"rint", SpvExecutionModelIntersectionKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {"rcall", SpvExecutionModelCallableKHR, WR_FEATURE(RAY_TRACING), SpvCapabilityRayTracingKHR},
    {"geom", SpvExecutionModelGeometry, WR_FEATURE(OTHER_STAGES), SpvCapabilityGeometry},
    {"tesc", SpvExecutionModelTessellationControl, WR_FEATURE(OTHER_STAGES),
     SpvCapabilityTessellation},
    {"tese", SpvExecutionModelTessellationEvaluation, WR_FEATURE(OTHER_STAGES),
     SpvCapabilityTessellation},
    {"task", SpvExecutionModelTaskEXT, WR_FEATURE(MESH), SpvCapabilityMeshShadingEXT},
    {"mesh", SpvExecutionModelMeshEXT, WR_FEATURE(MESH), SpvCapabilityMeshShadingEXT},
    {"comp", SpvExecutionModelGLCompute, 0, SpvCapabilityShader},
};

wr_features wr_gen_stage_feature(const char *name) {
  for (size_t i = 0; i < WR_COUNT_OF(STAGES); i++) {
    if (!strcmp(STAGES[i].name, name)) return STAGES[i].feature;
  }
  return 0;
}

bool wr_gen_is_among_stages(const wr_gen *gen, const char *names) {
  const stage *row = STAGES;
  while (row->model != gen->stage) row++;
  return strstr(names, row->name);
}

static const stage *choose_row(wr_gen *gen, const char *name) {
  uint32_t weights[WR_COUNT_OF(STAGES) - 1];
  for (size_t i = 0; i < WR_COUNT_OF(weights); i++)
    weights[i] = gen->features & STAGES[i].feature &&
                 (!name || WR_HAS(gen, KERNEL) || !strcmp(name, STAGES[i].name));
  return &STAGES[wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights))];
}

static void declare_memory_model(wr_gen *gen) {
  wr_words models = WR_WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450);
  // Vulkan's model has no Volatile decoration.
  bool may_be_vulkan =
      wr_gen_version_from(gen, 5) && !WR_HAS(gen, VOLATILE) && !WR_HAS(gen, INVOCATIONS);
  if (WR_HAS(gen, ADDRESSES)) {
    wr_builder_capability(&gen->builder, SpvCapabilityPhysicalStorageBufferAddresses);
    if (!wr_gen_version_from(gen, 5))
      wr_builder_extension(&gen->builder, "SPV_KHR_physical_storage_buffer");
    models.items[0] = SpvAddressingModelPhysicalStorageBuffer64;
  }
  if (WR_HAS(gen, KERNEL)) {
    models.items[0] = SpvAddressingModelPhysical64;
    models.items[1] = SpvMemoryModelOpenCL;
  } else if (may_be_vulkan && wr_gen_chance(gen, WR_HAS(gen, UNIVERSAL) ? 70 : 35)) {
    wr_gen_require(gen, SpvCapabilityVulkanMemoryModel);
    wr_gen_require(gen, SpvCapabilityVulkanMemoryModelDeviceScope);
    models.items[1] = SpvMemoryModelVulkan;
  }
  wr_builder_add_global(&gen->builder, SpvOpMemoryModel, 0, models);
}

void wr_gen_choose_stage(wr_gen *gen, const char *name) {
  const stage *row = choose_row(gen, name);
  bool is_kernel = WR_HAS(gen, KERNEL);
  gen->stage = row->model;
  gen->invocations = WR_HAS(gen, INVOCATIONS) ? (uint32_t)wr_gen_between(gen, 2, 4) : 1;
  gen->uses_buffer_blocks = !wr_gen_version_from(gen, 3) ||
                            (!wr_gen_version_from(gen, 4) && !WR_HAS(gen, VARIABLE_POINTERS) &&
                             wr_gen_chance(gen, WR_HAS(gen, BUFFER_STATE) ? 40 : 12));
  wr_gen_require(gen, is_kernel ? SpvCapabilityAddresses : SpvCapabilityShader);
  wr_gen_require(gen, row->capability);
  declare_memory_model(gen);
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
    // Before SPIR-V 1.4 and outside Vulkan, a variable may be listed twice.
    if (is_stage_variable && WR_HAS(gen, UNIVERSAL) && !wr_gen_version_from(gen, 4) &&
        wr_gen_chance(gen, 30))
      WR_PUSH(gen->arena, &operands, each->result);
  }
  return operands;
}

// As literals, as constants, or as literals that a built-in constant overrides.
static void declare_local_size(wr_gen *gen) {
  bool is_indirect = WR_HAS(gen, SPEC_CONSTANTS) || WR_HAS(gen, DECORATIONS) || WR_HAS(gen, UNUSED);
  if (!is_indirect || wr_gen_chance(gen, 50)) {
    wr_builder_add_global(
        &gen->builder, SpvOpExecutionMode, 0,
        WR_WORDS(gen->main->id, SpvExecutionModeLocalSize, gen->invocations, 1, 1));
    return;
  }
  uint32_t width = wr_gen_u32(gen, gen->invocations), one = wr_gen_u32(gen, 1);
  if (wr_gen_version_from(gen, 6)) {
    wr_builder_add_global(&gen->builder, SpvOpExecutionModeId, 0,
                          WR_WORDS(gen->main->id, SpvExecutionModeLocalSizeId, width, one, one));
    return;
  }
  wr_builder_add_global(&gen->builder, SpvOpExecutionMode, 0,
                        WR_WORDS(gen->main->id, SpvExecutionModeLocalSize, 1, 1, 1));
  uint32_t vector = wr_builder_type_vector(&gen->builder, gen->uint_type, 3);
  uint32_t size = wr_builder_add_global(&gen->builder, SpvOpConstantComposite, vector,
                                        WR_WORDS(width, one, one));
  wr_builder_decorate(&gen->builder, size, WR_WORDS(SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
}

// Each of them forbids some folds. Before SPIR-V 1.4 they need an extension.
static void declare_float_controls(wr_gen *gen) {
  static const struct {
    uint32_t capability, mode;
  } controls[] = {
      {SpvCapabilitySignedZeroInfNanPreserve, SpvExecutionModeSignedZeroInfNanPreserve},
      {SpvCapabilitySignedZeroInfNanPreserve, SpvExecutionModeSignedZeroInfNanPreserve},
      {SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve},
      {SpvCapabilityDenormFlushToZero, SpvExecutionModeDenormFlushToZero},
      {SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE},
      {SpvCapabilityRoundingModeRTZ, SpvExecutionModeRoundingModeRTZ},
  };
  if (!wr_gen_chance(gen, wr_gen_version_from(gen, 4) ? 50 : 12)) return;
  // The first two rows hold a control that lavapipe has too.
  size_t row = wr_gen_below(gen, gen->is_portable ? 2 : WR_COUNT_OF(controls));
  wr_gen_require(gen, controls[row].capability);
  WR_FOREACH(type, &gen->float_types)
    wr_builder_add_global(
        &gen->builder, SpvOpExecutionMode, 0,
        WR_WORDS(gen->main->id, controls[row].mode, wr_type_width(gen->module, *type)));
}

void wr_gen_declare_entry_point(wr_gen *gen) {
  wr_builder_add_global(&gen->builder, SpvOpEntryPoint, 0, entry_point_operands(gen, "main"));
  if (gen->stage == SpvExecutionModelGLCompute) declare_local_size(gen);
  // The validator counts one task payload twice if its function is two entry points.
  if (WR_HAS(gen, UNUSED) && !gen->task_payload && wr_gen_chance(gen, 10))
    wr_builder_add_global(&gen->builder, SpvOpEntryPoint, 0, entry_point_operands(gen, "other"));
  if (WR_HAS(gen, EDGE_FLOATS) && !WR_HAS(gen, KERNEL)) declare_float_controls(gen);
  wr_gen_declare_modes(gen);
}
