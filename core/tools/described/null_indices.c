#include "core/tools/described/null_indices.h"

#include "core/spirv/module.h"
#include "core/spirv/types.h"

static bool is_access_chain(uint32_t opcode) {
  return opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain ||
         opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain;
}

wr_words wr_spell_out_null_indices(wr_arena *arena, wr_words words) {
  wr_module *module = wr_module_parse(arena, words, NULL);
  if (!module) return words;
  bool changed = false;
  WR_FOREACH_INSTRUCTION(each, module) {
    for (size_t i = 1; is_access_chain(each->opcode) && i < each->operand_count; i++) {
      wr_instruction *index = wr_module_definition(module, each->operands[i]);
      if (!index || index->opcode != SpvOpConstantNull || !wr_type_is_integer(module, index->type))
        continue;
      bool is_wide = wr_instruction_operand(wr_module_definition(module, index->type), 0) > 32;
      wr_instruction_rewrite(module, index, SpvOpConstant, is_wide ? WR_WORDS(0, 0) : WR_WORDS(0));
      changed = true;
    }
  }
  return changed ? wr_module_write(arena, module) : words;
}
