// Drops names, embedded source and line numbers.
#include "reducer/spirv/passes.h"

static bool is_debug(const wr_instruction *instruction) {
  return wr_opcode_class_of(instruction->opcode) == WR_CLASS_DEBUG && !instruction->result;
}

static bool is_debug_info(const wr_module *module, const wr_instruction *instruction) {
  if (instruction->opcode == WR_EXT_INST_WITH_FORWARD_REFS) return true;
  if (instruction->opcode != SpvOpExtInst) return false;
  const wr_instruction *set = wr_module_definition(module, wr_instruction_operand(instruction, 0));
  return set && wr_import_is_debug_info(wr_instruction_string(set, 0));
}

// With forward references it has cycles, of which no part can go alone.
static void drop_cyclic_debug_info(wr_editor *editor) {
  wr_instruction *forward = wr_module_find(editor->module, WR_EXT_INST_WITH_FORWARD_REFS);
  if (!forward || !wr_editor_take(editor, forward, 0)) return;
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (is_debug_info(editor->module, each)) wr_instruction_remove(each);
  }
}

void wr_pass_drop_debug(wr_editor *editor) {
  drop_cyclic_debug_info(editor);
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (is_debug(each) && wr_editor_take(editor, each, 0)) wr_instruction_remove(each);
  }
}
