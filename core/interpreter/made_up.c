// Results for what has no single answer. They depend on values alone, never on ids or types' names.
#include "core/base/hash.h"
#include "core/interpreter/machine.h"
#include "core/spirv/operands.h"

double wr_made_up_float(const wr_machine *machine, double fraction) {
  static const double ranges[][2] = {{0, 1}, {0, 1},    {-1, 1}, {0, 4},
                                     {0, 1}, {0, 0.25}, {-8, 8}, {0, 64}};
  const double *range = ranges[machine->input->made_up_seed % WR_COUNT_OF(ranges)];
  return range[0] + fraction * (range[1] - range[0]);
}

// Small, so that they serve as indices and keep float arithmetic exact.
static wr_scalar small_value(const wr_machine *machine, uint64_t hash, const wr_type *leaf) {
  if (leaf->kind == WR_FIELD_FLOAT)
    return wr_scalar_of_float(wr_made_up_float(machine, (double)(hash % 16 + 1) / 16), leaf->width);
  if (leaf->kind == WR_FIELD_ADDRESS) return (wr_scalar){.bits = wr_physical_address(0)};
  return wr_scalar_of_bits(hash % 4, leaf->width);
}

uint64_t wr_made_up_seed(const wr_machine *machine, uint64_t seed) {
  return machine->input->made_up_seed ? wr_hash_combine(seed, machine->input->made_up_seed) : seed;
}

void wr_make_up(wr_machine *machine, uint64_t seed, const wr_type *type, wr_scalar *value) {
  seed = wr_made_up_seed(machine, seed);
  const wr_type *const *leaves = wr_type_leaves(machine->program, type);
  machine->run->used_made_up_values = true;
  for (uint32_t i = 0; i < type->scalar_count; i++)
    value[i] = small_value(machine, wr_hash_combine(seed, i), leaves[i]);
}

static wr_scalar hash_value(wr_machine *machine, wr_scalar hash, uint32_t id, bool with_floats) {
  const wr_type *type = wr_program_type(machine->program, id);
  const wr_type *const *leaves = wr_type_leaves(machine->program, type);
  const wr_id *entry = wr_program_id(machine->program, id);
  for (uint32_t i = 0; entry->slot && i < type->scalar_count; i++) {
    wr_scalar value = machine->registers[entry->slot + i];
    if (leaves[i]->opcode == SpvOpTypePointer ||
        (leaves[i]->kind == WR_FIELD_FLOAT && !with_floats))
      continue;
    if (leaves[i]->kind == WR_FIELD_ADDRESS && !value.unknown)
      value.bits = wr_region_seed(wr_region_at(machine, (uint32_t)value.bits));
    hash =
        wr_scalar_derive(wr_hash_combine(hash.bits, value.bits), 64, (wr_scalar[]){hash, value}, 2);
  }
  return hash;
}

wr_scalar wr_hash_operands(wr_machine *machine, const wr_op *op, uint32_t first, bool with_floats) {
  wr_scalar hash = {.bits = op->opcode};
  if (op->opcode == SpvOpExtInst) hash.bits = wr_hash_number(op->instruction->operands[1]);
  WR_FOREACH_OPERAND(operand, machine->program->module, op->instruction) {
    if (operand->index < op->skipped + first) continue;
    if (operand->category == WR_OPERAND_ID)
      hash = hash_value(machine, hash, *operand->words, with_floats);
    else
      hash.bits = wr_hash_combine(hash.bits, *operand->words);
  }
  return hash;
}

void wr_make_up_result(wr_machine *machine, const wr_op *op, wr_scalar hash) {
  const wr_type *const *leaves = wr_type_leaves(machine->program, op->type);
  wr_scalar *result = wr_result(machine, op);
  wr_make_up(machine, hash.bits, op->type, result);
  for (uint32_t i = 0; i < op->count; i++)
    result[i] = wr_scalar_derive(result[i].bits, leaves[i]->width, &hash, 1);
}
