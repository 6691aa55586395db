#include "reducer/spirv/repair.h"

static bool describes_nothing(const wr_module *module, const wr_instruction *instruction) {
  return wr_opcode_describes_target(instruction->opcode) &&
         !wr_module_definition(module, wr_instruction_operand(instruction, 0));
}

wr_module *wr_graft_function(const wr_module *before, const wr_module *after, uint32_t function) {
  if (wr_module_opcode_of(before, function) != SpvOpFunction ||
      wr_module_opcode_of(after, function) != SpvOpFunction)
    return NULL;
  wr_module *module = wr_module_clone(after->arena, before);
  module->bound = after->bound;
  for (const wr_instruction *each = after->first; each->opcode != SpvOpFunction;
       each = each->next) {
    if (each->result >= before->bound)
      wr_module_add_global(module, wr_instruction_copy(module, each));
  }
  wr_instruction *old = wr_module_definition(module, function);
  for (const wr_instruction *each = wr_module_definition(after, function); each;
       each = each->opcode == SpvOpFunctionEnd ? NULL : each->next)
    wr_module_insert(module, old, wr_instruction_copy(module, each));
  wr_editor_remove(old);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (describes_nothing(module, each)) wr_instruction_remove(each);
  }
  return module;
}
