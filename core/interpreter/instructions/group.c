// Barriers and operations across a subgroup or workgroup. Once the members of `machine->group` have
// all arrived, each of them runs the handler and reads the others' registers.
#include <math.h>
#include <spirv/unified1/AMD_shader_ballot.h>

#include "core/interpreter/instructions/instructions.h"

// The first operand after the scope.
static uint32_t first_of(const wr_op *op) {
  return op->company == WR_WITH_SCOPE || op->company == WR_WITH_QUAD_IN_SCOPE;
}

static uint32_t lane_of(const wr_machine *machine, const wr_op *op, const wr_invocation *member) {
  bool in_workgroup =
      op->company == WR_WITH_SCOPE && wr_value(machine, op, 0)->bits != SpvScopeSubgroup;
  return in_workgroup ? member->local_index : member->local_index % machine->subgroup_size;
}

static uint32_t own_lane(const wr_machine *machine, const wr_op *op) {
  return lane_of(machine, op, machine->invocation);
}

static const wr_scalar *operand_in(const wr_machine *machine, const wr_op *op, uint32_t member,
                                   uint32_t index) {
  return machine->group.members[member]->registers +
         (wr_value(machine, op, index) - machine->registers);
}

// For a result that depends on who takes part.
static void allow_for_other_company(wr_machine *machine, const wr_op *op) {
  wr_scalar *result = wr_result(machine, op);
  for (uint32_t i = 0; machine->group.may_differ && i < op->count; i++)
    result[i] = wr_scalar_uncertain(result[i].bits, op->type->width);
}

static void run_barrier(wr_machine *machine, const wr_op *op) {
  wr_effect *effect = wr_effect_begin(machine, op->opcode);
  wr_effect_add(machine, effect, wr_value_type(machine, op, 0), wr_value(machine, op, 0));
  wr_effect_set_ordering(machine, effect, wr_value(machine, op, 1)->bits,
                         wr_value(machine, op, 2)->bits);
}

static void run_elect(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = (wr_scalar){.bits = machine->invocation == machine->group.members[0]};
  allow_for_other_company(machine, op);
}

static wr_scalar combine(wr_machine *machine, const wr_op *op, wr_operation operation,
                         uint32_t width, wr_scalar a, wr_scalar b) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  arithmetic->width = (uint8_t)width;
  arithmetic->mode &= ~WR_MODE_NO_CONTRACTION; // The order of a reduction is free.
  return wr_operate2(arithmetic, operation, a, b);
}

static void run_vote(wr_machine *machine, const wr_op *op) {
  wr_scalar result = *operand_in(machine, op, 0, first_of(op));
  for (uint32_t i = 1; i < machine->group.count; i++)
    result =
        combine(machine, op, op->variant, 1, result, *operand_in(machine, op, i, first_of(op)));
  *wr_result(machine, op) = result;
  allow_for_other_company(machine, op);
}

static void run_quad_vote(wr_machine *machine, const wr_op *op) {
  wr_scalar result = *wr_value(machine, op, 0);
  for (uint32_t i = 0; i < WR_QUAD_SIZE; i++) {
    const wr_scalar *vote = wr_quad_registers(machine, i);
    if (vote) result = combine(machine, op, op->variant, 1, result, vote[op->slots[0]]);
  }
  *wr_result(machine, op) =
      wr_quad_has_abandoned(machine) ? wr_scalar_uncertain(result.bits, 1) : result;
  allow_for_other_company(machine, op);
}

static void run_all_equal(wr_machine *machine, const wr_op *op) {
  const wr_type *type = wr_value_type(machine, op, first_of(op));
  wr_operation compare = type->kind == WR_FIELD_FLOAT  ? WR_OP_FOrdEqual
                         : type->kind == WR_FIELD_BOOL ? WR_OP_LogicalEqual
                                                       : WR_OP_IEqual;
  wr_scalar result = {.bits = 1};
  for (uint32_t i = 0; i < machine->group.count; i++) {
    for (uint32_t k = 0; k < type->scalar_count; k++) {
      wr_scalar equal =
          combine(machine, op, compare, type->width, operand_in(machine, op, 0, first_of(op))[k],
                  operand_in(machine, op, i, first_of(op))[k]);
      result = combine(machine, op, WR_OP_LogicalAnd, 1, result, equal);
    }
  }
  *wr_result(machine, op) = result;
  allow_for_other_company(machine, op);
}

// False where the lane takes no part.
static bool read_lane(wr_machine *machine, const wr_op *op, uint64_t lane) {
  for (uint32_t i = 0; i < machine->group.count; i++) {
    if (lane_of(machine, op, machine->group.members[i]) != lane) continue;
    wr_copy_scalars(wr_result(machine, op), operand_in(machine, op, i, first_of(op)), op->count);
    return true;
  }
  return false;
}

typedef enum { FIRST, NAMED, XOR, UP, DOWN, ROTATE, IN_QUAD, QUAD_SWAP, BY_LOCAL_ID } shuffle;

static uint64_t local_index_of(wr_machine *machine, const wr_op *op) {
  const uint32_t *size = machine->program->interface.workgroup_size;
  uint64_t index = 0;
  for (uint32_t axis = WR_MIN(wr_value_type(machine, op, 2)->scalar_count, 3); axis--;)
    index =
        index * size[axis] + wr_known(machine, wr_value(machine, op, 2) + axis, "a lane that is");
  return index;
}

static uint64_t source_lane(wr_machine *machine, const wr_op *op, uint64_t argument) {
  uint64_t lane = own_lane(machine, op);
  uint64_t cluster =
      wr_op_operand_count(op) > 3 ? wr_value(machine, op, 3)->bits : machine->subgroup_size;
  switch ((shuffle)op->variant) {
  case FIRST: return lane_of(machine, op, machine->group.members[0]);
  case XOR: return lane ^ argument;
  case UP: return lane - argument;
  case DOWN: return lane + argument;
  case ROTATE: return ((lane + argument) & (cluster - 1)) + (lane & ~(cluster - 1));
  case IN_QUAD: return argument < 4 ? (lane & ~3U) + argument : UINT64_MAX;
  case QUAD_SWAP: return lane ^ (argument + 1);
  case BY_LOCAL_ID: return local_index_of(machine, op);
  default: return argument;
  }
}

static void run_shuffle(wr_machine *machine, const wr_op *op) {
  const wr_scalar *argument = wr_value(machine, op, first_of(op) + 1);
  if (wr_scalar_is_uncertain(*argument)) wr_known(machine, argument, "a lane that is");
  bool has_source = !wr_scalar_is_undefined(*argument) &&
                    read_lane(machine, op, source_lane(machine, op, argument->bits));
  for (uint32_t i = 0; !has_source && i < op->count; i++)
    wr_result(machine, op)[i] = wr_value_of_absent_lane(machine, op->type->width);
  if (op->variant == FIRST) allow_for_other_company(machine, op);
}

static void run_ballot(wr_machine *machine, const wr_op *op) {
  wr_scalar *result = memset(wr_result(machine, op), 0, op->count * sizeof(wr_scalar));
  uint32_t width = op->type->width;
  for (uint32_t i = 0; i < machine->group.count; i++) {
    uint32_t lane = machine->group.members[i]->local_index % machine->subgroup_size;
    if (lane / width < op->count)
      result[lane / width] = wr_scalar_insert(
          result[lane / width], *operand_in(machine, op, i, first_of(op)), lane % width, 1);
  }
  allow_for_other_company(machine, op);
}

static uint32_t subgroup_lane(const wr_machine *machine) {
  return machine->invocation->local_index % machine->subgroup_size;
}

static wr_scalar ballot_bit(wr_machine *machine, const wr_op *op, uint32_t operand, uint32_t lane) {
  const wr_type *type = wr_value_type(machine, op, operand);
  if (lane / type->width >= type->scalar_count) return (wr_scalar){0};
  return wr_scalar_extract(wr_value(machine, op, operand)[lane / type->width], lane % type->width,
                           1);
}

static void run_inverse_ballot(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = ballot_bit(machine, op, 1, subgroup_lane(machine));
}

static void run_ballot_bit(wr_machine *machine, const wr_op *op) {
  uint64_t lane = wr_known(machine, wr_value(machine, op, 2), "a lane that is");
  *wr_result(machine, op) = lane < machine->subgroup_size
                                ? ballot_bit(machine, op, 1, (uint32_t)lane)
                                : wr_program_undefined(machine->program, 1);
}

static void count_low_bits(wr_machine *machine, const wr_op *op, uint32_t operand, uint32_t count) {
  wr_scalar sum = {0};
  for (uint32_t lane = 0; lane < count; lane++) {
    wr_scalar bit = ballot_bit(machine, op, operand, lane);
    sum = wr_scalar_derive(sum.bits + bit.bits, op->type->width, (wr_scalar[]){sum, bit}, 2);
  }
  *wr_result(machine, op) = sum;
}

static void run_ballot_count(wr_machine *machine, const wr_op *op) {
  uint32_t operation = wr_op_word(op, 1);
  count_low_bits(machine, op, 2,
                 operation == SpvGroupOperationReduce
                     ? machine->subgroup_size
                     : subgroup_lane(machine) + (operation == SpvGroupOperationInclusiveScan));
}

// The variant says whether it is the highest bit.
static void run_ballot_find(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = wr_program_undefined(machine->program, op->type->width);
  for (uint32_t i = 0; i < machine->subgroup_size; i++) {
    uint32_t lane = op->variant ? machine->subgroup_size - 1 - i : i;
    wr_scalar bit = ballot_bit(machine, op, 1, lane);
    if (!bit.bits && !bit.unknown) continue;
    *wr_result(machine, op) = wr_scalar_derive(lane, op->type->width, &bit, 1);
    return;
  }
}

static wr_scalar identity(wr_operation operation, uint32_t width) {
  uint64_t all = wr_width_mask(width);
  switch (operation) {
  case WR_OP_IMul: return (wr_scalar){.bits = 1};
  case WR_OP_FMul: return wr_scalar_of_float(1, width);
  case WR_OP_NMin: return wr_scalar_of_float(INFINITY, width);
  case WR_OP_NMax: return wr_scalar_of_float(-INFINITY, width);
  case WR_OP_SMin: return (wr_scalar){.bits = all >> 1};
  case WR_OP_SMax: return (wr_scalar){.bits = all ^ all >> 1};
  case WR_OP_UMin:
  case WR_OP_BitwiseAnd:
  case WR_OP_LogicalAnd: return (wr_scalar){.bits = all};
  default: return (wr_scalar){0};
  }
}

static bool takes_part(wr_machine *machine, const wr_op *op, uint32_t lane) {
  uint32_t own = own_lane(machine, op);
  uint64_t cluster = wr_value(machine, op, 3)->bits;
  switch (wr_op_word(op, 1)) {
  case SpvGroupOperationReduce: return true;
  case SpvGroupOperationInclusiveScan: return lane <= own;
  case SpvGroupOperationExclusiveScan: return lane < own;
  case SpvGroupOperationClusteredReduce:
    if (!cluster || cluster > machine->subgroup_size || cluster & (cluster - 1))
      wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "a cluster size that the subgroup does not have");
    return lane / cluster == own / cluster;
  default: wr_stop(machine, WR_RUN_UNSUPPORTED, "partitioned group operations");
  }
}

static void run_reduction(wr_machine *machine, const wr_op *op) {
  wr_scalar *result = wr_result(machine, op);
  bool is_first = true;
  for (uint32_t k = 0; k < op->count; k++) result[k] = identity(op->variant, op->type->width);
  for (uint32_t i = 0; i < machine->group.count; i++) {
    if (!takes_part(machine, op, lane_of(machine, op, machine->group.members[i]))) continue;
    const wr_scalar *value = operand_in(machine, op, i, 2);
    for (uint32_t k = 0; k < op->count; k++)
      result[k] = is_first
                      ? value[k]
                      : combine(machine, op, op->variant, op->type->width, result[k], value[k]);
    is_first = false;
  }
  allow_for_other_company(machine, op);
}

#define SCOPED(name, run, variant) WR_ROW(SpvOp##name, run, variant, NULL, WR_WITH_SCOPE)
#define UNSCOPED(name, run, variant) WR_ROW(name, run, variant, NULL, WR_WITH_SUBGROUP)
#define REDUCTION(name, suffix, operation) \
  case SpvOpGroup##name##suffix: \
    SCOPED(GroupNonUniform##name, run_reduction, WR_OP_##operation)
#define AMD_REDUCTION(name, operation) \
  case SpvOpGroup##name##NonUniformAMD: REDUCTION(name, , operation)

wr_row wr_group_row(uint32_t opcode) {
  switch (opcode) {
    SCOPED(ControlBarrier, run_barrier, 0);
    SCOPED(GroupNonUniformElect, run_elect, 0);
    SCOPED(GroupNonUniformAll, run_vote, WR_OP_LogicalAnd);
    SCOPED(GroupNonUniformAny, run_vote, WR_OP_LogicalOr);
    SCOPED(GroupAll, run_vote, WR_OP_LogicalAnd);
    SCOPED(GroupAny, run_vote, WR_OP_LogicalOr);
    SCOPED(GroupNonUniformAllEqual, run_all_equal, 0);
    SCOPED(GroupBroadcast, run_shuffle, BY_LOCAL_ID);
    SCOPED(GroupNonUniformBroadcast, run_shuffle, NAMED);
    SCOPED(GroupNonUniformBroadcastFirst, run_shuffle, FIRST);
    SCOPED(GroupNonUniformShuffle, run_shuffle, NAMED);
    SCOPED(GroupNonUniformShuffleXor, run_shuffle, XOR);
    SCOPED(GroupNonUniformShuffleUp, run_shuffle, UP);
    SCOPED(GroupNonUniformShuffleDown, run_shuffle, DOWN);
    SCOPED(GroupNonUniformRotateKHR, run_shuffle, ROTATE);
    WR_ROW(SpvOpGroupNonUniformQuadBroadcast, run_shuffle, IN_QUAD, NULL, WR_WITH_QUAD_IN_SCOPE);
    WR_ROW(SpvOpGroupNonUniformQuadSwap, run_shuffle, QUAD_SWAP, NULL, WR_WITH_QUAD_IN_SCOPE);
    WR_ROW(SpvOpGroupNonUniformQuadAllKHR, run_quad_vote, WR_OP_LogicalAnd, NULL, WR_WITH_QUAD);
    WR_ROW(SpvOpGroupNonUniformQuadAnyKHR, run_quad_vote, WR_OP_LogicalOr, NULL, WR_WITH_QUAD);
    SCOPED(GroupNonUniformBallot, run_ballot, 0);
    WR_ROW(SpvOpGroupNonUniformInverseBallot, run_inverse_ballot);
    WR_ROW(SpvOpGroupNonUniformBallotBitExtract, run_ballot_bit);
    WR_ROW(SpvOpGroupNonUniformBallotBitCount, run_ballot_count);
    WR_ROW(SpvOpGroupNonUniformBallotFindLSB, run_ballot_find, false);
    WR_ROW(SpvOpGroupNonUniformBallotFindMSB, run_ballot_find, true);
    AMD_REDUCTION(IAdd, IAdd);
    AMD_REDUCTION(FAdd, FAdd);
    AMD_REDUCTION(SMin, SMin);
    AMD_REDUCTION(UMin, UMin);
    AMD_REDUCTION(FMin, NMin);
    AMD_REDUCTION(SMax, SMax);
    AMD_REDUCTION(UMax, UMax);
    AMD_REDUCTION(FMax, NMax);
    REDUCTION(IMul, KHR, IMul);
    REDUCTION(FMul, KHR, FMul);
    REDUCTION(BitwiseAnd, KHR, BitwiseAnd);
    REDUCTION(BitwiseOr, KHR, BitwiseOr);
    REDUCTION(BitwiseXor, KHR, BitwiseXor);
    REDUCTION(LogicalAnd, KHR, LogicalAnd);
    REDUCTION(LogicalOr, KHR, LogicalOr);
    REDUCTION(LogicalXor, KHR, LogicalNotEqual);
    UNSCOPED(SpvOpSubgroupBallotKHR, run_ballot, 0);
    UNSCOPED(SpvOpSubgroupFirstInvocationKHR, run_shuffle, FIRST);
    UNSCOPED(SpvOpSubgroupReadInvocationKHR, run_shuffle, NAMED);
    UNSCOPED(SpvOpSubgroupAllKHR, run_vote, WR_OP_LogicalAnd);
    UNSCOPED(SpvOpSubgroupAnyKHR, run_vote, WR_OP_LogicalOr);
    UNSCOPED(SpvOpSubgroupAllEqualKHR, run_all_equal, 0);
  default: return (wr_row){0};
  }
}

// The variant says whether the operand is three masks, as opposed to a lane for each of a quad.
static void run_swizzle(wr_machine *machine, const wr_op *op) {
  const wr_scalar *pattern = wr_value(machine, op, 1);
  uint32_t lane = own_lane(machine, op);
  uint64_t source = op->variant
                        ? (((lane & pattern[0].bits) | pattern[1].bits) ^ pattern[2].bits) & 31
                        : (lane & ~3U) + pattern[lane & 3].bits;
  if (!read_lane(machine, op, source))
    memset(wr_result(machine, op), 0, op->count * sizeof(wr_scalar));
}

static void run_write_invocation(wr_machine *machine, const wr_op *op) {
  bool is_mine =
      wr_known(machine, wr_value(machine, op, 2), "a lane that is") == subgroup_lane(machine);
  wr_copy_scalars(wr_result(machine, op), wr_value(machine, op, is_mine), op->count);
}

static void run_count_below(wr_machine *machine, const wr_op *op) {
  count_low_bits(machine, op, 0, subgroup_lane(machine));
}

wr_row wr_amd_ballot_row(uint32_t opcode) {
  switch (opcode) {
    UNSCOPED(AMD_shader_ballotSwizzleInvocationsAMD, run_swizzle, false);
    UNSCOPED(AMD_shader_ballotSwizzleInvocationsMaskedAMD, run_swizzle, true);
    WR_ROW(AMD_shader_ballotWriteInvocationAMD, run_write_invocation);
    WR_ROW(AMD_shader_ballotMbcntAMD, run_count_below);
  default: return (wr_row){0};
  }
}
