// Execution modes, other than a workgroup's size and float controls.
#include "mutators/spirv/generator/statements.h"

enum { MOST_CHOICES = 5 };

// A mode has at most three operands, as many as the grammar gives it.
typedef struct {
  const char *stages;
  uint32_t choices[MOST_CHOICES]; // A module has one of them at most.
  uint32_t operands[3];
  enum { ALWAYS, SOMETIMES, OUTSIDE_VULKAN } when;
} mode_row;

#define M(name) SpvExecutionMode##name

// The first choice may be 0, which is Invocations.
static const mode_row MODES[] = {
    {"frag", {M(OriginUpperLeft)}},
    {"frag", {M(PixelCenterInteger)}, .when = OUTSIDE_VULKAN},
    {"frag", {M(EarlyFragmentTests)}, .when = SOMETIMES},
    {"frag", {M(DepthGreater), M(DepthLess)}, .when = SOMETIMES},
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
    {"mesh", {M(OutputPoints)}},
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
  return WR_HAS(gen, RARE) && (row->when == SOMETIMES || WR_HAS(gen, UNIVERSAL)) &&
         wr_gen_chance(gen, 25);
}

void wr_gen_declare_modes(wr_gen *gen) {
  for (const mode_row *row = MODES; row < MODES + WR_COUNT_OF(MODES); row++) {
    size_t count = 1;
    while (count < MOST_CHOICES && row->choices[count]) count++;
    if (is_wanted(gen, row))
      declare_mode(gen, row->choices[wr_gen_below(gen, count)], row->operands);
  }
  WR_FOREACH(mode, &gen->modes) declare_mode(gen, *mode, MODES->operands);
}
