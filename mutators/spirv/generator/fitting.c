#include "mutators/spirv/generator/fitting.h"

#define F(name) WR_FEATURE(name)

// What each feature cannot do without.
static const struct {
  wr_features features;
  uint32_t capability;
  const char *trait, *stage;
} NEEDS[] = {
    {F(INT8), SpvCapabilityInt8},
    {F(INT16), SpvCapabilityInt16},
    {F(INT64), SpvCapabilityInt64},
    {F(HALF), SpvCapabilityFloat16},
    {F(DOUBLE), SpvCapabilityFloat64},
    {F(SMALL_STORAGE), SpvCapabilityStorageBuffer16BitAccess},
    {F(VARIABLE_POINTERS), SpvCapabilityVariablePointersStorageBuffer},
    {F(ADDRESSES), SpvCapabilityPhysicalStorageBufferAddresses},
    {F(SUBGROUPS), SpvCapabilityGroupNonUniform},
    {F(RAY_QUERIES), SpvCapabilityRayQueryKHR},
    {F(AMD), SpvCapabilityGroups},
    {F(KERNEL), SpvCapabilityKernel, .stage = "kernel"},
    {F(RAY_TRACING), SpvCapabilityRayTracingKHR, .stage = "rgen"},
    {F(MESH), SpvCapabilityMeshShadingEXT, .stage = "mesh"},
    {F(OTHER_STAGES), SpvCapabilityGeometry, .stage = "geom"},
    {F(FRAGMENT), .stage = "frag"},
    {F(VERTEX), .stage = "vert"},
    {F(SPEC_CONSTANTS), .trait = "OpSpecConstantOp"},
    {F(UNDEFINED), .trait = "OpUndef"},
    {F(MATRICES), .trait = "OpTypeMatrix"},
    {F(IMAGES), .trait = "OpTypeImage"},
    {F(ATOMICS), .trait = "OpAtomicIAdd"},
    {F(COPIES), .trait = "OpCopyMemory"},
    {F(SWITCHES), .trait = "OpSwitch"},
    {F(VOLATILE), .trait = "MemoryAccess.Volatile"},
    {F(PRECISE), .trait = "Decoration.NoContraction"},
    {F(DEBUG_INFO), .trait = "OpenCL.DebugInfo.100"},
    {F(ALIASING), .trait = "Decoration.Aliased"},
    {F(UNREACHABLE_BLOCKS), .trait = "unreachable-block"},
};

wr_features wr_features_beyond(const wr_profile *profile) {
  wr_features beyond = 0;
  for (size_t i = 0; profile && i < WR_COUNT_OF(NEEDS); i++) {
    if ((NEEDS[i].capability && !wr_profile_takes_capability(profile, NEEDS[i].capability)) ||
        (NEEDS[i].trait && wr_profile_lacks(profile, NEEDS[i].trait)) ||
        (NEEDS[i].stage && !wr_profile_takes_stage(profile, NEEDS[i].stage)))
      beyond |= NEEDS[i].features;
  }
  return beyond;
}

bool wr_profile_takes_instruction(const wr_profile *profile, const char *set, uint32_t opcode) {
  if (!profile || !profile->lacks.count) return true;
  if (!set) return !wr_profile_lacks(profile, wr_opcode_name(opcode));
  WR_SCOPED_ARENA(arena);
  const wr_opcode_info *info = wr_instruction_set_find(wr_extended_set_find(set), opcode);
  return !wr_profile_lacks(profile, wr_arena_format(&arena, "%s.%s", set, info->name));
}

bool wr_case_fits(const wr_profile *profile, const wr_case *test_case) {
  if (!profile || test_case->language != WR_LANGUAGE(SPIRV)) return true;
  WR_SCOPED_ARENA(arena);
  const wr_module *module = wr_module_parse(&arena, wr_case_words(test_case), NULL);
  return !module || !wr_profile_misfit(&arena, profile, module);
}
