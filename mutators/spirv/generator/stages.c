// Execution models, and what each must declare.
#include "core/spirv/stages.h"

#include "mutators/spirv/generator/statements.h"

static wr_features feature_of(const wr_execution_model *stage) {
  switch (stage->capability) {
  case SpvCapabilityKernel: return WR_FEATURE(KERNEL);
  case SpvCapabilityRayTracingKHR: return WR_FEATURE(RAY_TRACING);
  case SpvCapabilityMeshShadingEXT: return WR_FEATURE(MESH);
  case SpvCapabilityShader: break;
  default: return WR_FEATURE(OTHER_STAGES);
  }
  if (stage->model == SpvExecutionModelFragment) return WR_FEATURE(FRAGMENT);
  return stage->model == SpvExecutionModelVertex ? WR_FEATURE(VERTEX) : 0;
}

wr_features wr_gen_stage_feature(const char *name) {
  for (size_t i = 0; i < wr_execution_model_count; i++) {
    if (!strcmp(wr_execution_models[i].name, name)) return feature_of(&wr_execution_models[i]);
  }
  return 0;
}

bool wr_gen_is_among_stages(const wr_gen *gen, const char *names) {
  return strstr(names, wr_model_name(gen->stage));
}

// The table's first row, compute, is for a module that asks for no other.
static const wr_execution_model *choose_row(wr_gen *gen, const char *name) {
  const wr_execution_model *chosen = wr_execution_models;
  for (size_t i = 0, seen = 0; i < wr_execution_model_count; i++) {
    const wr_execution_model *row = &wr_execution_models[i];
    bool fits = gen->features & feature_of(row) &&
                (!name || WR_HAS(gen, KERNEL) || !strcmp(name, row->name));
    if (fits && !wr_gen_below(gen, ++seen)) chosen = row;
  }
  return chosen;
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
  } else if (WR_HAS(gen, UNIVERSAL) && WR_HAS(gen, RARE) && wr_gen_chance(gen, 30)) {
    models.items[1] = SpvMemoryModelSimple;
  } else if (may_be_vulkan && wr_gen_chance(gen, WR_HAS(gen, UNIVERSAL) ? 70 : 35)) {
    wr_gen_require(gen, SpvCapabilityVulkanMemoryModel);
    wr_gen_require(gen, SpvCapabilityVulkanMemoryModelDeviceScope);
    models.items[1] = SpvMemoryModelVulkan;
  }
  wr_builder_add_global(&gen->builder, SpvOpMemoryModel, 0, models);
}

void wr_gen_choose_stage(wr_gen *gen, const char *name) {
  const wr_execution_model *row = choose_row(gen, name);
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

static bool has_built_in_block(const wr_gen *gen) {
  return gen->per_vertex[0] || gen->per_vertex[1];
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
    // Before SPIR-V 1.4 and outside Vulkan, a variable may be listed twice. Validators then count
    // a block of built-ins twice.
    if (is_stage_variable && WR_HAS(gen, UNIVERSAL) && !wr_gen_version_from(gen, 4) &&
        !has_built_in_block(gen) && wr_gen_chance(gen, 30))
      WR_PUSH(gen->arena, &operands, each->result);
  }
  return operands;
}

// As literals, as constants, or as literals that a built-in constant overrides.
static void declare_local_size(wr_gen *gen) {
  bool is_indirect = WR_HAS(gen, SPEC_CONSTANTS) || WR_HAS(gen, DECORATIONS) || WR_HAS(gen, UNUSED);
  if (!is_indirect || gen->main == gen->other_main || wr_gen_chance(gen, 50)) {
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

static void declare_entry_point(wr_gen *gen, const char *name) {
  wr_builder_add_global(&gen->builder, SpvOpEntryPoint, 0, entry_point_operands(gen, name));
  if (gen->stage == SpvExecutionModelGLCompute) declare_local_size(gen);
  if (WR_HAS(gen, EDGE_FLOATS) && !WR_HAS(gen, KERNEL)) declare_float_controls(gen);
  wr_gen_declare_modes(gen);
}

void wr_gen_declare_entry_point(wr_gen *gen) {
  declare_entry_point(gen, "main");
  wr_gen_function *main = gen->main;
  if (gen->other_main) {
    gen->main = gen->other_main;
    declare_entry_point(gen, "other");
    gen->main = main;
  } else if (WR_HAS(gen, UNUSED) && !WR_HAS(gen, MESH) && !has_built_in_block(gen) &&
             wr_gen_chance(gen, 10)) {
    // The validator counts what those declare twice if one function is two entry points.
    wr_builder_add_global(&gen->builder, SpvOpEntryPoint, 0, entry_point_operands(gen, "other"));
  }
}
