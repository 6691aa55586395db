// Gives a finished module equal types and constants, as a linker leaves them. An optimiser that
// looks one up by its structure may then find the wrong one.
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

// A twin would lack a type's layout, and the announcement that an address may need.
static bool may_have_twin(const wr_gen *gen, const wr_instruction *each) {
  if (each->opcode == SpvOpTypePointer)
    return each->operands[0] != SpvStorageClassPhysicalStorageBuffer;
  WR_FOREACH(type, &gen->aggregate_types) {
    if (*type == each->result) return true;
  }
  return each->opcode == SpvOpConstant || each->opcode == SpvOpConstantComposite ||
         each->opcode == SpvOpConstantNull;
}

void wr_gen_add_idle_twins(wr_gen *gen) {
  bool go_first = wr_gen_chance(gen, 50);
  for (wr_instruction *each = gen->module->first; each->opcode != SpvOpFunction;
       each = each->next) {
    if (!may_have_twin(gen, each) ||
        !wr_gen_chance(gen, each->opcode == SpvOpTypePointer ? 60 : 20))
      continue;
    gen->builder.cursor = go_first ? each : each->next;
    wr_builder_emit(&gen->builder, each->opcode, each->type, wr_instruction_operands(each));
    if (!go_first) each = each->next;
  }
}

// What an instruction shares with others stays alive even if a pass forgets that one's need of it.
// An array keeps its length, or it could not be copied to its twin.
void wr_gen_unshare_constants(wr_gen *gen) {
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode != SpvOpExtInst && (each->opcode == SpvOpTypeArray || wr_gen_chance(gen, 90)))
      continue;
    WR_FOREACH_ID_OPERAND(operand, gen->module, each) {
      wr_instruction *shared = wr_module_definition(gen->module, *operand->words);
      if (!shared || (shared->opcode != SpvOpConstant && shared->opcode != SpvOpString) ||
          wr_section_of(each->opcode) < WR_SECTION_GLOBALS || wr_gen_chance(gen, 65))
        continue;
      gen->builder.cursor = shared;
      *operand->words = wr_builder_emit(&gen->builder, shared->opcode, shared->type,
                                        wr_instruction_operands(shared));
    }
  }
}
