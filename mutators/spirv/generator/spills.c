// A finished module as a front end would have written it: values live in variables, there are no
// phis, and the entry point only calls the function that the source named.
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static bool fits_variable(wr_gen *gen, uint32_t type) {
  WR_FOREACH(plain, &gen->aggregate_types) {
    if (*plain == type) return true;
  }
  return (wr_type_component_count(gen->module, type) && !wr_gen_is_only_stored(gen, type)) ||
         wr_module_opcode_of(gen->module, type) == SpvOpTypeMatrix;
}

// Nothing may come between a merge instruction and its branch.
static void move_before(wr_gen *gen, wr_instruction *user) {
  uint32_t previous = user->previous->opcode;
  bool has_merge = previous == SpvOpSelectionMerge || previous == SpvOpLoopMerge;
  gen->builder.cursor = has_merge ? user->previous : user;
}

static void replace_phi(wr_gen *gen, wr_instruction *phi) {
  uint32_t variable = wr_gen_local_variable(gen, phi->type);
  for (uint32_t i = 0; i < phi->operand_count; i += 2) {
    wr_instruction *end = wr_module_definition(gen->module, phi->operands[i + 1]);
    while (!wr_opcode_is_terminator(end->opcode)) end = end->next;
    move_before(gen, end);
    WR_EMIT(gen, Store, 0, variable, phi->operands[i]);
  }
  wr_instruction_rewrite(gen->module, phi, SpvOpLoad, WR_WORDS(variable));
}

static void replace_phis(wr_gen *gen, const wr_block *block) {
  for (wr_instruction *each = block->label->next; each->opcode == SpvOpPhi; each = each->next) {
    if (!fits_variable(gen, each->type)) return;
  }
  for (wr_instruction *each = block->label->next; each->opcode == SpvOpPhi; each = each->next)
    replace_phi(gen, each);
}

// Blocks stand after those that dominate them, so a value is stored before any use is met.
static void spill_values(wr_gen *gen, const wr_block *block, wr_map *homes) {
  for (wr_instruction *each = block->label, *next; each != block->terminator->next; each = next) {
    next = each->next;
    if (each->opcode == SpvOpPhi) continue;
    move_before(gen, each);
    WR_FOREACH_ID_OPERAND(operand, gen->module, each) {
      const wr_map_value *home = wr_map_find(homes, *operand->words);
      if (home)
        *operand->words =
            WR_EMIT(gen, Load, wr_gen_type_of(gen, *operand->words), (uint32_t)home->number);
    }
    if (each->opcode == SpvOpLoad || !fits_variable(gen, each->type) || wr_gen_chance(gen, 80))
      continue;
    uint32_t variable = wr_gen_local_variable(gen, each->type);
    gen->builder.cursor = next;
    WR_EMIT(gen, Store, 0, variable, each->result);
    wr_map_insert(gen->arena, homes, each->result)->number = variable;
  }
}

// The terminator of a task shader belongs to the entry point itself.
static void wrap_entry_point(wr_gen *gen) {
  if (gen->main->parameter_types.count || WR_HAS(gen, MESH)) return;
  uint32_t source = gen->main->id;
  gen->main = wr_gen_open_function(gen, 0, WR_NO_WORDS);
  WR_EMIT(gen, FunctionCall, wr_builder_type_void(&gen->builder), source);
  wr_gen_emit(gen, SpvOpReturn, 0, WR_NO_WORDS);
  wr_gen_declare_function_type(gen, gen->main);
}

void wr_gen_spill_to_variables(wr_gen *gen) {
  wr_cfg cfg = wr_cfg_build(gen->arena, gen->module);
  WR_FOREACH(function, &cfg.functions) {
    if (!(*function)->blocks.count) continue;
    gen->site.function = WR_NEW(gen->arena, wr_gen_function);
    gen->site.function->entry = (*function)->blocks.items[0]->label;
    wr_map homes = {0};
    WR_FOREACH(block, &(*function)->blocks) replace_phis(gen, *block);
    WR_FOREACH(block, &(*function)->blocks) spill_values(gen, *block, &homes);
  }
  if (wr_gen_chance(gen, 50)) wrap_entry_point(gen);
}
