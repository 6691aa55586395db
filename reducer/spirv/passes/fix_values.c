// Replaces computed values with a constant: the variant is its number, or WR_UNDEFINED_VALUE.
#include "reducer/spirv/passes.h"

static uint32_t constant_for(wr_editor *editor, uint32_t type) {
  if (editor->variant == WR_UNDEFINED_VALUE) return wr_editor_undefined(editor, type);
  return editor->variant ? wr_editor_number(editor, type, editor->variant)
                         : wr_editor_zero(editor, type);
}

static bool is_replaceable(const wr_editor *editor, const wr_instruction *instruction) {
  const wr_module *module = editor->module;
  if (editor->variant == WR_UNDEFINED_VALUE
          ? editor->must_run
          : editor->variant > 1 && wr_type_is_bool(module, instruction->type))
    return false;
  return (wr_type_is_scalar(module, instruction->type) ||
          wr_type_is_composite(module, instruction->type)) &&
         (wr_editor_is_computed(editor, instruction) || instruction->opcode == SpvOpUndef);
}

void wr_pass_fix_values(wr_editor *editor) {
  WR_FOREACH_BACKWARDS(each, editor->module) {
    if (!is_replaceable(editor, each) || !wr_editor_take(editor, each, 0)) continue;
    uint32_t constant = constant_for(editor, each->type);
    if (constant) wr_editor_replace(editor, each, constant);
  }
}
