// Turns Private, Workgroup and other global variables into Function variables of the one function
// that is left, or else into Private ones. Their decorations go with that.
#include "reducer/spirv/passes.h"

static void change_storage(wr_editor *editor, wr_instruction *pointer, uint32_t storage) {
  uint32_t pointee = wr_type_pointee(editor->module, pointer->type);
  pointer->type = wr_builder_type_pointer(&editor->builder, storage, pointee);
}

static void localize(wr_editor *editor, wr_instruction *variable, const wr_function *function) {
  wr_module *module = editor->module;
  uint32_t storage = function ? SpvStorageClassFunction : SpvStorageClassPrivate;
  wr_instruction *local = wr_instruction_copy(module, variable);
  local->result = wr_module_fresh_id(module);
  local->operands[0] = storage;
  change_storage(editor, local, storage);
  if (function)
    wr_module_insert(module, function->blocks.items[0]->label->next, local);
  else
    wr_module_add_global(module, local);
  wr_editor_replace(editor, variable, local->result);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!wr_type_pointee(module, each->type) || each->opcode == SpvOpVariable) continue;
    uint32_t base = wr_editor_resolve(editor, wr_instruction_operand(each, 0));
    if (wr_type_storage_class(module, wr_type_of(module, base)) == storage)
      change_storage(editor, each, storage);
  }
}

void wr_pass_localize_variables(wr_editor *editor) {
  const wr_function *only =
      editor->cfg.functions.count == 1 ? editor->cfg.functions.items[0] : NULL;
  if (only && !only->blocks.count) return;
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (each->opcode != SpvOpVariable || !each->operand_count) continue;
    uint32_t storage = each->operands[0];
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassUniformConstant ||
        (storage == SpvStorageClassPrivate && !only))
      continue;
    if (wr_editor_take(editor, each, 0)) localize(editor, each, only);
  }
}
