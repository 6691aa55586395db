// Component-wise operations. A row says how to get operands for which the operation is defined.
#include "mutators/spirv/generator/operations.h"

#include <spirv/unified1/OpenCL.std.h>

#include "mutators/spirv/generator/fitting.h"
#include "mutators/spirv/generator/values.h"

static const operation OPERATIONS[] = {
    {CORE, SpvOpIAdd, INTEGER, "ii", 16, ARITHMETIC},
    {CORE, SpvOpISub, INTEGER, "ii", 14, ARITHMETIC},
    {CORE, SpvOpIMul, INTEGER, "ii", 12, ARITHMETIC},
    {CORE, SpvOpSNegate, INTEGER, "i", 10, ARITHMETIC},
    {CORE, SpvOpUDiv, UNSIGNED, "sd", 7, ARITHMETIC},
    {CORE, SpvOpSDiv, AS_SIGNED, "iD", 7, ARITHMETIC},
    {CORE, SpvOpSDiv, AS_SIGNED, "Od", 3, ARITHMETIC},
    {CORE, SpvOpUMod, UNSIGNED, "sd", 3, ARITHMETIC},
    {CORE, SpvOpSRem, AS_SIGNED, "rR", 2, ARITHMETIC},
    {CORE, SpvOpSMod, AS_SIGNED, "rR", 2, ARITHMETIC},
    {CORE, SpvOpBitwiseAnd, INTEGER, "ii", 8, BITS},
    {CORE, SpvOpBitwiseOr, INTEGER, "ii", 7, BITS},
    {CORE, SpvOpBitwiseXor, INTEGER, "ii", 7, BITS},
    {CORE, SpvOpNot, INTEGER, "i", 4, BITS},
    {CORE, SpvOpShiftLeftLogical, INTEGER, "ih", 5, BITS},
    {CORE, SpvOpShiftRightLogical, INTEGER, "ih", 4, BITS},
    {CORE, SpvOpShiftRightArithmetic, INTEGER, "ih", 4, BITS},
    {CORE, SpvOpBitCount, WORD, "i", 1, BITS},
    {SHADER_CORE, SpvOpBitReverse, WORD, "s", 1, BITS},
    {SHADER_CORE, SpvOpBitFieldInsert, WORD, "ssoo", 1, BITS},
    {SHADER_CORE, SpvOpBitFieldSExtract, WORD, "soo", 1, BITS},
    {SHADER_CORE, SpvOpBitFieldUExtract, WORD, "soo", 1, BITS},
    {GLSL, GLSLstd450SMin, AS_SIGNED, "ii", 4, LIMITS},
    {GLSL, GLSLstd450SMax, AS_SIGNED, "ii", 4, LIMITS},
    {GLSL, GLSLstd450UMin, AS_UNSIGNED, "ii", 4, LIMITS},
    {GLSL, GLSLstd450UMax, AS_UNSIGNED, "ii", 4, LIMITS},
    {GLSL, GLSLstd450SClamp, AS_SIGNED, "sS", 3, LIMITS},
    {GLSL, GLSLstd450UClamp, AS_UNSIGNED, "sU", 3, LIMITS},
    {GLSL, GLSLstd450SAbs, AS_SIGNED, "i", 2, LIMITS},
    {GLSL, GLSLstd450SSign, AS_SIGNED, "i", 1, LIMITS},
    {GLSL, GLSLstd450FindILsb, WORD, "i", 1},
    {GLSL, GLSLstd450FindSMsb, WORD, "i", 1},
    {GLSL, GLSLstd450FindUMsb, WORD, "i", 1},
    {OPENCL, OpenCLstd_SMin, INTEGER, "ss", 3, LIMITS},
    {OPENCL, OpenCLstd_UMax, INTEGER, "ss", 3, LIMITS},
    {OPENCL, OpenCLstd_SClamp, INTEGER, "sS", 2, LIMITS},
    {OPENCL, OpenCLstd_SAbs, INTEGER, "s", 2, LIMITS},
    {OPENCL, OpenCLstd_Clz, INTEGER, "s", 2},
    {OPENCL, OpenCLstd_Popcount, INTEGER, "s", 2},
    {OPENCL, OpenCLstd_Rotate, INTEGER, "ss", 2},
    {OPENCL, OpenCLstd_SAdd_sat, INTEGER, "ss", 2},
    {OPENCL, OpenCLstd_USub_sat, INTEGER, "ss", 2},
    {OPENCL, OpenCLstd_UHadd, INTEGER, "ss", 2},

    {CORE, SpvOpFAdd, FLOAT, "ss", 16, ARITHMETIC, ADDS},
    {CORE, SpvOpFSub, FLOAT, "ss", 16, ARITHMETIC, ADDS},
    {CORE, SpvOpFMul, FLOAT, "ss", 14, ARITHMETIC, MULTIPLIES},
    {CORE, SpvOpFDiv, FLOAT, "sq", 12, ARITHMETIC, ROUGHENS},
    {CORE, SpvOpFNegate, FLOAT, "s", 10, ARITHMETIC},
    {CORE, SpvOpFRem, FLOAT, "sq", 1, NO_FAMILY, ROUGHENS},
    {CORE, SpvOpFMod, FLOAT, "sq", 1, NO_FAMILY, ROUGHENS},
    {SHADER_CORE, SpvOpQuantizeToF16, SINGLE, "s", 4, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450FAbs, FLOAT, "s", 3, LIMITS},
    {GLSL, GLSLstd450FMin, FLOAT, "ss", 4, LIMITS},
    {GLSL, GLSLstd450FMax, FLOAT, "ss", 4, LIMITS},
    {GLSL, GLSLstd450FClamp, FLOAT, "sF", 4, LIMITS},
    {GLSL, GLSLstd450NMin, FLOAT, "ss", 1, LIMITS},
    {GLSL, GLSLstd450NMax, FLOAT, "ss", 1, LIMITS},
    {GLSL, GLSLstd450NClamp, FLOAT, "sF", 1, LIMITS},
    {GLSL, GLSLstd450FMix, FLOAT, "ssu", 5, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Fma, FLOAT, "sss", 2, NO_FAMILY, MULTIPLIES},
    {GLSL, GLSLstd450Floor, FLOAT, "e", 1},
    {GLSL, GLSLstd450Ceil, FLOAT, "e", 1},
    {GLSL, GLSLstd450Trunc, FLOAT, "e", 1},
    {GLSL, GLSLstd450RoundEven, FLOAT, "e", 1},
    {GLSL, GLSLstd450Round, FLOAT, "e", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Fract, FLOAT, "e", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450FSign, FLOAT, "e", 1},
    {GLSL, GLSLstd450Step, FLOAT, "ee", 1},
    {GLSL, GLSLstd450Ldexp, FLOAT, "sn", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Sqrt, FLOAT, "p", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450InverseSqrt, FLOAT, "p", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Sin, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Cos, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Tan, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Asin, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Acos, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Atan, NARROW_FLOAT, "s", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Atan2, NARROW_FLOAT, "sp", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Tanh, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Sinh, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Cosh, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Exp, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Exp2, NARROW_FLOAT, "e", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Log, NARROW_FLOAT, "p", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Log2, NARROW_FLOAT, "p", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Pow, NARROW_FLOAT, "pu", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Radians, NARROW_FLOAT, "s", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Degrees, NARROW_FLOAT, "s", 1, NO_FAMILY, ROUGHENS},
    {GLSL, GLSLstd450Asinh, NARROW_FLOAT, "u", 1, NO_FAMILY, ROUGHENS},
    {OPENCL, OpenCLstd_Fabs, FLOAT, "s", 3, LIMITS},
    {OPENCL, OpenCLstd_Fmin, FLOAT, "ss", 3, LIMITS},
    {OPENCL, OpenCLstd_Fmax, FLOAT, "ss", 3, LIMITS},
    {OPENCL, OpenCLstd_Fma, FLOAT, "sss", 2, NO_FAMILY, MULTIPLIES},
    {OPENCL, OpenCLstd_Floor, FLOAT, "e", 2},

    {CORE, SpvOpIEqual, BOOL, "IJ", 5},
    {CORE, SpvOpINotEqual, BOOL, "IJ", 5},
    {CORE, SpvOpULessThan, BOOL, "IJ", 5},
    {CORE, SpvOpSLessThan, BOOL, "IJ", 5},
    {CORE, SpvOpUGreaterThan, BOOL, "IJ", 4},
    {CORE, SpvOpSGreaterThan, BOOL, "IJ", 4},
    {CORE, SpvOpULessThanEqual, BOOL, "IJ", 4},
    {CORE, SpvOpSLessThanEqual, BOOL, "IJ", 4},
    {CORE, SpvOpUGreaterThanEqual, BOOL, "IJ", 4},
    {CORE, SpvOpSGreaterThanEqual, BOOL, "IJ", 4},
    {CORE, SpvOpFOrdEqual, BOOL, "XY", 3},
    {CORE, SpvOpFOrdNotEqual, BOOL, "XY", 3},
    {CORE, SpvOpFOrdLessThan, BOOL, "XY", 4},
    {CORE, SpvOpFOrdGreaterThan, BOOL, "XY", 4},
    {CORE, SpvOpFOrdLessThanEqual, BOOL, "XY", 4},
    {CORE, SpvOpFOrdGreaterThanEqual, BOOL, "XY", 4},
    {CORE, SpvOpFUnordEqual, BOOL, "XY", 2},
    {CORE, SpvOpFUnordNotEqual, BOOL, "XY", 2},
    {CORE, SpvOpFUnordLessThan, BOOL, "XY", 2},
    {CORE, SpvOpFUnordGreaterThan, BOOL, "XY", 2},
    {CORE, SpvOpFUnordLessThanEqual, BOOL, "XY", 2},
    {CORE, SpvOpFUnordGreaterThanEqual, BOOL, "XY", 2},
    {CORE, SpvOpIsNan, BOOL, "X", 1},
    {CORE, SpvOpIsInf, BOOL, "X", 1},
    {KERNEL_CORE, SpvOpIsFinite, BOOL, "X", 4},
    {KERNEL_CORE, SpvOpIsNormal, BOOL, "X", 4},
    {KERNEL_CORE, SpvOpOrdered, BOOL, "XY", 4},
    {KERNEL_CORE, SpvOpUnordered, BOOL, "XY", 4},
    {CORE, SpvOpLogicalAnd, BOOL, "ss", 5, LOGIC},
    {CORE, SpvOpLogicalOr, BOOL, "ss", 5, LOGIC},
    {CORE, SpvOpLogicalNot, BOOL, "s", 6, LOGIC},
    {CORE, SpvOpLogicalEqual, BOOL, "ss", 3, LOGIC},
    {CORE, SpvOpLogicalNotEqual, BOOL, "ss", 3, LOGIC},
};

static unsigned classes_of(const wr_gen *gen, uint32_t type) {
  uint32_t width = wr_type_width(gen->module, type);
  if (!wr_type_component_count(gen->module, type)) return 0;
  if (!width) return BOOL;
  if (wr_type_is_float(gen->module, type))
    return FLOAT | (width <= 32 ? NARROW_FLOAT : 0) | (width == 32 ? SINGLE : 0);
  return INTEGER | (wr_type_is_signed(gen->module, type) ? AS_SIGNED : UNSIGNED | AS_UNSIGNED) |
         (wr_gen_ignores_signs(gen) ? AS_SIGNED | AS_UNSIGNED : 0) | (width == 32 ? WORD : 0);
}

static bool applies(const wr_gen *gen, const operation *row) {
  bool is_for_kernels = row->set == KERNEL_CORE || row->set == OPENCL;
  if (row->set != CORE && is_for_kernels != WR_HAS(gen, KERNEL)) return false;
  if (row->set >= GLSL && !WR_HAS(gen, EXTENDED) && !gen->mode.edges) return false;
  if (row->operands[0] == 'X' && !WR_HAS(gen, FLOATS)) return false;
  if (gen->mode.exact && row->span == ROUGHENS) return false;
  return !gen->mode.family || row->family == gen->mode.family;
}

static uint32_t bounded_integer(wr_gen *gen, uint32_t type, uint64_t keep, uint64_t set) {
  if (gen->site.dead && wr_gen_chance(gen, 80)) return wr_gen_value(gen, type);
  return wr_gen_chance(gen, 45) ? wr_gen_masked_constant(gen, type, keep, set)
                                : wr_gen_masked_value(gen, type, keep, set);
}

static uint32_t unsigned_divisor(wr_gen *gen, uint32_t type) {
  return bounded_integer(gen, type, UINT64_MAX, UINT64_C(1) << wr_gen_below(gen, 3));
}

// One bit is set and another is clear, so it is neither 0 nor -1. If it is even, its negation is
// neither of those too.
static uint32_t signed_divisor(wr_gen *gen, uint32_t type) {
  uint32_t set = wr_gen_below(gen, 3), clear = (set + 1 + wr_gen_below(gen, 2)) % 3;
  uint32_t divisor = bounded_integer(gen, type, ~(UINT64_C(1) << clear), UINT64_C(1) << set);
  return !clear && wr_gen_chance(gen, 50) ? WR_EMIT(gen, SNegate, type, divisor) : divisor;
}

static uint32_t constant_among(wr_gen *gen, uint32_t type, const double *numbers, size_t count) {
  if (!wr_gen_is_vector(gen, type) || wr_gen_chance(gen, 60))
    return wr_gen_float_constant(gen, type, numbers[wr_gen_below(gen, count)]);
  wr_words lanes = {0};
  while (lanes.count < wr_type_component_count(gen->module, type))
    WR_PUSH(gen->arena, &lanes,
            constant_among(gen, wr_type_scalar(gen->module, type), numbers, count));
  return wr_gen_constant_composite(gen, type, lanes);
}

static uint32_t float_among(wr_gen *gen, uint32_t type, const double *numbers, size_t count) {
  uint32_t first = constant_among(gen, type, numbers, count);
  if (gen->mode.constant || wr_gen_chance(gen, 60)) return first;
  uint32_t second = constant_among(gen, type, numbers, count);
  uint32_t condition = wr_gen_value(gen, wr_gen_shaped_like(gen, gen->bool_type, type));
  return WR_EMIT(gen, Select, type, condition, first, second);
}

static uint32_t float_operand(wr_gen *gen, char letter, uint32_t type) {
  static const double divisors[] = {2, 2, 4, 0.5, -2, 1, -1, 0.25, 3, -5};
  static const double positives[] = {0.25, 1, 2, 4, 6.25}, units[] = {0, 0, 1, 1, 0.25, 0.5};
  if (gen->mode.edges && wr_gen_chance(gen, 60)) return wr_gen_constant(gen, type);
  if (letter == 'p') return float_among(gen, type, positives, WR_COUNT_OF(positives));
  if (letter == 'u') return float_among(gen, type, units, WR_COUNT_OF(units));
  // A division by zero spoils only what is computed from it.
  if (!gen->mode.neutral && (gen->mode.family || wr_gen_chance(gen, 25)))
    return wr_gen_value(gen, type);
  return float_among(gen, type, divisors, WR_COUNT_OF(divisors));
}

uint32_t wr_gen_operand(wr_gen *gen, char letter, uint32_t type, uint32_t previous) {
  uint32_t width = wr_type_width(gen->module, type);
  uint64_t positive = width ? (UINT64_C(1) << (width - 1)) - 1 : 0;
  bool any_sign = WR_HAS(gen, NEGATIVE_REMAINDERS);
  switch (letter) {
  case 's': return wr_gen_value(gen, type);
  case 'i': return wr_gen_value(gen, wr_gen_either_sign(gen, type));
  case 'O': return bounded_integer(gen, type, UINT64_MAX, 1);
  case 'd': return unsigned_divisor(gen, type);
  case 'D': return signed_divisor(gen, wr_gen_either_sign(gen, type));
  case 'r': return any_sign ? wr_gen_value(gen, type) : bounded_integer(gen, type, positive, 0);
  case 'R': return any_sign ? signed_divisor(gen, type) : bounded_integer(gen, type, positive, 1);
  case 'o': return bounded_integer(gen, gen->uint_type, 15, 0);
  case 'n': return bounded_integer(gen, wr_gen_shaped_like(gen, gen->uint_type, type), 3, 0);
  case 'h':
    if (wr_gen_chance(gen, 30))
      type = wr_gen_shaped_like(gen, WR_PICK_ITEM(gen, gen->integer_types), type);
    return bounded_integer(gen, type, width - 1, 0);
  case 'I':
    return wr_gen_value(gen, wr_gen_shaped_like(gen, WR_PICK_ITEM(gen, gen->integer_types), type));
  case 'J': return wr_gen_value(gen, wr_gen_either_sign(gen, wr_gen_type_of(gen, previous)));
  case 'X':
    type = wr_gen_shaped_like(gen, wr_gen_any_float_type(gen), type);
    return wr_gen_exact_value(gen, type);
  case 'Y': return wr_gen_exact_value(gen, wr_gen_type_of(gen, previous));
  case 'e': return wr_gen_exact_value(gen, type);
  default: return float_operand(gen, letter, type);
  }
}

// A bound, and a key that sorts as the letter's comparison does.
typedef struct {
  uint32_t constant;
  int64_t key;
} bound;

static bound any_bound(wr_gen *gen, char letter, uint32_t type) {
  if (letter == 'F') {
    double number = wr_gen_small_float(gen);
    return (bound){wr_gen_float_constant(gen, type, number), (int64_t)(number * 4)};
  }
  uint32_t width = wr_type_width(gen->module, type);
  uint64_t bits = wr_gen_integer_bits(gen, width);
  uint64_t key = (bits << (64 - width)) ^ (letter == 'U' ? UINT64_C(1) << 63 : 0);
  return (bound){wr_builder_constant(&gen->builder, type, bits), (int64_t)key};
}

// One of the two may be known only at run time: it is then either of them.
void wr_gen_append_bounds(wr_gen *gen, char letter, uint32_t type, wr_words *operands) {
  bound first = any_bound(gen, letter, type), second = any_bound(gen, letter, type);
  bool swapped = first.key > second.key;
  uint32_t bounds[] = {(swapped ? second : first).constant, (swapped ? first : second).constant};
  if (!gen->mode.constant && wr_gen_chance(gen, 50)) {
    uint32_t condition = wr_gen_value(gen, wr_gen_shaped_like(gen, gen->bool_type, type));
    uint32_t either = WR_EMIT(gen, Select, type, condition, bounds[0], bounds[1]);
    bounds[wr_gen_below(gen, 2)] = either;
  }
  WR_APPEND(gen->arena, operands, bounds, 2);
}

// A chain has a constant on one side and a relative of the operation on the other, or relatives
// on both. Bitwise rules also look through additions and shifts.
static wr_words operands_for(wr_gen *gen, const operation *row, uint32_t type) {
  wr_gen_mode outer = gen->mode;
  size_t count = strlen(row->operands);
  bool chains = WR_HAS(gen, CHAINS) && wr_gen_chance(gen, outer.family ? 35 : 75);
  uint32_t relatives = row->family == BITS && wr_gen_chance(gen, 25) ? ARITHMETIC : row->family;
  if (row->result == BOOL && row->family != LOGIC)
    relatives = WR_PICK_WORD(gen, LIMITS, ARITHMETIC);
  bool has_constant = count > 1 && wr_gen_chance(gen, chains || outer.family ? 75 : 40);
  size_t constant_side = has_constant ? count - 1 - wr_gen_chance(gen, 35) : count;
  wr_words operands = {0};
  for (size_t i = 0; i < count; i++) {
    gen->mode.constant = outer.constant || i == constant_side;
    gen->mode.family = chains && !gen->mode.constant ? relatives : NO_FAMILY;
    gen->mode.depth = outer.depth + (i == constant_side ? 3 : 0);
    if (strchr("SUF", row->operands[i])) {
      wr_gen_append_bounds(gen, row->operands[i], type, &operands);
      continue;
    }
    uint32_t value = wr_gen_operand(gen, row->operands[i], type, i ? operands.items[i - 1] : 0);
    wr_gen_facts_of(gen, value)->used = true;
    WR_PUSH(gen->arena, &operands, value);
  }
  gen->mode = outer;
  return operands;
}

static unsigned span_of(wr_gen *gen, span_rule rule, wr_words operands) {
  unsigned widest = 0, total = 0;
  WR_FOREACH(each, &operands) {
    widest = WR_MAX(widest, wr_gen_facts_of(gen, *each)->span);
    total += wr_gen_facts_of(gen, *each)->span;
  }
  const unsigned spans[] = {WR_MAX(widest, WR_SPAN_SMALL), widest + 2, total, WR_SPAN_ROUGH};
  return spans[rule];
}

// Each operation has a constant folder of its own, so among constants the rare ones count too. Dead
// code is the one place to try those that are not defined for all integers.
static uint32_t weight_of(const wr_gen *gen, size_t index) {
  const operation *row = &OPERATIONS[index];
  if (gen->mode.neutral)
    return row->set < GLSL ? 12 + row->weight : row->family ? 6 : 2 * row->weight;
  if (!gen->mode.edges) return wr_gen_weight(gen, index, row->weight, 0);
  return (3 + row->weight) * (gen->site.dead && strpbrk(row->operands, "dDRho") ? 6 : 1);
}

// NULL for the core's.
static const char *set_name(const operation *row) {
  return row->set < GLSL ? NULL : row->set == GLSL ? WR_GLSL_SET : WR_OPENCL_SET;
}

const operation *wr_gen_choose_operation(wr_gen *gen, uint32_t type) {
  uint32_t weights[WR_COUNT_OF(OPERATIONS)];
  unsigned classes = classes_of(gen, type);
  for (size_t i = 0; i < WR_COUNT_OF(OPERATIONS); i++) {
    const operation *row = &OPERATIONS[i];
    // Only Vulkan keeps these to 32 bits. A bit field's bounds suit no narrower type.
    bool is_any_width = WR_HAS(gen, UNIVERSAL) && row->set < GLSL && classes & INTEGER &&
                        !strchr(row->operands, 'o');
    weights[i] = row->result & (classes | (is_any_width ? WORD : 0)) && applies(gen, row)
                     ? weight_of(gen, i)
                     : 0;
  }
  for (;;) {
    size_t index = wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights));
    if (index == WR_COUNT_OF(weights)) return NULL;
    const operation *row = &OPERATIONS[index];
    if (wr_profile_takes_instruction(gen->profile, set_name(row), row->opcode)) return row;
    weights[index] = 0;
  }
}

uint32_t wr_gen_emit_operation(wr_gen *gen, const operation *row, uint32_t type,
                               wr_words operands) {
  const char *set = set_name(row);
  uint32_t result = !set ? wr_gen_emit(gen, row->opcode, type, operands)
                         : wr_gen_emit_extended(gen, set, row->opcode, type, operands);
  return wr_gen_set_span(gen, result, span_of(gen, row->span, operands));
}

uint32_t wr_gen_operation(wr_gen *gen, uint32_t type) {
  const operation *row = wr_gen_choose_operation(gen, type);
  return row ? wr_gen_emit_operation(gen, row, type, operands_for(gen, row, type)) : 0;
}
