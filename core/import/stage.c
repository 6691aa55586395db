#include "core/import/stage.h"

#include <strings.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/plain_text.h"
#include "core/spirv/stages.h"

// A stage may use the clues of later rows, so the first row that matches wins.
static const struct {
  const char *name, *short_name, *long_names;
  const char *glsl_clues, *hlsl_clues;
} STAGES[] = {
    {"task", "as", "amplification", "EmitMeshTasksEXT", "DispatchMesh"},
    {"mesh", "ms", "", "max_primitives", "SetMeshOutputCounts"},
    {"rint", "", "intersection", "reportIntersectionEXT", "ReportHit"},
    {"rahit", "", "anyhit", "ignoreIntersectionEXT terminateRayEXT", "IgnoreHit anyhit"},
    {"rchit", "", "closesthit", "hitAttributeEXT", "closesthit"},
    {"rmiss", "", "miss", "rayPayloadInEXT", "\"miss\""},
    {"rcall", "", "callable", "callableDataInEXT", "\"callable\""},
    {"rgen", "", "raygeneration", "rayPayloadEXT gl_LaunchIDEXT", "raygeneration"},
    {"comp", "cs", "compute", "local_size_* gl_GlobalInvocationID",
     "numthreads SV_DispatchThreadID"},
    {"geom", "gs", "geometry", "max_vertices EmitVertex", "maxvertexcount"},
    {"tesc", "hs", "hull tesscontrol", "gl_out", "outputcontrolpoints"},
    {"tese", "ds", "domain tesseval", "gl_TessCoord", "SV_DomainLocation"},
    {"frag", "ps", "fragment pixel fs", "gl_Frag* gl_FrontFacing discard",
     "SV_Target* SV_Depth* discard"},
    {"vert", "vs", "vertex", "gl_Position gl_VertexIndex gl_PointSize", "SV_Position SV_VertexID"},
};

const char *wr_stage_find(const char *name) {
  for (size_t i = 0; *name && !strpbrk(name, " *") && i < WR_COUNT_OF(STAGES); i++) {
    if (!strcasecmp(name, STAGES[i].name) || !strcasecmp(name, STAGES[i].short_name) ||
        wr_plain_text_find_word(STAGES[i].long_names, name))
      return STAGES[i].name;
  }
  return NULL;
}

const char *wr_stage_of_model(uint32_t execution_model) {
  return execution_model == SpvExecutionModelKernel ? "" : wr_model_name(execution_model);
}

const char *wr_stage_of_path(wr_arena *arena, const char *path) {
  wr_strings parts = wr_string_split(arena, wr_path_name(path), ".");
  for (size_t i = parts.count; i > 1 && i + 2 > parts.count; i--) {
    const char *stage = wr_stage_find(parts.items[i - 1]);
    if (stage) return stage;
  }
  return NULL;
}

static const char *stage_of_pragma(wr_arena *arena, const char *code) {
  const char *pragma = wr_plain_text_find_word(code, "shader_stage");
  wr_strings words =
      wr_string_split(arena, wr_string_first_line(arena, pragma ? pragma : ""), "( )");
  return words.count > 1 ? wr_stage_find(words.items[1]) : NULL;
}

const char *wr_stage_of_source(wr_arena *arena, const char *code, wr_language language) {
  const char *stated = stage_of_pragma(arena, code);
  if (stated) return stated;
  bool is_glsl = language == WR_LANGUAGE(GLSL);
  for (size_t i = 0; i < WR_COUNT_OF(STAGES); i++) {
    wr_strings clues =
        wr_string_split(arena, is_glsl ? STAGES[i].glsl_clues : STAGES[i].hlsl_clues, " ");
    WR_FOREACH(clue, &clues) {
      if (wr_plain_text_find_word(code, *clue)) return STAGES[i].name;
    }
  }
  // A vertex shader would have set gl_Position, and a compute shader has no locations.
  return is_glsl && wr_plain_text_find_word(code, "location") ? "frag" : NULL;
}

bool wr_stage_needs_spirv_1_4(const char *stage) {
  return *stage == 'r' || !strcmp(stage, "mesh") || !strcmp(stage, "task");
}

const char *wr_stage_list(wr_arena *arena) {
  wr_strings names = {0};
  for (size_t i = WR_COUNT_OF(STAGES); i--;) WR_PUSH(arena, &names, STAGES[i].name);
  return wr_strings_join(arena, names, ", ");
}
