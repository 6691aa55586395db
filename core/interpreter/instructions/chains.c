// Access chains, and the other instructions that make, measure and compare pointers.
#include "core/interpreter/instructions/instructions.h"

#define ADDRESS_MASK (WR_POINTER_VOLATILE - 1)

uint64_t wr_pointer_advance(uint64_t pointer, int64_t index, uint64_t stride) {
  int64_t offset = 0;
  if (__builtin_mul_overflow(index, (int64_t)stride, &offset) ||
      __builtin_add_overflow(offset, (int64_t)(uint32_t)pointer, &offset) || offset < 0 ||
      offset > UINT32_MAX)
    return pointer | WR_POINTER_OUT_OF_BOUNDS;
  return pointer >> 32 << 32 | (uint64_t)offset;
}

static uint64_t with_matrix(uint64_t pointer, uint32_t matrix) {
  return pointer << 12 >> 12 | (uint64_t)matrix << 52;
}

typedef enum { STEP_MEMBER, STEP_ELEMENT, STEP_DESCRIPTOR, STEP_SIBLING, STEP_END } step_kind;

typedef struct {
  step_kind kind;
  uint32_t slot, width; // Of the index.
  const wr_type *type;  // What it indexes.
  const wr_member *member;
} chain_step;

static chain_step step_into(wr_program *program, wr_op *op, const wr_type *type, uint32_t operand) {
  uint32_t index = wr_op_word(op, operand), storage_class = op->type->storage_class;
  chain_step step = {STEP_ELEMENT, wr_program_id(program, index)->slot,
                     wr_program_type(program, index)->width, type};
  uint64_t member = wr_program_constant(program, index);
  if (type->members && member < type->length) {
    step.kind = STEP_MEMBER;
    step.member = &type->members[member];
  } else if (type->descriptor_count && (storage_class == SpvStorageClassUniform ||
                                        storage_class == SpvStorageClassStorageBuffer)) {
    step.kind = STEP_DESCRIPTOR;
  }
  return step;
}

// The variant is 1 where the first index moves the base itself.
static void plan_chain(wr_program *program, wr_op *op, const wr_type *base) {
  const wr_type *type = base->element;
  uint32_t count = wr_op_operand_count(op) - 1;
  chain_step *steps = WR_NEW_ARRAY(program->arena, chain_step, count + 1);
  for (uint32_t i = 0; i < count; i++) {
    bool is_sibling = i < op->variant;
    steps[i] = step_into(program, op, is_sibling ? base : type, 1 + i);
    if (is_sibling)
      steps[i].kind = STEP_SIBLING;
    else
      type = steps[i].member ? steps[i].member->type : type->element;
  }
  steps[count].kind = STEP_END;
  op->detail = steps;
}

static void prepare_chain(wr_program *program, wr_op *op) {
  plan_chain(program, op, wr_op_operand_type(program, op, 0));
}

// The base's type comes first, and then the operands of a typed chain.
static void prepare_untyped_chain(wr_program *program, wr_op *op) {
  wr_type base = *wr_op_operand_type(program, op, 1);
  base.is_untyped = true;
  const wr_type *typed = wr_type_pointing_to(program, &base, wr_op_operand_type(program, op, 0));
  op->slots[0] = op->slots[1];
  op->skipped++;
  plan_chain(program, op, typed);
}

static uint64_t take_step(wr_machine *machine, uint64_t pointer, const chain_step *step,
                          int64_t index, wr_layout layout) {
  const wr_type *type = step->type;
  if (step->kind == STEP_SIBLING) return wr_pointer_advance(pointer, index, type->stride[layout]);
  if (index < 0 || (type->length && index >= type->length))
    return pointer | WR_POINTER_OUT_OF_BOUNDS;
  if (step->kind == STEP_ELEMENT) {
    uint32_t matrix = wr_pointer_matrix(pointer);
    uint64_t stride = wr_type_step(type, layout, &matrix);
    return wr_pointer_advance(with_matrix(pointer, matrix), index, stride);
  }
  pointer = wr_pointer_advance(pointer, index, type->element->descriptor_count);
  if (!type->element->members || pointer & WR_POINTER_OUT_OF_BOUNDS) return pointer;
  uint32_t region = wr_descriptor_region(machine, wr_pointer_region(pointer), (uint32_t)pointer);
  return wr_pointer(region, 0) | (pointer & WR_POINTER_VOLATILE);
}

static uint64_t follow_index(wr_machine *machine, uint64_t pointer, const chain_step *step,
                             int64_t index, wr_layout layout) {
  uint64_t moved = take_step(machine, pointer, step, index, layout);
  if (moved & ~pointer & WR_POINTER_OUT_OF_BOUNDS)
    machine->bad_index =
        index >= 0 && step->type->length ? WR_OVERRUN_FIXED_ARRAY : WR_OVERRUN_NEGATIVE;
  return moved;
}

static uint64_t enter_member(uint64_t pointer, const wr_member *member, wr_layout layout) {
  if (member->is_volatile && layout != WR_LAYOUT_CELLS) pointer |= WR_POINTER_VOLATILE;
  pointer = with_matrix(pointer, layout == WR_LAYOUT_EXPLICIT ? member->matrix : 0);
  return wr_pointer_advance(pointer, 1, member->offset[layout]);
}

// A bad index is undefined behaviour only once something goes through the pointer.
static void run_chain(wr_machine *machine, const wr_op *op) {
  wr_scalar pointer = machine->registers[op->slots[0]];
  wr_layout layout = op->type->layout;
  for (const chain_step *step = op->detail; step->kind != STEP_END && !pointer.unknown; step++) {
    const wr_scalar *index = &machine->registers[step->slot];
    if (step->kind == STEP_MEMBER)
      pointer.bits = enter_member(pointer.bits, step->member, layout);
    else if (index->unknown && !wr_follows(machine, index))
      pointer = wr_scalar_derive(0, 64, index, 1);
    else
      pointer.bits = follow_index(machine, pointer.bits, step,
                                  wr_sign_extend(index->bits, step->width), layout);
  }
  *wr_result(machine, op) = pointer;
}

// The stride, the index and the offset are unsigned.
static void run_raw_chain(wr_machine *machine, const wr_op *op) {
  wr_scalar parts[4];
  for (uint32_t i = 0; i < 4; i++) parts[i] = *wr_value(machine, op, i);
  uint64_t pointer =
      wr_pointer_advance(parts[0].bits, (uint32_t)parts[2].bits, (uint32_t)parts[1].bits);
  pointer = wr_pointer_advance(with_matrix(pointer, 0), (uint32_t)parts[3].bits, 1);
  *wr_result(machine, op) = wr_scalar_derive(pointer, 64, parts, 4);
}

// An access that it checks for robustness may lie out of bounds.
static void prepare_raw_chain(wr_program *program, wr_op *op) {
  (void)program;
  if (wr_op_word(op, 4)) op->run = wr_run_unsupported;
}

// The variant is the operand that is the pointer. If that is 1, the structure's type comes before.
static void run_array_length(wr_machine *machine, const wr_op *op) {
  const wr_type *first = wr_value_type(machine, op, 0);
  const wr_member *member = wr_type_runtime_member(op->variant ? first : first->element);
  uint64_t pointer =
      wr_known(machine, wr_value(machine, op, op->variant), "the length of an array at");
  if (!member || !member->type->stride[WR_LAYOUT_EXPLICIT]) wr_run_unsupported(machine, op);
  if (pointer & WR_POINTER_OUT_OF_BOUNDS) wr_stop_at_bad_pointer(machine, pointer);
  uint64_t size = wr_region_at(machine, wr_pointer_region(pointer))->memory.size;
  uint64_t start = (uint32_t)pointer + member->offset[WR_LAYOUT_EXPLICIT];
  *wr_result(machine, op) = wr_scalar_of_bits(
      (size - WR_MIN(start, size)) / member->type->stride[WR_LAYOUT_EXPLICIT], op->type->width);
}

// The variant is the result for equal pointers.
static void run_compare(wr_machine *machine, const wr_op *op) {
  wr_scalar pair[] = {*wr_value(machine, op, 0), *wr_value(machine, op, 1)};
  bool equal = !((pair[0].bits ^ pair[1].bits) & ADDRESS_MASK);
  *wr_result(machine, op) = (pair[0].bits | pair[1].bits) & WR_POINTER_OUT_OF_BOUNDS
                                ? wr_program_undefined(machine->program, 1)
                                : wr_scalar_derive(equal == op->variant, 1, pair, 2);
}

static void run_difference(wr_machine *machine, const wr_op *op) {
  const wr_type *type = wr_value_type(machine, op, 0);
  wr_scalar pair[] = {*wr_value(machine, op, 0), *wr_value(machine, op, 1)};
  int64_t stride = (int64_t)type->stride[type->layout];
  int64_t distance = (int64_t)(uint32_t)pair[0].bits - (uint32_t)pair[1].bits;
  uint32_t width = op->type->width;
  bool comparable = stride && wr_pointer_region(pair[0].bits) == wr_pointer_region(pair[1].bits) &&
                    !((pair[0].bits | pair[1].bits) & WR_POINTER_OUT_OF_BOUNDS);
  *wr_result(machine, op) =
      comparable
          ? wr_scalar_derive((uint64_t)(distance / stride) & wr_width_mask(width), width, pair, 2)
          : wr_program_undefined(machine->program, width);
}

// Only buffers that the input supplies have addresses that every version of a module agrees on.
wr_scalar wr_pointer_to_address(wr_machine *machine, wr_scalar pointer) {
  if (!pointer.unknown && (wr_pointer_region(pointer.bits) > WR_PHYSICAL_BUFFER_COUNT ||
                           pointer.bits & WR_POINTER_OUT_OF_BOUNDS))
    wr_stop(machine, WR_RUN_UNSUPPORTED, "the address of something outside the physical buffers");
  pointer.bits &= ADDRESS_MASK;
  return pointer;
}

wr_scalar wr_pointer_from_address(wr_scalar address) {
  if (address.bits >> 32 > WR_PHYSICAL_BUFFER_COUNT) address.bits = WR_POINTER_OUT_OF_BOUNDS;
  return address;
}

wr_row wr_chain_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpAccessChain, run_chain, 0, prepare_chain);
    WR_ROW(SpvOpInBoundsAccessChain, run_chain, 0, prepare_chain);
    WR_ROW(SpvOpPtrAccessChain, run_chain, 1, prepare_chain);
    WR_ROW(SpvOpInBoundsPtrAccessChain, run_chain, 1, prepare_chain);
    WR_ROW(SpvOpArrayLength, run_array_length);
    WR_ROW(SpvOpRawAccessChainNV, run_raw_chain, 0, prepare_raw_chain);
    WR_ROW(SpvOpUntypedAccessChainKHR, run_chain, 0, prepare_untyped_chain);
    WR_ROW(SpvOpUntypedInBoundsAccessChainKHR, run_chain, 0, prepare_untyped_chain);
    WR_ROW(SpvOpUntypedPtrAccessChainKHR, run_chain, 1, prepare_untyped_chain);
    WR_ROW(SpvOpUntypedInBoundsPtrAccessChainKHR, run_chain, 1, prepare_untyped_chain);
    WR_ROW(SpvOpUntypedArrayLengthKHR, run_array_length, 1);
    WR_ROW(SpvOpPtrEqual, run_compare, true);
    WR_ROW(SpvOpPtrNotEqual, run_compare, false);
    WR_ROW(SpvOpPtrDiff, run_difference);
    WR_ROW(SpvOpConvertPtrToU, wr_run_bitcast);
    WR_ROW(SpvOpConvertUToPtr, wr_run_bitcast);
  default: return (wr_row){0};
  }
}
