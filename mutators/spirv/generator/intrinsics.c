// Atomics, barriers, subgroup operations, AMD's extensions and what only fragments can do. There is
// one invocation, so every branch is uniform and nothing races.
#include <spirv/unified1/AMD_gcn_shader.h>
#include <spirv/unified1/AMD_shader_ballot.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>

#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

static wr_gen_place *shared_place(wr_gen *gen, uint32_t type) {
  wr_gen_place *place = wr_gen_find_place(gen, type, true);
  if (place && (place->buffer || place->storage == SpvStorageClassWorkgroup)) return place;
  place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type);
  if (place) WR_PUSH(gen->arena, &gen->places, place);
  return place;
}

static uint32_t ordered_semantics(wr_gen *gen, uint32_t order) {
  uint32_t memory = WR_HAS(gen, KERNEL) ? SpvMemorySemanticsCrossWorkgroupMemoryMask
                                        : WR_PICK_WORD(gen, SpvMemorySemanticsUniformMemoryMask,
                                                       SpvMemorySemanticsWorkgroupMemoryMask);
  return wr_gen_u32(gen, order | memory);
}

uint32_t wr_gen_atomic(wr_gen *gen, uint32_t type) {
  bool fits = wr_module_opcode_of(gen->module, type) == SpvOpTypeInt &&
              wr_type_width(gen->module, type) == 32;
  wr_gen_place *place = fits ? shared_place(gen, type) : NULL;
  if (!place) return 0;
  uint32_t opcode = (uint32_t)wr_gen_between(gen, SpvOpAtomicLoad, SpvOpAtomicXor);
  bool has_weak_form = WR_HAS(gen, KERNEL) && !wr_gen_version_from(gen, 4);
  if (opcode == SpvOpAtomicCompareExchangeWeak && !has_weak_form) opcode = SpvOpAtomicIAdd;
  uint32_t pointer = wr_gen_pointer(gen, place, type, true), relaxed = wr_gen_u32(gen, 0);
  uint32_t scope = wr_gen_u32(gen, SpvScopeDevice);
  wr_words operands = WR_WORDS(pointer, scope, relaxed);
  if (opcode > SpvOpAtomicStore && wr_gen_chance(gen, 35))
    operands.items[2] = ordered_semantics(gen, SpvMemorySemanticsAcquireReleaseMask);
  if (opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak)
    WR_PUSH(gen->arena, &operands, relaxed);
  while (operands.count < wr_opcode_find(opcode)->operand_count)
    WR_PUSH(gen->arena, &operands, wr_gen_value(gen, type));
  if (opcode != SpvOpAtomicStore) return wr_gen_emit(gen, opcode, type, operands);
  wr_gen_emit(gen, opcode, 0, operands);
  return wr_gen_read(gen, pointer);
}

bool wr_gen_barrier(wr_gen *gen) {
  uint32_t semantics = ordered_semantics(gen, SpvMemorySemanticsAcquireReleaseMask);
  bool has_workgroup = gen->stage == SpvExecutionModelGLCompute || WR_HAS(gen, KERNEL);
  uint32_t scope = wr_gen_u32(gen, has_workgroup ? SpvScopeWorkgroup : SpvScopeDevice);
  // In this stage it also orders the outputs, whatever its operands say.
  if (gen->stage == SpvExecutionModelTessellationControl)
    WR_EMIT(gen, ControlBarrier, 0, wr_gen_u32(gen, SpvScopeWorkgroup),
            wr_gen_u32(gen, SpvScopeInvocation), wr_gen_u32(gen, 0));
  else if (has_workgroup && wr_gen_chance(gen, 60))
    WR_EMIT(gen, ControlBarrier, 0, scope, scope, semantics);
  else if (wr_gen_version_from(gen, 3) && !gen->profile && !has_workgroup && wr_gen_chance(gen, 50))
    WR_EMIT(gen, ControlBarrier, 0, wr_gen_u32(gen, SpvScopeSubgroup), scope, semantics);
  else
    WR_EMIT(gen, MemoryBarrier, 0, scope, semantics);
  return true;
}

typedef enum { INTEGERS = 1, FLOATS = 2, BOOLS = 4, ONE_BOOL = 8, ONE_WORD = 16 } result_class;

// The letters for the operands after the scope: v a value of the result's type, g a group
// operation, r a reduction, 0 zero, b a ballot.
static const struct {
  uint32_t first, last, capability;
  unsigned results;
  const char *operands;
} SUBGROUP_OPERATIONS[] = {
#define ROW(first, last, capability, ...) \
  { \
    SpvOpGroupNonUniform##first, SpvOpGroupNonUniform##last, \
        SpvCapabilityGroupNonUniform##capability, __VA_ARGS__ \
  }
    ROW(Elect, Elect, , ONE_BOOL, ""),
    ROW(All, AllEqual, Vote, ONE_BOOL, "v"),
    ROW(Broadcast, Broadcast, Ballot, INTEGERS | FLOATS | BOOLS, "v0"),
    ROW(BroadcastFirst, BroadcastFirst, Ballot, INTEGERS | FLOATS | BOOLS, "v"),
    ROW(InverseBallot, InverseBallot, Ballot, ONE_BOOL, "b"),
    ROW(BallotBitExtract, BallotBitExtract, Ballot, ONE_BOOL, "b0"),
    ROW(BallotBitCount, BallotBitCount, Ballot, ONE_WORD, "gb"),
    ROW(BallotFindLSB, BallotFindMSB, Ballot, ONE_WORD, "b"),
    ROW(Shuffle, ShuffleXor, Shuffle, INTEGERS | FLOATS, "v0"),
    ROW(ShuffleUp, ShuffleDown, ShuffleRelative, INTEGERS | FLOATS, "v0"),
    ROW(QuadBroadcast, QuadBroadcast, Quad, INTEGERS | FLOATS, "v0"),
    ROW(IAdd, IAdd, Arithmetic, INTEGERS, "gv"),
    ROW(IMul, IMul, Arithmetic, INTEGERS, "gv"),
    ROW(SMin, SMin, Arithmetic, INTEGERS, "gv"),
    ROW(SMax, SMax, Arithmetic, INTEGERS, "gv"),
    ROW(UMin, UMin, Arithmetic, ONE_WORD, "gv"),
    ROW(UMax, UMax, Arithmetic, ONE_WORD, "gv"),
    ROW(BitwiseAnd, BitwiseXor, Arithmetic, INTEGERS, "gv"),
    ROW(FAdd, FAdd, Arithmetic, FLOATS, "rv"),
    ROW(FMul, FMul, Arithmetic, FLOATS, "rv"),
    ROW(FMin, FMin, Arithmetic, FLOATS, "rv"),
    ROW(FMax, FMax, Arithmetic, FLOATS, "rv"),
    ROW(LogicalAnd, LogicalXor, Arithmetic, BOOLS, "gv"),
#undef ROW
};

static unsigned classes_of(const wr_gen *gen, uint32_t type) {
  if (!wr_type_component_count(gen->module, type)) return 0;
  if (wr_type_is_float(gen->module, type)) return FLOATS;
  if (wr_type_is_bool(gen->module, type)) return BOOLS | (type == gen->bool_type ? ONE_BOOL : 0);
  return INTEGERS | (type == gen->uint_type ? ONE_WORD : 0);
}

static uint32_t subgroup_operand(wr_gen *gen, char letter, uint32_t type, uint32_t scope) {
  switch (letter) {
  case 'v': return wr_gen_value(gen, type);
  case 'g': return wr_gen_below(gen, SpvGroupOperationExclusiveScan + 1);
  case 'r': return SpvGroupOperationReduce;
  case '0': return wr_gen_u32(gen, 0);
  default: {
    // At least one bit is set, so there is a lowest and a highest.
    uint32_t yes = wr_builder_constant(&gen->builder, gen->bool_type, 1);
    return WR_EMIT(gen, GroupNonUniformBallot, wr_gen_integer_type(gen, 32, false, 4), scope, yes);
  }
  }
}

uint32_t wr_gen_subgroup_value(wr_gen *gen, uint32_t type) {
  uint32_t weights[WR_COUNT_OF(SUBGROUP_OPERATIONS)];
  for (size_t i = 0; i < WR_COUNT_OF(weights); i++)
    weights[i] = SUBGROUP_OPERATIONS[i].results & classes_of(gen, type)
                     ? SUBGROUP_OPERATIONS[i].last - SUBGROUP_OPERATIONS[i].first + 1
                     : 0;
  size_t row = wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights));
  if (row == WR_COUNT_OF(weights)) return 0;
  wr_gen_require(gen, SUBGROUP_OPERATIONS[row].capability);
  uint32_t scope = wr_gen_u32(gen, SpvScopeSubgroup);
  wr_words operands = WR_WORDS(scope);
  for (const char *letter = SUBGROUP_OPERATIONS[row].operands; *letter; letter++)
    WR_PUSH(gen->arena, &operands, subgroup_operand(gen, *letter, type, scope));
  uint32_t opcode = SUBGROUP_OPERATIONS[row].first + wr_gen_below(gen, weights[row]);
  return wr_gen_set_span(gen, wr_gen_emit(gen, opcode, type, operands), WR_SPAN_ROUGH);
}

static uint32_t amd_instruction(wr_gen *gen, const char *set, uint32_t instruction, uint32_t type,
                                wr_words operands) {
  wr_builder_extension(&gen->builder, set);
  return wr_gen_set_span(gen, wr_gen_emit_extended(gen, set, instruction, type, operands),
                         WR_SPAN_ROUGH);
}

static uint32_t amd_ballot(wr_gen *gen, uint32_t type) {
  const char *set = "SPV_AMD_shader_ballot";
  uint32_t zero = wr_gen_u32(gen, 0), choice = wr_gen_below(gen, 3);
  wr_words operands = wr_gen_values(gen, choice ? WR_WORDS(type) : WR_WORDS(type, type));
  if (choice)
    zero = wr_builder_constant(&gen->builder, wr_gen_integer_type(gen, 32, false, 2 + choice), 0);
  WR_PUSH(gen->arena, &operands, zero);
  const uint32_t instructions[] = {AMD_shader_ballotWriteInvocationAMD,
                                   AMD_shader_ballotSwizzleInvocationsMaskedAMD,
                                   AMD_shader_ballotSwizzleInvocationsAMD};
  return amd_instruction(gen, set, instructions[choice], type, operands);
}

// In the order of their opcodes: two sums, and then float, unsigned and signed limits.
static uint32_t amd_reduction(wr_gen *gen, uint32_t type, uint32_t kind) {
  wr_builder_capability(&gen->builder, SpvCapabilityGroups);
  wr_builder_extension(&gen->builder, "SPV_AMD_shader_ballot");
  uint32_t opcode =
      WR_PICK_WORD(gen, SpvOpGroupIAddNonUniformAMD + !kind, SpvOpGroupFMinNonUniformAMD + kind,
                   SpvOpGroupFMaxNonUniformAMD + kind);
  uint32_t value = wr_gen_value(gen, type);
  wr_words operands = WR_WORDS(wr_gen_u32(gen, SpvScopeSubgroup), SpvGroupOperationReduce, value);
  return wr_gen_set_span(gen, wr_gen_emit(gen, opcode, type, operands), WR_SPAN_ROUGH);
}

// The time is undefined, so it goes straight to an output.
static uint32_t amd_lane_count(wr_gen *gen) {
  uint32_t wide = wr_gen_integer_type(gen, 64, false, 1);
  if (wr_gen_chance(gen, 40))
    wr_gen_output(
        gen, amd_instruction(gen, "SPV_AMD_gcn_shader", AMD_gcn_shaderTimeAMD, wide, WR_NO_WORDS));
  return amd_instruction(gen, "SPV_AMD_shader_ballot", AMD_shader_ballotMbcntAMD, gen->uint_type,
                         WR_WORDS(wr_gen_constant(gen, wide)));
}

uint32_t wr_gen_amd_value(wr_gen *gen, uint32_t type) {
  unsigned classes = classes_of(gen, type);
  if (!(classes & (INTEGERS | FLOATS)) || (classes & FLOATS && gen->mode.exact)) return 0;
  if (wr_gen_chance(gen, 15)) return amd_ballot(gen, type);
  if (classes & ONE_WORD && wr_gen_chance(gen, 12)) return amd_lane_count(gen);
  if (classes & FLOATS && wr_type_width(gen->module, type) == 32 && wr_gen_chance(gen, 25)) {
    uint32_t count = wr_type_component_count(gen->module, type);
    uint32_t instruction =
        count == 1 ? AMD_gcn_shaderCubeFaceIndexAMD : AMD_gcn_shaderCubeFaceCoordAMD;
    if (count <= 2) {
      uint32_t direction = wr_gen_exact_value(gen, wr_gen_float_type(gen, 32, 3));
      return amd_instruction(gen, "SPV_AMD_gcn_shader", instruction, type, WR_WORDS(direction));
    }
  }
  // Float, unsigned and signed, for each of minimum, maximum and median.
  uint32_t kind = classes & FLOATS ? 0 : 1 + wr_type_is_signed(gen->module, type);
  // They need a capability that Vulkan has only through the extension.
  if (wr_gen_chance(gen, WR_HAS(gen, UNIVERSAL) ? 45 : 3)) return amd_reduction(gen, type, kind);
  uint32_t instruction = AMD_shader_trinary_minmaxFMin3AMD + kind + 3 * wr_gen_below(gen, 3);
  return amd_instruction(gen, "SPV_AMD_shader_trinary_minmax", instruction, type,
                         wr_gen_values(gen, WR_WORDS(type, type, type)));
}

void wr_gen_require_demotion(wr_gen *gen) {
  wr_gen_require(gen, SpvCapabilityDemoteToHelperInvocation);
  wr_builder_extension(&gen->builder, "SPV_EXT_demote_to_helper_invocation");
}

// HLSL's front end passes the value, and leaves it to legalisation to find the variable.
static uint32_t any_interpolant(wr_gen *gen, uint32_t type) {
  uint32_t whole = wr_gen_chance(gen, 40) ? wr_gen_array_type(gen, type, 2) : type;
  wr_gen_place *input = wr_gen_variable_place(gen, wr_gen_location_variable(gen, whole));
  uint32_t pointer = wr_gen_pointer(gen, input, type, false);
  return WR_HAS(gen, ILLEGAL_HLSL) ? WR_EMIT(gen, Load, type, pointer) : pointer;
}

static uint32_t interpolation(wr_gen *gen, uint32_t type) {
  wr_gen_require(gen, SpvCapabilityInterpolationFunction);
  uint32_t interpolant = any_interpolant(gen, type);
  if (wr_gen_chance(gen, 30))
    return wr_gen_emit_extended(
        gen, WR_GLSL_SET, GLSLstd450InterpolateAtOffset, type,
        WR_WORDS(interpolant, wr_gen_float_constant(gen, wr_gen_float_type(gen, 32, 2), 0.25)));
  if (wr_gen_chance(gen, 50))
    return wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450InterpolateAtCentroid, type,
                                WR_WORDS(interpolant));
  return wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450InterpolateAtSample, type,
                              WR_WORDS(interpolant, wr_gen_u32(gen, 0)));
}

uint32_t wr_gen_fragment_value(wr_gen *gen, uint32_t type) {
  if (type == gen->bool_type && WR_HAS(gen, FRAGMENT) && wr_gen_chance(gen, 30)) {
    wr_gen_require_demotion(gen);
    return wr_gen_emit(gen, SpvOpIsHelperInvocationEXT, type, WR_NO_WORDS);
  }
  if (classes_of(gen, type) != FLOATS || wr_type_width(gen->module, type) != 32 || gen->mode.exact)
    return 0;
  // Any stage may have a derivative in a function that it never calls.
  if (!WR_HAS(gen, FRAGMENT) && (WR_HAS(gen, KERNEL) || !gen->in_unused_function)) return 0;
  if (WR_HAS(gen, FRAGMENT) && wr_gen_chance(gen, WR_HAS(gen, ILLEGAL_HLSL) ? 70 : 25))
    return wr_gen_set_span(gen, interpolation(gen, type), WR_SPAN_ROUGH);
  uint32_t opcode = (uint32_t)wr_gen_between(gen, SpvOpDPdx, SpvOpFwidthCoarse);
  if (opcode >= SpvOpDPdxFine) wr_gen_require(gen, SpvCapabilityDerivativeControl);
  uint32_t derivative = wr_gen_emit(gen, opcode, type, wr_gen_values(gen, WR_WORDS(type)));
  return wr_gen_set_span(gen, derivative, WR_SPAN_ROUGH);
}
