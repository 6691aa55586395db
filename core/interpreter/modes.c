// How each op computes: what its decorations and the float controls of the entry point demand and
// allow. The lists of instructions are those of Vulkan's "Precision and Operation of SPIR-V
// Instructions".
#include "core/interpreter/program.h"

enum {
  SPECIALS = WR_MODE_SPECIALS_PRESERVE,
  PRESERVE = WR_MODE_DENORM_PRESERVE,
  FLUSH = WR_MODE_DENORM_FLUSH,
  ROUNDING = WR_MODE_ROUND_EVEN | WR_MODE_ROUND_ZERO,
};

static uint16_t float_mode_of(uint32_t execution_mode) {
  switch (execution_mode) {
  case SpvExecutionModeDenormPreserve: return PRESERVE;
  case SpvExecutionModeDenormFlushToZero: return FLUSH;
  case SpvExecutionModeSignedZeroInfNanPreserve: return SPECIALS;
  case SpvExecutionModeRoundingModeRTE: return WR_MODE_ROUND_EVEN;
  case SpvExecutionModeRoundingModeRTZ: return WR_MODE_ROUND_ZERO;
  default: return 0;
  }
}

static bool is_float(const wr_type *type) { return type->kind == WR_FIELD_FLOAT; }

void wr_decode_float_mode(wr_program *program, const wr_instruction *execution_mode) {
  uint32_t mode = wr_instruction_operand(execution_mode, 1);
  uint32_t target = wr_instruction_operand(execution_mode, 2);
  if (target <= 64) program->float_modes[target / 32] |= float_mode_of(mode);
  if (mode != SpvExecutionModeFPFastMathDefault) return;
  program->has_fast_math_default = true;
  if (is_float(wr_program_type(program, target)))
    program->fast_math_flags[wr_program_type(program, target)->width / 32] =
        (uint32_t)wr_program_constant(program, wr_instruction_operand(execution_mode, 3));
}

static uint16_t controls_of_glsl(uint32_t opcode) {
  switch (opcode) {
  case GLSLstd450FAbs:
  case GLSLstd450Radians:
  case GLSLstd450Degrees:
  case GLSLstd450FMin:
  case GLSLstd450FMax:
  case GLSLstd450FClamp:
  case GLSLstd450FMix:
  case GLSLstd450Fma:
  case GLSLstd450NMin:
  case GLSLstd450NMax:
  case GLSLstd450NClamp: return PRESERVE | FLUSH;
  case GLSLstd450FSign: return PRESERVE;
  case GLSLstd450Ldexp:
  case GLSLstd450Frexp:
  case GLSLstd450FrexpStruct: return 0;
  default: return FLUSH;
  }
}

// The execution modes that bind an instruction, besides those for rounding.
static uint16_t controls_of(const wr_program *program, const wr_op *op) {
  uint32_t opcode = op->opcode;
  if (opcode == SpvOpExtInst)
    return wr_program_id(program, op->instruction->operands[0])->index == WR_IMPORT_GLSL
               ? controls_of_glsl(op->instruction->operands[1])
               : 0;
  if (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual) return SPECIALS | PRESERVE;
  if ((opcode >= SpvOpVectorTimesScalar && opcode <= SpvOpDot) ||
      (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse))
    return SPECIALS | PRESERVE | FLUSH;
  switch (opcode) {
  case SpvOpFConvert:
  case SpvOpFNegate:
  case SpvOpFAdd:
  case SpvOpFSub:
  case SpvOpFMul:
  case SpvOpGroupNonUniformFMin:
  case SpvOpGroupNonUniformFMax: return SPECIALS | PRESERVE | FLUSH;
  case SpvOpFDiv: return SPECIALS | FLUSH;
  case SpvOpFRem:
  case SpvOpFMod: return FLUSH;
  case SpvOpIsNan:
  case SpvOpIsInf: return SPECIALS;
  case SpvOpGroupNonUniformAllEqual: return SPECIALS | PRESERVE;
  case SpvOpSubgroupAllEqualKHR: return PRESERVE;
  default: return 0;
  }
}

// Between floats of two widths, the narrower one's modes count.
static uint16_t execution_modes(const wr_program *program, const wr_op *op,
                                const wr_type *operand) {
  if (op->type->encoding || operand->encoding) return 0;
  uint32_t width =
      WR_MIN(is_float(op->type) ? op->type->width : 64, is_float(operand) ? operand->width : 64);
  uint16_t modes = program->float_modes[width / 32];
  if (program->is_kernel) return modes;
  return modes ? modes & (controls_of(program, op) | ROUNDING) : 0;
}

// A type without a default has no flags, once any type has a default.
static uint16_t with_fast_math(const wr_program *program, const wr_op *op, const wr_type *operand,
                               uint16_t mode) {
  enum {
    REGROUPS = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask |
               SpvFPFastMathModeFastMask,
    IGNORES_SPECIALS = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask |
                       SpvFPFastMathModeNSZMask | SpvFPFastMathModeFastMask,
  };
  uint32_t id = op->instruction->result;
  bool is_decorated = wr_program_decorates(program, id, SpvDecorationFPFastMathMode);
  if (program->is_kernel) return is_decorated ? mode : mode | SPECIALS | PRESERVE;
  if (!is_decorated && !program->has_fast_math_default) return mode;
  uint32_t flags = (is_float(op->type) ? program->fast_math_flags[op->type->width / 32] : 0) |
                   (is_float(operand) ? program->fast_math_flags[operand->width / 32] : 0);
  flags = wr_program_decoration(program, id, SpvDecorationFPFastMathMode, flags);
  return (mode & ~SPECIALS) | (flags & IGNORES_SPECIALS ? 0 : SPECIALS) |
         (flags & REGROUPS ? 0 : WR_MODE_NO_CONTRACTION | WR_MODE_OPEN_TO_USERS);
}

static uint16_t with_rounding(const wr_program *program, const wr_op *op, uint16_t mode) {
  static const uint16_t roundings[] = {WR_MODE_ROUND_EVEN, WR_MODE_ROUND_ZERO, WR_MODE_ROUND_UP,
                                       WR_MODE_ROUND_DOWN};
  bool gives_float = op->type->kind == WR_FIELD_FLOAT || op->type->encoding;
  uint32_t rounding = wr_program_decoration(program, op->instruction->result,
                                            SpvDecorationFPRoundingMode, UINT32_MAX);
  if (rounding < WR_COUNT_OF(roundings) || !gives_float) mode &= ~ROUNDING;
  if (rounding < WR_COUNT_OF(roundings)) mode |= roundings[rounding];
  return rounding == SpvFPRoundingModeRTE && !gives_float ? mode | WR_MODE_INTEGER_ROUND_EVEN
                                                          : mode;
}

bool wr_op_is_relaxed(const wr_program *program, const wr_op *op) {
  return program->options.relax_floats ||
         wr_program_decorates(program, op->instruction->result, SpvDecorationRelaxedPrecision);
}

static uint16_t float_mode(const wr_program *program, const wr_op *op, const wr_type *operand) {
  uint16_t mode = execution_modes(program, op, operand);
  mode = with_rounding(program, op, with_fast_math(program, op, operand, mode));
  if (wr_program_decorates(program, op->instruction->result, SpvDecorationNoContraction))
    mode |= WR_MODE_NO_CONTRACTION;
  return wr_op_is_relaxed(program, op) ? mode | WR_MODE_RELAXED : mode;
}

uint16_t wr_op_mode(const wr_program *program, const wr_op *op) {
  uint32_t id = op->instruction->result;
  const wr_type *operand = wr_op_operand_type(program, op, op->company == WR_WITH_SCOPE);
  uint16_t mode = (program->options.fill_undefined ? WR_MODE_FILL : 0) |
                  (program->options.for_device ? WR_MODE_DEVICE : 0);
  if ((program->is_kernel && wr_program_decorates(program, id, SpvDecorationSaturatedConversion)) ||
      (op->type->encoding &&
       wr_program_decorates(program, id, SpvDecorationSaturatedToLargestFloat8NormalConversionEXT)))
    mode |= WR_MODE_SATURATE;
  bool has_floats =
      op->type->kind == WR_FIELD_FLOAT || op->type->encoding || operand->kind == WR_FIELD_FLOAT;
  return has_floats ? mode | float_mode(program, op, operand) : mode;
}
