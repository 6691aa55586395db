// The instructions whose results are uninterpreted. Each is listed with what its result may depend
// on, and one that is not listed is refused.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/operands.h"

enum {
  PURE = 1 << 0,
  READS = 1 << 1,      // It depends on the epoch.
  EFFECT = 1 << 2,     // It starts a new one.
  NEIGHBOURS = 1 << 3, // It depends on the operands in the rest of its quad.
  COMPANY = 1 << 4,    // Also on which invocations run it together.
  EMITS = 1 << 5,
};

typedef struct {
  uint32_t first, last;
  unsigned traits;
} row;

static const row CORE_ROWS[] = {
    {SpvOpImageTexelPointer, SpvOpImageTexelPointer, PURE},
    {SpvOpSampledImage, SpvOpSampledImage, PURE},
    {SpvOpImageSampleImplicitLod, SpvOpImageSampleImplicitLod, NEIGHBOURS},
    {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefImplicitLod, NEIGHBOURS},
    {SpvOpImageSampleProjImplicitLod, SpvOpImageSampleProjImplicitLod, NEIGHBOURS},
    {SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSampleProjDrefImplicitLod, NEIGHBOURS},
    {SpvOpImageSampleExplicitLod, SpvOpImageDrefGather, PURE},
    {SpvOpImageRead, SpvOpImageRead, READS},
    {SpvOpImageWrite, SpvOpImageWrite, EFFECT},
    {SpvOpImageQueryLod, SpvOpImageQueryLod, NEIGHBOURS},
    {SpvOpImage, SpvOpImageQuerySamples, PURE},
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseSampleImplicitLod, NEIGHBOURS},
    {SpvOpImageSparseSampleDrefImplicitLod, SpvOpImageSparseSampleDrefImplicitLod, NEIGHBOURS},
    {SpvOpImageSparseSampleExplicitLod, SpvOpImageSparseSampleDrefExplicitLod, PURE},
    {SpvOpImageSparseFetch, SpvOpImageSparseTexelsResident, PURE},
    {SpvOpImageSparseRead, SpvOpImageSparseRead, READS},
    {SpvOpVectorTimesMatrix, SpvOpDot, PURE},
    {SpvOpSDot, SpvOpSUDotAccSat, PURE},
    {SpvOpDPdx, SpvOpFwidthCoarse, NEIGHBOURS},
    {SpvOpEmitVertex, SpvOpEmitVertex, EFFECT | EMITS},
    {SpvOpEmitStreamVertex, SpvOpEmitStreamVertex, EFFECT | EMITS},
    {SpvOpEndPrimitive, SpvOpEndStreamPrimitive, EFFECT},
    {SpvOpControlBarrier, SpvOpControlBarrier, EFFECT | COMPANY},
    {SpvOpMemoryBarrier, SpvOpAtomicXor, EFFECT},
    {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT, EFFECT},
    {SpvOpAtomicFAddEXT, SpvOpAtomicFAddEXT, EFFECT},
    {SpvOpKill, SpvOpKill, EFFECT},
    {SpvOpTerminateInvocation, SpvOpTerminateInvocation, EFFECT},
    {SpvOpDemoteToHelperInvocation, SpvOpDemoteToHelperInvocation, EFFECT},
    {SpvOpIsHelperInvocationEXT, SpvOpIsHelperInvocationEXT, READS},
    {SpvOpBeginInvocationInterlockEXT, SpvOpEndInvocationInterlockEXT, EFFECT},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap, COMPANY | READS},
    {SpvOpSubgroupBallotKHR, SpvOpSubgroupFirstInvocationKHR, COMPANY | READS},
    {SpvOpSubgroupAllKHR, SpvOpSubgroupReadInvocationKHR, COMPANY | READS},
    {SpvOpConvertUToAccelerationStructureKHR, SpvOpConvertUToAccelerationStructureKHR, PURE},
    {SpvOpTraceRayKHR, SpvOpTerminateRayKHR, EFFECT},
    {SpvOpReportIntersectionKHR, SpvOpTraceNV, EFFECT},
    {SpvOpExecuteCallableNV, SpvOpExecuteCallableNV, EFFECT},
    {SpvOpRayQueryInitializeKHR, SpvOpRayQueryProceedKHR, EFFECT},
    {SpvOpRayQueryGetIntersectionTypeKHR, SpvOpRayQueryGetIntersectionTypeKHR, READS},
    {SpvOpRayQueryGetRayTMinKHR, SpvOpRayQueryGetIntersectionWorldToObjectKHR, READS},
    {SpvOpEmitMeshTasksEXT, SpvOpSetMeshOutputsEXT, EFFECT | COMPANY},
    {SpvOpReadClockKHR, SpvOpReadClockKHR, EFFECT},
};

static const row GLSL_ROWS[] = {
    {GLSLstd450Determinant, GLSLstd450ModfStruct, PURE},
    {GLSLstd450Frexp, GLSLstd450FrexpStruct, PURE},
    {GLSLstd450PackSnorm4x8, GLSLstd450Refract, PURE},
    {GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset, NEIGHBOURS},
};

// The first row that has it.
static unsigned traits_of(wr_symbolic_run *run, const wr_instruction *instruction) {
  const char *set = wr_extended_set_of(run, instruction);
  if (!strcmp(set, "SPV_AMD_shader_trinary_minmax")) return PURE;
  if (!strcmp(set, "SPV_AMD_shader_ballot")) return COMPANY | READS;
  uint32_t extended = wr_glsl_opcode(run, instruction);
  bool is_core = extended == UINT32_MAX;
  uint32_t opcode = is_core ? instruction->opcode : extended;
  const row *rows = is_core ? CORE_ROWS : GLSL_ROWS;
  for (size_t i = 0; i < (is_core ? WR_COUNT_OF(CORE_ROWS) : WR_COUNT_OF(GLSL_ROWS)); i++)
    if (opcode >= rows[i].first && opcode <= rows[i].last) return rows[i].traits;
  return 0;
}

typedef struct {
  wr_symbolic_run *run;
  const wr_instruction *instruction;
  unsigned traits;
  uint64_t name; // With all that is not a value.
  wr_symbolics values;
  wr_term *is_undefined;
} use;

static void add_to_name(use *u, uint64_t word) { u->name = wr_hash_combine(u->name, word); }

static void add_value(use *u, wr_symbolic value) { WR_PUSH(u->run->arena, &u->values, value); }

// A ray query's variable holds the epoch in which it was initialised.
static void add_ray_query(use *u, wr_reference query) {
  wr_symbolic_run *run = u->run;
  if (query.alternatives.count != 1 || query.pointee->opcode != SpvOpTypeRayQueryKHR)
    wr_refuse_instruction(run, u->instruction);
  if (u->instruction->opcode == SpvOpRayQueryInitializeKHR) {
    wr_datum *epoch = wr_datum_create(run, 1);
    epoch->leaves[0] = wr_symbolic_defined(wr_term_resize(run->state->epoch, 64, false));
    wr_store_through(run, query, epoch);
  }
  wr_fault_if(run, query.is_outside, "an access out of bounds");
  const wr_datum *contents = wr_slot(run->state, query.variable);
  if (!contents) wr_refuse_instruction(run, u->instruction);
  add_value(u, wr_symbolic_resolve(contents->leaves[query.alternatives.items[0].leaf]));
}

static void add_pointer(use *u, uint32_t id) {
  wr_reference reference = wr_reference_of(u->run, id);
  if (!reference.area) {
    add_ray_query(u, reference);
    return;
  }
  wr_note_use(u->run, &reference);
  add_to_name(u, wr_hash_combine(reference.area->name, reference.marks.hash));
  add_to_name(u, reference.pointee->hash);
  add_value(u, wr_symbolic_defined(reference.element));
  add_value(u, wr_symbolic_defined(reference.offset));
}

static void add_id(use *u, uint32_t id) {
  const wr_datum *datum = wr_datum_of(u->run, id);
  const wr_shape *shape = wr_shape_of(u->run, id);
  add_to_name(u, wr_marks_of(u->run, id, WR_NO_MEMBER).flags & WR_MARK_NON_UNIFORM);
  if (datum->pointer || (shape->opcode == SpvOpTypePointer && shape->is_whole)) {
    add_pointer(u, id);
    return;
  }
  add_to_name(u, shape->hash);
  if (wr_marks_of(u->run, u->instruction->result, WR_NO_MEMBER).flags & WR_MARK_RELAXED &&
      u->instruction->opcode == SpvOpExtInst)
    datum = wr_datum_relax(u->run, datum);
  WR_APPEND(u->run->arena, &u->values, datum->leaves, datum->count);
}

// A gather with a bias takes derivatives, and a texel that is volatile or made visible is an
// effect.
static void add_image_operands(use *u, uint32_t mask) {
  enum {
    ORDERS = SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelVisibleMask |
             SpvImageOperandsNonPrivateTexelMask
  };
  if (mask & SpvImageOperandsBiasMask) u->traits |= NEIGHBOURS;
  if (mask & ORDERS) u->traits |= EFFECT;
}

static void add_operands(use *u, uint32_t end) {
  WR_FOREACH_OPERAND(operand, u->run->module, u->instruction) {
    if (operand->index >= end || (u->instruction->opcode == SpvOpExtInst && !operand->index))
      continue;
    if (!operand->kind) wr_refuse_instruction(u->run, u->instruction);
    if (!strcmp(operand->kind->name, "ImageOperands")) add_image_operands(u, *operand->words);
    if (operand->category == WR_OPERAND_ID)
      add_id(u, *operand->words);
    else
      add_to_name(u, *operand->words);
  }
  uint32_t opcode = u->instruction->opcode;
  if (wr_opcode_class_of(opcode) != WR_CLASS_IMAGE) return;
  if (u->run->has_volatile_images && (u->traits & READS || opcode == SpvOpImageFetch))
    u->traits |= EFFECT;
  if (wr_module_has_capability(u->run->module, SpvCapabilityImageGatherBiasLodAMD))
    u->traits |= u->traits & PURE ? NEIGHBOURS : 0;
}

// An undefined operand need not make the result undefined, so its mask is an operand too.
static wr_term_list arguments_of(use *u, uint64_t *name) {
  wr_term_list arguments = {0};
  wr_terms_charge(u->run->terms, u->values.count);
  WR_FOREACH(value, &u->values) {
    WR_PUSH(u->run->arena, &arguments, wr_term_and_not(value->bits, value->undefined));
    WR_PUSH(u->run->arena, &arguments, value->undefined);
  }
  if (u->traits & READS) WR_PUSH(u->run->arena, &arguments, u->run->state->epoch);
  if (!(u->traits & (NEIGHBOURS | COMPANY))) return arguments;
  wr_joint_result joint = wr_meet(u->run, *name, arguments, u->traits & COMPANY);
  *name = joint.name;
  u->is_undefined = joint.is_undefined;
  return (wr_term_list){0};
}

static wr_datum *apply(const use *u, const wr_shape *shape, uint64_t name, wr_term_list arguments) {
  wr_symbolic_run *run = u->run;
  bool is_texel = shape->opcode == SpvOpTypePointer;
  wr_datum *result = is_texel ? wr_datum_create(run, 1) : wr_undefined_datum(run, shape);
  for (uint32_t i = 0; i < result->count; i++) {
    uint32_t width = is_texel ? 64 : result->leaves[i].bits->width;
    wr_term *bits = wr_term_function(
        run->terms, width, wr_hash_combine(wr_hash_combine(name, shape->hash), i), arguments);
    result->leaves[i] = wr_symbolic_derive(bits, u->is_undefined, NULL, 0);
  }
  return result;
}

bool wr_execute_opaque(wr_symbolic_run *run, const wr_instruction *instruction,
                       const wr_datum **result) {
  use u = {run, instruction, traits_of(run, instruction), instruction->opcode};
  if (!u.traits) return false;
  uint32_t extended = wr_glsl_opcode(run, instruction);
  bool stores_second = extended == GLSLstd450Modf || extended == GLSLstd450Frexp;
  add_to_name(&u, wr_hash_string(wr_extended_set_of(run, instruction)));
  add_to_name(&u, wr_marks_of(run, instruction->result, WR_NO_MEMBER).hash);
  add_operands(&u, instruction->operand_count - stores_second);
  uint64_t name = u.name;
  wr_term_list arguments = arguments_of(&u, &name);
  if (u.traits & EMITS) wr_publish_outputs(run);
  if (u.traits & EFFECT) {
    wr_log_effect(run, name, u.values);
    arguments = (wr_term_list){&run->state->epoch, 1};
  }
  if (stores_second) {
    wr_reference target = wr_reference_of(run, instruction->operands[3]);
    wr_store_through(run, target, apply(&u, target.pointee, ~name, arguments));
  }
  if (instruction->type) *result = apply(&u, wr_shape_of(run, instruction->type), name, arguments);
  return true;
}
