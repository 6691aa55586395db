// Drops a function with all its calls, or an entry point among several.
#include "reducer/spirv/passes.h"

void wr_pass_drop_functions(wr_editor *editor) {
  wr_map entry_points = {0};
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (each->opcode == SpvOpEntryPoint)
      wr_map_insert(editor->arena, &entry_points, wr_instruction_operand(each, 1));
  }
  WR_FOREACH(function, &editor->cfg.functions) {
    wr_instruction *definition = (*function)->definition;
    if (entry_points.count == 1 && wr_map_find(&entry_points, definition->result)) continue;
    if (wr_editor_take(editor, definition, 0)) wr_editor_remove(definition);
  }
}
