// Drops a function's parameters, and its return value.
#include "reducer/spirv/passes.h"

static void declare_signature(wr_editor *editor, const wr_function *function) {
  wr_words types = WR_WORDS(function->definition->type);
  WR_FOREACH(parameter, &function->parameters) {
    if ((*parameter)->module) WR_PUSH(editor->arena, &types, (*parameter)->type);
  }
  uint32_t signature = wr_builder_declare(&editor->builder, SpvOpTypeFunction, 0, types);
  wr_instruction_splice(editor->module, function->definition, 1, 1, WR_WORDS(signature));
}

static bool calls(const wr_instruction *instruction, const wr_function *function) {
  return instruction->opcode == SpvOpFunctionCall &&
         wr_instruction_operand(instruction, 0) == function->definition->result;
}

// The parameter becomes the last call's argument, where that is a global.
static void drop_parameter(wr_editor *editor, const wr_function *function, size_t index) {
  uint32_t global = 0;
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (!calls(each, function)) continue;
    uint32_t argument = wr_instruction_operand(each, index + 1);
    if (!wr_cfg_function(&editor->cfg, argument)) global = argument;
    wr_instruction_splice(editor->module, each, index + 1, 1, WR_NO_WORDS);
  }
  if (global) wr_editor_replace(editor, function->parameters.items[index], global);
  wr_instruction_remove(function->parameters.items[index]);
  declare_signature(editor, function);
}

static void drop_return_value(wr_editor *editor, const wr_function *function) {
  wr_module *module = editor->module;
  function->definition->type = wr_builder_type_void(&editor->builder);
  WR_FOREACH(block, &function->blocks) {
    if ((*block)->terminator->opcode == SpvOpReturnValue)
      wr_instruction_rewrite(module, (*block)->terminator, SpvOpReturn, WR_NO_WORDS);
  }
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!calls(each, function)) continue;
    editor->builder.cursor = each;
    wr_builder_emit(&editor->builder, SpvOpFunctionCall, function->definition->type,
                    wr_instruction_operands(each));
    wr_instruction_remove(each);
  }
  declare_signature(editor, function);
}

void wr_pass_drop_parameters(wr_editor *editor) {
  WR_FOREACH(each, &editor->cfg.functions) {
    const wr_function *function = *each;
    for (size_t i = function->parameters.count; i--;) {
      if (wr_editor_take(editor, function->parameters.items[i], 0))
        drop_parameter(editor, function, i);
    }
    if (wr_module_opcode_of(editor->module, function->definition->type) != SpvOpTypeVoid &&
        wr_editor_take(editor, function->definition, 0))
      drop_return_value(editor, function);
  }
}
