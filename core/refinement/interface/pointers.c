// Follows a pointer or an image back to its variable.
#include "core/base/hash.h"
#include "core/refinement/interface/flow.h"
#include "core/spirv/newer_names.h"
#include "core/spirv/types.h"

uint32_t wr_flow_base(const wr_instruction *instruction) {
  const wr_module *module = instruction->module;
  uint32_t first = wr_instruction_operand(instruction, 0);
  switch (instruction->opcode) {
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain:
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain:
  case SpvOpImageTexelPointer:
  case SpvOpCopyObject:
  case SpvOpSampledImage:
  case SpvOpImage: return first;
  case SpvOpUntypedAccessChainKHR:
  case SpvOpUntypedInBoundsAccessChainKHR: return wr_instruction_operand(instruction, 1);
  case SpvOpLoad:
    return wr_type_storage_class(module, wr_type_of(module, first)) ==
                   SpvStorageClassUniformConstant
               ? first
               : 0;
  default: return 0;
  }
}

const wr_instruction *wr_flow_root(const wr_flow *flow, uint32_t pointer) {
  const wr_instruction *root = wr_module_definition(flow->module, pointer);
  // In reachable code a definition dominates its uses, so there is no cycle.
  while (root && wr_flow_base(root)) root = wr_module_definition(flow->module, wr_flow_base(root));
  return root;
}

wr_places wr_flow_place(const wr_flow *flow, uint32_t pointer) {
  const wr_instruction *root = wr_flow_root(flow, pointer);
  if (!root || root->opcode != SpvOpVariable) return WR_ALL_PLACES;
  uint32_t id = root->result;
  uint64_t name = 0;
  if (wr_instruction_operand(root, 0) == SpvStorageClassOutput)
    name = 1 + wr_flow_value(flow, id, SpvDecorationLocation) +
           wr_hash_number(wr_flow_value(flow, id, SpvDecorationBuiltIn));
  else if (!flow->ignores_bindings)
    name = wr_flow_value(flow, id, SpvDecorationBinding) +
           wr_hash_number(wr_flow_value(flow, id, SpvDecorationDescriptorSet));
  return UINT64_C(1) << name % 64;
}
