// Drops names, embedded source and line numbers.
#include "reducer/spirv/passes.h"

static bool is_debug(const wr_instruction *instruction) {
  return wr_opcode_class_of(instruction->opcode) == WR_CLASS_DEBUG && !instruction->result;
}

void wr_pass_drop_debug(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (is_debug(each) && wr_editor_take(editor, each, 0)) wr_instruction_remove(each);
  }
}
