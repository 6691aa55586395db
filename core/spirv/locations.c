#include "core/spirv/locations.h"

#include "core/spirv/types.h"

enum { DEEPEST_TYPE = 16, MOST_LOCATIONS = 1 << 12, BITS_IN_LOCATION = 128 };

static uint32_t count_locations(const wr_module *module, uint32_t type, unsigned depth) {
  if (depth == DEEPEST_TYPE || !wr_type_is_composite(module, type)) return 1;
  uint32_t opcode = wr_module_opcode_of(module, type), count = wr_type_element_count(module, type);
  if (opcode == SpvOpTypeVector)
    return 1U + (wr_type_width(module, type) * count > BITS_IN_LOCATION);
  uint64_t total = 0;
  for (uint32_t i = 0; i < (opcode == SpvOpTypeStruct ? count : 1) && total < MOST_LOCATIONS; i++)
    total += count_locations(module, wr_type_element(module, type, i), depth + 1);
  if (opcode != SpvOpTypeStruct) total *= count;
  return (uint32_t)WR_MIN(WR_MAX(total, 1), MOST_LOCATIONS);
}

uint32_t wr_type_location_count(const wr_module *module, uint32_t type) {
  return count_locations(module, type, 0);
}

bool wr_variable_is_per_vertex(const wr_decorations *decorations, const wr_instruction *variable,
                               uint32_t execution_model) {
  if (wr_decorations_has(decorations, variable->result, WR_NO_MEMBER, SpvDecorationPatch))
    return false;
  bool is_output = wr_instruction_operand(variable, 0) == SpvStorageClassOutput;
  switch (execution_model) {
  case SpvExecutionModelTessellationControl: return true;
  case SpvExecutionModelTessellationEvaluation:
  case SpvExecutionModelGeometry: return !is_output;
  case SpvExecutionModelMeshEXT:
  case SpvExecutionModelMeshNV: return is_output;
  default:
    return wr_decorations_has(decorations, variable->result, WR_NO_MEMBER,
                              SpvDecorationPerVertexKHR);
  }
}
