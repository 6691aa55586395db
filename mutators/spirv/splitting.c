#include "mutators/spirv/splitting.h"

#include "core/spirv/operands.h"

// A DebugFunctionDefinition must stay in its function's first block.
static bool defines_function(const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpExtInst) return false;
  const wr_opcode_info *info = wr_instruction_extended_info(instruction->module, instruction, NULL);
  return info && !strcmp(info->name, "DebugFunctionDefinition");
}

// An OpSampledImage must stay in the block of its users.
static bool uses_sampled_image_before(const wr_instruction *user, const wr_instruction *split) {
  WR_FOREACH_ID_OPERAND(operand, user->module, user) {
    if (wr_module_opcode_of(user->module, *operand->words) != SpvOpSampledImage) continue;
    for (const wr_instruction *each = split->previous; each->opcode != SpvOpLabel;
         each = each->previous) {
      if (each->result == *operand->words) return true;
    }
  }
  return false;
}

bool wr_can_split_before(const wr_block *block, const wr_instruction *instruction) {
  // The back edge must lead to the block that has the OpLoopMerge.
  if (block->merge && block->merge->opcode == SpvOpLoopMerge) return false;
  const wr_instruction *each = wr_block_body_start(block), *end = wr_block_body_end(block);
  while (each != instruction && each != end && each != block->terminator) each = each->next;
  if (each != instruction) return false;
  for (; !wr_opcode_is_terminator(each->opcode); each = each->next) {
    if (defines_function(each) || uses_sampled_image_before(each, instruction)) return false;
  }
  return true;
}
