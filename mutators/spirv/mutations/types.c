// Mutations that make an operation work on another type, with conversions around it.
#include "mutators/spirv/mutations/mutator.h"

static bool is_integer_comparison(uint32_t opcode) {
  return opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual;
}

// Whether the opcode alone says how to read its integers, so that their types may have any sign.
static bool ignores_signs(uint32_t opcode) {
  return opcode == SpvOpSNegate || opcode == SpvOpIAdd || opcode == SpvOpISub ||
         opcode == SpvOpIMul || opcode == SpvOpSDiv || opcode == SpvOpSRem || opcode == SpvOpSMod ||
         (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpNot);
}

static bool is_float_arithmetic(uint32_t opcode) {
  return opcode == SpvOpFNegate || opcode == SpvOpFAdd || opcode == SpvOpFSub ||
         opcode == SpvOpFMul || opcode == SpvOpFDiv;
}

static bool is_componentwise(const wr_module *module, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (!ignores_signs(opcode) && !is_float_arithmetic(opcode) && !is_integer_comparison(opcode))
    return false;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    uint32_t type = wr_type_of(module, instruction->operands[i]);
    if (!wr_is_number(module, type)) return false;
  }
  return wr_is_simple(module, instruction->type);
}

static uint32_t with_other_sign(wr_mutator *mutator, uint32_t type) {
  uint32_t scalar = wr_builder_type_integer(&mutator->builder, wr_type_width(mutator->module, type),
                                            !wr_type_is_signed(mutator->module, type));
  return wr_mutator_with_scalar(mutator, type, scalar);
}

// Hands the instruction's result id to a new instruction after it, and returns the fresh id that it
// has from now on. Decorations stay with the instruction.
static uint32_t retype(wr_mutator *mutator, wr_instruction *instruction, uint32_t type) {
  uint32_t old = instruction->result, fresh = wr_module_fresh_id(mutator->module);
  WR_FOREACH_USE(use, &mutator->uses, old) {
    if (wr_use_is_description(use)) *use->word = fresh;
  }
  mutator->builder.cursor = instruction;
  wr_builder_emit_as(&mutator->builder, instruction->opcode, type, fresh,
                     wr_instruction_operands(instruction));
  return fresh;
}

bool wr_flip_result_sign(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *instruction = site->instruction;
  if (!mutator->is_shader || !ignores_signs(instruction->opcode) ||
      !wr_is_integer(mutator->module, instruction->type))
    return false;
  uint32_t flipped = retype(mutator, instruction, with_other_sign(mutator, instruction->type));
  wr_instruction_rewrite(mutator->module, instruction, SpvOpBitcast, WR_WORDS(flipped));
  return true;
}

bool wr_flip_operand_sign(wr_mutator *mutator, const wr_site *site) {
  uint32_t opcode = site->instruction->opcode;
  wr_slot slot;
  if (!mutator->is_shader || !(ignores_signs(opcode) || is_integer_comparison(opcode)) ||
      !wr_mutator_take_slot(mutator, site, wr_is_integer, &slot))
    return false;
  uint32_t type = with_other_sign(mutator, slot.type);
  uint64_t bits;
  *slot.word = wr_constant_bits(mutator->module, slot.value, &bits)
                   ? wr_builder_constant(&mutator->builder, type, bits)
                   : WR_EMIT(mutator, SpvOpBitcast, type, slot.value);
  return true;
}

static uint32_t with_width(wr_mutator *mutator, uint32_t type, uint32_t width) {
  wr_builder *builder = &mutator->builder;
  uint32_t scalar =
      wr_type_is_float(mutator->module, type)
          ? wr_builder_type_float(builder, width)
          : wr_builder_type_integer(builder, width, wr_type_is_signed(mutator->module, type));
  return wr_mutator_with_scalar(mutator, type, scalar);
}

bool wr_change_width(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  wr_instruction *instruction = site->instruction;
  if (!is_componentwise(module, instruction) ||
      !wr_mutator_may_change_result(mutator, instruction->result))
    return false;
  bool is_float = is_float_arithmetic(instruction->opcode);
  uint32_t old_width = wr_type_width(module, wr_type_of(module, instruction->operands[0]));
  // OpenCL has halves only with an extension.
  uint32_t narrowest = !is_float ? 8 : mutator->is_shader ? 16 : 32;
  uint32_t drawn = 8U << wr_random_below(mutator->random, 4), width = WR_MAX(drawn, narrowest);
  // Narrowing could zero a divisor, or make a shift too wide.
  if (width == old_width || (width < old_width && instruction->operand_count > 1 &&
                             !wr_mutator_may_change_operand(mutator, site, 1)))
    return false;
  mutator->builder.cursor = instruction;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    uint32_t *word = &instruction->operands[i];
    uint32_t type = with_width(mutator, wr_type_of(module, *word), width);
    uint64_t bits;
    *word = !is_float && wr_constant_bits(module, *word, &bits)
                ? wr_builder_constant(&mutator->builder, type, bits)
                : wr_mutator_convert(mutator, *word, type);
  }
  if (is_integer_comparison(instruction->opcode)) return true;
  uint32_t result = retype(mutator, instruction, with_width(mutator, instruction->type, width));
  result = wr_mutator_convert(mutator, result, instruction->type);
  wr_uses_replace(&mutator->uses, instruction->result, result);
  wr_instruction_remove(instruction);
  return true;
}

bool wr_vectorize(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  wr_builder *builder = &mutator->builder;
  wr_instruction *instruction = site->instruction;
  if (!is_componentwise(module, instruction) || !wr_type_is_scalar(module, instruction->type))
    return false;
  uint32_t count = (uint32_t)wr_random_between(mutator->random, 2, 4);
  builder->cursor = instruction;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    uint32_t value = instruction->operands[i];
    uint32_t type = wr_builder_type_vector(builder, wr_type_of(module, value), count);
    wr_words copies = {(uint32_t[]){value, value, value, value}, count, 0};
    instruction->operands[i] =
        wr_module_opcode_of(module, value) == SpvOpConstant
            ? wr_builder_declare(builder, SpvOpConstantComposite, type, copies)
            : wr_builder_emit(builder, SpvOpCompositeConstruct, type, copies);
  }
  uint32_t vector =
      retype(mutator, instruction, wr_builder_type_vector(builder, instruction->type, count));
  wr_instruction_rewrite(mutator->module, instruction, SpvOpCompositeExtract,
                         WR_WORDS(vector, wr_random_below(mutator->random, count)));
  return true;
}

// Only where nothing is decorated: the parts would not inherit it.
bool wr_scalarize(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  wr_instruction *instruction = site->instruction;
  if (!is_componentwise(module, instruction) || wr_type_is_scalar(module, instruction->type) ||
      wr_decorations_has_any(&mutator->decorations, instruction->result))
    return false;
  mutator->builder.cursor = instruction;
  wr_words parts = {0};
  for (uint32_t part = 0; part < wr_type_component_count(module, instruction->type); part++) {
    wr_words operands = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
      uint32_t scalar = wr_type_scalar(module, wr_type_of(module, instruction->operands[i]));
      WR_PUSH(mutator->arena, &operands,
              WR_EMIT(mutator, SpvOpCompositeExtract, scalar, instruction->operands[i], part));
    }
    WR_PUSH(mutator->arena, &parts,
            wr_builder_emit(&mutator->builder, instruction->opcode,
                            wr_type_scalar(module, instruction->type), operands));
  }
  wr_instruction_rewrite(mutator->module, instruction, SpvOpCompositeConstruct, parts);
  return true;
}

static bool is_only_loaded_and_stored(const wr_mutator *mutator, uint32_t variable) {
  WR_FOREACH_USE(use, &mutator->uses, variable) {
    uint32_t opcode = use->user->opcode;
    bool accesses =
        (opcode == SpvOpLoad || opcode == SpvOpStore) && use->word == use->user->operands;
    if (!accesses && opcode != SpvOpName) return false;
  }
  return true;
}

// Moves a local variable to Private storage. One with an initialiser would keep its last value.
bool wr_make_private(wr_mutator *mutator, const wr_site *site) {
  wr_module *module = mutator->module;
  wr_instruction *variable = site->instruction;
  uint32_t pointee = wr_type_pointee(module, variable->type);
  if (variable->opcode != SpvOpVariable || variable->operand_count > 1 || !mutator->is_shader ||
      !wr_is_data(module, pointee) || !is_only_loaded_and_stored(mutator, variable->result))
    return false;
  wr_instruction_remove(variable);
  variable->type = wr_builder_type_pointer(&mutator->builder, SpvStorageClassPrivate, pointee);
  variable->operands[0] = SpvStorageClassPrivate;
  wr_module_add_global(module, variable);
  WR_FOREACH_INSTRUCTION(entry, module) {
    if (entry->opcode == SpvOpEntryPoint && module->version >= WR_SPIRV_VERSION(1, 4))
      wr_instruction_splice(module, entry, entry->operand_count, 0, WR_WORDS(variable->result));
  }
  return true;
}

static bool only_follows(const wr_use *use) {
  uint32_t opcode = use->user->opcode;
  return wr_use_is_description(use) ||
         (use->word == use->user->operands &&
          (opcode == SpvOpLoad || opcode == SpvOpStore || opcode == SpvOpAccessChain ||
           opcode == SpvOpInBoundsAccessChain));
}

// A second id for a pointer type, which alone among the plain types may be declared twice.
bool wr_twin_pointer(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *pointer = site->instruction;
  if (pointer->opcode != SpvOpVariable && pointer->opcode != SpvOpAccessChain) return false;
  WR_FOREACH_USE(use, &mutator->uses, pointer->result) {
    if (!only_follows(use)) return false;
  }
  const wr_instruction *type = wr_module_definition(mutator->module, pointer->type);
  pointer->type =
      wr_builder_add_global(&mutator->builder, type->opcode, 0, wr_instruction_operands(type));
  return true;
}
