// Finds and makes values of a wanted type.
#include "core/numeric/scalar.h"
#include "mutators/spirv/mutations/mutator.h"

enum { MOST_DATA_PARTS = 200, DEEPEST_DATA = 6 };

bool wr_is_simple(const wr_module *module, uint32_t type) {
  if (!wr_type_is_scalar(module, type) && wr_module_opcode_of(module, type) != SpvOpTypeVector)
    return false;
  bool is_float = wr_type_is_float(module, type);
  // A second operand names another encoding than IEEE 754.
  if (is_float && wr_module_definition(module, wr_type_scalar(module, type))->operand_count > 1)
    return false;
  // Without these capabilities a narrow type is for loads, stores and conversions only.
  switch (wr_type_width(module, type)) {
  case 8: return !is_float && wr_module_has_capability(module, SpvCapabilityInt8);
  case 16:
    return wr_module_has_capability(module, is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16);
  default: return true;
  }
}

bool wr_is_number(const wr_module *module, uint32_t type) {
  return wr_is_simple(module, type) && !wr_type_is_bool(module, type);
}

bool wr_is_integer(const wr_module *module, uint32_t type) {
  return wr_type_is_integer(module, type) && wr_is_simple(module, type);
}

static bool is_small_data(const wr_module *module, uint32_t type, int depth, int *budget) {
  if (--*budget < 0 || depth > DEEPEST_DATA) return false;
  if (wr_is_simple(module, type)) return true;
  uint32_t count = wr_type_element_count(module, type);
  for (uint32_t i = 0; i < count; i++) {
    if (!is_small_data(module, wr_type_element(module, type, i), depth + 1, budget)) return false;
  }
  return count > 0;
}

bool wr_is_data(const wr_module *module, uint32_t type) {
  int budget = MOST_DATA_PARTS;
  return is_small_data(module, type, 0, &budget);
}

static bool is_pure_extended(const wr_module *module, const wr_instruction *instruction) {
  const wr_instruction_set *set;
  const wr_opcode_info *info = wr_instruction_extended_info(module, instruction, &set);
  // Before legalisation an interpolant is a value, but it must be one that was loaded from an
  // input.
  return info && !strcmp(set->name, "GLSL.std.450") && !strstr(info->name, "Interpolate");
}

static uint32_t first_value_index(const wr_instruction *instruction) {
  return instruction->opcode == SpvOpExtInst ? 2 : instruction->opcode == SpvOpFunctionCall;
}

bool wr_is_pure(const wr_module *module, const wr_instruction *instruction) {
  switch (wr_opcode_class_of(instruction->opcode)) {
  case WR_CLASS_ARITHMETIC:
  case WR_CLASS_BIT:
  case WR_CLASS_RELATIONAL_AND_LOGICAL:
  case WR_CLASS_CONVERSION:
  case WR_CLASS_COMPOSITE: break;
  default:
    if (!is_pure_extended(module, instruction)) return false;
  }
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    if (operand->index >= first_value_index(instruction) &&
        !wr_is_data(module, wr_type_of(module, *operand->words)))
      return false;
  }
  return wr_is_data(module, instruction->type);
}

// Elsewhere an operand may have to be a constant, or a certain instruction's result.
static bool takes_any_values(const wr_module *module, const wr_instruction *instruction) {
  switch (instruction->opcode) {
  case SpvOpStore:
  case SpvOpPhi:
  case SpvOpReturnValue:
  case SpvOpFunctionCall:
  case SpvOpBranchConditional:
  case SpvOpSwitch: return true;
  default:
    return wr_opcode_class_of(instruction->opcode) == WR_CLASS_DERIVATIVE ||
           wr_is_pure(module, instruction);
  }
}

static wr_site place_of(const wr_mutator *mutator, const wr_site *site, uint32_t index) {
  wr_block *block = site->block;
  if (site->instruction->opcode == SpvOpPhi)
    block = wr_cfg_block(&mutator->cfg, wr_instruction_operand(site->instruction, index + 1));
  else if (site->instruction != block->terminator)
    return *site;
  return block && block->reachable ? (wr_site){wr_block_body_end(block), block} : (wr_site){0};
}

bool wr_mutator_take_slot(wr_mutator *mutator, const wr_site *site, wr_type_filter *filter,
                          wr_slot *slot) {
  const wr_module *module = mutator->module;
  if (!takes_any_values(module, site->instruction)) return false;
  uint32_t seen = 0;
  WR_FOREACH_ID_OPERAND(operand, module, site->instruction) {
    uint32_t type = wr_type_of(module, *operand->words);
    wr_site place = place_of(mutator, site, operand->index);
    if (operand->index < first_value_index(site->instruction) || !place.block ||
        !filter(module, type) || !wr_mutator_may_change_operand(mutator, site, operand->index))
      continue;
    if (!wr_random_below(mutator->random, ++seen))
      *slot = (wr_slot){operand->words, *operand->words, type, place};
  }
  if (seen) mutator->builder.cursor = slot->place.instruction;
  return seen;
}

static bool is_value_of(const wr_instruction *instruction, uint32_t type) {
  return instruction->type == type && instruction->opcode != SpvOpUndef;
}

uint32_t wr_mutator_find_value(wr_mutator *mutator, const wr_site *place, uint32_t type) {
  wr_words found = {0};
  for (const wr_block *block = place->block; block; block = block->dominator) {
    const wr_instruction *end = block == place->block ? place->instruction : block->terminator;
    for (const wr_instruction *each = end->previous; each->opcode != SpvOpLabel;
         each = each->previous) {
      if (is_value_of(each, type)) WR_PUSH(mutator->arena, &found, each->result);
    }
  }
  WR_FOREACH(parameter, &place->block->function->parameters) {
    if (is_value_of(*parameter, type)) WR_PUSH(mutator->arena, &found, (*parameter)->result);
  }
  // Near values make the chains that folding rules look for.
  size_t reach = wr_random_percent(mutator->random, 50) ? WR_MIN(found.count, 4) : found.count;
  return reach ? found.items[wr_random_below(mutator->random, reach)] : 0;
}

uint32_t wr_mutator_value(wr_mutator *mutator, const wr_site *place, uint32_t type) {
  uint32_t value = wr_mutator_find_value(mutator, place, type);
  return value ? value : wr_mutator_constant(mutator, type);
}

uint32_t wr_mutator_number(wr_mutator *mutator, uint32_t type, int32_t number) {
  uint64_t bits = wr_type_is_float(mutator->module, type)
                      ? wr_float_encode(number, wr_type_width(mutator->module, type))
                      : (uint64_t)(int64_t)number;
  return wr_builder_constant(&mutator->builder, type, bits);
}

static uint64_t telling_bits(wr_mutator *mutator, uint32_t type) {
  static const double FLOATS[] = {0, 0, 1, 1, -1, 2, -2, 0.5, -0.5, 0.25, 3, 4, 1.5, 8, -5, 256};
  wr_random *random = mutator->random;
  uint32_t width = wr_type_width(mutator->module, type);
  if (wr_type_is_bool(mutator->module, type)) return wr_random_below(random, 2);
  if (wr_type_is_float(mutator->module, type))
    return wr_float_encode(WR_RANDOM_PICK(random, FLOATS), width);
  uint64_t power = UINT64_C(1) << wr_random_below(random, width), sign = UINT64_C(1) << (width - 1);
  uint64_t small = wr_random_below(random, 9), any = wr_random_bits(random);
  const uint64_t choices[] = {0,     1,         UINT64_MAX, small,    small,    -small,
                              power, power - 1, sign,       sign - 1, sign + 1, any};
  return WR_RANDOM_PICK(random, choices);
}

uint32_t wr_mutator_constant(wr_mutator *mutator, uint32_t type) {
  const wr_module *module = mutator->module;
  if (wr_random_percent(mutator->random, 8))
    return wr_builder_declare(&mutator->builder, SpvOpConstantNull, type, WR_NO_WORDS);
  if (wr_type_is_scalar(module, type) ||
      (wr_is_simple(module, type) && wr_random_percent(mutator->random, 40)))
    return wr_builder_constant(&mutator->builder, type, telling_bits(mutator, type));
  wr_words parts = {0};
  for (uint32_t i = 0; i < wr_type_element_count(module, type); i++)
    WR_PUSH(mutator->arena, &parts, wr_mutator_constant(mutator, wr_type_element(module, type, i)));
  return wr_builder_declare(&mutator->builder, SpvOpConstantComposite, type, parts);
}

uint32_t wr_mutator_condition(wr_mutator *mutator, const wr_site *place) {
  static const uint32_t TESTS[] = {SpvOpIEqual, SpvOpINotEqual, SpvOpULessThan, SpvOpSGreaterThan};
  wr_builder *builder = &mutator->builder;
  uint32_t boolean = wr_builder_type_bool(builder);
  uint32_t existing = wr_mutator_find_value(mutator, place, boolean);
  if (existing && wr_random_percent(mutator->random, 60)) return existing;
  bool is_signed = mutator->is_shader && wr_random_percent(mutator->random, 50);
  uint32_t type = wr_builder_type_integer(builder, 32, is_signed);
  uint32_t test = WR_RANDOM_PICK(mutator->random, TESTS);
  uint32_t value = wr_mutator_value(mutator, place, type);
  uint32_t limit = wr_mutator_number(mutator, type, wr_random_between(mutator->random, 0, 4));
  return WR_EMIT(mutator, test, boolean, value, limit);
}

uint32_t wr_mutator_known_condition(wr_mutator *mutator, bool value) {
  uint32_t boolean = wr_builder_type_bool(&mutator->builder);
  if (wr_random_percent(mutator->random, 40))
    return wr_builder_constant(&mutator->builder, boolean, value);
  // Without a SpecId nothing can give it another value.
  return wr_builder_add_global(&mutator->builder,
                               value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, boolean,
                               WR_NO_WORDS);
}

uint32_t wr_mutator_convert(wr_mutator *mutator, uint32_t value, uint32_t type) {
  const wr_module *module = mutator->module;
  uint32_t from = wr_type_of(module, value);
  if (from == type) return value;
  if (wr_type_is_float(module, from)) return WR_EMIT(mutator, SpvOpFConvert, type, value);
  if (wr_type_is_float(module, type))
    return WR_EMIT(mutator, wr_type_is_signed(module, from) ? SpvOpConvertSToF : SpvOpConvertUToF,
                   type, value);
  if (wr_type_width(module, from) == wr_type_width(module, type))
    return WR_EMIT(mutator, SpvOpBitcast, type, value);
  return WR_EMIT(mutator, wr_type_is_signed(module, type) ? SpvOpSConvert : SpvOpUConvert, type,
                 value);
}

uint32_t wr_mutator_with_scalar(wr_mutator *mutator, uint32_t type, uint32_t scalar) {
  return wr_builder_type_vector(&mutator->builder, scalar,
                                wr_type_component_count(mutator->module, type));
}

uint32_t wr_mutator_add_local(wr_mutator *mutator, const wr_function *function, uint32_t pointer,
                              wr_words initializer) {
  wr_words operands = WR_WORDS(SpvStorageClassFunction);
  WR_APPEND(mutator->arena, &operands, initializer.items, initializer.count);
  uint32_t id = wr_module_fresh_id(mutator->module);
  wr_module_insert(mutator->module, function->blocks.items[0]->label->next,
                   wr_instruction_create(mutator->module, SpvOpVariable, pointer, id, operands));
  return id;
}

uint32_t wr_mutator_begin_function(wr_mutator *mutator, uint32_t result_type, wr_words parameters) {
  wr_builder *builder = &mutator->builder;
  wr_words signature = WR_WORDS(result_type);
  WR_APPEND(mutator->arena, &signature, parameters.items, parameters.count);
  uint32_t type = wr_builder_declare(builder, SpvOpTypeFunction, 0, signature);
  builder->cursor = NULL;
  uint32_t function =
      WR_EMIT(mutator, SpvOpFunction, result_type, SpvFunctionControlMaskNone, type);
  WR_FOREACH(each, &parameters)
    *each = wr_builder_emit(builder, SpvOpFunctionParameter, *each, WR_NO_WORDS);
  return function;
}
