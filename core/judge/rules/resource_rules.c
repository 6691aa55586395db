// Tests of the rules about buffers, images and payloads.
#include "core/judge/rules/breaches.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

static uint32_t without_arrays(const wr_module *module, uint32_t type) {
  while (wr_module_opcode_of(module, type) == SpvOpTypeArray ||
         wr_module_opcode_of(module, type) == SpvOpTypeRuntimeArray)
    type = wr_type_element(module, type, 0);
  return type;
}

static uint32_t block_of(const wr_instruction *variable) {
  return without_arrays(variable->module, wr_type_pointee(variable->module, variable->type));
}

// Every client API makes it read-only, but the validator knows that only of Vulkan.
bool wr_stores_to_uniform(const wr_rule_walk *walk, const wr_instruction *instruction) {
  const wr_module *module = walk->module;
  uint32_t pointer = wr_instruction_operand(instruction, 0);
  if (instruction->opcode != SpvOpStore ||
      wr_type_storage_class(module, wr_type_of(module, pointer)) != SpvStorageClassUniform)
    return false;
  const wr_instruction *base = wr_module_definition(module, pointer);
  while (base && (base->opcode == SpvOpAccessChain || base->opcode == SpvOpInBoundsAccessChain))
    base = wr_module_definition(module, wr_instruction_operand(base, 0));
  return base && base->opcode == SpvOpVariable &&
         !wr_decorations_has(&walk->decorations, block_of(base), WR_NO_MEMBER,
                             SpvDecorationBufferBlock);
}

bool wr_lacks_offsets(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpVariable ||
      wr_instruction_operand(instruction, 0) != SpvStorageClassUniform)
    return false;
  const wr_instruction *block = wr_module_definition(walk->module, block_of(instruction));
  uint32_t whole = wr_type_pointee(walk->module, instruction->type);
  // Only an array of blocks needs no stride.
  if (block && block->opcode != SpvOpTypeStruct && block->result != whole)
    return !wr_decorations_has(&walk->decorations, whole, WR_NO_MEMBER, SpvDecorationArrayStride);
  for (uint32_t i = 0; block && block->opcode == SpvOpTypeStruct && i < block->operand_count; i++) {
    if (!wr_decorations_has(&walk->decorations, block->result, i, SpvDecorationOffset)) return true;
  }
  return false;
}

static bool declares_location(const wr_rule_walk *walk, uint64_t location, uint32_t outgoing,
                              uint32_t incoming) {
  WR_FOREACH_INSTRUCTION(each, walk->module) {
    if (each->opcode == SpvOpFunction) break;
    uint32_t storage = wr_instruction_operand(each, 0);
    if (each->opcode == SpvOpVariable && (storage == outgoing || storage == incoming) &&
        wr_decorations_value(&walk->decorations, each->result, WR_NO_MEMBER, SpvDecorationLocation,
                             UINT32_MAX) == location)
      return true;
  }
  return false;
}

bool wr_names_missing_payload(const wr_rule_walk *walk, const wr_instruction *instruction) {
  bool traces = instruction->opcode == SpvOpTraceNV || instruction->opcode == SpvOpTraceMotionNV;
  if (!traces && instruction->opcode != SpvOpExecuteCallableNV) return false;
  uint32_t last = wr_instruction_operand(instruction, instruction->operand_count - 1);
  uint64_t location = 0;
  if (!wr_constant_bits(walk->module, last, &location)) return false;
  return traces ? !declares_location(walk, location, SpvStorageClassRayPayloadNV,
                                     SpvStorageClassIncomingRayPayloadNV)
                : !declares_location(walk, location, SpvStorageClassCallableDataNV,
                                     SpvStorageClassIncomingCallableDataNV);
}

static bool is_image_or_sampler(const wr_module *module, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(module, type);
  return opcode == SpvOpTypeImage || opcode == SpvOpTypeSampler || opcode == SpvOpTypeSampledImage;
}

// A copy of an image, or one from a loaded array, is the same reference.
static const wr_instruction *origin_of(const wr_module *module, uint32_t id) {
  const wr_instruction *value = wr_module_definition(module, id);
  while (value && (value->opcode == SpvOpCopyObject || value->opcode == SpvOpCompositeExtract))
    value = wr_module_definition(module, wr_instruction_operand(value, 0));
  return value;
}

bool wr_uses_image_of_other_block(const wr_rule_walk *walk, const wr_instruction *instruction) {
  if (!walk->has_logical_images || !walk->block ||
      wr_opcode_class_of(instruction->opcode) != WR_CLASS_IMAGE)
    return false;
  WR_FOREACH_ID_OPERAND(operand, walk->module, instruction) {
    if (!is_image_or_sampler(walk->module, wr_type_of(walk->module, *operand->words))) continue;
    const wr_instruction *value = origin_of(walk->module, *operand->words);
    if (value && (value->opcode == SpvOpLoad || value->opcode == SpvOpSampledImage) &&
        walk->block_of[value->result] != walk->block)
      return true;
  }
  return false;
}

bool wr_treats_image_as_data(const wr_rule_walk *walk, const wr_instruction *instruction) {
  const wr_module *module = walk->module;
  uint32_t type = instruction->type;
  switch (instruction->opcode) {
  case SpvOpStore:
  case SpvOpCopyMemory:
    type = wr_type_pointee(module, wr_type_of(module, wr_instruction_operand(instruction, 0)));
    break;
  case SpvOpPhi:
  case SpvOpSelect: break;
  case SpvOpCompositeConstruct:
  case SpvOpCompositeInsert:
    type = wr_type_of(module, wr_instruction_operand(instruction, 0));
    for (size_t i = 1; instruction->opcode == SpvOpCompositeConstruct &&
                       i < instruction->operand_count && !is_image_or_sampler(module, type);
         i++)
      type = wr_type_of(module, instruction->operands[i]);
    break;
  default: return false;
  }
  return walk->has_logical_images && is_image_or_sampler(module, without_arrays(module, type));
}
