// The smallest valid module of each execution model, for the grammar walk to add to.
#include "mutators/tasks/grammar_walk.h"
#include "mutators/tasks/walker.h"

typedef enum { ANY_MODEL, SHADERS, CLASSIC_SHADERS, KERNELS } model_choice;

static const struct {
  const char *name;
  uint32_t minor_version;
  model_choice models;
} ENVIRONMENTS[] = {
    {"spv1.0", 0, CLASSIC_SHADERS},
    {"spv1.3", 3, CLASSIC_SHADERS},
    {"spv1.2", 2, KERNELS},
    {"spv1.4", 4, ANY_MODEL},
    {"spv1.5", 5, ANY_MODEL},
    {"spv1.6", 6, ANY_MODEL},
    {"spv1.6", 6, ANY_MODEL},
    {"spv1.6", 6, KERNELS},
    {"vulkan1.0", 0, CLASSIC_SHADERS},
    {"vulkan1.1", 3, CLASSIC_SHADERS},
    {"vulkan1.1spv1.4", 4, SHADERS},
    {"vulkan1.2", 5, SHADERS},
    {"vulkan1.3", 6, SHADERS},
    {"vulkan1.3", 6, SHADERS},
    {"opencl1.2", 0, KERNELS},
    {"opencl2.2", 2, KERNELS},
    {"opengl4.5", 0, CLASSIC_SHADERS},
};

// The execution modes without which a model is invalid, each followed by its parameters.
static const struct {
  uint32_t model;
  size_t count;
  uint32_t words[4];
} REQUIRED_MODES[] = {
    {SpvExecutionModelFragment, 1, {SpvExecutionModeOriginUpperLeft}},
    {SpvExecutionModelGLCompute, 4, {SpvExecutionModeLocalSize, 1, 1, 1}},
    {SpvExecutionModelGeometry, 1, {SpvExecutionModeTriangles}},
    {SpvExecutionModelGeometry, 1, {SpvExecutionModeOutputPoints}},
    {SpvExecutionModelMeshEXT, 1, {SpvExecutionModeOutputPoints}},
    {SpvExecutionModelMeshEXT, 2, {SpvExecutionModeOutputVertices, 3}},
    {SpvExecutionModelMeshEXT, 2, {SpvExecutionModeOutputPrimitivesNV, 1}},
    {SpvExecutionModelMeshEXT, 4, {SpvExecutionModeLocalSize, 1, 1, 1}},
    {SpvExecutionModelTaskEXT, 4, {SpvExecutionModeLocalSize, 1, 1, 1}},
};

static const wr_enumerant *pick_model(wr_random *random, model_choice choice) {
  const wr_operand_kind *kind = wr_operand_kind_find("ExecutionModel");
  if (choice == KERNELS) return wr_enumerant_find(kind, SpvExecutionModelKernel);
  if (choice == CLASSIC_SHADERS || wr_random_percent(random, 40))
    return wr_enumerant_find(kind, wr_random_below(random, SpvExecutionModelKernel));
  const wr_enumerant *model = &kind->enumerants[wr_random_below(random, kind->enumerant_count)];
  return choice == SHADERS && model->value == SpvExecutionModelKernel ? kind->enumerants : model;
}

static void declare_memory_model(wr_walker *walker, bool is_kernel) {
  wr_builder *builder = &walker->builder;
  uint32_t addressing = SpvAddressingModelLogical, memory = SpvMemoryModelGLSL450;
  wr_builder_capability(builder, is_kernel ? SpvCapabilityKernel : SpvCapabilityShader);
  if (is_kernel) {
    wr_builder_capability(builder, SpvCapabilityAddresses);
    addressing = SpvAddressingModelPhysical32 + wr_random_below(walker->random, 2);
    memory = SpvMemoryModelOpenCL;
  } else if (walker->module->version >= WR_SPIRV_VERSION(1, 5) &&
             wr_random_percent(walker->random, 30)) {
    wr_builder_capability(builder, SpvCapabilityVulkanMemoryModel);
    wr_builder_capability(builder, SpvCapabilityPhysicalStorageBufferAddresses);
    addressing = SpvAddressingModelPhysicalStorageBuffer64;
    memory = SpvMemoryModelVulkan;
  }
  wr_builder_declare(builder, SpvOpMemoryModel, 0, WR_WORDS(addressing, memory));
}

static uint32_t add_empty_function(wr_builder *builder) {
  uint32_t nothing = wr_builder_type_void(builder);
  uint32_t type = wr_builder_declare(builder, SpvOpTypeFunction, 0, WR_WORDS(nothing));
  uint32_t function = wr_builder_emit(builder, SpvOpFunction, nothing, WR_WORDS(0, type));
  wr_builder_emit(builder, SpvOpLabel, 0, WR_NO_WORDS);
  wr_builder_emit(builder, SpvOpReturn, 0, WR_NO_WORDS);
  wr_builder_emit(builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  return function;
}

wr_module *wr_grammar_skeleton(wr_arena *arena, wr_random *random, const char **target_env) {
  const __typeof__(*ENVIRONMENTS) *environment = &WR_RANDOM_PICK(random, ENVIRONMENTS);
  *target_env = environment->name;
  wr_module *module = wr_module_create(arena, WR_SPIRV_VERSION(1, environment->minor_version));
  wr_walker walker = {module, random, wr_builder_create(module)};
  const wr_enumerant *model = pick_model(random, environment->models);
  declare_memory_model(&walker, model->value == SpvExecutionModelKernel);
  wr_walker_require(&walker, &model->requirements);
  uint32_t function = add_empty_function(&walker.builder);
  wr_words entry = WR_WORDS(model->value, function);
  wr_words_append_string(arena, &entry, "main");
  wr_builder_declare(&walker.builder, SpvOpEntryPoint, 0, entry);
  for (size_t i = 0; i < WR_COUNT_OF(REQUIRED_MODES); i++) {
    if (REQUIRED_MODES[i].model != model->value) continue;
    wr_words mode = WR_WORDS(function);
    WR_APPEND(arena, &mode, REQUIRED_MODES[i].words, REQUIRED_MODES[i].count);
    wr_builder_declare(&walker.builder, SpvOpExecutionMode, 0, mode);
  }
  return module;
}
