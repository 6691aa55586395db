// Looks for sampling coordinates that have been rounded to 16 bits. RelaxedPrecision on a sampling
// instruction speaks only of its result, and few inputs show a coordinate that is a texel off.
#include "core/refinement/interface/interface.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

enum { DEEPEST = 4 };

static bool is_relaxed(const wr_flow *flow, uint32_t id) {
  return wr_flow_has(flow, id, SpvDecorationRelaxedPrecision);
}

static bool loads_full_input(const wr_flow *flow, const wr_instruction *load) {
  const wr_instruction *root = wr_flow_root(flow, wr_instruction_operand(load, 0));
  return root && root->opcode == SpvOpVariable && !is_relaxed(flow, root->result) &&
         wr_instruction_operand(root, 0) == SpvStorageClassInput &&
         wr_type_is_float(flow->module, wr_type_pointee(flow->module, root->type));
}

// Whether it is certain that all 32 bits count. A copy of a relaxed value has no more than that.
static bool has_full_precision(const wr_flow *flow, uint32_t id, int depth) {
  const wr_instruction *value = wr_module_definition(flow->module, id);
  if (!value || depth > DEEPEST || is_relaxed(flow, id) ||
      wr_type_width(flow->module, value->type) != 32)
    return false;
  if (value->opcode == SpvOpLoad) return loads_full_input(flow, value);
  if (wr_opcode_class_of(value->opcode) != WR_CLASS_COMPOSITE)
    return wr_opcode_class_of(value->opcode) == WR_CLASS_ARITHMETIC;
  WR_FOREACH_ID_OPERAND(operand, flow->module, value) {
    if (!has_full_precision(flow, *operand->words, depth + 1)) return false;
  }
  return true;
}

static bool is_half(const wr_flow *flow, uint32_t id) {
  const wr_instruction *value = wr_module_definition(flow->module, id);
  if (value && value->opcode == SpvOpFConvert &&
      wr_type_width(flow->module, wr_type_of(flow->module, wr_instruction_operand(value, 0))) == 16)
    return true;
  return value && wr_type_width(flow->module, value->type) == 16;
}

static bool samples(const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageSampleProjDrefExplicitLod) ||
         opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather;
}

void wr_compare_coordinates(wr_interfaces *pair) {
  wr_places full = 0, others = 0;
  WR_FOREACH_LIVE(old, &pair->before) {
    if (!samples(old)) continue;
    bool is_full = has_full_precision(&pair->before, wr_instruction_operand(old, 1), 0);
    *(is_full ? &full : &others) |= wr_flow_place(&pair->before, wr_instruction_operand(old, 0));
  }
  if (wr_interfaces_allow(pair, WR_CLAUSE_RELAXES_FLOATS)) return;
  WR_FOREACH_LIVE(new, &pair->after) {
    uint32_t coordinate = wr_instruction_operand(new, 1);
    if (!samples(new) || !is_half(&pair->after, coordinate) ||
        !wr_flow_varies(&pair->after, coordinate))
      continue;
    wr_places image = wr_flow_place(&pair->after, wr_instruction_operand(new, 0));
    if (image & full && !(image & others))
      wr_interfaces_report(pair, WR_CERTAIN, "a sampling coordinate loses precision",
                           "that of an %s had 32 bits and has 16", wr_opcode_name(new->opcode));
  }
}
