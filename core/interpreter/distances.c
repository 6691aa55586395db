// How near a run came to the blocks that it missed. A boolean has no use for a float's history, so
// it keeps there how far it is from the other value, and takes that through variables, phis and
// calls.
#include <float.h>
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "core/interpreter/machine.h"

static double distance_of(const wr_scalar *boolean) {
  double distance = 0;
  memcpy(&distance, &boolean->history, sizeof distance);
  return distance > 0 ? distance : 1;
}

static void set_distance(wr_scalar *boolean, double distance) {
  if (!(distance < DBL_MAX)) distance = DBL_MAX;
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

static void note_way(wr_machine *machine, const wr_op *op, uint32_t way, double distance) {
  double *least = &machine->run->way_distances[op->way - 1 + way];
  if (!(distance < DBL_MAX)) distance = DBL_MAX;
  if (distance < *least) *least = distance;
}

// `label` is the index of the operand that names the way's target.
static void note_target(wr_machine *machine, const wr_op *op, uint32_t way, uint32_t label,
                        double distance) {
  if (distance >= machine->run->way_distances[op->way - 1 + way]) return;
  const wr_program *program = machine->program;
  uint32_t block = program->ops.items[wr_program_id(program, wr_op_word(op, label))->index].block;
  machine->run->distances[block] = fmin(machine->run->distances[block], distance);
  note_way(machine, op, way, distance);
}

static uint32_t case_words(const wr_op *op) { return op->width > 32 ? 3 : 2; }

static void measure_switch(wr_machine *machine, const wr_op *op) {
  bool takes_case = false;
  for (uint32_t i = 2, way = 1; i + case_words(op) <= wr_op_operand_count(op);
       i += case_words(op)) {
    uint64_t literal = (uint64_t)wr_op_word(op, i + 1) << 32 | wr_op_word(op, i);
    double distance = gap_to_equal(literal, wr_value(machine, op, 0)->bits, op->width);
    takes_case |= distance == 0;
    note_target(machine, op, way++, i + case_words(op) - 1, distance);
  }
  note_target(machine, op, 0, 1, takes_case);
}

static bool is_comparison(uint32_t opcode) {
  return opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual;
}

// How many operands after the first it sets the first against, and whether as signed integers.
static uint32_t limit_count(const wr_program *program, const wr_op *op, bool *is_signed) {
  *is_signed = op->opcode < SpvOpUGreaterThan || (op->opcode - SpvOpUGreaterThan) % 2;
  if (is_comparison(op->opcode)) return 1;
  if (op->opcode != SpvOpExtInst ||
      wr_program_id(program, op->instruction->operands[0])->index != WR_IMPORT_GLSL)
    return 0;
  uint32_t number = op->instruction->operands[1];
  *is_signed = number == GLSLstd450SMin || number == GLSLstd450SMax || number == GLSLstd450SClamp;
  if (number == GLSLstd450NClamp || (number >= GLSLstd450FClamp && number <= GLSLstd450SClamp))
    return 2;
  return number == GLSLstd450Step || number == GLSLstd450NMin || number == GLSLstd450NMax ||
         (number >= GLSLstd450FMin && number <= GLSLstd450SMax);
}

static uint32_t ways_for_a_limit(const wr_op *op) { return is_comparison(op->opcode) ? 3 : 2; }

static double excess(const wr_op *op, wr_field_kind kind, bool is_signed, uint64_t a, uint64_t b) {
  if (kind == WR_FIELD_FLOAT) return wr_float_decode(a, op->width) - wr_float_decode(b, op->width);
  uint64_t bias = (uint64_t)is_signed << (op->width - 1);
  return (a ^ bias) < (b ^ bias) ? -gap(a ^ bias, b ^ bias) : gap(a ^ bias, b ^ bias);
}

static void measure_limits(wr_machine *machine, const wr_op *op) {
  bool is_signed;
  uint32_t limits = limit_count(machine->program, op, &is_signed), ways = ways_for_a_limit(op);
  const double *least = &machine->run->way_distances[op->way - 1];
  if (limits == 1 && least[0] + least[1] + least[ways - 1] == 0) return;
  wr_field_kind kind = wr_value_type(machine, op, 0)->kind;
  double step = kind == WR_FIELD_FLOAT ? FLT_MIN : 1;
  for (uint32_t limit = 0; limit < limits; limit++) {
    for (uint32_t i = 0; i < op->count; i++) {
      double above = excess(op, kind, is_signed, wr_value(machine, op, 0)[i].bits,
                            wr_value(machine, op, limit + 1)[i].bits);
      note_way(machine, op, limit * ways, above < 0 ? 0 : above + step);
      note_way(machine, op, limit * ways + 1, above > 0 ? 0 : step - above);
      if (ways > 2) note_way(machine, op, 2, fabs(above));
    }
  }
}

void wr_note_ways(wr_program *program, wr_op *op) {
  uint32_t count = op->opcode == SpvOpBranchConditional ? 2
                   : op->opcode == SpvOpSwitch
                       ? 1 + (wr_op_operand_count(op) - 2) / case_words(op)
                       : limit_count(program, op, &(bool){false}) * ways_for_a_limit(op);
  if (!count) return;
  op->way = program->interface.way_count + 1;
  program->interface.way_count += count;
}

void wr_note_read(wr_machine *machine, wr_region *region, wr_field field) {
  enum { READ_LIMIT = 2048 };
  if (!region->source || machine->run->read.count >= READ_LIMIT ||
      region->memory.flags[field.offset] & WR_BYTE_WRITTEN)
    return;
  wr_map_value *is_known = wr_map_insert(&machine->scratch, &machine->read,
                                         (uintptr_t)(region->memory.data + field.offset));
  if (!is_known->number) WR_PUSH(machine->arena, &machine->run->read, {region->source, field});
  is_known->number = true;
}

void wr_measure_distances(wr_machine *machine, const wr_op *op) {
  uint32_t opcode = op->opcode;
  if (op->way && opcode != SpvOpBranchConditional && opcode != SpvOpSwitch)
    measure_limits(machine, op);
  if (op->skipped) return;
  if (opcode == SpvOpBranchConditional) {
    const wr_scalar *condition = wr_value(machine, op, 0);
    for (uint32_t way = 0; way < 2; way++)
      note_target(machine, op, way, way + 1, condition->bits != way ? 0 : distance_of(condition));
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
