// Drops optional operands, such as initialisers, memory access masks and loop controls, and the
// variables of an entry point's interface.
#include "reducer/spirv/passes.h"

static void offer_tail(wr_editor *editor, wr_instruction *instruction, uint32_t first,
                       wr_words instead) {
  wr_words tail = {instruction->operands + first, instruction->operand_count - first, 0};
  if (!wr_words_equal(tail, instead) && wr_editor_take(editor, instruction, first))
    wr_instruction_splice(editor->module, instruction, first, tail.count, instead);
}

static void drop_optional_operands(wr_editor *editor, wr_instruction *instruction) {
  const wr_opcode_info *info = wr_opcode_find(instruction->opcode);
  size_t rule = 0;
  WR_FOREACH_OPERAND(operand, editor->module, instruction) {
    if (!info || rule == info->operand_count) return;
    bool is_optional = info->operands[rule++].quantity == WR_QUANTITY_OPTIONAL;
    if (!is_optional && operand->category != WR_OPERAND_MASK) continue;
    if (is_optional || rule == info->operand_count)
      offer_tail(editor, instruction, operand->index, is_optional ? WR_NO_WORDS : WR_WORDS(0));
    else if (*operand->words && wr_editor_take(editor, instruction, operand->index))
      *operand->words = 0;
    return;
  }
}

void wr_pass_drop_options(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    drop_optional_operands(editor, each);
    if (each->opcode != SpvOpEntryPoint) continue;
    size_t first = 2 + wr_string_word_count(wr_instruction_string(each, 2));
    for (size_t i = each->operand_count; i-- > first;) {
      if (wr_editor_take(editor, each, each->operands[i]))
        wr_instruction_splice(editor->module, each, i, 1, WR_NO_WORDS);
    }
  }
}
