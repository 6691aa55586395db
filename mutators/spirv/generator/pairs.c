// Selections whose parts belong together: arms that compute the same, and a value that is defined
// under one condition and used under the same again.
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

// Ends the header, and opens the first arm. `other` is the second arm or the merge block.
static void open_selection(wr_gen *gen, uint32_t condition, wr_gen_join *merge, wr_gen_join *other,
                           wr_words values) {
  wr_gen_join *arm = wr_gen_join_create(gen, WR_NO_WORDS);
  WR_EMIT(gen, SelectionMerge, 0, merge->label, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, condition, wr_gen_join_edge(gen, arm, WR_NO_WORDS),
          wr_gen_join_edge(gen, other, values));
  wr_gen_join_open(gen, arm);
}

// Emits the block's code again, and returns what has become of the value.
static uint32_t repeat_block(wr_gen *gen, uint32_t label, uint32_t value) {
  wr_map copies = {0};
  for (const wr_instruction *each = wr_module_definition(gen->module, label)->next;
       !wr_opcode_is_terminator(each->opcode); each = each->next) {
    uint32_t result = each->result ? wr_module_fresh_id(gen->module) : 0;
    wr_instruction *copy = wr_builder_emit_as(&gen->builder, each->opcode, each->type, result,
                                              wr_instruction_operands(each));
    WR_FOREACH_ID_OPERAND(operand, gen->module, copy) {
      const wr_map_value *known = wr_map_find(&copies, *operand->words);
      if (known) *operand->words = (uint32_t)known->number;
    }
    if (result) wr_map_insert(gen->arena, &copies, each->result)->number = result;
  }
  const wr_map_value *copy = wr_map_find(&copies, value);
  return copy ? (uint32_t)copy->number : value;
}

bool wr_gen_equal_arms(wr_gen *gen) {
  uint32_t type = wr_gen_numeric_type(gen), condition = wr_gen_condition(gen);
  wr_gen_join *merge = wr_gen_join_create(gen, WR_WORDS(type));
  wr_gen_join *second = wr_gen_join_create(gen, WR_NO_WORDS);
  open_selection(gen, condition, merge, second, WR_NO_WORDS);
  uint32_t first = gen->block, value = wr_gen_fresh_value(gen, type);
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, merge, WR_WORDS(value)));
  wr_gen_join_open(gen, second);
  value = repeat_block(gen, first, value);
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, merge, WR_WORDS(value)));
  wr_gen_join_open(gen, merge);
  return true;
}

// Between the two selections it is in a phi with OpUndef, or in a variable that may be unset.
bool wr_gen_guarded_definition(wr_gen *gen) {
  uint32_t type = wr_gen_any_type(gen), condition = wr_gen_condition(gen);
  uint32_t variable =
      WR_HAS(gen, LOCALS) && wr_gen_chance(gen, 70) ? wr_gen_local_variable(gen, type) : 0;
  wr_gen_join *middle = wr_gen_join_create(gen, variable ? WR_NO_WORDS : WR_WORDS(type));
  open_selection(gen, condition, middle, middle,
                 variable ? WR_NO_WORDS : WR_WORDS(wr_gen_undefined(gen, type)));
  uint32_t value = wr_gen_chance(gen, 40) ? wr_gen_constant(gen, type) : wr_gen_value(gen, type);
  if (variable) wr_gen_write(gen, variable, value);
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, middle, variable ? WR_NO_WORDS : WR_WORDS(value)));
  wr_gen_join_open(gen, middle);
  gen->scope = middle->scope;
  wr_gen_join *end = wr_gen_join_create(gen, WR_NO_WORDS);
  open_selection(gen, condition, end, end, WR_NO_WORDS);
  wr_gen_offer(gen, variable ? wr_gen_read(gen, variable) : middle->phis.items[0]);
  wr_gen_leave_for(gen, middle->scope, end);
  wr_gen_join_open(gen, end);
  return true;
}
