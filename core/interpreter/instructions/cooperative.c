// Cooperative matrices. The invocations of a subgroup hold equal shares of the elements, in the
// order of the rows, so that what works on each element treats a share as it would a vector.
#include "core/interpreter/instructions/instructions.h"

// The position in the whole matrix of the current invocation's first element.
static uint64_t first_position(const wr_machine *machine, const wr_type *matrix) {
  return (uint64_t)(machine->invocation->local_index % machine->subgroup_size) * matrix->length;
}

static void require_whole_subgroups(wr_machine *machine) {
  if (machine->workgroup_size % machine->program->matrix_sharers)
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "a cooperative matrix in a partial subgroup");
}

typedef struct {
  const wr_type *pointer, *matrix;
  wr_matrix_shape shape;
  bool is_column_major;
  uint64_t stride; // In bytes.
} placement;

// The variant is 1 for the NV instructions, which have the stride before the layout.
static placement placement_of(wr_machine *machine, const wr_op *op, const wr_type *matrix,
                              uint32_t first) {
  const wr_type *pointer = wr_value_type(machine, op, 0);
  uint64_t layout =
      wr_known(machine, wr_value(machine, op, first + op->variant), "a layout that is");
  uint64_t stride =
      wr_known(machine, wr_value(machine, op, first + !op->variant), "a stride that is");
  if (layout > 1 || !matrix->is_cooperative || matrix->is_unsupported ||
      pointer->layout == WR_LAYOUT_CELLS)
    wr_run_unsupported(machine, op);
  require_whole_subgroups(machine);
  return (placement){pointer, matrix, wr_matrix_shape_of(machine->program, matrix), layout,
                     WR_MIN(stride, UINT32_MAX) *
                         (pointer->is_untyped ? 1 : pointer->element->size[pointer->layout])};
}

// False for an element that only pads the last shares.
static bool locate(wr_machine *machine, const wr_op *op, const placement *where, uint32_t element,
                   wr_scalar *pointer) {
  uint64_t position = first_position(machine, where->matrix) + element;
  uint64_t row = position / where->shape.columns, column = position % where->shape.columns;
  *pointer = *wr_value(machine, op, 0);
  pointer->bits = wr_pointer_advance(
      pointer->bits, (int64_t)(where->is_column_major ? column : row), where->stride);
  pointer->bits = wr_pointer_advance(
      pointer->bits, (int64_t)(where->is_column_major ? row : column), where->matrix->width / 8);
  return row < where->shape.rows;
}

static void run_load(wr_machine *machine, const wr_op *op) {
  placement where = placement_of(machine, op, op->type, 1);
  wr_scalar pointer, *share = wr_result(machine, op);
  wr_charge_steps(machine, op->count / 2);
  for (uint32_t i = 0; i < op->count; i++) {
    if (locate(machine, op, &where, i, &pointer))
      wr_load(machine, &pointer, where.pointer->layout, op->type->element, &share[i],
              WR_ACCESS_READ);
    else
      share[i] = wr_scalar_of_bits(1, op->type->width);
  }
}

static void run_store(wr_machine *machine, const wr_op *op) {
  placement where = placement_of(machine, op, wr_value_type(machine, op, 1), 2);
  wr_scalar pointer;
  wr_charge_steps(machine, where.matrix->length / 2);
  for (uint32_t i = 0; i < where.matrix->length && locate(machine, op, &where, i, &pointer); i++)
    wr_store(machine, &pointer, where.pointer->layout, where.matrix->element,
             wr_value(machine, op, 1) + i, WR_ACCESS_WRITE);
}

static void run_length(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) = (wr_scalar){.bits = wr_value_type(machine, op, 0)->length};
}

// The bits of the KHR instruction's mask after one for each of A, B and C, which say "signed".
enum { RESULT_IS_SIGNED = 8, SATURATES = 16 };

static bool is_float(const wr_type *type) { return type->kind == WR_FIELD_FLOAT || type->encoding; }

// An element of A, B or C in the type of the result; integers have 64 bits.
static wr_scalar element_of(wr_machine *machine, const wr_op *op, uint32_t operand,
                            uint64_t position) {
  const wr_type *type = wr_value_type(machine, op, operand);
  wr_scalar value = machine->group.members[position / type->length]
                        ->registers[op->slots[operand] + position % type->length];
  if (is_float(type)) return wr_convert_float(value, type, op->type->width);
  bool is_signed = op->variant ? type->kind == WR_FIELD_SIGNED : wr_op_word(op, 3) >> operand & 1;
  return wr_operate1(&(wr_arithmetic){(uint8_t)type->width, 64},
                     is_signed ? WR_OP_SConvert : WR_OP_UConvert, value);
}

// Only the last addition saturates; an overflow before it is undefined.
static wr_scalar accumulate_integers(wr_machine *machine, const wr_op *op, wr_scalar products,
                                     wr_scalar addend) {
  wr_arithmetic arithmetic = {.width = (uint8_t)op->type->width};
  uint32_t mask = wr_op_word(op, 3), width = op->type->width;
  wr_scalar low = wr_scalar_extract(products, 0, width);
  bool fits = products.bits ==
              (mask & RESULT_IS_SIGNED ? (uint64_t)wr_sign_extend(low.bits, width) : low.bits);
  if (mask & SATURATES && !fits && !products.unknown)
    return wr_program_undefined(machine->program, width);
  wr_operation addition = !(mask & SATURATES)       ? WR_OP_IAdd
                          : mask & RESULT_IS_SIGNED ? WR_OP_SAddSat
                                                    : WR_OP_UAddSat;
  return wr_operate2(&arithmetic, addition, low, wr_scalar_extract(addend, 0, width));
}

static wr_scalar product_element(wr_machine *machine, const wr_op *op, uint64_t position,
                                 uint32_t columns, uint32_t depth) {
  bool has_floats = is_float(op->type);
  wr_arithmetic arithmetic = {.width = has_floats ? (uint8_t)op->type->width : 64,
                              .mode = op->mode & WR_MODE_RELAXED};
  wr_scalar sum = {0}, addend = element_of(machine, op, 2, position);
  for (uint64_t k = 0; k < depth; k++)
    sum = wr_operate3(&arithmetic, has_floats ? WR_OP_Fma : WR_OP_IMad,
                      element_of(machine, op, 0, position / columns * depth + k),
                      element_of(machine, op, 1, k * columns + position % columns), sum);
  return has_floats ? wr_operate2(&arithmetic, WR_OP_FAdd, sum, addend)
                    : accumulate_integers(machine, op, sum, addend);
}

// The validator cannot check sizes that are specialised.
static bool has_matching_shapes(const wr_program *program, const wr_op *op) {
  wr_matrix_shape result = wr_matrix_shape_of(program, op->type), shapes[3];
  for (uint32_t i = 0; i < 3; i++)
    shapes[i] = wr_matrix_shape_of(program, wr_op_operand_type(program, op, i));
  return shapes[0].rows == result.rows && shapes[0].columns == shapes[1].rows &&
         shapes[1].columns == result.columns && shapes[2].rows == result.rows &&
         shapes[2].columns == result.columns;
}

static void prepare_product(wr_program *program, wr_op *op) {
  bool is_supported = !op->type->encoding;
  for (uint32_t i = 0; i < 3; i++) {
    const wr_type *type = wr_op_operand_type(program, op, i);
    is_supported &=
        type->is_cooperative && !type->is_unsupported && is_float(type) == is_float(op->type);
  }
  if (!is_supported) op->run = wr_run_unsupported;
}

static void run_product(wr_machine *machine, const wr_op *op) {
  const wr_program *program = machine->program;
  if (machine->group.count != program->matrix_sharers)
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "only part of the subgroup reaches it");
  if (!has_matching_shapes(program, op))
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "cooperative matrices whose sizes do not match");
  wr_matrix_shape shape = wr_matrix_shape_of(program, op->type);
  uint32_t depth = wr_matrix_shape_of(program, wr_value_type(machine, op, 0)).columns;
  wr_charge_steps(machine, (uint64_t)op->count * depth);
  for (uint32_t i = 0; i < op->count; i++) {
    uint64_t position = first_position(machine, op->type) + i;
    wr_result(machine, op)[i] = position / shape.columns < shape.rows
                                    ? product_element(machine, op, position, shape.columns, depth)
                                    : wr_scalar_of_bits(1, op->type->width);
  }
}

#define BOTH(name, run, ...) \
  WR_ROW(SpvOpCooperativeMatrix##name##KHR, run, 0, __VA_ARGS__); \
  WR_ROW(SpvOpCooperativeMatrix##name##NV, run, 1, __VA_ARGS__)

wr_row wr_cooperative_row(uint32_t opcode) {
  switch (opcode) {
    BOTH(Load, run_load, NULL);
    BOTH(Store, run_store, NULL);
    BOTH(Length, run_length, NULL);
    BOTH(MulAdd, run_product, prepare_product, WR_WITH_SUBGROUP);
  default: return (wr_row){0};
  }
}
