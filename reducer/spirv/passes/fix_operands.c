// Replaces single operands with a constant that the module already has.
#include "reducer/spirv/passes.h"

void wr_pass_fix_operands(wr_editor *editor) {
  wr_map constants = {0};
  WR_FOREACH_BACKWARDS(each, editor->module) {
    if (wr_opcode_is_constant(each->opcode))
      wr_map_insert(editor->arena, &constants, each->type)->number = each->result;
  }
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    WR_FOREACH_IN_BLOCK(each, block) {
      WR_FOREACH_ID_OPERAND(operand, editor->module, each) {
        const wr_instruction *value = wr_module_definition(editor->module, *operand->words);
        if (!value || wr_opcode_is_constant(value->opcode) || value->opcode == SpvOpFunction)
          continue;
        const wr_map_value *constant = wr_map_find(&constants, value->type);
        if (constant && wr_editor_take(editor, each, operand->index))
          *operand->words = (uint32_t)constant->number;
      }
    }
  }
}
