#include "core/numeric/operations.h"

#include "core/numeric/families.h"

static const struct {
  const char *name;
  unsigned operand_count;
} descriptions[WR_OP_COUNT] = {
#define DESCRIBE(name, operand_count) [WR_OP_##name] = {#name, operand_count},
    WR_OPERATIONS(DESCRIBE)
#undef DESCRIBE
};

// Each operation is in one of these two tables.
static wr_family *const families[WR_OP_COUNT] = {
    [WR_OP_SNegate] = wr_integer_arithmetic,
    [WR_OP_IAdd] = wr_integer_arithmetic,
    [WR_OP_ISub] = wr_integer_arithmetic,
    [WR_OP_IMul] = wr_integer_arithmetic,
    [WR_OP_IMad] = wr_integer_arithmetic,
    [WR_OP_SAbs] = wr_integer_arithmetic,
    [WR_OP_SSign] = wr_integer_arithmetic,
    [WR_OP_SMul24] = wr_integer_narrow_product,
    [WR_OP_UMul24] = wr_integer_narrow_product,
    [WR_OP_SMad24] = wr_integer_narrow_product,
    [WR_OP_UMad24] = wr_integer_narrow_product,
    [WR_OP_UDiv] = wr_integer_division,
    [WR_OP_SDiv] = wr_integer_division,
    [WR_OP_UMod] = wr_integer_division,
    [WR_OP_SRem] = wr_integer_division,
    [WR_OP_SMod] = wr_integer_division,
    [WR_OP_IEqual] = wr_integer_comparison,
    [WR_OP_INotEqual] = wr_integer_comparison,
    [WR_OP_UGreaterThan] = wr_integer_comparison,
    [WR_OP_SGreaterThan] = wr_integer_comparison,
    [WR_OP_UGreaterThanEqual] = wr_integer_comparison,
    [WR_OP_SGreaterThanEqual] = wr_integer_comparison,
    [WR_OP_ULessThan] = wr_integer_comparison,
    [WR_OP_SLessThan] = wr_integer_comparison,
    [WR_OP_ULessThanEqual] = wr_integer_comparison,
    [WR_OP_SLessThanEqual] = wr_integer_comparison,
    [WR_OP_UMin] = wr_integer_choice,
    [WR_OP_SMin] = wr_integer_choice,
    [WR_OP_UMax] = wr_integer_choice,
    [WR_OP_SMax] = wr_integer_choice,
    [WR_OP_UClamp] = wr_integer_choice,
    [WR_OP_SClamp] = wr_integer_choice,
    [WR_OP_Carry] = wr_integer_extended,
    [WR_OP_Borrow] = wr_integer_extended,
    [WR_OP_UMulHigh] = wr_integer_extended,
    [WR_OP_SMulHigh] = wr_integer_extended,
    [WR_OP_UAddSat] = wr_integer_extended,
    [WR_OP_SAddSat] = wr_integer_extended,
    [WR_OP_USubSat] = wr_integer_extended,
    [WR_OP_SSubSat] = wr_integer_extended,
    [WR_OP_UMadHigh] = wr_integer_extended,
    [WR_OP_SMadHigh] = wr_integer_extended,
    [WR_OP_UMadSat] = wr_integer_extended,
    [WR_OP_SMadSat] = wr_integer_extended,
    [WR_OP_UAbsDiff] = wr_integer_extended,
    [WR_OP_SAbsDiff] = wr_integer_extended,
    [WR_OP_UHalfAdd] = wr_integer_extended,
    [WR_OP_SHalfAdd] = wr_integer_extended,
    [WR_OP_URoundedHalfAdd] = wr_integer_extended,
    [WR_OP_SRoundedHalfAdd] = wr_integer_extended,
    [WR_OP_BitCount] = wr_integer_counting,
    [WR_OP_FindILsb] = wr_integer_counting,
    [WR_OP_FindSMsb] = wr_integer_counting,
    [WR_OP_FindUMsb] = wr_integer_counting,
    [WR_OP_CountLeadingZeros] = wr_integer_counting,
    [WR_OP_CountTrailingZeros] = wr_integer_counting,
    [WR_OP_SatConvertSToU] = wr_integer_saturating_conversion,
    [WR_OP_SatConvertUToS] = wr_integer_saturating_conversion,
    [WR_OP_BitwiseOr] = wr_bits_logic,
    [WR_OP_BitwiseXor] = wr_bits_logic,
    [WR_OP_BitwiseAnd] = wr_bits_logic,
    [WR_OP_Not] = wr_bits_logic,
    [WR_OP_LogicalEqual] = wr_bits_logic,
    [WR_OP_LogicalNotEqual] = wr_bits_logic,
    [WR_OP_LogicalOr] = wr_bits_logic,
    [WR_OP_LogicalAnd] = wr_bits_logic,
    [WR_OP_LogicalNot] = wr_bits_logic,
    [WR_OP_BitSelect] = wr_bits_logic,
    [WR_OP_ShiftRightLogical] = wr_bits_shift,
    [WR_OP_ShiftRightArithmetic] = wr_bits_shift,
    [WR_OP_ShiftLeftLogical] = wr_bits_shift,
    [WR_OP_Rotate] = wr_bits_shift,
    [WR_OP_BitFieldInsert] = wr_bits_field,
    [WR_OP_BitFieldSExtract] = wr_bits_field,
    [WR_OP_BitFieldUExtract] = wr_bits_field,
    [WR_OP_BitReverse] = wr_bits_move,
    [WR_OP_UConvert] = wr_bits_move,
    [WR_OP_SConvert] = wr_bits_move,
    [WR_OP_Identity] = wr_bits_move,
    [WR_OP_Select] = wr_bits_select,
    [WR_OP_FAdd] = wr_float_arithmetic,
    [WR_OP_FSub] = wr_float_arithmetic,
    [WR_OP_FMul] = wr_float_arithmetic,
    [WR_OP_FDiv] = wr_float_arithmetic,
    [WR_OP_FOrdEqual] = wr_float_comparison,
    [WR_OP_FUnordEqual] = wr_float_comparison,
    [WR_OP_FOrdNotEqual] = wr_float_comparison,
    [WR_OP_FUnordNotEqual] = wr_float_comparison,
    [WR_OP_FOrdLessThan] = wr_float_comparison,
    [WR_OP_FUnordLessThan] = wr_float_comparison,
    [WR_OP_FOrdGreaterThan] = wr_float_comparison,
    [WR_OP_FUnordGreaterThan] = wr_float_comparison,
    [WR_OP_FOrdLessThanEqual] = wr_float_comparison,
    [WR_OP_FUnordLessThanEqual] = wr_float_comparison,
    [WR_OP_FOrdGreaterThanEqual] = wr_float_comparison,
    [WR_OP_FUnordGreaterThanEqual] = wr_float_comparison,
    [WR_OP_LessOrGreater] = wr_float_comparison,
    [WR_OP_Ordered] = wr_float_comparison,
    [WR_OP_Unordered] = wr_float_comparison,
    [WR_OP_IsNan] = wr_float_class,
    [WR_OP_IsInf] = wr_float_class,
    [WR_OP_IsFinite] = wr_float_class,
    [WR_OP_IsNormal] = wr_float_class,
    [WR_OP_SignBitSet] = wr_float_class,
    [WR_OP_ConvertFToU] = wr_float_to_integer,
    [WR_OP_ConvertFToS] = wr_float_to_integer,
    [WR_OP_ConvertSToF] = wr_float_from_integer,
    [WR_OP_ConvertUToF] = wr_float_from_integer,
    [WR_OP_FConvert] = wr_float_to_float,
    [WR_OP_QuantizeToF16] = wr_float_quantize,
    [WR_OP_Ldexp] = wr_float_scaling,
    [WR_OP_FrexpSignificand] = wr_float_scaling,
    [WR_OP_FrexpExponent] = wr_float_scaling,
};

static wr_real_family *const real_families[WR_OP_COUNT] = {
    [WR_OP_Reciprocal] = wr_real_formula,
    [WR_OP_FRem] = wr_real_formula,
    [WR_OP_FMod] = wr_real_formula,
    [WR_OP_FMix] = wr_real_formula,
    [WR_OP_SmoothStep] = wr_real_formula,
    [WR_OP_Fma] = wr_real_formula,
    [WR_OP_Radians] = wr_real_formula,
    [WR_OP_Degrees] = wr_real_formula,
    [WR_OP_FusedMultiplyAdd] = wr_real_formula,
    [WR_OP_FDim] = wr_real_formula,
    [WR_OP_Round] = wr_real_rounding,
    [WR_OP_RoundEven] = wr_real_rounding,
    [WR_OP_RoundAway] = wr_real_rounding,
    [WR_OP_Trunc] = wr_real_rounding,
    [WR_OP_Floor] = wr_real_rounding,
    [WR_OP_Ceil] = wr_real_rounding,
    [WR_OP_Fract] = wr_real_rounding,
    [WR_OP_ModfFraction] = wr_real_rounding,
    [WR_OP_FSign] = wr_real_rounding,
    [WR_OP_Step] = wr_real_rounding,
    [WR_OP_FMin] = wr_real_choice,
    [WR_OP_FMax] = wr_real_choice,
    [WR_OP_FClamp] = wr_real_choice,
    [WR_OP_NMin] = wr_real_choice,
    [WR_OP_NMax] = wr_real_choice,
    [WR_OP_NClamp] = wr_real_choice,
    [WR_OP_Saturate] = wr_real_choice,
    [WR_OP_FNegate] = wr_real_sign,
    [WR_OP_FAbs] = wr_real_sign,
    [WR_OP_CopySign] = wr_real_sign,
    [WR_OP_Sin] = wr_real_elementary,
    [WR_OP_Cos] = wr_real_elementary,
    [WR_OP_Atan] = wr_real_elementary,
    [WR_OP_Exp] = wr_real_elementary,
    [WR_OP_Exp2] = wr_real_elementary,
    [WR_OP_Exp10] = wr_real_elementary,
    [WR_OP_Expm1] = wr_real_elementary,
    [WR_OP_Log] = wr_real_elementary,
    [WR_OP_Log2] = wr_real_elementary,
    [WR_OP_Log10] = wr_real_elementary,
    [WR_OP_Log1p] = wr_real_elementary,
    [WR_OP_Sqrt] = wr_real_elementary,
    [WR_OP_InverseSqrt] = wr_real_elementary,
    [WR_OP_Cbrt] = wr_real_elementary,
    [WR_OP_Tan] = wr_real_inherited,
    [WR_OP_Asin] = wr_real_inherited,
    [WR_OP_Acos] = wr_real_inherited,
    [WR_OP_Sinh] = wr_real_inherited,
    [WR_OP_Cosh] = wr_real_inherited,
    [WR_OP_Tanh] = wr_real_inherited,
    [WR_OP_Asinh] = wr_real_inherited,
    [WR_OP_Acosh] = wr_real_inherited,
    [WR_OP_Atanh] = wr_real_inherited,
    [WR_OP_Hypot] = wr_real_inherited,
    [WR_OP_Pow] = wr_real_power,
    [WR_OP_SignedPow] = wr_real_power,
    [WR_OP_Atan2] = wr_real_angle,
};

unsigned wr_operation_operand_count(wr_operation operation) {
  return descriptions[operation].operand_count;
}

const char *wr_operation_name(wr_operation operation) { return descriptions[operation].name; }

wr_scalar wr_operate(wr_arithmetic *arithmetic, wr_operation operation, const wr_scalar *operands) {
  if (arithmetic->mode & WR_MODE_DENORM_FLUSH)
    return wr_operate_flushing(arithmetic, operation, operands);
  if (families[operation]) return families[operation](arithmetic, operation, operands);
  wr_float_format format = wr_float_format_of(arithmetic->width, arithmetic->mode);
  wr_real reals[3];
  for (unsigned i = 0; i < descriptions[operation].operand_count; i++)
    reals[i] = wr_real_unpack(&format, &operands[i]);
  wr_real result = real_families[operation](&format, operation, reals);
  return wr_real_pack(&format, result, arithmetic->fill);
}

wr_scalar wr_scalar_relax(wr_scalar value) {
  if (wr_scalar_is_undefined(value)) return value;
  wr_float_format format = wr_float_format_of(32, WR_MODE_RELAXED);
  wr_real real = wr_real_unpack(&format, &value);
  return real.state || real.error ? wr_real_pack(&format, real, 0) : value;
}
