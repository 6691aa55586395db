// Execution modes, other than a workgroup's size and float controls.
#include "core/spirv/cfg.h"
#include "core/spirv/newer_names.h"
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/newer_capabilities.h"

enum { MOST_CHOICES = 5 };

// A mode has at most three operands, as many as the grammar gives it.
typedef struct {
  const char *stages;
  uint32_t choices[MOST_CHOICES]; // A module has one of them at most.
  uint32_t operands[3];
  enum { ALWAYS, SOMETIMES, OUTSIDE_VULKAN } when;
  uint32_t capability; // 0 where the stage has it anyway.
} mode_row;

#define M(name) SpvExecutionMode##name

// The first choice may be 0, which is Invocations.
static const mode_row MODES[] = {
    {"frag", {M(OriginUpperLeft)}},
    {"frag", {M(PixelCenterInteger)}, .when = OUTSIDE_VULKAN},
    {"frag", {M(EarlyFragmentTests)}, .when = SOMETIMES},
    {"frag", {M(DepthGreater), M(DepthLess), M(DepthUnchanged)}, .when = SOMETIMES},
    {"frag", {M(PostDepthCoverage)}, .when = SOMETIMES, SpvCapabilitySampleMaskPostDepthCoverage},
    {"frag", {M(QuadDerivativesKHR), M(RequireFullQuadsKHR)}, .when = SOMETIMES, WR_QUAD_CONTROL},
    {"vert tese geom", {M(Xfb)}, .when = SOMETIMES, SpvCapabilityTransformFeedback},
    {"kernel", {M(SubgroupSize)}, {8}, OUTSIDE_VULKAN, SpvCapabilitySubgroupDispatch},
    {"geom",
     {M(InputPoints), M(InputLines), M(InputLinesAdjacency), M(Triangles),
      M(InputTrianglesAdjacency)}},
    {"geom", {M(OutputPoints), M(OutputLineStrip), M(OutputTriangleStrip)}},
    {"geom", {M(Invocations)}, {1}},
    {"geom", {M(OutputVertices)}, {256}},
    {"tesc mesh", {M(OutputVertices)}, {1}},
    {"tese", {M(Triangles), M(Quads), M(Isolines)}},
    {"tese", {M(SpacingEqual), M(SpacingFractionalEven), M(SpacingFractionalOdd)}},
    {"tese tesc", {M(VertexOrderCw), M(VertexOrderCcw)}, .when = SOMETIMES},
    {"tese tesc", {M(PointMode)}, .when = SOMETIMES},
    {"task mesh", {M(LocalSize)}, {1, 1, 1}},
    {"mesh", {M(OutputPoints), M(OutputLinesEXT), M(OutputTrianglesEXT)}},
    {"mesh", {M(OutputPrimitivesEXT)}, {1}},
    {"comp frag", {M(SubgroupUniformControlFlowKHR)}, .when = SOMETIMES},
    {"kernel", {M(LocalSizeHint)}, {1, 1, 1}, SOMETIMES},
    {"kernel", {M(VecTypeHint)}, {5}, SOMETIMES},
    {"kernel", {M(ContractionOff)}, .when = SOMETIMES},
};

static void declare_mode(wr_gen *gen, uint32_t mode, const uint32_t *parameters) {
  const wr_enumerant *info = wr_enumerant_find(wr_operand_kind_find("ExecutionMode"), mode);
  if (!info->requirements.capability_count || mode == M(SubgroupUniformControlFlowKHR))
    wr_gen_require_extension(gen, &info->requirements);
  wr_words operands = WR_WORDS(gen->main->id, mode);
  WR_APPEND(gen->arena, &operands, parameters, info->parameter_count);
  wr_builder_add_global(&gen->builder, SpvOpExecutionMode, 0, operands);
}

static bool is_wanted(wr_gen *gen, const mode_row *row) {
  if (!wr_gen_is_among_stages(gen, row->stages)) return false;
  if (row->when == ALWAYS) return true;
  bool is_drawn = WR_HAS(gen, RARE) && (row->when == SOMETIMES || WR_HAS(gen, UNIVERSAL)) &&
                  wr_gen_chance(gen, 25);
  if (!is_drawn || !row->capability) return is_drawn;
  if (!wr_gen_may_require(gen, row->capability)) return false;
  wr_gen_require(gen, row->capability);
  return true;
}

// It is known from the start.
static size_t choice_among(const wr_gen *gen, size_t count) { return (gen->salt >> 8) % count; }

uint32_t wr_gen_primitive_vertices(const wr_gen *gen) {
  static const uint32_t counts[] = {1, 2, 4, 3, 6};
  if (gen->stage == SpvExecutionModelMeshEXT) return 1 + (uint32_t)choice_among(gen, 3);
  return counts[choice_among(gen, WR_COUNT_OF(counts))];
}

// Paths must meet only where a construct says so, and a branch must have two targets.
static bool may_reconverge_maximally(const wr_gen *gen) {
  wr_map named = {0};
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpBranchConditional && each->operands[1] == each->operands[2])
      return false;
    if (each->opcode != SpvOpSelectionMerge && each->opcode != SpvOpLoopMerge &&
        each->opcode != SpvOpSwitch)
      continue;
    WR_FOREACH_ID_OPERAND(operand, gen->module, each)
      wr_map_insert(gen->arena, &named, *operand->words);
  }
  wr_cfg cfg = wr_cfg_build(gen->arena, gen->module);
  WR_FOREACH(function, &cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      bool is_loop = (*block)->merge && (*block)->merge->opcode == SpvOpLoopMerge;
      if ((*block)->predecessors.count > 1 && !is_loop &&
          !wr_map_find(&named, (*block)->label->result))
        return false;
    }
  }
  return true;
}

void wr_gen_declare_modes(wr_gen *gen) {
  for (const mode_row *row = MODES; row < MODES + WR_COUNT_OF(MODES); row++) {
    size_t count = 1;
    while (count < MOST_CHOICES && row->choices[count]) count++;
    if (is_wanted(gen, row))
      declare_mode(gen, row->choices[choice_among(gen, count)], row->operands);
  }
  if (gen->has_recent_tools && !gen->is_portable && !gen->profile && !WR_HAS(gen, KERNEL) &&
      !WR_HAS(gen, RAY_TRACING) &&
      wr_gen_chance(gen, gen->invocations > 1     ? 80
                         : WR_HAS(gen, SUBGROUPS) ? 40
                                                  : 8) &&
      may_reconverge_maximally(gen)) {
    wr_builder_extension(&gen->builder, "SPV_KHR_maximal_reconvergence");
    wr_builder_add_global(&gen->builder, SpvOpExecutionMode, 0,
                          WR_WORDS(gen->main->id, M(MaximallyReconvergesKHR)));
  }
  WR_FOREACH(mode, &gen->modes) declare_mode(gen, *mode, MODES->operands);
}
