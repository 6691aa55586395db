#include "core/spirv/stages.h"

#define ROW(name, model, capability) \
  { name, SpvExecutionModel##model, SpvCapability##capability }

const wr_execution_model wr_execution_models[] = {
    ROW("comp", GLCompute, Shader),
    ROW("vert", Vertex, Shader),
    ROW("frag", Fragment, Shader),
    ROW("geom", Geometry, Geometry),
    ROW("tesc", TessellationControl, Tessellation),
    ROW("tese", TessellationEvaluation, Tessellation),
    ROW("task", TaskEXT, MeshShadingEXT),
    ROW("mesh", MeshEXT, MeshShadingEXT),
    ROW("rgen", RayGenerationKHR, RayTracingKHR),
    ROW("rchit", ClosestHitKHR, RayTracingKHR),
    ROW("rmiss", MissKHR, RayTracingKHR),
    ROW("rahit", AnyHitKHR, RayTracingKHR),
    ROW("rint", IntersectionKHR, RayTracingKHR),
    ROW("rcall", CallableKHR, RayTracingKHR),
    ROW("kernel", Kernel, Kernel),
};
const size_t wr_execution_model_count = WR_COUNT_OF(wr_execution_models);

const char *wr_model_name(uint32_t model) {
  for (size_t i = 0; i < wr_execution_model_count; i++) {
    if (wr_execution_models[i].model == model) return wr_execution_models[i].name;
  }
  return "";
}
