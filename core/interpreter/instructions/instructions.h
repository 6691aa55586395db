// The opcode tables, one for each family. A row without `run` means "not mine".
#pragma once

#include "core/interpreter/machine.h"

wr_row wr_arithmetic_row(uint32_t opcode);
wr_row wr_atomic_row(uint32_t opcode);
wr_row wr_chain_row(uint32_t opcode);
wr_row wr_composite_row(uint32_t opcode);
wr_row wr_control_row(uint32_t opcode);
wr_row wr_cooperative_row(uint32_t opcode);
wr_row wr_derivative_row(uint32_t opcode);
wr_row wr_group_row(uint32_t opcode);
wr_row wr_image_row(uint32_t opcode);
wr_row wr_pointer_row(uint32_t opcode);
wr_row wr_sampling_row(uint32_t opcode);
wr_row wr_stage_row(uint32_t opcode);

wr_row wr_glsl_row(uint32_t opcode);
wr_row wr_opencl_row(uint32_t opcode);
wr_row wr_amd_min_max_row(uint32_t opcode);
wr_row wr_amd_gcn_row(uint32_t opcode);
wr_row wr_amd_ballot_row(uint32_t opcode);
wr_row wr_amd_vertex_row(uint32_t opcode);

// For what no table has.
wr_row wr_unknown_row(uint32_t opcode);

// Handlers that several families use.
wr_handler wr_run_copy, wr_run_nothing, wr_run_unsupported, wr_run_relax, wr_run_call_result;
wr_handler wr_run_bitcast, wr_run_interpolate, wr_run_effect, wr_run_finish, wr_run_undefined;
// Points a ByVal parameter at a copy, whose address the register at the variant keeps.
wr_handler wr_run_by_value;
// The variant is a wr_operation.
wr_handler wr_run_componentwise;
wr_preparer wr_prepare_componentwise;
#define WR_COMPONENTWISE(operation) \
  wr_run_componentwise, WR_OP_##operation, wr_prepare_componentwise
// The same for an op that takes or gives bfloat16 or 8-bit floats, and their OpDot.
wr_handler wr_run_encoded, wr_run_encoded_dot;
// A dot product in the precision of an accumulator, which it is added to.
wr_handler wr_run_mixed_dot;
// From a float of any encoding to one of IEEE 754.
wr_scalar wr_convert_float(wr_scalar value, const wr_type *from, uint32_t width);
wr_handler wr_run_length, wr_run_distance, wr_run_normalize, wr_run_cross;
// Modf and Frexp, through a pointer or into a struct. The variant is the first result's operation.
wr_handler wr_run_split;

// The registers of the invocation at `index` in the current one's quad; NULL if it is not in the
// group.
const wr_scalar *wr_quad_registers(const wr_machine *machine, uint32_t index);
bool wr_quad_has_abandoned(const wr_machine *machine);
// What is read from an invocation that is not in the group.
wr_scalar wr_value_of_absent_lane(const wr_machine *machine, uint32_t width);
// The derivative along x (0) or y (1) of a float with that value in each invocation of the quad.
wr_scalar wr_quad_difference(wr_machine *machine, const wr_op *op, uint32_t width,
                             const wr_scalar values[WR_QUAD_SIZE], uint32_t axis, bool is_fine);

// Makes an op of an image up from its coordinate and what follows it.
void wr_sample(wr_machine *machine, const wr_op *op);
// The texel in an image op's result, after a sparse op's residency code, which this sets.
wr_scalar *wr_texel_result(wr_machine *machine, const wr_op *op, const wr_type **type);
wr_region *wr_image_operand(wr_machine *machine, const wr_op *op);
// The index of the operand that goes with one bit of the mask at `mask_index`, or 0.
uint32_t wr_image_option(const wr_op *op, uint32_t mask_index, uint32_t bit);

// Between a pointer and the number that a program sees.
wr_scalar wr_pointer_to_address(wr_machine *machine, wr_scalar pointer);
wr_scalar wr_pointer_from_address(wr_scalar address);
// Adds `index` times `stride` to a pointer, or marks it as out of bounds.
uint64_t wr_pointer_advance(uint64_t pointer, int64_t index, uint64_t stride);
