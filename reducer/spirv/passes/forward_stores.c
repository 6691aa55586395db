// Replaces a load with the value of an earlier store. Variant 0 wants the same pointer; variant 1
// takes any store of that type.
#include "reducer/spirv/passes.h"

static uint32_t stored_value(const wr_editor *editor, const wr_instruction *load) {
  enum { FURTHEST = 256 };
  const wr_instruction *each = load->previous;
  for (int steps = 0; each && each->opcode != SpvOpFunction && steps < FURTHEST;
       each = each->previous, steps++) {
    if (each->opcode != SpvOpStore) continue;
    uint32_t value = wr_editor_resolve(editor, wr_instruction_operand(each, 1));
    if ((editor->variant || wr_instruction_operand(each, 0) == wr_instruction_operand(load, 0)) &&
        wr_type_of(editor->module, value) == load->type &&
        wr_editor_comes_before(editor, value, load))
      return value;
  }
  const wr_instruction *variable =
      wr_module_definition(editor->module, wr_instruction_operand(load, 0));
  return variable && variable->opcode == SpvOpVariable ? wr_instruction_operand(variable, 1) : 0;
}

void wr_pass_forward_stores(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    uint32_t value = each->opcode == SpvOpLoad ? stored_value(editor, each) : 0;
    if (value && wr_editor_take(editor, each, value)) wr_editor_replace(editor, each, value);
  }
}
