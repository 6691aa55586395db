// Specialisation constants, and expressions over them that are defined whatever they are set to.
#include "core/numeric/scalar.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

static uint32_t expression(wr_gen *gen, uint32_t type, int depth);

static uint32_t declare(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operands) {
  return wr_gen_set_span(gen, wr_builder_add_global(&gen->builder, opcode, type, operands),
                         WR_SPAN_ROUGH);
}

static uint32_t scalar_default(wr_gen *gen, uint32_t type) {
  uint32_t width = wr_type_width(gen->module, type);
  if (!width)
    return declare(gen, WR_PICK_WORD(gen, SpvOpSpecConstantTrue, SpvOpSpecConstantFalse), type,
                   WR_NO_WORDS);
  uint64_t bits = wr_type_is_float(gen->module, type)
                      ? wr_float_encode(wr_gen_small_float(gen), width)
                      : wr_gen_integer_bits(gen, width);
  return declare(gen, SpvOpSpecConstant, type, wr_builder_literal(&gen->builder, type, bits));
}

static uint32_t settable_scalar(wr_gen *gen, uint32_t type) {
  uint32_t constant = scalar_default(gen, type);
  if (gen->is_guest || wr_gen_chance(gen, 15)) return constant;
  uint32_t id = gen->spec_constant_count++;
  wr_builder_decorate(&gen->builder, constant, WR_WORDS(SpvDecorationSpecId, id));
  WR_PUSH(gen->arena, &gen->ports,
          (wr_gen_port){.kind = WR_RESOURCE(SPECIALIZATION), .binding = id, .type = type});
  return constant;
}

static uint32_t composite(wr_gen *gen, uint32_t type, int depth) {
  wr_words parts = {0};
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, type); i++)
    WR_PUSH(gen->arena, &parts, expression(gen, wr_type_element(gen->module, type, i), depth - 1));
  return declare(gen, SpvOpSpecConstantComposite, type, parts);
}

// `operand_types` is followed by `rest`, which holds finished operands or literals.
static uint32_t operation(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operand_types,
                          wr_words rest, int depth) {
  wr_words operands = WR_WORDS(opcode);
  WR_FOREACH(operand_type, &operand_types)
    WR_PUSH(gen->arena, &operands, expression(gen, *operand_type, depth - 1));
  WR_APPEND(gen->arena, &operands, rest.items, rest.count);
  return declare(gen, SpvOpSpecConstantOp, type, operands);
}

static uint32_t integer_operation(wr_gen *gen, uint32_t type, int depth) {
  uint32_t width = wr_type_width(gen->module, type), first = wr_gen_either_sign(gen, type);
  bool is_signed = wr_type_is_signed(gen->module, type);
  uint32_t opcode, second = 0;
  switch (wr_gen_below(gen, 7)) {
  case 0:
    opcode = WR_PICK_WORD(gen, SpvOpSNegate, SpvOpNot);
    return operation(gen, opcode, type, WR_WORDS(first), WR_NO_WORDS, depth);
  case 1:
    opcode =
        WR_PICK_WORD(gen, SpvOpShiftLeftLogical, SpvOpShiftRightLogical, SpvOpShiftRightArithmetic);
    second = wr_gen_shaped_like(gen, WR_PICK_ITEM(gen, gen->integer_types), type);
    second = wr_gen_masked_constant(gen, second, width - 1, 0);
    return operation(gen, opcode, type, WR_WORDS(first), WR_WORDS(second), depth);
  case 2:
    opcode = is_signed ? SpvOpSDiv : WR_PICK_WORD(gen, SpvOpUDiv, SpvOpUMod, SpvOpSDiv);
    if (WR_HAS(gen, NEGATIVE_REMAINDERS)) opcode = WR_PICK_WORD(gen, SpvOpSRem, SpvOpSMod);
    second = wr_gen_masked_constant(gen, type, ~UINT64_C(4), 2);
    return operation(gen, opcode, type, WR_WORDS(type), WR_WORDS(second), depth);
  case 3:
    second = wr_gen_shaped_like(gen, WR_PICK_ITEM(gen, gen->integer_types), type);
    opcode = !is_signed && wr_gen_version_from(gen, 4) ? SpvOpUConvert : SpvOpSConvert;
    if (wr_type_width(gen->module, second) == width) break;
    return operation(gen, opcode, type, WR_WORDS(second), WR_NO_WORDS, depth);
  default: break;
  }
  opcode = WR_PICK_WORD(gen, SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseAnd, SpvOpBitwiseOr,
                        SpvOpBitwiseXor);
  return operation(gen, opcode, type, WR_WORDS(first, type), WR_NO_WORDS, depth);
}

static uint32_t bool_operation(wr_gen *gen, uint32_t type, int depth) {
  if (wr_gen_chance(gen, 15))
    return operation(gen, SpvOpLogicalNot, type, WR_WORDS(type), WR_NO_WORDS, depth);
  bool compares = wr_gen_chance(gen, 60);
  uint32_t operand =
      compares ? wr_gen_shaped_like(gen, WR_PICK_ITEM(gen, gen->integer_types), type) : type;
  int32_t opcode = compares ? wr_gen_between(gen, SpvOpIEqual, SpvOpSLessThanEqual)
                            : wr_gen_between(gen, SpvOpLogicalEqual, SpvOpLogicalAnd);
  return operation(gen, (uint32_t)opcode, type, WR_WORDS(operand, operand), WR_NO_WORDS, depth);
}

// One component of a shuffle, whose others may be undefined.
static uint32_t shuffled_component(wr_gen *gen, uint32_t type, int depth) {
  uint32_t count = gen->vector_size, kept = wr_gen_below(gen, count);
  uint32_t vector = wr_builder_type_vector(&gen->builder, type, count);
  uint32_t source = wr_builder_type_vector(&gen->builder, type, 2 + wr_gen_below(gen, 3));
  wr_words indices = {0};
  for (uint32_t i = 0; i < count; i++)
    WR_PUSH(gen->arena, &indices,
            i != kept && wr_gen_chance(gen, 50) ? UINT32_MAX : wr_gen_below(gen, count + 2));
  uint32_t shuffle =
      operation(gen, SpvOpVectorShuffle, vector, WR_WORDS(source, vector), indices, depth);
  return operation(gen, SpvOpCompositeExtract, type, WR_NO_WORDS, WR_WORDS(shuffle, kept), depth);
}

static uint32_t composite_operation(wr_gen *gen, uint32_t type, int depth) {
  uint32_t count = wr_type_element_count(gen->module, type);
  wr_words indices = {0};
  if (wr_gen_is_vector(gen, type) && wr_gen_chance(gen, 50)) {
    while (indices.count < count) WR_PUSH(gen->arena, &indices, wr_gen_below(gen, 2 * count));
    return operation(gen, SpvOpVectorShuffle, type, WR_WORDS(type, type), indices, depth);
  }
  if (count) {
    uint32_t part = wr_gen_path(gen, type, 0, &indices);
    return operation(gen, SpvOpCompositeInsert, type, WR_WORDS(part, type), indices, depth);
  }
  if (WR_HAS(gen, VECTORS) && wr_gen_chance(gen, 30)) return shuffled_component(gen, type, depth);
  uint32_t container = wr_gen_container_type(gen, type);
  if (!container) return settable_scalar(gen, type);
  wr_gen_path(gen, container, type, &indices);
  return operation(gen, SpvOpCompositeExtract, type, WR_WORDS(container), indices, depth);
}

// The two that shaders may have: a change of width, and rounding to half precision.
static uint32_t float_operation(wr_gen *gen, uint32_t type, int depth) {
  uint32_t source = wr_gen_shaped_like(gen, wr_gen_any_float_type(gen), type);
  if (source == type && (wr_type_width(gen->module, type) != 32 || WR_HAS(gen, KERNEL)))
    return expression(gen, type, 0);
  return operation(gen, source == type ? SpvOpQuantizeToF16 : SpvOpFConvert, type, WR_WORDS(source),
                   WR_NO_WORDS, depth);
}

// Kernels also have float arithmetic, conversions and bitcasts.
static uint32_t kernel_operation(wr_gen *gen, uint32_t type, int depth) {
  uint32_t width = wr_type_width(gen->module, type);
  if (wr_gen_chance(gen, 50)) {
    uint32_t opcode = WR_PICK_WORD(gen, SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv, SpvOpFNegate);
    wr_words types = opcode == SpvOpFNegate ? WR_WORDS(type) : WR_WORDS(type, type);
    return operation(gen, opcode, type, types, WR_NO_WORDS, depth);
  }
  uint32_t source = wr_gen_shaped_like(gen, wr_gen_integer_type(gen, width, false, 1), type);
  return operation(gen, WR_PICK_WORD(gen, SpvOpConvertSToF, SpvOpConvertUToF, SpvOpBitcast), type,
                   WR_WORDS(source), WR_NO_WORDS, depth);
}

static uint32_t specialised(wr_gen *gen, uint32_t type, int depth) {
  bool is_leaf = wr_type_component_count(gen->module, type);
  if (depth <= 0 || wr_gen_chance(gen, 25))
    return wr_type_is_scalar(gen->module, type) ? settable_scalar(gen, type)
                                                : composite(gen, type, depth);
  if (!is_leaf || wr_gen_chance(gen, 20)) return composite_operation(gen, type, depth);
  if (wr_type_is_float(gen->module, type) && WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 70))
    return kernel_operation(gen, type, depth);
  if (wr_type_is_float(gen->module, type) && wr_gen_chance(gen, 50))
    return float_operation(gen, type, depth);
  if (wr_type_is_float(gen->module, type) || wr_gen_chance(gen, 12)) {
    bool is_whole = wr_gen_version_from(gen, 4) && wr_gen_chance(gen, 30);
    uint32_t condition = is_whole ? gen->bool_type : wr_gen_shaped_like(gen, gen->bool_type, type);
    return operation(gen, SpvOpSelect, type, WR_WORDS(condition, type, type), WR_NO_WORDS, depth);
  }
  return wr_type_is_bool(gen->module, type) ? bool_operation(gen, type, depth)
                                            : integer_operation(gen, type, depth);
}

static uint32_t expression(wr_gen *gen, uint32_t type, int depth) {
  return wr_gen_chance(gen, depth < 0 ? 85 : 50) ? wr_gen_constant(gen, type)
                                                 : specialised(gen, type, depth);
}

uint32_t wr_gen_spec_constant(wr_gen *gen, uint32_t type) {
  return gen->mode.exact ? 0 : specialised(gen, type, 2);
}

uint32_t wr_gen_spec_number(wr_gen *gen, uint32_t type, uint64_t mask, uint64_t least) {
  uint32_t any = settable_scalar(gen, type);
  uint32_t low =
      declare(gen, SpvOpSpecConstantOp, type,
              WR_WORDS(SpvOpBitwiseAnd, any, wr_builder_constant(&gen->builder, type, mask)));
  if (!least) return low;
  return declare(gen, SpvOpSpecConstantOp, type,
                 WR_WORDS(SpvOpIAdd, low, wr_builder_constant(&gen->builder, type, least)));
}
