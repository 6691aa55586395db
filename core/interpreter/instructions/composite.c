// The instructions that only move scalars about.
#include "core/interpreter/instructions/instructions.h"

void wr_run_copy(wr_machine *machine, const wr_op *op) {
  wr_copy_scalars(wr_result(machine, op), machine->registers + op->slots[0], op->count);
}

static void prepare_copy(wr_program *program, wr_op *op) {
  if (wr_op_operand_type(program, op, 0)->scalar_count != op->count) op->run = wr_run_unsupported;
}

void wr_run_undefined(wr_machine *machine, const wr_op *op) {
  wr_type_undefine(machine->program, op->type, wr_result(machine, op));
}

static void run_construct(wr_machine *machine, const wr_op *op) {
  for (uint32_t i = 0, done = 0; i < wr_op_operand_count(op); i++) {
    uint32_t count = WR_MIN(wr_value_type(machine, op, i)->scalar_count, op->count - done);
    wr_copy_scalars(wr_result(machine, op) + done, wr_value(machine, op, i), count);
    done += count;
  }
}

static void run_replicate(wr_machine *machine, const wr_op *op) {
  uint32_t count = wr_value_type(machine, op, 0)->scalar_count;
  for (uint32_t i = 0; count && i < op->count; i++)
    wr_result(machine, op)[i] = wr_value(machine, op, 0)[i % count];
}

static void prepare_construct(wr_program *program, wr_op *op) {
  (void)program;
  if (op->type->is_cooperative) op->run = run_replicate;
}

// The validator cannot check an index into an array whose length is specialised.
static void run_past_the_end(wr_machine *machine, const wr_op *op) {
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "%s past the end of a composite",
          wr_opcode_name(op->opcode));
}

// The offset of the part that the literal indices after operand `composite` name.
static uint32_t part_offset(wr_program *program, wr_op *op, uint32_t composite, uint32_t count) {
  const wr_type *type = wr_op_operand_type(program, op, composite);
  uint64_t offset = 0;
  bool fits = true;
  for (uint32_t i = composite + 1; fits && i < wr_op_operand_count(op); i++) {
    uint32_t index = wr_op_word(op, i);
    fits = index < type->length;
    if (!fits) break;
    offset += type->members ? type->members[index].offset[WR_LAYOUT_CELLS]
                            : index * type->stride[WR_LAYOUT_CELLS];
    type = type->members ? type->members[index].type : type->element;
  }
  if (!fits || type->scalar_count != count) op->run = run_past_the_end;
  return (uint32_t)offset;
}

static void prepare_extract(wr_program *program, wr_op *op) {
  op->slots[0] += part_offset(program, op, 0, op->count);
}

static void prepare_insert(wr_program *program, wr_op *op) {
  op->variant = part_offset(program, op, 1, wr_op_operand_type(program, op, 0)->scalar_count);
  if (wr_op_operand_type(program, op, 1)->scalar_count != op->count) op->run = wr_run_unsupported;
}

static void run_insert(wr_machine *machine, const wr_op *op) {
  wr_copy_scalars(wr_result(machine, op), machine->registers + op->slots[1], op->count);
  wr_copy_scalars(wr_result(machine, op) + op->variant, machine->registers + op->slots[0],
                  wr_value_type(machine, op, 0)->scalar_count);
}

static void run_shuffle(wr_machine *machine, const wr_op *op) {
  uint32_t first = wr_value_type(machine, op, 0)->scalar_count;
  uint32_t both = first + wr_value_type(machine, op, 1)->scalar_count;
  for (uint32_t i = 0; i < op->count; i++) {
    uint32_t index = wr_op_word(op, 2 + i);
    wr_result(machine, op)[i] = index < first ? machine->registers[op->slots[0] + index]
                                : index < both
                                    ? machine->registers[op->slots[1] + index - first]
                                    : wr_program_uninitialized(machine->program, op->type->width);
  }
}

static uint32_t dynamic_index(wr_machine *machine, const wr_op *op, uint32_t operand) {
  uint64_t index = wr_known(machine, wr_value(machine, op, operand), "an index that is");
  if (index >= wr_value_type(machine, op, 0)->scalar_count) {
    wr_note_overrun(machine, WR_OVERRUN_FIXED_ARRAY, NULL);
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "an index past the end of a vector");
  }
  return (uint32_t)index;
}

static void run_extract_dynamic(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = wr_value(machine, op, 0)[dynamic_index(machine, op, 1)];
}

static void run_insert_dynamic(wr_machine *machine, const wr_op *op) {
  wr_run_copy(machine, op);
  wr_result(machine, op)[dynamic_index(machine, op, 2)] = *wr_value(machine, op, 1);
}

static void run_transpose(wr_machine *machine, const wr_op *op) {
  uint32_t columns = op->type->length, rows = op->type->element->length;
  for (uint32_t i = 0; i < op->count; i++)
    wr_result(machine, op)[i] = wr_value(machine, op, 0)[i % rows * columns + i / rows];
}

static void prepare_select(wr_program *program, wr_op *op) {
  op->broadcast = wr_op_operand_type(program, op, 0)->scalar_count == 1;
}

// On an uncertain condition it is still one of the two, which often lie close together.
static wr_scalar select_unknown(const wr_type *leaf, wr_scalar condition, wr_scalar likely,
                                wr_scalar other) {
  if (wr_scalar_is_uncertain(condition) && !likely.unknown && !other.unknown &&
      likely.bits == other.bits)
    return likely;
  if (wr_scalar_is_uncertain(condition) && leaf->kind == WR_FIELD_FLOAT &&
      !wr_scalar_is_undefined(likely) && !wr_scalar_is_undefined(other))
    return wr_scalar_either(likely, other, leaf->width);
  return wr_scalar_derive(likely.bits, leaf->width, &condition, 1);
}

static void run_select(wr_machine *machine, const wr_op *op) {
  wr_scalar *registers = machine->registers;
  for (uint32_t i = 0; i < op->count; i++) {
    const wr_scalar *condition = &registers[op->slots[0] + (op->broadcast ? 0 : i)];
    if (!condition->unknown) {
      registers[op->result + i] = registers[op->slots[condition->bits ? 1 : 2] + i];
      continue;
    }
    registers[op->result + i] =
        select_unknown(wr_type_leaves(machine->program, op->type)[i], *condition,
                       registers[op->slots[condition->bits ? 1 : 2] + i],
                       registers[op->slots[condition->bits ? 2 : 1] + i]);
  }
}

void wr_run_bitcast(wr_machine *machine, const wr_op *op) {
  const wr_type *from = wr_value_type(machine, op, 0);
  const wr_scalar *source = wr_value(machine, op, 0);
  wr_scalar *result = wr_result(machine, op), address;
  bool from_pointer = from->opcode == SpvOpTypePointer,
       to_pointer = op->type->opcode == SpvOpTypePointer;
  uint32_t width = op->type->width;
  if (from->width * from->scalar_count != width * op->count) wr_run_unsupported(machine, op);
  if (from_pointer && !to_pointer)
    source = (address = wr_pointer_to_address(machine, *source), &address);
  if (from->width == width) wr_copy_scalars(result, source, op->count);
  for (uint32_t i = 0; from->width > width && i < op->count; i++)
    result[i] = wr_scalar_extract(source[i * width / from->width], i * width % from->width, width);
  for (uint32_t i = 0; from->width < width && i < from->scalar_count; i++) {
    uint32_t position = i * from->width % width;
    wr_scalar *whole = &result[i * from->width / width];
    *whole = wr_scalar_insert(position ? *whole : (wr_scalar){0}, source[i], position, from->width);
  }
  if (to_pointer && !from_pointer) *result = wr_pointer_from_address(*result);
}

static void prepare_bitcast(wr_program *program, wr_op *op) {
  const wr_type *from = wr_op_operand_type(program, op, 0);
  if (from->scalar_count == op->count && from->width == op->type->width &&
      (from->kind == WR_FIELD_ADDRESS) == (op->type->kind == WR_FIELD_ADDRESS))
    op->run = wr_run_copy;
}

wr_row wr_composite_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpUndef, wr_run_undefined);
    WR_ROW(SpvOpCopyObject, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpCopyLogical, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpExpectKHR, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpPtrCastToGeneric, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpGenericCastToPtr, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpCompositeConstruct, run_construct, 0, prepare_construct);
    WR_ROW(SpvOpCompositeConstructReplicateEXT, run_replicate);
    WR_ROW(SpvOpCooperativeMatrixConvertNV, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpArithmeticFenceEXT, wr_run_copy, 0, prepare_copy);
    WR_ROW(SpvOpCompositeExtract, wr_run_copy, 0, prepare_extract);
    WR_ROW(SpvOpCompositeInsert, run_insert, 0, prepare_insert);
    WR_ROW(SpvOpVectorShuffle, run_shuffle);
    WR_ROW(SpvOpVectorExtractDynamic, run_extract_dynamic);
    WR_ROW(SpvOpVectorInsertDynamic, run_insert_dynamic);
    WR_ROW(SpvOpTranspose, run_transpose);
    WR_ROW(SpvOpSelect, run_select, 0, prepare_select);
    WR_ROW(SpvOpBitcast, wr_run_bitcast, 0, prepare_bitcast);
  default: return (wr_row){0};
  }
}
