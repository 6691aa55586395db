// Replaces an operation with the plainest that takes the same types.
#include "reducer/spirv/passes.h"

static bool is_computation(uint32_t opcode) {
  wr_opcode_class kind = wr_opcode_class_of(opcode);
  return opcode == SpvOpExtInst || kind == WR_CLASS_ARITHMETIC || kind == WR_CLASS_BIT ||
         kind == WR_CLASS_RELATIONAL_AND_LOGICAL;
}

static uint32_t plainest_opcode(const wr_module *module, uint32_t result, uint32_t operand) {
  bool compares = wr_type_is_bool(module, result);
  uint32_t count = wr_type_component_count(module, operand);
  if (!count || count != wr_type_component_count(module, result)) return SpvOpNop;
  if (wr_type_is_bool(module, operand)) return compares ? SpvOpLogicalAnd : SpvOpNop;
  if (wr_type_is_float(module, operand))
    return compares ? SpvOpFOrdLessThan : result == operand ? SpvOpFAdd : SpvOpNop;
  return compares ? SpvOpULessThan : wr_type_is_integer(module, result) ? SpvOpIAdd : SpvOpNop;
}

static void simplify_computation(wr_editor *editor, wr_instruction *each) {
  wr_module *module = editor->module;
  size_t start = each->opcode == SpvOpExtInst ? 2 : each->opcode == SpvOpSelect ? 1 : 0;
  uint32_t first = wr_instruction_operand(each, start);
  uint32_t second = wr_instruction_operand(each, start + 1), type = wr_type_of(module, first);
  if (wr_type_width(module, wr_type_of(module, second)) != wr_type_width(module, type) || !second)
    second = first;
  uint32_t plain = plainest_opcode(module, each->type, type);
  if (plain != SpvOpNop && plain != each->opcode && wr_editor_take(editor, each, 0))
    wr_instruction_rewrite(module, each, plain, WR_WORDS(first, second));
}

void wr_pass_simplify_opcodes(wr_editor *editor) {
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    WR_FOREACH_IN_BLOCK(each, block) {
      if (is_computation(each->opcode)) simplify_computation(editor, each);
      if (each->opcode == SpvOpInBoundsAccessChain && wr_editor_take(editor, each, 0))
        each->opcode = SpvOpAccessChain;
    }
    wr_instruction *last = block->terminator;
    if (!block->successors.count && !last->operand_count && last->opcode != SpvOpReturn &&
        wr_editor_take(editor, block->label, 0))
      last->opcode = SpvOpReturn;
  }
}
