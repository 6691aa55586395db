// Makes a function the entry point, with nothing returned and zeros or variables for parameters.
#include "reducer/spirv/passes.h"

static void replace_parameter(wr_editor *editor, const wr_function *function,
                              wr_instruction *parameter) {
  wr_instruction_remove(parameter);
  if (wr_type_storage_class(editor->module, parameter->type) != SpvStorageClassFunction) return;
  wr_instruction_rewrite(editor->module, parameter, SpvOpVariable,
                         WR_WORDS(SpvStorageClassFunction));
  wr_module_insert(editor->module, function->blocks.items[0]->label->next, parameter);
}

static void promote(wr_editor *editor, const wr_function *function, wr_instruction *entry) {
  wr_instruction *definition = function->definition;
  WR_FOREACH(parameter, &function->parameters) replace_parameter(editor, function, *parameter);
  WR_FOREACH(block, &function->blocks) {
    if ((*block)->terminator->opcode == SpvOpReturnValue)
      wr_instruction_rewrite(editor->module, (*block)->terminator, SpvOpReturn, WR_NO_WORDS);
  }
  wr_editor_remove(entry);
  wr_instruction_remove(definition);
  wr_module_insert(editor->module, wr_instruction_following(definition),
                   wr_instruction_copy(editor->module, entry));
}

void wr_pass_promote_functions(wr_editor *editor) {
  uint32_t id = wr_instruction_operand(wr_module_entry_point(editor->module, ""), 1);
  const wr_function *entry = wr_cfg_function(&editor->cfg, id);
  WR_FOREACH(function, &editor->cfg.functions) {
    if (entry && *function != entry && (*function)->blocks.count && !editor->must_run &&
        wr_editor_take(editor, (*function)->definition, 0))
      promote(editor, *function, entry->definition);
  }
}
