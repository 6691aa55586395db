// Mutations of what an instruction reads and writes.
#include "mutators/spirv/mutations/mutator.h"

bool wr_replace_operand(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_data, &slot)) return false;
  uint32_t other = wr_mutator_find_value(mutator, &slot.place, slot.type);
  if (!other || other == slot.value) return false;
  *slot.word = other;
  return true;
}

bool wr_swap_operands(wr_mutator *mutator, const wr_site *site) {
  wr_slot first, second;
  if (site->instruction->opcode == SpvOpPhi ||
      !wr_mutator_take_slot(mutator, site, wr_is_data, &first) ||
      !wr_mutator_take_slot(mutator, site, wr_is_data, &second) || first.type != second.type ||
      first.value == second.value)
    return false;
  *first.word = second.value;
  *second.word = first.value;
  return true;
}

typedef enum { UNARY, ANY_CONSTANT, SMALL_ON_RIGHT, POWER_OF_TWO } link_form;
typedef struct {
  uint32_t scalar, opcode;
  link_form form;
} chain_link;

static const chain_link LINKS[] = {
    {SpvOpTypeInt, SpvOpIAdd, ANY_CONSTANT},
    {SpvOpTypeInt, SpvOpISub, ANY_CONSTANT},
    {SpvOpTypeInt, SpvOpIMul, ANY_CONSTANT},
    {SpvOpTypeInt, SpvOpBitwiseAnd, ANY_CONSTANT},
    {SpvOpTypeInt, SpvOpBitwiseOr, ANY_CONSTANT},
    {SpvOpTypeInt, SpvOpBitwiseXor, ANY_CONSTANT},
    {SpvOpTypeInt, SpvOpSDiv, SMALL_ON_RIGHT},
    {SpvOpTypeInt, SpvOpSRem, SMALL_ON_RIGHT},
    {SpvOpTypeInt, SpvOpSMod, SMALL_ON_RIGHT},
    {SpvOpTypeInt, SpvOpShiftLeftLogical, SMALL_ON_RIGHT},
    {SpvOpTypeInt, SpvOpShiftRightLogical, SMALL_ON_RIGHT},
    {SpvOpTypeInt, SpvOpShiftRightArithmetic, SMALL_ON_RIGHT},
    {SpvOpTypeInt, SpvOpSNegate, UNARY},
    {SpvOpTypeInt, SpvOpNot, UNARY},
    {SpvOpTypeFloat, SpvOpFAdd, ANY_CONSTANT},
    {SpvOpTypeFloat, SpvOpFSub, ANY_CONSTANT},
    {SpvOpTypeFloat, SpvOpFMul, ANY_CONSTANT},
    {SpvOpTypeFloat, SpvOpFDiv, POWER_OF_TWO},
    {SpvOpTypeFloat, SpvOpFNegate, UNARY},
    {SpvOpTypeBool, SpvOpLogicalAnd, ANY_CONSTANT},
    {SpvOpTypeBool, SpvOpLogicalOr, ANY_CONSTANT},
    {SpvOpTypeBool, SpvOpLogicalEqual, ANY_CONSTANT},
    {SpvOpTypeBool, SpvOpLogicalNotEqual, ANY_CONSTANT},
    {SpvOpTypeBool, SpvOpLogicalNot, UNARY},
};

static uint32_t add_link(wr_mutator *mutator, uint32_t value, uint32_t type) {
  wr_random *random = mutator->random;
  uint32_t scalar = wr_module_opcode_of(mutator->module, wr_type_scalar(mutator->module, type));
  uint32_t weights[WR_COUNT_OF(LINKS)];
  for (size_t i = 0; i < WR_COUNT_OF(LINKS); i++) weights[i] = LINKS[i].scalar == scalar;
  const chain_link *link = &LINKS[wr_random_weighted(random, weights, WR_COUNT_OF(LINKS))];
  if (link->form == UNARY) return WR_EMIT(mutator, link->opcode, type, value);
  int32_t small = wr_random_between(random, 1, 7);
  uint32_t constant =
      link->form == ANY_CONSTANT
          ? wr_mutator_constant(mutator, type)
          : wr_mutator_number(mutator, type, link->form == POWER_OF_TWO ? 1 << small % 4 : small);
  if (link->form != SMALL_ON_RIGHT && wr_random_percent(random, 40))
    return WR_EMIT(mutator, link->opcode, type, constant, value);
  return WR_EMIT(mutator, link->opcode, type, value, constant);
}

// Puts operations with constants between a value and its user, for the folding rules to merge.
bool wr_extend_chain(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_simple, &slot)) return false;
  for (int links = wr_random_between(mutator->random, 1, 2); links; links--)
    *slot.word = add_link(mutator, *slot.word, slot.type);
  return true;
}

static bool change_shuffle(wr_mutator *mutator, wr_instruction *shuffle) {
  const wr_module *module = mutator->module;
  uint32_t count = wr_type_component_count(module, wr_type_of(module, shuffle->operands[0])) +
                   wr_type_component_count(module, wr_type_of(module, shuffle->operands[1]));
  uint32_t *word =
      &shuffle->operands[2 + wr_random_below(mutator->random, shuffle->operand_count - 2)];
  uint32_t old = *word;
  *word =
      wr_random_percent(mutator->random, 8) ? UINT32_MAX : wr_random_below(mutator->random, count);
  return *word != old;
}

// Whether it found another index that gives an element of the same type.
static bool pick_other_index(wr_mutator *mutator, uint32_t type, uint32_t *index) {
  const wr_module *module = mutator->module;
  uint32_t count = wr_type_element_count(module, type);
  uint32_t other = wr_random_below(mutator->random, count);
  if (other >= count || other == *index ||
      wr_type_element(module, type, other) != wr_type_element(module, type, *index))
    return false;
  *index = other;
  return true;
}

bool wr_change_literal_index(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *instruction = site->instruction;
  if (!wr_mutator_may_change_result(mutator, instruction->result)) return false;
  if (instruction->opcode == SpvOpVectorShuffle && instruction->operand_count > 2)
    return change_shuffle(mutator, instruction);
  if (instruction->opcode != SpvOpCompositeExtract && instruction->opcode != SpvOpCompositeInsert)
    return false;
  uint32_t base = instruction->opcode == SpvOpCompositeInsert;
  uint32_t type = wr_type_of(mutator->module, instruction->operands[base]);
  for (uint32_t i = base + 1; i < instruction->operand_count; i++) {
    if (pick_other_index(mutator, type, &instruction->operands[i])) return true;
    type = wr_type_element(mutator->module, type, instruction->operands[i]);
  }
  return false;
}

// Gives an access chain another index, constant or computed, that is within bounds.
bool wr_change_pointer_index(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  wr_instruction *chain = site->instruction;
  if (chain->opcode != SpvOpAccessChain ||
      !wr_mutator_may_change_result(mutator, wr_pointer_root(module, chain->result)))
    return false;
  uint32_t type = wr_type_pointee(module, wr_type_of(module, chain->operands[0]));
  for (uint32_t i = 1; i < chain->operand_count; i++) {
    uint64_t bits = 0;
    wr_constant_bits(module, chain->operands[i], &bits);
    uint32_t index = (uint32_t)bits, count = wr_type_element_count(module, type);
    if (wr_is_data(module, type) && pick_other_index(mutator, type, &index)) {
      bool computed = wr_module_opcode_of(module, type) != SpvOpTypeStruct &&
                      wr_random_percent(mutator->random, 40);
      uint32_t number = wr_builder_constant_u32(&mutator->builder, computed ? count : index);
      uint32_t word = wr_type_of(module, number);
      mutator->builder.cursor = chain;
      chain->operands[i] = computed ? WR_EMIT(mutator, SpvOpUMod, word,
                                              wr_mutator_value(mutator, site, word), number)
                                    : number;
      return true;
    }
    type = wr_type_element(module, type, index);
  }
  return false;
}

static bool may_write(const wr_mutator *mutator, uint32_t pointer) {
  const wr_module *module = mutator->module;
  uint32_t type = wr_type_of(module, pointer), storage = wr_type_storage_class(module, type);
  return (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
         wr_is_data(module, wr_type_pointee(module, type)) &&
         wr_mutator_may_change_result(mutator, wr_pointer_root(module, pointer));
}

bool wr_redirect_access(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *access = site->instruction;
  bool loads = access->opcode == SpvOpLoad;
  if (!loads && access->opcode != SpvOpStore) return false;
  uint32_t pointer = access->operands[0], type = wr_type_of(mutator->module, pointer);
  uint32_t other = wr_mutator_find_value(mutator, site, type);
  if (!other || other == pointer ||
      !wr_is_data(mutator->module, wr_type_pointee(mutator->module, type)))
    return false;
  if (loads ? !wr_mutator_may_change_result(mutator, access->result)
            : !may_write(mutator, pointer) || !may_write(mutator, other))
    return false;
  access->operands[0] = other;
  return true;
}

// A variable's first store stays, or its loads would be undefined.
bool wr_drop_store(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *store = site->instruction;
  if (store->opcode != SpvOpStore || !wr_mutator_may_change_operand(mutator, site, 1)) return false;
  WR_FOREACH_USE(use, &mutator->uses, wr_pointer_root(mutator->module, store->operands[0])) {
    if (use->user == store) return false;
    if (use->user->opcode == SpvOpStore) break;
  }
  wr_instruction_remove(store);
  return true;
}

// Before a load or after a store, where passes that forward stored values must notice it.
bool wr_add_store(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *access = site->instruction;
  if (access->opcode != SpvOpLoad && access->opcode != SpvOpStore) return false;
  uint32_t type = wr_type_of(mutator->module, access->operands[0]);
  uint32_t pointer = wr_random_percent(mutator->random, 50)
                         ? wr_mutator_find_value(mutator, site, type)
                         : access->operands[0];
  if (!may_write(mutator, pointer)) return false;
  uint32_t value = wr_mutator_value(mutator, site, wr_type_pointee(mutator->module, type));
  mutator->builder.cursor = access->opcode == SpvOpLoad ? access : access->next;
  WR_EMIT(mutator, SpvOpStore, 0, pointer, value);
  return true;
}

bool wr_repeat_call(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *call = site->instruction;
  if (call->opcode != SpvOpFunctionCall) return false;
  mutator->builder.cursor = call;
  uint32_t first = wr_builder_emit(&mutator->builder, SpvOpFunctionCall, call->type,
                                   wr_instruction_operands(call));
  wr_slot slot;
  if (wr_mutator_take_slot(mutator, site, wr_is_data, &slot) && slot.type == call->type)
    *slot.word = first;
  return true;
}
