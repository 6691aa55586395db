// Longer ways to the same value, for the optimiser to undo.
#include "mutators/spirv/mutations/mutator.h"

enum { ANY = INT32_MIN, NONE };

// (x INNER k) OUTER k is x. Floats have no rows: arithmetic does not keep a NaN's or a zero's bits.
static const struct {
  uint32_t inner, outer;
  int32_t constant;
  bool on_booleans;
} IDENTITIES[] = {
    {SpvOpIAdd, SpvOpNop, 0},
    {SpvOpISub, SpvOpNop, 0},
    {SpvOpIMul, SpvOpNop, 1},
    {SpvOpSDiv, SpvOpNop, 1},
    {SpvOpBitwiseOr, SpvOpNop, 0},
    {SpvOpBitwiseAnd, SpvOpNop, -1},
    {SpvOpShiftLeftLogical, SpvOpShiftRightArithmetic, 0},
    {SpvOpIMul, SpvOpIMul, -1},
    {SpvOpIAdd, SpvOpISub, ANY},
    {SpvOpISub, SpvOpIAdd, ANY},
    {SpvOpBitwiseXor, SpvOpBitwiseXor, ANY},
    {SpvOpSNegate, SpvOpSNegate, NONE},
    {SpvOpNot, SpvOpNot, NONE},
    {SpvOpCopyObject, SpvOpNop, NONE},
    {SpvOpLogicalAnd, SpvOpNop, 1, true},
    {SpvOpLogicalOr, SpvOpNop, 0, true},
    {SpvOpLogicalEqual, SpvOpLogicalEqual, ANY, true},
    {SpvOpLogicalNotEqual, SpvOpLogicalNotEqual, ANY, true},
    {SpvOpLogicalNot, SpvOpLogicalNot, NONE, true},
};

bool wr_add_identity(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_simple, &slot)) return false;
  const __typeof__(*IDENTITIES) *row = &WR_RANDOM_PICK(mutator->random, IDENTITIES);
  if (!(row->on_booleans ? wr_type_is_bool : wr_type_is_integer)(mutator->module, slot.type))
    return false;
  wr_words operands = WR_WORDS(slot.value, 0);
  if (row->constant == NONE)
    operands.count = 1;
  else
    operands.items[1] = row->constant == ANY ? wr_mutator_constant(mutator, slot.type)
                                             : wr_mutator_number(mutator, slot.type, row->constant);
  operands.items[0] = wr_builder_emit(&mutator->builder, row->inner, slot.type, operands);
  *slot.word = row->outer ? wr_builder_emit(&mutator->builder, row->outer, slot.type, operands)
                          : operands.items[0];
  return true;
}

// A fresh array, struct or vector type with two to four elements of a simple type.
static uint32_t container_of(wr_mutator *mutator, uint32_t type) {
  wr_builder *builder = &mutator->builder;
  uint32_t count = (uint32_t)wr_random_between(mutator->random, 2, 4);
  if (wr_type_is_scalar(mutator->module, type) && wr_random_percent(mutator->random, 40))
    return wr_builder_type_vector(builder, type, count);
  if (wr_random_percent(mutator->random, 50))
    return wr_builder_add_global(builder, SpvOpTypeArray, 0,
                                 WR_WORDS(type, wr_builder_constant_u32(builder, count)));
  return wr_builder_add_global(builder, SpvOpTypeStruct, 0,
                               (wr_words){(uint32_t[]){type, type, type, type}, count, 0});
}

static uint32_t pick_index(wr_mutator *mutator, uint32_t composite_type) {
  return wr_random_below(mutator->random, wr_type_element_count(mutator->module, composite_type));
}

// A composite with the slot's value at the index, and other values elsewhere.
static uint32_t pack(wr_mutator *mutator, const wr_slot *slot, uint32_t type, uint32_t index) {
  if (wr_random_percent(mutator->random, 50)) {
    uint32_t base = wr_random_percent(mutator->random, 30)
                        ? wr_builder_declare(&mutator->builder, SpvOpUndef, type, WR_NO_WORDS)
                        : wr_mutator_constant(mutator, type);
    return WR_EMIT(mutator, SpvOpCompositeInsert, type, slot->value, base, index);
  }
  wr_words parts = {0};
  for (uint32_t i = 0; i < wr_type_element_count(mutator->module, type); i++)
    WR_PUSH(mutator->arena, &parts,
            i == index ? slot->value : wr_mutator_value(mutator, &slot->place, slot->type));
  return wr_builder_emit(&mutator->builder, SpvOpCompositeConstruct, type, parts);
}

bool wr_pass_through_composite(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_simple, &slot)) return false;
  uint32_t type = container_of(mutator, slot.type), index = pick_index(mutator, type);
  uint32_t composite = pack(mutator, &slot, type, index), other = pick_index(mutator, type);
  if (other != index) {
    uint32_t part = wr_mutator_value(mutator, &slot.place, slot.type);
    composite = WR_EMIT(mutator, SpvOpCompositeInsert, type, part, composite, other);
  }
  *slot.word = WR_EMIT(mutator, SpvOpCompositeExtract, slot.type, composite, index);
  return true;
}

// Takes component i + turn of `vector` as component i, with another vector as the second source.
static uint32_t rotate(wr_mutator *mutator, const wr_slot *slot, uint32_t vector, uint32_t turn) {
  uint32_t count = wr_type_component_count(mutator->module, slot->type);
  uint32_t other = wr_mutator_value(mutator, &slot->place, slot->type);
  bool second = wr_random_percent(mutator->random, 50);
  wr_words operands = WR_WORDS(second ? other : vector, second ? vector : other);
  for (uint32_t i = 0; i < count; i++)
    WR_PUSH(mutator->arena, &operands, (i + turn) % count + (second ? count : 0));
  return wr_builder_emit(&mutator->builder, SpvOpVectorShuffle, slot->type, operands);
}

bool wr_pass_through_shuffle(wr_mutator *mutator, const wr_site *site) {
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_simple, &slot) ||
      wr_type_is_scalar(mutator->module, slot.type))
    return false;
  uint32_t turn = pick_index(mutator, slot.type);
  uint32_t turned = rotate(mutator, &slot, slot.value, turn);
  *slot.word =
      rotate(mutator, &slot, turned, wr_type_component_count(mutator->module, slot.type) - turn);
  return true;
}

// Sometimes with a second id for the pointer type.
static uint32_t add_variable(wr_mutator *mutator, const wr_site *site, uint32_t type) {
  wr_words operands = WR_WORDS(SpvStorageClassFunction, type);
  uint32_t pointer = wr_random_percent(mutator->random, 20)
                         ? wr_builder_add_global(&mutator->builder, SpvOpTypePointer, 0, operands)
                         : wr_builder_declare(&mutator->builder, SpvOpTypePointer, 0, operands);
  return wr_mutator_add_local(mutator, site->block->function, pointer, WR_NO_WORDS);
}

static uint32_t copy_variable(wr_mutator *mutator, const wr_site *site, uint32_t source,
                              uint32_t type) {
  uint32_t target = add_variable(mutator, site, type);
  if (wr_random_percent(mutator->random, 40))
    WR_EMIT(mutator, SpvOpCopyMemory, 0, target, source);
  else
    WR_EMIT(mutator, SpvOpStore, 0, target, WR_EMIT(mutator, SpvOpLoad, type, source));
  return target;
}

bool wr_pass_through_memory(wr_mutator *mutator, const wr_site *site) {
  wr_builder *builder = &mutator->builder;
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_simple, &slot)) return false;
  bool whole = wr_random_percent(mutator->random, 40);
  uint32_t type = whole ? slot.type : container_of(mutator, slot.type);
  uint32_t index = whole ? 0 : pick_index(mutator, type);
  uint32_t pointer = add_variable(mutator, site, type);
  WR_EMIT(mutator, SpvOpStore, 0, pointer, whole ? slot.value : pack(mutator, &slot, type, index));
  if (wr_random_percent(mutator->random, 50)) pointer = copy_variable(mutator, site, pointer, type);
  if (!whole) {
    uint32_t element = wr_builder_type_pointer(builder, SpvStorageClassFunction, slot.type);
    pointer = WR_EMIT(mutator, SpvOpAccessChain, element, pointer,
                      wr_builder_constant_u32(builder, index));
  }
  *slot.word = WR_EMIT(mutator, SpvOpLoad, slot.type, pointer);
  return true;
}

// Takes a composite apart, and puts it together by OpCompositeConstruct or a chain of insertions.
bool wr_rebuild_composite(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_data, &slot)) return false;
  uint32_t count = wr_type_element_count(module, slot.type);
  if (!count || count > 6) return false;
  wr_words parts = {0};
  for (uint32_t i = 0; i < count; i++)
    WR_PUSH(mutator->arena, &parts,
            WR_EMIT(mutator, SpvOpCompositeExtract, wr_type_element(module, slot.type, i),
                    slot.value, i));
  if (wr_random_percent(mutator->random, 40)) {
    *slot.word = wr_builder_emit(&mutator->builder, SpvOpCompositeConstruct, slot.type, parts);
    return true;
  }
  *slot.word = wr_mutator_value(mutator, &slot.place, slot.type);
  for (uint32_t i = 0, start = pick_index(mutator, slot.type); i < count; i++) {
    uint32_t index = (start + i) % count;
    *slot.word =
        WR_EMIT(mutator, SpvOpCompositeInsert, slot.type, parts.items[index], *slot.word, index);
  }
  return true;
}

bool wr_split_access_chain(wr_mutator *mutator, const wr_site *site) {
  wr_module *module = mutator->module;
  wr_instruction *chain = site->instruction;
  if (chain->opcode != SpvOpAccessChain || chain->operand_count < 2) return false;
  uint32_t taken = 1 + wr_random_below(mutator->random, chain->operand_count - 1);
  uint32_t type = wr_type_pointee(module, wr_type_of(module, chain->operands[0]));
  for (uint32_t i = 1; i < taken; i++) {
    uint64_t index = 0;
    wr_constant_bits(module, chain->operands[i], &index);
    type = wr_type_element(module, type, (uint32_t)index);
  }
  if (!type) return false;
  uint32_t pointer =
      wr_builder_type_pointer(&mutator->builder, wr_type_storage_class(module, chain->type), type);
  mutator->builder.cursor = chain;
  uint32_t first = wr_builder_emit(&mutator->builder, SpvOpAccessChain, pointer,
                                   (wr_words){chain->operands, taken, 0});
  wr_instruction_splice(module, chain, 0, taken, WR_WORDS(first));
  return true;
}

// Moves one operation into a function of its own. Its constants go with it.
bool wr_outline(wr_mutator *mutator, const wr_site *site) {
  wr_module *module = mutator->module;
  wr_instruction *instruction = site->instruction;
  if (!wr_is_pure(module, instruction) ||
      wr_decorations_has_any(&mutator->decorations, instruction->result))
    return false;
  wr_instruction *moved = wr_instruction_copy(module, instruction);
  wr_words call = WR_WORDS(0), parameters = {0};
  WR_VECTOR(uint32_t *) words = {0};
  WR_FOREACH_ID_OPERAND(operand, module, moved) {
    if (!wr_cfg_function(&mutator->cfg, *operand->words)) continue;
    WR_PUSH(mutator->arena, &call, *operand->words);
    WR_PUSH(mutator->arena, &parameters, wr_type_of(module, *operand->words));
    WR_PUSH(mutator->arena, &words, operand->words);
  }
  call.items[0] = wr_mutator_begin_function(mutator, instruction->type, parameters);
  for (size_t i = 0; i < words.count; i++) *words.items[i] = parameters.items[i];
  wr_mutator_label(mutator, wr_module_fresh_id(module));
  moved->result = wr_module_fresh_id(module);
  wr_module_insert(module, NULL, moved);
  WR_EMIT(mutator, SpvOpReturnValue, 0, moved->result);
  wr_builder_emit(&mutator->builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  wr_instruction_rewrite(module, instruction, SpvOpFunctionCall, call);
  return true;
}
