// The built-in inputs and outputs of every stage.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef struct {
  uint32_t built_in;
  const char *stages, *type; // The type is in the letters of wr_gen_type_from_letters.
  uint32_t capability;       // 0 for none.
  uint32_t mode;             // An execution mode that must come with it, or 0.
} built_in_row;

#define ROW(name, ...) \
  { SpvBuiltIn##name, __VA_ARGS__ }
#define NEEDS(name) SpvCapability##name
#define GROUPS "comp task mesh"
#define HITS "rint rahit rchit"

static const built_in_row INPUTS[] = {
    ROW(GlobalInvocationId, GROUPS, "u3"),
    ROW(LocalInvocationId, GROUPS, "u3"),
    ROW(NumWorkgroups, GROUPS, "u3"),
    ROW(WorkgroupId, GROUPS, "u3"),
    ROW(SubgroupSize, "comp vert", "u", NEEDS(GroupNonUniform)),
    ROW(NumSubgroups, GROUPS, "u", NEEDS(GroupNonUniform)),
    ROW(SubgroupId, GROUPS, "u", NEEDS(GroupNonUniform)),
    ROW(SubgroupEqMask, "comp vert", "u4", NEEDS(GroupNonUniformBallot)),
    ROW(SubgroupGeMask, "comp vert", "u4", NEEDS(GroupNonUniformBallot)),
    ROW(SubgroupGtMask, "comp vert", "u4", NEEDS(GroupNonUniformBallot)),
    ROW(SubgroupLeMask, "comp vert", "u4", NEEDS(GroupNonUniformBallot)),
    ROW(SubgroupLtMask, "comp vert", "u4", NEEDS(GroupNonUniformBallot)),
    ROW(DeviceIndex, "comp vert frag", "u", NEEDS(DeviceGroup)),
    ROW(ViewIndex, "vert frag geom tese", "u", NEEDS(MultiView)),
    ROW(VertexIndex, "vert", "u"),
    ROW(InstanceIndex, "vert", "u"),
    ROW(BaseVertex, "vert", "u", NEEDS(DrawParameters)),
    ROW(BaseInstance, "vert", "u", NEEDS(DrawParameters)),
    ROW(DrawIndex, "vert task", "u", NEEDS(DrawParameters)),
    ROW(InvocationId, "geom tesc", "u"),
    ROW(PatchVertices, "tesc tese", "u"),
    ROW(PrimitiveId, "tesc tese " HITS, "u"),
    ROW(TessCoord, "tese", "f3"),
    ROW(FragCoord, "frag", "f4"),
    ROW(PointCoord, "frag", "f2"),
    ROW(FrontFacing, "frag", "b"),
    ROW(HelperInvocation, "frag", "b"),
    ROW(SampleId, "frag", "u", NEEDS(SampleRateShading)),
    ROW(SamplePosition, "frag", "f2", NEEDS(SampleRateShading)),
    ROW(ShadingRateKHR, "frag", "u", NEEDS(FragmentShadingRateKHR)),
    ROW(FullyCoveredEXT, "frag", "b", NEEDS(FragmentFullyCoveredEXT)),
    ROW(BaryCoordKHR, "frag", "f3", NEEDS(FragmentBarycentricKHR)),
    ROW(BaryCoordNoPerspKHR, "frag", "f3", NEEDS(FragmentBarycentricKHR)),
    ROW(FragSizeEXT, "frag", "u2", NEEDS(FragmentDensityEXT)),
    ROW(FragInvocationCountEXT, "frag", "u", NEEDS(FragmentDensityEXT)),
    ROW(LaunchIdKHR, "rgen rmiss rcall " HITS, "u3"),
    ROW(LaunchSizeKHR, "rgen rmiss rcall " HITS, "u3"),
    ROW(WorldRayOriginKHR, "rmiss " HITS, "f3"),
    ROW(WorldRayDirectionKHR, "rmiss " HITS, "f3"),
    ROW(RayTminKHR, "rmiss " HITS, "f"),
    ROW(RayTmaxKHR, "rmiss rahit rchit", "f"),
    ROW(IncomingRayFlagsKHR, "rmiss " HITS, "u"),
    ROW(CullMaskKHR, "rmiss " HITS, "u", NEEDS(RayCullMaskKHR)),
    ROW(ObjectRayOriginKHR, HITS, "f3"),
    ROW(ObjectRayDirectionKHR, HITS, "f3"),
    ROW(ObjectToWorldKHR, HITS, "f3x4"),
    ROW(WorldToObjectKHR, HITS, "f3x4"),
    ROW(InstanceCustomIndexKHR, HITS, "u"),
    ROW(InstanceId, HITS, "u"),
    ROW(RayGeometryIndexKHR, HITS, "u"),
    ROW(HitKindKHR, "rahit rchit", "u"),
    ROW(WorkDim, "kernel", "u"),
    ROW(GlobalSize, "kernel", "l3"),
    ROW(EnqueuedWorkgroupSize, "kernel", "l3"),
    ROW(GlobalOffset, "kernel", "l3"),
    ROW(GlobalLinearId, "kernel", "l"),
    ROW(SubgroupMaxSize, "kernel", "u"),
    ROW(NumEnqueuedSubgroups, "kernel", "u"),
};

static const built_in_row OUTPUTS[] = {
    ROW(Position, "vert tese geom", "f4"),
    ROW(PointSize, "vert", "f"),
    ROW(ClipDistance, "vert tese geom", "f[2", NEEDS(ClipDistance)),
    ROW(CullDistance, "vert tese geom", "f[3", NEEDS(CullDistance)),
    ROW(PrimitiveShadingRateKHR, "vert geom", "u", NEEDS(FragmentShadingRateKHR)),
    ROW(PrimitiveId, "geom", "u"),
    ROW(Layer, "geom", "u"),
    ROW(ViewportIndex, "geom", "u", NEEDS(MultiViewport)),
    ROW(TessLevelOuter, "tesc", "f[4"),
    ROW(TessLevelInner, "tesc", "f[2"),
    ROW(FragDepth, "frag", "f", 0, SpvExecutionModeDepthReplacing),
    ROW(SampleMask, "frag", "u[1"),
    ROW(FragStencilRefEXT, "frag", "u", NEEDS(StencilExportEXT),
        SpvExecutionModeStencilRefReplacingEXT),
};

static const built_in_row *choose_row(wr_gen *gen, const built_in_row *rows, size_t count) {
  const built_in_row *chosen = NULL;
  size_t seen = 0;
  for (const built_in_row *row = rows; row < rows + count; row++) {
    bool fits = wr_gen_is_among_stages(gen, row->stages) &&
                (!row->capability || wr_gen_may_require(gen, row->capability));
    if (fits && !wr_gen_below(gen, ++seen)) chosen = row;
  }
  return gen->is_guest ? NULL : chosen;
}

static void describe_new_variable(wr_gen *gen, const built_in_row *row, const wr_gen_place *place) {
  bool is_input = place->storage == SpvStorageClassInput;
  if (row->capability) wr_gen_require(gen, row->capability);
  if (row->mode) WR_PUSH(gen->arena, &gen->modes, row->mode);
  if (is_input && WR_HAS(gen, FRAGMENT) && wr_type_is_integer(gen->module, place->type))
    wr_gen_decorate(gen, place->root, SpvDecorationFlat);
  if (gen->stage == SpvExecutionModelTessellationControl && !is_input)
    wr_gen_decorate(gen, place->root, SpvDecorationPatch);
  // Demotion changes it.
  if (row->built_in == SpvBuiltInHelperInvocation && wr_gen_version_from(gen, 6) &&
      !wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel))
    wr_gen_decorate(gen, place->root, SpvDecorationVolatile);
  // The dispatch and the stage's own declarations decide the others.
  bool is_given = is_input && !wr_gen_is_among_stages(gen, GROUPS " kernel geom tesc tese") &&
                  !strstr(row->stages, "comp") && row->built_in != SpvBuiltInHelperInvocation &&
                  wr_type_component_count(gen->module, place->type);
  if (is_given)
    WR_PUSH(gen->arena, &gen->ports,
            {.kind = WR_RESOURCE(BUILT_IN), .binding = row->built_in, .type = place->type});
}

static wr_gen_place *place_of(wr_gen *gen, const built_in_row *row, uint32_t storage) {
  uint32_t type = wr_gen_type_from_letters(gen, row->type), first_new = gen->module->bound;
  uint32_t variable = wr_gen_built_in_variable(gen, row->built_in, storage, type);
  wr_gen_place *place = wr_gen_variable_place(gen, variable);
  if (variable >= first_new) describe_new_variable(gen, row, place);
  return place;
}

bool wr_gen_read_built_in(wr_gen *gen) {
  const built_in_row *row = choose_row(gen, INPUTS, WR_COUNT_OF(INPUTS));
  if (!row) return false;
  wr_gen_place *place = place_of(gen, row, SpvStorageClassInput);
  uint32_t part = wr_gen_chance(gen, 40) ? place->type : 0;
  wr_gen_offer(gen, wr_gen_read(gen, wr_gen_pointer(gen, place, part, false)));
  return true;
}

bool wr_gen_write_built_in(wr_gen *gen) {
  const built_in_row *row = choose_row(gen, OUTPUTS, WR_COUNT_OF(OUTPUTS));
  if (!row) return false;
  // A module has them all in one block, as glslang does, or none.
  wr_gen_place *place =
      gen->salt & 8 ? wr_gen_per_vertex_member(gen, SpvStorageClassOutput, row->built_in) : NULL;
  if (place && row->capability) wr_gen_require(gen, row->capability);
  if (!place) place = place_of(gen, row, SpvStorageClassOutput);
  wr_gen_store_into(gen, place, wr_gen_chance(gen, 70) ? place->type : 0);
  return true;
}
