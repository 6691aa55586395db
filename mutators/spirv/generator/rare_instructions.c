// Instructions that few shaders have. Their results go straight to an output, so they may be
// undefined, and the grammar says what each must declare.
#include <spirv/unified1/OpenCL.std.h>

#include "core/base/text.h"
#include "core/spirv/newer_names.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"
#include "mutators/spirv/newer_capabilities.h"

// The result and each operand are a type, in the letters of wr_gen_type_from_letters. An operand
// may also be a digit for that constant, # and a digit for a literal, y for true, L for a long
// zero,
// * and a type for a pointer into the results, @ for one to the first of two there, or & and a type
// for a variable.
typedef struct {
  uint32_t first, last; // A range of opcodes.
  const char *result, *operands;
  uint32_t capability; // 0: the first that the grammar names.
  const char *stages;  // NULL: all but kernels.
} instruction_row;

#define ONE(name) SpvOp##name, SpvOp##name
#define RANGE(first, last) SpvOp##first, SpvOp##last
#define NEEDS(name) SpvCapability##name

static const instruction_row CORE[] = {
    {ONE(Nop), "", ""},
    {ONE(AssumeTrueKHR), "", "y"},
    {ONE(ExpectKHR), "u", "u 1"},
    {ONE(ReadClockKHR), "u2", "3"},
    {ONE(SubgroupBallotKHR), "u4", "b"},
    {ONE(SubgroupFirstInvocationKHR), "u", "u"},
    {ONE(SubgroupReadInvocationKHR), "f", "f 0"},
    {RANGE(SubgroupAllKHR, SubgroupAllEqualKHR), "b", "b"},
    {ONE(GroupNonUniformRotateKHR), "u", "3 u 0"},
    {ONE(GroupNonUniformQuadSwap), "u", "3 u 1"},
    {ONE(GroupNonUniformIAdd), "u", "3 #3 u 1", NEEDS(GroupNonUniformClustered)},
    {ONE(AtomicFAddEXT), "f", "*f 1 0 f", NEEDS(AtomicFloat32AddEXT)},
    {RANGE(AtomicFMinEXT, AtomicFMaxEXT), "f", "*f 1 0 f", NEEDS(AtomicFloat32MinMaxEXT)},
    {RANGE(AtomicSMin, AtomicXor), "l", "*l 1 0 l", NEEDS(Int64Atomics)},
    {ONE(ControlBarrier), "", "3 3 0", NEEDS(GroupNonUniform)},
    {ONE(ControlBarrier), "", "2 4 0", 0, "tesc"},
    {RANGE(EmitStreamVertex, EndStreamPrimitive), "", "0", 0, "geom"},
    {ONE(FmaKHR), "f2", "f2 f2 f2", WR_FUSED_MULTIPLY_ADD},
    {ONE(ArithmeticFenceEXT), "f", "f", WR_ARITHMETIC_FENCE},
    {RANGE(GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR), "b", "b", WR_QUAD_CONTROL,
     "frag"},
    {ONE(GroupIMulKHR), "u", "2 #0 u", 0, "kernel"},
    {ONE(GroupFMulKHR), "f", "2 #0 f", 0, "kernel"},
    {RANGE(GroupBitwiseAndKHR, GroupBitwiseXorKHR), "u", "2 #1 u", 0, "kernel"},
    {RANGE(GroupLogicalAndKHR, GroupLogicalXorKHR), "b", "2 #0 b", 0, "kernel"},
    {ONE(SignBitSet), "b", "f", 0, "kernel"},
    {ONE(LessOrGreater), "b", "f f", 0, "kernel"},
    {ONE(AtomicFlagTestAndSet), "b", "*u 1 0", 0, "kernel"},
    {ONE(AtomicFlagClear), "", "*u 1 0", 0, "kernel"},
    {RANGE(GroupAll, GroupAny), "b", "2 b", 0, "kernel"},
    {ONE(GroupBroadcast), "u", "2 u 0", 0, "kernel"},
    {ONE(GroupIAdd), "u", "2 #1 u", 0, "kernel"},
    {RANGE(GroupFAdd, GroupFMin), "f", "2 #0 f", 0, "kernel"},
    {RANGE(GroupUMin, GroupSMin), "u", "2 #0 u", 0, "kernel"},
    {ONE(GroupFMax), "f", "2 #0 f", 0, "kernel"},
    {RANGE(GroupUMax, GroupSMax), "u", "2 #2 u", 0, "kernel"},
};

static const instruction_row GLSL[] = {
    {GLSLstd450Acosh, GLSLstd450Atanh, "f", "f"},
    {GLSLstd450MatrixInverse, GLSLstd450MatrixInverse, "f2x2", "f2x2"},
    {GLSLstd450SmoothStep, GLSLstd450SmoothStep, "f", "f f f"},
    {GLSLstd450Frexp, GLSLstd450Frexp, "f", "f &i"},
    {GLSLstd450PackDouble2x32, GLSLstd450PackDouble2x32, "d", "u2"},
    {GLSLstd450UnpackDouble2x32, GLSLstd450UnpackDouble2x32, "u2", "d"},
};

// With no operands here, an instruction has as many of its result's type as the grammar gives it.
#define CL(first, last) OpenCLstd_##first, OpenCLstd_##last
static const instruction_row OPENCL[] = {
    {CL(Acos, Fmod), "f"},
    {CL(Hypot, Hypot), "f"},
    {CL(Log, Minmag), "f"},
    {CL(Nextafter, Pow), "f"},
    {CL(Powr, Remainder), "f"},
    {CL(Rint, Rint), "f"},
    {CL(Round, Sin), "f"},
    {CL(Sinh, Sign), "f"},
    {CL(Lgamma, Lgamma), "f"},
    {CL(Cross, Cross), "f3"},
    {CL(Distance, Fast_normalize), "f"},
    {CL(SAbs, USub_sat), "u"},
    {CL(Popcount, UMul24), "u"},
    {CL(Bitselect, Select), "u"},
    {CL(UAbs, UMad_hi), "u"},
    {CL(U_Upsample, S_Upsample), "l", "u u"},
    {CL(Fract, Fract), "f", "f &f"},
    {CL(Modf, Modf), "f", "f &f"},
    {CL(Sincos, Sincos), "f", "f &f"},
    {CL(Frexp, Frexp), "f", "f &u"},
    {CL(Vloadn, Vloadn), "u2", "L @u #2"},
    {CL(Vstoren, Vstoren), "", "u2 L @u"},
    {CL(Prefetch, Prefetch), "", "@u L"},
    {CL(Shuffle, Shuffle), "f2", "f4 u2"},
    {CL(Shuffle2, Shuffle2), "f2", "f2 f2 u2"},
    {CL(Ilogb, Ilogb), "u", "f"},
    {CL(Ldexp, Ldexp), "f", "f 2"},
    {CL(Pown, Pown), "f", "f 2"},
    {CL(Rootn, Rootn), "f", "f 2"},
    {CL(Nan, Nan), "f", "u"},
};

// 0 where there is no room for it. What a variable gets also goes to an output.
static uint32_t operand(wr_gen *gen, const char *word, wr_words *variables) {
  if (*word >= '0' && *word <= '9') return wr_gen_u32(gen, (uint32_t)(*word - '0'));
  if (*word == 'y') return wr_builder_constant(&gen->builder, gen->bool_type, 1);
  if (*word == 'L')
    return wr_builder_constant(&gen->builder, wr_gen_type_from_letters(gen, "l"), 0);
  uint32_t type = wr_gen_type_from_letters(gen, word + (strchr("*@&", *word) != NULL));
  if (*word == '@') {
    wr_gen_place *pair =
        wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, wr_gen_array_type(gen, type, 2));
    if (!pair) return 0;
    uint32_t pointer = wr_builder_type_pointer(&gen->builder, pair->storage, type);
    return WR_EMIT(gen, AccessChain, pointer, pair->root, wr_gen_u32(gen, 0));
  }
  if (*word == '*') {
    wr_gen_place *place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type);
    return place ? wr_gen_pointer(gen, place, type, true) : 0;
  }
  if (*word != '&') return wr_gen_values(gen, WR_WORDS(type)).items[0];
  uint32_t variable = wr_gen_local_variable(gen, type);
  if (wr_gen_chance(gen, 50)) wr_gen_write(gen, variable, wr_gen_constant(gen, type));
  WR_PUSH(gen->arena, variables, variable);
  return variable;
}

static void emit_row(wr_gen *gen, const instruction_row *row, const char *set, uint32_t opcode) {
  wr_strings words = wr_string_split(gen->arena, row->operands ? row->operands : "", " ");
  while (!row->operands &&
         words.count < wr_instruction_set_find(wr_extended_set_find(set), opcode)->operand_count)
    WR_PUSH(gen->arena, &words, row->result);
  wr_words operands = {0}, variables = {0};
  WR_FOREACH(word, &words) {
    uint32_t id = **word == '#' ? (uint32_t)((*word)[1] - '0') : operand(gen, *word, &variables);
    if (!id && **word != '#') return;
    WR_PUSH(gen->arena, &operands, id);
  }
  uint32_t type = *row->result ? wr_gen_type_from_letters(gen, row->result) : 0;
  uint32_t result =
      set ? wr_gen_emit_extended(gen, set, opcode,
                                 type ? type : wr_builder_type_void(&gen->builder), operands)
          : wr_gen_emit(gen, opcode, type, operands);
  if (type) wr_gen_output(gen, result);
  WR_FOREACH(variable, &variables) wr_gen_output(gen, wr_gen_read(gen, *variable));
}

// A long range of opcodes is drawn more often.
static const instruction_row *choose_row(wr_gen *gen, const instruction_row *rows, size_t count,
                                         uint32_t *opcode) {
  uint32_t *weights = WR_NEW_ARRAY(gen->arena, uint32_t, count);
  for (size_t i = 0; i < count; i++) {
    bool fits = rows[i].stages ? wr_gen_is_among_stages(gen, rows[i].stages)
                               : rows != CORE || !WR_HAS(gen, KERNEL);
    weights[i] = fits ? 2 + rows[i].last - rows[i].first : 0;
  }
  const instruction_row *row = &rows[wr_random_weighted(gen->random, weights, count)];
  *opcode = row->first + wr_gen_below(gen, row->last - row->first + 1);
  return row;
}

bool wr_gen_rare_instruction(wr_gen *gen) {
  uint32_t opcode = 0;
  const instruction_row *row = choose_row(gen, CORE, WR_COUNT_OF(CORE), &opcode);
  if (!wr_opcode_find(opcode)) return false;
  const wr_requirements *needs = &wr_opcode_find(opcode)->requirements;
  uint32_t capability =
      row->capability || !needs->capability_count ? row->capability : needs->capabilities[0];
  if (capability && !wr_gen_may_require(gen, capability)) return false;
  if (capability) wr_gen_require(gen, capability);
  gen->mode.depth++;
  emit_row(gen, row, NULL, opcode);
  gen->mode.depth--;
  return true;
}

bool wr_gen_rare_function(wr_gen *gen) {
  bool is_kernel = WR_HAS(gen, KERNEL);
  uint32_t opcode = 0;
  const instruction_row *row = is_kernel ? choose_row(gen, OPENCL, WR_COUNT_OF(OPENCL), &opcode)
                                         : choose_row(gen, GLSL, WR_COUNT_OF(GLSL), &opcode);
  gen->mode.depth++;
  emit_row(gen, row, is_kernel ? WR_OPENCL_SET : WR_GLSL_SET, opcode);
  gen->mode.depth--;
  return true;
}
