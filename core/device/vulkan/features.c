// What a module needs of a device, by the appendix "Vulkan Environment for SPIR-V".
#include "core/device/vulkan/context.h"

#define AT(member) offsetof(wr_vulkan_features, member)
#define CORE(feature) AT(core.features.feature), VK_TRUE
#define HAS(member) AT(member), VK_TRUE
#define SUBGROUP(operation) AT(subgroups.supportedOperations), VK_SUBGROUP_FEATURE_##operation##_BIT

// A capability needs one of the bits of `mask` in a word of wr_vulkan_features; without a mask it
// needs nothing. One that has no row is not supported.
static const struct {
  uint32_t capability;
  size_t offset;
  uint32_t mask;
} CAPABILITIES[] = {
    {SpvCapabilityMatrix},
    {SpvCapabilityShader},
    {SpvCapabilitySampled1D},
    {SpvCapabilityImage1D},
    {SpvCapabilitySampledBuffer},
    {SpvCapabilityImageBuffer},
    {SpvCapabilityImageQuery},
    {SpvCapabilityDerivativeControl},
    {SpvCapabilityStorageImageExtendedFormats},
    {SpvCapabilityDeviceGroup},
    {SpvCapabilitySubgroupBallotKHR}, // Its extension decides, as for the next.
    {SpvCapabilitySubgroupVoteKHR},
    {SpvCapabilityShaderNonUniform, HAS(vulkan12.shaderStorageBufferArrayNonUniformIndexing)},
    {SpvCapabilityClipDistance, CORE(shaderClipDistance)},
    {SpvCapabilityCullDistance, CORE(shaderCullDistance)},
    {SpvCapabilitySampleRateShading, CORE(sampleRateShading)},
    {SpvCapabilityGeometry, CORE(geometryShader)}, // A fragment shader reads Layer with it.
    {SpvCapabilityDrawParameters, HAS(vulkan11.shaderDrawParameters)},
    {SpvCapabilityMultiView, HAS(vulkan11.multiview)},
    {SpvCapabilityStorageInputOutput16, HAS(vulkan11.storageInputOutput16)},
    {SpvCapabilityDemoteToHelperInvocation, HAS(vulkan13.shaderDemoteToHelperInvocation)},
    {SpvCapabilityFloat64, CORE(shaderFloat64)},
    {SpvCapabilityInt64, CORE(shaderInt64)},
    {SpvCapabilityInt16, CORE(shaderInt16)},
    {SpvCapabilityImageGatherExtended, CORE(shaderImageGatherExtended)},
    {SpvCapabilityImageCubeArray, CORE(imageCubeArray)},
    {SpvCapabilitySampledCubeArray, CORE(imageCubeArray)},
    {SpvCapabilityStorageImageReadWithoutFormat, CORE(shaderStorageImageReadWithoutFormat)},
    {SpvCapabilityStorageImageWriteWithoutFormat, CORE(shaderStorageImageWriteWithoutFormat)},
    {SpvCapabilityUniformBufferArrayDynamicIndexing, CORE(shaderUniformBufferArrayDynamicIndexing)},
    {SpvCapabilitySampledImageArrayDynamicIndexing, CORE(shaderSampledImageArrayDynamicIndexing)},
    {SpvCapabilityStorageBufferArrayDynamicIndexing, CORE(shaderStorageBufferArrayDynamicIndexing)},
    {SpvCapabilityStorageImageArrayDynamicIndexing, CORE(shaderStorageImageArrayDynamicIndexing)},
    {SpvCapabilityVariablePointersStorageBuffer, HAS(vulkan11.variablePointersStorageBuffer)},
    {SpvCapabilityVariablePointers, HAS(vulkan11.variablePointers)},
    {SpvCapabilityStorageBuffer16BitAccess, HAS(vulkan11.storageBuffer16BitAccess)},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess,
     HAS(vulkan11.uniformAndStorageBuffer16BitAccess)},
    {SpvCapabilityStoragePushConstant16, HAS(vulkan11.storagePushConstant16)},
    {SpvCapabilityFloat16, HAS(vulkan12.shaderFloat16)},
    {SpvCapabilityInt8, HAS(vulkan12.shaderInt8)},
    {SpvCapabilityInt64Atomics, HAS(vulkan12.shaderBufferInt64Atomics)},
    {SpvCapabilityStorageBuffer8BitAccess, HAS(vulkan12.storageBuffer8BitAccess)},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess,
     HAS(vulkan12.uniformAndStorageBuffer8BitAccess)},
    {SpvCapabilityStoragePushConstant8, HAS(vulkan12.storagePushConstant8)},
    {SpvCapabilityVulkanMemoryModel, HAS(vulkan12.vulkanMemoryModel)},
    {SpvCapabilityVulkanMemoryModelDeviceScope, HAS(vulkan12.vulkanMemoryModelDeviceScope)},
    {SpvCapabilityRuntimeDescriptorArray, HAS(vulkan12.runtimeDescriptorArray)},
    {SpvCapabilityUniformBufferArrayNonUniformIndexing,
     HAS(vulkan12.shaderUniformBufferArrayNonUniformIndexing)},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing,
     HAS(vulkan12.shaderStorageBufferArrayNonUniformIndexing)},
    {SpvCapabilityStorageImageArrayNonUniformIndexing,
     HAS(vulkan12.shaderStorageImageArrayNonUniformIndexing)},
    {SpvCapabilityDotProduct, HAS(vulkan13.shaderIntegerDotProduct)},
    {SpvCapabilityDotProductInputAll, HAS(vulkan13.shaderIntegerDotProduct)},
    {SpvCapabilityDotProductInput4x8Bit, HAS(vulkan13.shaderIntegerDotProduct)},
    {SpvCapabilityDotProductInput4x8BitPacked, HAS(vulkan13.shaderIntegerDotProduct)},
    {SpvCapabilityAtomicFloat32AddEXT, HAS(atomic_float.shaderBufferFloat32AtomicAdd)},
    {SpvCapabilityAtomicFloat64AddEXT, HAS(atomic_float.shaderBufferFloat64AtomicAdd)},
    {SpvCapabilityAtomicFloat32MinMaxEXT, HAS(atomic_float2.shaderBufferFloat32AtomicMinMax)},
    {SpvCapabilityWorkgroupMemoryExplicitLayoutKHR,
     HAS(workgroup_layout.workgroupMemoryExplicitLayout)},
    {SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
     HAS(workgroup_layout.workgroupMemoryExplicitLayout8BitAccess)},
    {SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
     HAS(workgroup_layout.workgroupMemoryExplicitLayout16BitAccess)},
    {SpvCapabilityGroupNonUniform, SUBGROUP(BASIC)},
    {SpvCapabilityGroupNonUniformVote, SUBGROUP(VOTE)},
    {SpvCapabilityGroupNonUniformArithmetic, SUBGROUP(ARITHMETIC)},
    {SpvCapabilityGroupNonUniformBallot, SUBGROUP(BALLOT)},
    {SpvCapabilityGroupNonUniformShuffle, SUBGROUP(SHUFFLE)},
    {SpvCapabilityGroupNonUniformShuffleRelative, SUBGROUP(SHUFFLE_RELATIVE)},
    {SpvCapabilityGroupNonUniformClustered, SUBGROUP(CLUSTERED)},
    {SpvCapabilityGroupNonUniformQuad, SUBGROUP(QUAD)},
    {SpvCapabilityDenormPreserve}, // FLOAT_CONTROLS decides, as for the next four.
    {SpvCapabilityDenormFlushToZero},
    {SpvCapabilitySignedZeroInfNanPreserve},
    {SpvCapabilityRoundingModeRTE},
    {SpvCapabilityRoundingModeRTZ},
};

// The properties for 32 and 64 bits follow that for 16.
static const struct {
  uint32_t execution_mode;
  size_t offset;
} FLOAT_CONTROLS[] = {
    {SpvExecutionModeDenormPreserve, AT(float_controls.shaderDenormPreserveFloat16)},
    {SpvExecutionModeDenormFlushToZero, AT(float_controls.shaderDenormFlushToZeroFloat16)},
    {SpvExecutionModeSignedZeroInfNanPreserve,
     AT(float_controls.shaderSignedZeroInfNanPreserveFloat16)},
    {SpvExecutionModeRoundingModeRTE, AT(float_controls.shaderRoundingModeRTEFloat16)},
    {SpvExecutionModeRoundingModeRTZ, AT(float_controls.shaderRoundingModeRTZFloat16)},
};

// A SPIR-V extension comes with a version of Vulkan 1, or else with a device extension, which may
// have a structure of features.
static const struct {
  const char *name;
  uint32_t minor_version;
  const char *device_extension;
  size_t offset;
  VkStructureType type;
} EXTENSIONS[] = {
    {"SPV_KHR_storage_buffer_storage_class", 1},
    {"SPV_KHR_variable_pointers", 1},
    {"SPV_KHR_16bit_storage", 1},
    {"SPV_KHR_device_group", 1},
    {"SPV_KHR_multiview", 1},
    {"SPV_KHR_shader_draw_parameters", 1},
    {"SPV_KHR_8bit_storage", 2},
    {"SPV_KHR_float_controls", 2},
    {"SPV_KHR_vulkan_memory_model", 2},
    {"SPV_EXT_descriptor_indexing", 2},
    {"SPV_KHR_no_integer_wrap_decoration", 2},
    {"SPV_KHR_integer_dot_product", 3},
    {"SPV_KHR_terminate_invocation", 3},
    {"SPV_EXT_demote_to_helper_invocation", 3},
    {"SPV_KHR_non_semantic_info", 3, "VK_KHR_shader_non_semantic_info"},
    {"SPV_KHR_shader_ballot", 0, "VK_EXT_shader_subgroup_ballot"},
    {"SPV_KHR_subgroup_vote", 0, "VK_EXT_shader_subgroup_vote"},
    {"SPV_GOOGLE_decorate_string", 0, "VK_GOOGLE_decorate_string"},
    {"SPV_GOOGLE_hlsl_functionality1", 0, "VK_GOOGLE_hlsl_functionality1"},
    {"SPV_GOOGLE_user_type", 0, "VK_GOOGLE_user_type"},
    {"SPV_AMD_shader_trinary_minmax", 0, "VK_AMD_shader_trinary_minmax"},
    {"SPV_AMD_gpu_shader_half_float", 0, "VK_AMD_gpu_shader_half_float"},
    {"SPV_EXT_shader_atomic_float_add", 0, "VK_EXT_shader_atomic_float", AT(atomic_float),
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
    {"SPV_EXT_shader_atomic_float_min_max", 0, "VK_EXT_shader_atomic_float2", AT(atomic_float2),
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
    {"SPV_KHR_workgroup_memory_explicit_layout", 0, "VK_KHR_workgroup_memory_explicit_layout",
     AT(workgroup_layout),
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR},
};

static uint32_t minor_version(const wr_driver *driver) {
  return VK_API_VERSION_MINOR(driver->properties.apiVersion);
}

static void chain(void *head, void *structure, VkStructureType type) {
  VkBaseOutStructure link;
  memcpy(&link, head, sizeof link);
  memcpy(structure, &(VkBaseOutStructure){type, link.pNext}, sizeof link);
  link.pNext = structure;
  memcpy(head, &link, sizeof link);
}

static void choose_extensions(wr_arena *arena, wr_driver *vk) {
  uint32_t count = 0;
  vk->EnumerateDeviceExtensionProperties(vk->physical, NULL, &count, NULL);
  VkExtensionProperties *offered = WR_NEW_ARRAY(arena, VkExtensionProperties, count);
  vk->EnumerateDeviceExtensionProperties(vk->physical, NULL, &count, offered);
  for (size_t row = 0; row < WR_COUNT_OF(EXTENSIONS); row++) {
    for (size_t i = 0; EXTENSIONS[row].device_extension && i < count; i++) {
      if (strcmp(offered[i].extensionName, EXTENSIONS[row].device_extension)) continue;
      WR_PUSH(arena, &vk->extensions, EXTENSIONS[row].device_extension);
      if (EXTENSIONS[row].offset)
        chain(&vk->features.core, (char *)&vk->features + EXTENSIONS[row].offset,
              EXTENSIONS[row].type);
    }
  }
}

void wr_vulkan_query_features(wr_arena *arena, wr_driver *driver) {
  wr_vulkan_features *all = &driver->features;
  all->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  chain(&properties, &all->subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  if (minor_version(driver) >= 2) {
    chain(&all->core, &all->vulkan11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain(&all->core, &all->vulkan12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    chain(&properties, &all->maker, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    chain(&properties, &all->float_controls,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  }
  if (minor_version(driver) >= 3)
    chain(&all->core, &all->vulkan13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  choose_extensions(arena, driver);
  driver->GetPhysicalDeviceFeatures2(driver->physical, &all->core);
  driver->GetPhysicalDeviceProperties2(driver->physical, &properties);
}

static uint32_t word_at(const wr_driver *driver, size_t offset) {
  uint32_t word = 0;
  memcpy(&word, (const char *)&driver->features + offset, sizeof word);
  return word;
}

static bool check_capability(const wr_driver *driver, uint32_t capability, wr_error *error) {
  const char *name = wr_enumerant_name("Capability", capability);
  for (size_t i = 0; i < WR_COUNT_OF(CAPABILITIES); i++) {
    if (CAPABILITIES[i].capability != capability) continue;
    return !CAPABILITIES[i].mask ||
           word_at(driver, CAPABILITIES[i].offset) & CAPABILITIES[i].mask ||
           WR_FAIL(error, "the device lacks the capability %s", name);
  }
  return WR_FAIL(error, "wringer cannot use the capability %s on a device", name);
}

static bool check_extension(const wr_driver *driver, const char *name, wr_error *error) {
  for (size_t i = 0; i < WR_COUNT_OF(EXTENSIONS); i++) {
    if (strcmp(EXTENSIONS[i].name, name)) continue;
    const char *extension = EXTENSIONS[i].device_extension;
    return (EXTENSIONS[i].minor_version && minor_version(driver) >= EXTENSIONS[i].minor_version) ||
           (extension && wr_strings_contain(driver->extensions, extension)) ||
           WR_FAIL(error, "the device lacks %s", name);
  }
  return WR_FAIL(error, "wringer cannot use %s on a device", name);
}

static bool check_mode(const wr_driver *driver, uint32_t mode, uint32_t width, wr_error *error) {
  for (size_t i = 0; i < WR_COUNT_OF(FLOAT_CONTROLS); i++) {
    if (FLOAT_CONTROLS[i].execution_mode != mode) continue;
    return word_at(driver, FLOAT_CONTROLS[i].offset + WR_MIN(width / 32, 2) * sizeof(VkBool32)) ||
           WR_FAIL(error, "the device lacks %s for %u bits",
                   wr_enumerant_name("ExecutionMode", mode), width);
  }
  return true;
}

static bool check_instruction(const wr_driver *driver, const wr_instruction *instruction,
                              wr_error *error) {
  switch (instruction->opcode) {
  case SpvOpCapability:
    return check_capability(driver, wr_instruction_operand(instruction, 0), error);
  case SpvOpExtension: return check_extension(driver, wr_instruction_string(instruction, 0), error);
  case SpvOpExecutionMode:
    return check_mode(driver, wr_instruction_operand(instruction, 1),
                      wr_instruction_operand(instruction, 2), error);
  default: return true;
  }
}

VkShaderStageFlagBits wr_vulkan_stage(const wr_driver *driver, uint32_t execution_model) {
  const VkPhysicalDeviceFeatures *has = &driver->features.core.features;
  if (execution_model == SpvExecutionModelVertex && driver->can_draw &&
      has->vertexPipelineStoresAndAtomics)
    return VK_SHADER_STAGE_VERTEX_BIT;
  if (execution_model == SpvExecutionModelFragment && driver->can_draw &&
      has->fragmentStoresAndAtomics)
    return VK_SHADER_STAGE_FRAGMENT_BIT;
  return execution_model == SpvExecutionModelGLCompute ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
}

static uint32_t newest_spirv(const wr_driver *driver) {
  static const uint32_t minor_versions[] = {0, 3, 5, 6};
  return WR_SPIRV_VERSION(1, minor_versions[WR_MIN(minor_version(driver), 3)]);
}

// A float control counts where the device has it for 32 bits.
static bool takes_capability(const wr_driver *driver, uint32_t capability) {
  bool is_control =
      capability >= SpvCapabilityDenormPreserve && capability <= SpvCapabilityRoundingModeRTZ;
  return is_control
             ? check_mode(driver,
                          FLOAT_CONTROLS[capability - SpvCapabilityDenormPreserve].execution_mode,
                          32, NULL)
             : check_capability(driver, capability, NULL);
}

const wr_profile *wr_vulkan_profile(wr_arena *arena, const wr_driver *driver) {
  wr_profile *profile = WR_NEW(arena, wr_profile);
  profile->newest_version = newest_spirv(driver);
  for (size_t i = 0; i < WR_COUNT_OF(CAPABILITIES); i++) {
    if (takes_capability(driver, CAPABILITIES[i].capability))
      WR_PUSH(arena, &profile->capabilities, CAPABILITIES[i].capability);
  }
  for (size_t i = 0; i < WR_COUNT_OF(EXTENSIONS); i++) {
    if (check_extension(driver, EXTENSIONS[i].name, NULL))
      WR_PUSH(arena, &profile->extensions, EXTENSIONS[i].name);
  }
  WR_PUSH(arena, &profile->stages, "comp");
  if (wr_vulkan_stage(driver, SpvExecutionModelVertex)) WR_PUSH(arena, &profile->stages, "vert");
  if (wr_vulkan_stage(driver, SpvExecutionModelFragment)) WR_PUSH(arena, &profile->stages, "frag");
  return profile;
}

bool wr_vulkan_check_module(const wr_driver *driver, const wr_module *module, wr_error *error) {
  if (module->version > newest_spirv(driver))
    return WR_FAIL(error, "the device does not take SPIR-V 1.%u", module->version >> 8 & 0xff);
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (!check_instruction(driver, instruction, error)) return false;
  }
  return true;
}
