// How near a run came to the blocks that it missed. A boolean has no use for a float's history, so
// it keeps there how far it is from the other value, and takes that through variables, phis and
// calls.
#include <float.h>
#include <math.h>

#include "core/interpreter/machine.h"

static double distance_of(const wr_scalar *boolean) {
  double distance = 0;
  memcpy(&distance, &boolean->history, sizeof distance);
  return distance > 0 ? distance : 1;
}

static void set_distance(wr_scalar *boolean, double distance) {
  distance = isnan(distance) ? DBL_MAX : fmin(distance, DBL_MAX);
  memcpy(&boolean->history, &distance, sizeof distance);
}

static double gap(uint64_t a, uint64_t b) { return (double)(a > b ? a - b : b - a); }

// The shorter way round, for only equality counts.
static double gap_to_equal(uint64_t a, uint64_t b, uint32_t width) {
  return fabs((double)wr_sign_extend(a - b, width));
}

static double integer_distance(const wr_op *op, uint64_t a, uint64_t b, bool holds) {
  uint32_t opcode = op->opcode;
  if (opcode == SpvOpIEqual || opcode == SpvOpINotEqual) return gap_to_equal(a, b, op->width);
  bool is_signed = (opcode - SpvOpUGreaterThan) % 2,
       is_strict = (opcode - SpvOpUGreaterThan) % 4 < 2;
  uint64_t bias = (uint64_t)is_signed << (op->width - 1);
  return gap(a ^ bias, b ^ bias) + (holds != is_strict);
}

// For a conjunction or a disjunction: `decisive` is the value of an operand that settles it.
static double joint_distance(const wr_scalar *operands, uint32_t count, bool decisive) {
  double all = 0, any = INFINITY;
  for (uint32_t i = 0; i < count; i++) {
    if (operands[i].bits == decisive) all += distance_of(&operands[i]);
    any = fmin(any, distance_of(&operands[i]));
  }
  return all ? all : any;
}

static double component_distance(const wr_op *op, wr_scalar a, wr_scalar b, bool holds) {
  if (op->opcode >= SpvOpIEqual && op->opcode <= SpvOpSLessThanEqual)
    return integer_distance(op, a.bits, b.bits, holds);
  if (op->opcode >= SpvOpFOrdEqual && op->opcode <= SpvOpFUnordGreaterThanEqual)
    return fabs(wr_float_decode(a.bits, op->width) - wr_float_decode(b.bits, op->width)) + FLT_MIN;
  switch (op->opcode) {
  case SpvOpLogicalNot: return distance_of(&a);
  case SpvOpLogicalAnd: return joint_distance((wr_scalar[]){a, b}, 2, false);
  case SpvOpLogicalOr: return joint_distance((wr_scalar[]){a, b}, 2, true);
  default: return fmin(distance_of(&a), distance_of(&b));
  }
}

static void measure_components(wr_machine *machine, const wr_op *op) {
  const wr_scalar *a = wr_value(machine, op, 0);
  const wr_scalar *b = wr_value(machine, op, op->opcode != SpvOpLogicalNot);
  wr_scalar *result = wr_result(machine, op);
  for (uint32_t i = 0; i < op->count; i++)
    set_distance(&result[i], component_distance(op, a[i], b[i], result[i].bits));
}

// A choice between booleans also changes with its condition.
static void measure_choice(wr_machine *machine, const wr_op *op) {
  wr_scalar *result = wr_result(machine, op);
  for (uint32_t i = 0; op->type->kind == WR_FIELD_BOOL && i < op->count; i++) {
    const wr_scalar *condition = wr_value(machine, op, 0) + (op->broadcast ? 0 : i);
    const wr_scalar *other = wr_value(machine, op, condition->bits ? 2 : 1) + i;
    double by_condition =
        distance_of(condition) + (other->bits == result[i].bits ? distance_of(other) : 0);
    bool is_constant = !result[i].history.magnitude;
    set_distance(&result[i],
                 is_constant ? by_condition : fmin(distance_of(&result[i]), by_condition));
  }
}

static void note_miss(wr_machine *machine, const wr_op *op, uint32_t label, double distance) {
  const wr_program *program = machine->program;
  uint32_t block = program->ops.items[wr_program_id(program, wr_op_word(op, label))->index].block;
  machine->run->distances[block] = fmin(machine->run->distances[block], distance);
}

static void measure_switch(wr_machine *machine, const wr_op *op) {
  uint32_t words = op->width > 32 ? 2 : 1;
  note_miss(machine, op, 1, 1);
  for (uint32_t i = 2; i + words < wr_op_operand_count(op); i += words + 1) {
    uint64_t literal = (uint64_t)wr_op_word(op, i + 1) << 32 | wr_op_word(op, i);
    note_miss(machine, op, i + words,
              gap_to_equal(literal, wr_value(machine, op, 0)->bits, op->width));
  }
}

void wr_measure_distances(wr_machine *machine, const wr_op *op) {
  uint32_t opcode = op->opcode;
  if (op->skipped) return;
  if (opcode == SpvOpBranchConditional) {
    const wr_scalar *condition = wr_value(machine, op, 0);
    note_miss(machine, op, condition->bits ? 2 : 1, distance_of(condition));
  } else if (opcode == SpvOpSwitch) {
    measure_switch(machine, op);
  } else if (opcode == SpvOpSelect) {
    measure_choice(machine, op);
  } else if (opcode == SpvOpAny || opcode == SpvOpAll) {
    set_distance(wr_result(machine, op),
                 joint_distance(wr_value(machine, op, 0),
                                wr_value_type(machine, op, 0)->scalar_count, opcode == SpvOpAny));
  } else if (opcode >= SpvOpLogicalEqual && opcode <= SpvOpFUnordGreaterThanEqual) {
    measure_components(machine, op);
  }
}
