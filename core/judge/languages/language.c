#include "core/judge/languages/language.h"

#include "core/hlsl/evaluator.h"

static const char *doubt_hlsl(wr_arena *arena, const wr_artifact *source, bool is_trusted) {
  return (is_trusted ? wr_hlsl_mistake : wr_hlsl_doubt)(arena, wr_hlsl_load(arena, source));
}

const wr_language_rules *wr_rules_of(const wr_artifact *artifact) {
  static const wr_language_rules hlsl = {.doubt = doubt_hlsl, .name = "HLSL"},
                                 glsl = {.name = "GLSL"}, assembly = {.name = "assembly"},
                                 opencl = {.name = "OpenCL C"};
  static const wr_language_rules *const languages[] = {[WR_LANGUAGE(SPIRV)] = &wr_spirv_rules,
                                                       [WR_LANGUAGE(HLSL)] = &hlsl,
                                                       [WR_LANGUAGE(GLSL)] = &glsl,
                                                       [WR_LANGUAGE(SPIRV_ASSEMBLY)] = &assembly,
                                                       [WR_LANGUAGE(OPENCL_C)] = &opencl};
  return languages[artifact->language];
}
