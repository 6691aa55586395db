// Gives pointers of a finished module types of their own, as a linker leaves them. An optimiser
// that looks a type up by its structure may then find the wrong one.
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/statements.h"

static bool takes_any_twin(const wr_instruction *user, size_t operand) {
  return wr_section_of(user->opcode) < WR_SECTION_GLOBALS ||
         (!operand && (user->opcode == SpvOpLoad || user->opcode == SpvOpStore ||
                       user->opcode == SpvOpAccessChain));
}

void wr_gen_use_twin_pointers(wr_gen *gen) {
  wr_map fixed = {0};
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    WR_FOREACH_ID_OPERAND(operand, gen->module, each) {
      if (!takes_any_twin(each, operand->index)) wr_map_insert(gen->arena, &fixed, *operand->words);
    }
  }
  for (wr_instruction *each = wr_module_find(gen->module, SpvOpFunction); each; each = each->next) {
    bool is_free = (each->opcode == SpvOpAccessChain || each->opcode == SpvOpVariable) &&
                   !wr_map_find(&fixed, each->result);
    if (!is_free || wr_gen_chance(gen, 75)) continue;
    const wr_instruction *type = wr_module_definition(gen->module, each->type);
    each->type =
        wr_builder_add_global(&gen->builder, SpvOpTypePointer, 0, wr_instruction_operands(type));
  }
}
