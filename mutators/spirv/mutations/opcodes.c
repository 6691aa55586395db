// Mutations that exchange an opcode for another with the same operand and result types.
#include "mutators/spirv/mutations/mutator.h"

typedef uint32_t family[16]; // Ends at the first zero.

static const family CORE_FAMILIES[] = {
    {SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseAnd, SpvOpBitwiseOr, SpvOpBitwiseXor, SpvOpSDiv,
     SpvOpUDiv, SpvOpSRem, SpvOpSMod, SpvOpUMod},
    {SpvOpShiftLeftLogical, SpvOpShiftRightLogical, SpvOpShiftRightArithmetic},
    {SpvOpSNegate, SpvOpNot},
    {SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv, SpvOpFRem, SpvOpFMod},
    {SpvOpIEqual, SpvOpINotEqual, SpvOpULessThan, SpvOpULessThanEqual, SpvOpUGreaterThan,
     SpvOpUGreaterThanEqual, SpvOpSLessThan, SpvOpSLessThanEqual, SpvOpSGreaterThan,
     SpvOpSGreaterThanEqual},
    {SpvOpFOrdEqual, SpvOpFOrdNotEqual, SpvOpFOrdLessThan, SpvOpFOrdLessThanEqual,
     SpvOpFOrdGreaterThan, SpvOpFOrdGreaterThanEqual, SpvOpFUnordEqual, SpvOpFUnordNotEqual,
     SpvOpFUnordLessThan, SpvOpFUnordLessThanEqual, SpvOpFUnordGreaterThan,
     SpvOpFUnordGreaterThanEqual},
    {SpvOpLogicalAnd, SpvOpLogicalOr, SpvOpLogicalEqual, SpvOpLogicalNotEqual},
    {SpvOpAny, SpvOpAll},
    {SpvOpIsNan, SpvOpIsInf},
    {SpvOpConvertSToF, SpvOpConvertUToF},
    {SpvOpSConvert, SpvOpUConvert},
    {SpvOpBitFieldSExtract, SpvOpBitFieldUExtract},
    {SpvOpIAddCarry, SpvOpISubBorrow},
    {SpvOpAccessChain, SpvOpInBoundsAccessChain},
    {SpvOpDPdx, SpvOpDPdy, SpvOpFwidth},
    {SpvOpAtomicIAdd, SpvOpAtomicISub, SpvOpAtomicSMin, SpvOpAtomicUMin, SpvOpAtomicSMax,
     SpvOpAtomicUMax, SpvOpAtomicAnd, SpvOpAtomicOr, SpvOpAtomicXor},
    {SpvOpAtomicIIncrement, SpvOpAtomicIDecrement},
};

static const family GLSL_FAMILIES[] = {
    {GLSLstd450Round, GLSLstd450RoundEven, GLSLstd450Trunc, GLSLstd450FAbs, GLSLstd450FSign,
     GLSLstd450Floor, GLSLstd450Ceil, GLSLstd450Fract, GLSLstd450Sqrt, GLSLstd450Normalize},
    {GLSLstd450Sin, GLSLstd450Cos, GLSLstd450Tan, GLSLstd450Atan, GLSLstd450Exp, GLSLstd450Exp2,
     GLSLstd450Log, GLSLstd450Log2, GLSLstd450Radians, GLSLstd450Degrees, GLSLstd450Tanh},
    {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450NMin, GLSLstd450NMax, GLSLstd450Step,
     GLSLstd450Reflect},
    {GLSLstd450Pow, GLSLstd450Atan2},
    {GLSLstd450FClamp, GLSLstd450NClamp, GLSLstd450FMix, GLSLstd450Fma, GLSLstd450SmoothStep,
     GLSLstd450FaceForward},
    {GLSLstd450SAbs, GLSLstd450SSign},
    {GLSLstd450FindSMsb, GLSLstd450FindUMsb},
    {GLSLstd450UMin, GLSLstd450SMin, GLSLstd450UMax, GLSLstd450SMax},
    {GLSLstd450UClamp, GLSLstd450SClamp},
};

// Another member of the opcode's family, or 0.
static uint32_t pick_relative(wr_random *random, const family *families, size_t count,
                              uint32_t opcode) {
  for (size_t i = 0; i < count; i++) {
    size_t size = 0, own = SIZE_MAX;
    for (; families[i][size]; size++) {
      if (families[i][size] == opcode) own = size;
    }
    if (own != SIZE_MAX) return families[i][(own + 1 + wr_random_below(random, size - 1)) % size];
  }
  return 0;
}

static bool divides(uint32_t opcode) {
  return opcode == SpvOpSDiv || opcode == SpvOpUDiv || opcode == SpvOpSRem || opcode == SpvOpSMod ||
         opcode == SpvOpUMod;
}

static bool signs_allow(const wr_module *module, const wr_instruction *instruction,
                        uint32_t opcode) {
  bool is_unsigned = !wr_type_is_signed(module, instruction->type);
  if (opcode == SpvOpUConvert) return is_unsigned;
  if (opcode != SpvOpUDiv && opcode != SpvOpUMod) return true;
  return is_unsigned && wr_type_of(module, instruction->operands[0]) == instruction->type;
}

static bool promises_no_wrap(const wr_mutator *mutator, uint32_t id) {
  return wr_decorations_has(&mutator->decorations, id, WR_NO_MEMBER, SpvDecorationNoSignedWrap) ||
         wr_decorations_has(&mutator->decorations, id, WR_NO_MEMBER, SpvDecorationNoUnsignedWrap);
}

// A cooperative matrix has only some members of a family.
static bool has_whole_families(const wr_module *module, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(module, type);
  return opcode == SpvOpTypePointer || opcode == SpvOpTypeStruct || wr_is_simple(module, type);
}

bool wr_change_opcode(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *instruction = site->instruction;
  uint32_t opcode = pick_relative(mutator->random, CORE_FAMILIES, WR_COUNT_OF(CORE_FAMILIES),
                                  instruction->opcode);
  if (!opcode || !has_whole_families(mutator->module, instruction->type) ||
      !wr_mutator_may_change_result(mutator, instruction->result) ||
      !signs_allow(mutator->module, instruction, opcode) ||
      promises_no_wrap(mutator, instruction->result))
    return false;
  if (divides(opcode)) {
    if (!wr_is_integer(mutator->module, instruction->type)) return false;
    instruction->operands[1] =
        wr_mutator_number(mutator, instruction->type, wr_random_between(mutator->random, 1, 9));
  }
  instruction->opcode = opcode;
  return true;
}

bool wr_change_extended_opcode(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *instruction = site->instruction;
  if (instruction->opcode != SpvOpExtInst || !wr_is_pure(mutator->module, instruction) ||
      !wr_mutator_may_change_result(mutator, instruction->result))
    return false;
  uint32_t opcode = pick_relative(mutator->random, GLSL_FAMILIES, WR_COUNT_OF(GLSL_FAMILIES),
                                  instruction->operands[1]);
  if (opcode) instruction->operands[1] = opcode;
  return opcode;
}

// a < b becomes b > a, and a + b becomes b + a.
bool wr_mirror_operation(wr_mutator *mutator, const wr_site *site) {
  static const uint32_t MIRRORS[][2] = {
      {SpvOpULessThan, SpvOpUGreaterThan},
      {SpvOpULessThanEqual, SpvOpUGreaterThanEqual},
      {SpvOpSLessThan, SpvOpSGreaterThan},
      {SpvOpSLessThanEqual, SpvOpSGreaterThanEqual},
      {SpvOpFOrdLessThan, SpvOpFOrdGreaterThan},
      {SpvOpFOrdLessThanEqual, SpvOpFOrdGreaterThanEqual},
      {SpvOpIEqual, SpvOpIEqual},
      {SpvOpINotEqual, SpvOpINotEqual},
      {SpvOpIAdd, SpvOpIAdd},
      {SpvOpIMul, SpvOpIMul},
      {SpvOpFAdd, SpvOpFAdd},
      {SpvOpFMul, SpvOpFMul},
      {SpvOpBitwiseAnd, SpvOpBitwiseAnd},
      {SpvOpBitwiseOr, SpvOpBitwiseOr},
      {SpvOpBitwiseXor, SpvOpBitwiseXor},
  };
  wr_instruction *instruction = site->instruction;
  for (size_t i = 0; i < 2 * WR_COUNT_OF(MIRRORS); i++) {
    if (MIRRORS[i / 2][i % 2] != instruction->opcode) continue;
    uint32_t left = instruction->operands[0], right = instruction->operands[1];
    if (left == right) return false;
    wr_instruction_rewrite(mutator->module, instruction, MIRRORS[i / 2][1 - i % 2],
                           WR_WORDS(right, left));
    return true;
  }
  return false;
}
