// Every operation on scalars, for all widths. Names and meanings are SPIR-V's.
#pragma once

#include "core/numeric/scalar.h"

// clang-format off
// X(NAME, OPERAND COUNT), where SpvOpNAME is the instruction.
#define WR_CORE_OPERATIONS(X) \
  X(SNegate, 1) X(IAdd, 2) X(ISub, 2) X(IMul, 2) X(UDiv, 2) X(SDiv, 2) X(UMod, 2) X(SRem, 2) \
  X(SMod, 2) X(ShiftRightLogical, 2) X(ShiftRightArithmetic, 2) X(ShiftLeftLogical, 2) \
  X(BitwiseOr, 2) X(BitwiseXor, 2) X(BitwiseAnd, 2) X(Not, 1) X(BitFieldInsert, 4) \
  X(BitFieldSExtract, 3) X(BitFieldUExtract, 3) X(BitReverse, 1) X(BitCount, 1) \
  X(LogicalEqual, 2) X(LogicalNotEqual, 2) X(LogicalOr, 2) X(LogicalAnd, 2) X(LogicalNot, 1) \
  X(IEqual, 2) X(INotEqual, 2) X(UGreaterThan, 2) X(SGreaterThan, 2) X(UGreaterThanEqual, 2) \
  X(SGreaterThanEqual, 2) X(ULessThan, 2) X(SLessThan, 2) X(ULessThanEqual, 2) \
  X(SLessThanEqual, 2) X(UConvert, 1) X(SConvert, 1) X(SatConvertSToU, 1) X(SatConvertUToS, 1) \
  X(FNegate, 1) X(FAdd, 2) X(FSub, 2) X(FMul, 2) X(FDiv, 2) X(FRem, 2) X(FMod, 2) \
  X(FOrdEqual, 2) X(FUnordEqual, 2) X(FOrdNotEqual, 2) X(FUnordNotEqual, 2) X(FOrdLessThan, 2) \
  X(FUnordLessThan, 2) X(FOrdGreaterThan, 2) X(FUnordGreaterThan, 2) X(FOrdLessThanEqual, 2) \
  X(FUnordLessThanEqual, 2) X(FOrdGreaterThanEqual, 2) X(FUnordGreaterThanEqual, 2) \
  X(LessOrGreater, 2) X(Ordered, 2) X(Unordered, 2) X(IsNan, 1) X(IsInf, 1) X(IsFinite, 1) \
  X(IsNormal, 1) X(SignBitSet, 1) X(ConvertFToU, 1) X(ConvertFToS, 1) X(ConvertSToF, 1) \
  X(ConvertUToF, 1) X(FConvert, 1) X(QuantizeToF16, 1)

// The same for GLSLstd450NAME. The rest of that set is below, and in vectors.h.
#define WR_GLSL_OPERATIONS(X) \
  X(Round, 1) X(RoundEven, 1) X(Trunc, 1) X(FAbs, 1) X(SAbs, 1) X(FSign, 1) X(SSign, 1) \
  X(Floor, 1) X(Ceil, 1) X(Fract, 1) X(Radians, 1) X(Degrees, 1) X(Sin, 1) X(Cos, 1) X(Tan, 1) \
  X(Asin, 1) X(Acos, 1) X(Atan, 1) X(Sinh, 1) X(Cosh, 1) X(Tanh, 1) X(Asinh, 1) X(Acosh, 1) \
  X(Atanh, 1) X(Atan2, 2) X(Pow, 2) X(Exp, 1) X(Log, 1) X(Exp2, 1) X(Log2, 1) X(Sqrt, 1) \
  X(InverseSqrt, 1) X(FMin, 2) X(UMin, 2) X(SMin, 2) X(FMax, 2) X(UMax, 2) X(SMax, 2) \
  X(FClamp, 3) X(UClamp, 3) X(SClamp, 3) X(FMix, 3) X(Step, 2) X(SmoothStep, 3) X(Fma, 3) \
  X(Ldexp, 2) X(FindILsb, 1) X(FindSMsb, 1) X(FindUMsb, 1) X(NMin, 2) X(NMax, 2) X(NClamp, 3)

#define WR_OTHER_OPERATIONS(X) \
  /* OpSelect on one component. `width` is that of the values. */ \
  X(Select, 3) \
  /* The second members of OpIAddCarry, OpISubBorrow, OpUMulExtended and OpSMulExtended. */ \
  X(Carry, 2) X(Borrow, 2) X(UMulHigh, 2) X(SMulHigh, 2) \
  /* The two results of Modf (the whole part is Trunc) and of Frexp. */ \
  X(ModfFraction, 1) X(FrexpSignificand, 1) X(FrexpExponent, 1) \
  /* For OpenCL.std, HLSL and the saturating dot products. */ \
  X(Log10, 1) X(Exp10, 1) X(Cbrt, 1) X(Expm1, 1) X(Log1p, 1) X(Hypot, 2) X(CopySign, 2) \
  X(FDim, 2) X(RoundAway, 1) X(Reciprocal, 1) X(Saturate, 1) X(SignedPow, 2) \
  X(CountLeadingZeros, 1) X(CountTrailingZeros, 1) X(Rotate, 2) X(UAddSat, 2) X(SAddSat, 2) \
  X(USubSat, 2) X(SSubSat, 2) X(UAbsDiff, 2) X(SAbsDiff, 2) X(UHalfAdd, 2) X(SHalfAdd, 2) \
  X(URoundedHalfAdd, 2) X(SRoundedHalfAdd, 2) X(IMad, 3) X(BitSelect, 3) X(Identity, 1) \
  /* OpFmaKHR, which rounds once. */ \
  X(FusedMultiplyAdd, 3) X(SMul24, 2) X(UMul24, 2) X(SMad24, 3) X(UMad24, 3) \
  X(SMadHigh, 3) X(UMadHigh, 3) X(SMadSat, 3) X(UMadSat, 3)

// X(NAME, OPERATION), where OpenCLstd_NAME is the instruction.
#define WR_OPENCL_OPERATIONS(X) \
  X(Acos, Acos) X(Acosh, Acosh) X(Asin, Asin) X(Asinh, Asinh) X(Atan, Atan) X(Atan2, Atan2) \
  X(Atanh, Atanh) X(Cbrt, Cbrt) X(Ceil, Ceil) X(Copysign, CopySign) X(Cos, Cos) X(Cosh, Cosh) \
  X(Exp, Exp) X(Exp2, Exp2) X(Exp10, Exp10) X(Expm1, Expm1) X(Fabs, FAbs) X(Fdim, FDim) \
  X(Floor, Floor) X(Fma, Fma) X(Fmax, NMax) X(Fmin, NMin) X(Fmod, FRem) X(Hypot, Hypot) \
  X(Ldexp, Ldexp) X(Log, Log) X(Log2, Log2) X(Log10, Log10) X(Log1p, Log1p) X(Mad, Fma) \
  X(Pow, SignedPow) X(Powr, Pow) X(Rint, RoundEven) X(Round, RoundAway) X(Rsqrt, InverseSqrt) \
  X(Sin, Sin) X(Sinh, Sinh) X(Sqrt, Sqrt) X(Tan, Tan) X(Tanh, Tanh) X(Trunc, Trunc) \
  X(Native_cos, Cos) X(Native_divide, FDiv) X(Native_exp, Exp) X(Native_exp2, Exp2) \
  X(Native_exp10, Exp10) X(Native_log, Log) X(Native_log2, Log2) X(Native_log10, Log10) \
  X(Native_powr, Pow) X(Native_recip, Reciprocal) X(Native_rsqrt, InverseSqrt) \
  X(Native_sin, Sin) X(Native_sqrt, Sqrt) X(Native_tan, Tan) X(FClamp, NClamp) \
  X(Degrees, Degrees) X(FMax_common, FMax) X(FMin_common, FMin) X(Mix, FMix) \
  X(Radians, Radians) X(Step, Step) X(Smoothstep, SmoothStep) X(Sign, FSign) X(SAbs, SAbs) \
  X(UAbs, Identity) X(SAbs_diff, SAbsDiff) X(UAbs_diff, UAbsDiff) X(SAdd_sat, SAddSat) \
  X(UAdd_sat, UAddSat) X(SSub_sat, SSubSat) X(USub_sat, USubSat) X(SHadd, SHalfAdd) \
  X(UHadd, UHalfAdd) X(SRhadd, SRoundedHalfAdd) X(URhadd, URoundedHalfAdd) X(SClamp, SClamp) \
  X(UClamp, UClamp) X(Clz, CountLeadingZeros) X(Ctz, CountTrailingZeros) X(SMax, SMax) \
  X(UMax, UMax) X(SMin, SMin) X(UMin, UMin) X(SMul_hi, SMulHigh) X(UMul_hi, UMulHigh) \
  X(Rotate, Rotate) X(Popcount, BitCount) X(SMad24, SMad24) X(UMad24, UMad24) \
  X(SMul24, SMul24) X(UMul24, UMul24) X(Bitselect, BitSelect) X(SMad_hi, SMadHigh) \
  X(UMad_hi, UMadHigh) X(SMad_sat, SMadSat) X(UMad_sat, UMadSat)

// clang-format on
#define WR_OPERATIONS(X) WR_CORE_OPERATIONS(X) WR_GLSL_OPERATIONS(X) WR_OTHER_OPERATIONS(X)

typedef enum {
  WR_OP_NONE,
#define WR_OPERATION_ENUMERATOR(name, operand_count) WR_OP_##name,
  WR_OPERATIONS(WR_OPERATION_ENUMERATOR)
#undef WR_OPERATION_ENUMERATOR
      WR_OP_COUNT
} wr_operation;

enum {
  WR_MODE_NO_CONTRACTION = 1 << 0,
  WR_MODE_RELAXED = 1 << 1, // RelaxedPrecision. It acts on 32-bit floats only.
  // Float controls. For a conversion between floats, pass those of the narrower type.
  WR_MODE_DENORM_PRESERVE = 1 << 2,
  WR_MODE_DENORM_FLUSH = 1 << 3,
  WR_MODE_SPECIALS_PRESERVE = 1 << 4, // SignedZeroInfNanPreserve; kernels have this and denormals.
  // An execution mode, or the FPRoundingMode of a conversion.
  WR_MODE_ROUND_EVEN = 1 << 5,
  WR_MODE_ROUND_ZERO = 1 << 6,
  WR_MODE_ROUND_UP = 1 << 7,
  WR_MODE_ROUND_DOWN = 1 << 8,
  WR_MODE_SATURATE = 1 << 9, // SaturatedConversion, and its like for 8-bit floats.
  // A device is the judge: OpSRem and OpSMod of a negative operand are undefined, and a
  // NoContraction operation may round either way.
  WR_MODE_DEVICE = 1 << 10,
  // An undefined result, such as that of an over-wide shift, is the defined value `fill` instead.
  WR_MODE_FILL = 1 << 11,
  // FPRoundingMode RTE on a conversion to an integer, which the execution mode does not reach.
  WR_MODE_INTEGER_ROUND_EVEN = 1 << 12,
  // The decorations that make an overflow undefined behaviour. The result is still the wrapped one.
  WR_MODE_NO_SIGNED_WRAP = 1 << 13,
  WR_MODE_NO_UNSIGNED_WRAP = 1 << 14,
  // With NO_CONTRACTION: the operation rounds as written, but one that uses its result and lacks
  // NO_CONTRACTION may take it in unrounded. That is how FPFastMathMode works.
  WR_MODE_OPEN_TO_USERS = 1 << 15,
};

typedef enum {
  WR_FAULT_NONE,
  WR_FAULT_UNCERTAIN, // It has undefined behaviour in some evaluations of its floats.
  WR_FAULT_UNDEFINED_BEHAVIOR,
} wr_fault;

// How one instruction computes, and what went wrong.
typedef struct {
  uint8_t width; // Of the first operand.
  // Of the result: read only by conversions, BitCount, FrexpExponent and the integer dot product.
  uint8_t result_width;
  uint8_t second_width; // Of Ldexp's exponent; 0 means 32.
  uint16_t mode;        // WR_MODE_ flags.
  uint64_t fill;
  // Operations set these two and never clear them.
  wr_fault fault;
  const char *fault_reason; // A literal: "division by zero".
} wr_arithmetic;

unsigned wr_operation_operand_count(wr_operation operation);
const char *wr_operation_name(wr_operation operation);

// Booleans are 0 and 1. Shift counts, and the offsets and counts of bit fields, have any width.
// Where all operands are known, a caller in a hurry may do plain integer operations itself.
wr_scalar wr_operate(wr_arithmetic *arithmetic, wr_operation operation, const wr_scalar *operands);

static inline wr_scalar wr_operate1(wr_arithmetic *arithmetic, wr_operation operation,
                                    wr_scalar a) {
  return wr_operate(arithmetic, operation, &a);
}
static inline wr_scalar wr_operate2(wr_arithmetic *arithmetic, wr_operation operation, wr_scalar a,
                                    wr_scalar b) {
  return wr_operate(arithmetic, operation, (wr_scalar[]){a, b});
}
static inline wr_scalar wr_operate3(wr_arithmetic *arithmetic, wr_operation operation, wr_scalar a,
                                    wr_scalar b, wr_scalar c) {
  return wr_operate(arithmetic, operation, (wr_scalar[]){a, b, c});
}

// A 32-bit float that a RelaxedPrecision instruction only moves (a load, store, phi, extract,
// construct, shuffle, copy or sample): it may have been rounded to half precision.
wr_scalar wr_scalar_relax(wr_scalar value);
