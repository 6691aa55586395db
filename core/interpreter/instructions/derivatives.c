// Derivatives as differences across a quad, and interpolation at other places in a fragment.
#include <math.h>
#include <spirv/unified1/AMD_shader_explicit_vertex_parameter.h>

#include "core/interpreter/instructions/instructions.h"

const wr_scalar *wr_quad_registers(const wr_machine *machine, uint32_t index) {
  uint32_t wanted = machine->invocation->local_index / WR_QUAD_SIZE * WR_QUAD_SIZE + index;
  for (uint32_t i = 0; i < machine->group.count; i++)
    if (machine->group.members[i]->local_index == wanted)
      return machine->group.members[i]->registers;
  return NULL;
}

bool wr_quad_has_abandoned(const wr_machine *machine) {
  for (uint32_t i = 0; machine->quad && i < WR_QUAD_SIZE; i++)
    if (machine->quad[i].state == WR_ABANDONED) return true;
  return false;
}

wr_scalar wr_value_of_absent_lane(const wr_machine *machine, uint32_t width) {
  return wr_quad_has_abandoned(machine) || machine->group.may_differ
             ? wr_scalar_uncertain(0, width)
             : wr_program_undefined(machine->program, width);
}

static wr_arithmetic *arithmetic_of(wr_machine *machine, const wr_op *op, uint32_t width) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  arithmetic->width = (uint8_t)width;
  arithmetic->mode &= ~WR_MODE_NO_CONTRACTION;
  return arithmetic;
}

// A coarse derivative is the fine one of either the invocation itself or the quad's first.
wr_scalar wr_quad_difference(wr_machine *machine, const wr_op *op, uint32_t width,
                             const wr_scalar values[WR_QUAD_SIZE], uint32_t axis, bool is_fine) {
  wr_arithmetic *arithmetic = arithmetic_of(machine, op, width);
  uint32_t step = 1 << axis, start = machine->invocation->local_index % WR_QUAD_SIZE & ~step;
  wr_scalar fine = wr_operate2(arithmetic, WR_OP_FSub, values[start + step], values[start]);
  if (is_fine || !start) return fine;
  return wr_scalar_either(wr_operate2(arithmetic, WR_OP_FSub, values[step], values[0]), fine,
                          width);
}

// The variant's bits.
enum { ALONG_Y = 1, ALONG_BOTH = 2, FINE = 4 };

static wr_scalar differentiate(wr_machine *machine, const wr_op *op, uint32_t component) {
  wr_scalar values[WR_QUAD_SIZE];
  for (uint32_t i = 0; i < WR_QUAD_SIZE; i++) {
    const wr_scalar *registers = wr_quad_registers(machine, i);
    if (!registers) return wr_value_of_absent_lane(machine, op->width);
    values[i] = registers[op->slots[0] + component];
  }
  bool is_fine = op->variant & FINE;
  wr_scalar first =
      wr_quad_difference(machine, op, op->width, values, op->variant & ALONG_Y, is_fine);
  if (!(op->variant & ALONG_BOTH)) return first;
  wr_scalar second = wr_quad_difference(machine, op, op->width, values, ALONG_Y, is_fine);
  wr_arithmetic *arithmetic = &machine->arithmetic;
  return wr_operate2(arithmetic, WR_OP_FAdd, wr_operate1(arithmetic, WR_OP_FAbs, first),
                     wr_operate1(arithmetic, WR_OP_FAbs, second));
}

static void run_derivative(wr_machine *machine, const wr_op *op) {
  for (uint32_t i = 0; i < op->count; i++)
    wr_result(machine, op)[i] = differentiate(machine, op, i);
}

static bool is_at_centroid_already(const wr_program *program, const wr_op *op) {
  const wr_instruction *root = wr_module_definition(program->module, wr_op_word(op, 0));
  while (root && (root->opcode == SpvOpAccessChain || root->opcode == SpvOpInBoundsAccessChain ||
                  root->opcode == SpvOpCopyObject || root->opcode == SpvOpLoad))
    root = wr_module_definition(program->module, wr_instruction_operand(root, 0));
  return root && (wr_program_decorates(program, root->result, SpvDecorationCentroid) ||
                  wr_program_decorates(program, root->result, SpvDecorationFlat));
}

// The result is made up: it moves with the sample, the offset or the centroid.
// Before legalisation, HLSL has the value itself where the pointer belongs.
void wr_run_interpolate(wr_machine *machine, const wr_op *op) {
  const wr_type *source = wr_value_type(machine, op, 0), *place = wr_value_type(machine, op, 1);
  bool is_pointer = source->opcode == SpvOpTypePointer;
  wr_scalar *result = wr_result(machine, op);
  if ((is_pointer ? source->element : source)->scalar_count != op->count)
    wr_run_unsupported(machine, op);
  if (is_pointer)
    wr_load_operand(machine, op, 0, result);
  else
    wr_run_copy(machine, op);
  machine->run->used_made_up_values = true;
  uint32_t width = op->type->width;
  bool moves_to_centroid = wr_op_operand_count(op) == 1 && op->type->kind == WR_FIELD_FLOAT &&
                           !is_at_centroid_already(machine->program, op);
  for (uint32_t i = 0; moves_to_centroid && i < op->count; i++)
    result[i] = wr_operate2(arithmetic_of(machine, op, width), WR_OP_FAdd, result[i],
                            wr_scalar_of_float(1 / 32.0, width));
  for (uint32_t k = 0; op->type->kind == WR_FIELD_FLOAT && k < place->scalar_count; k++) {
    wr_scalar move = wr_operate1(arithmetic_of(machine, op, place->width),
                                 place->kind == WR_FIELD_FLOAT ? WR_OP_FConvert : WR_OP_ConvertSToF,
                                 wr_value(machine, op, 1)[k]);
    for (uint32_t i = 0; i < op->count; i++)
      result[i] = wr_operate3(arithmetic_of(machine, op, width), WR_OP_Fma, move,
                              wr_scalar_of_float((k + 1) / 16.0, width), result[i]);
  }
}

#define DERIVATIVE(name, variant) \
  case SpvOp##name##Coarse: \
    WR_ROW(SpvOp##name, run_derivative, variant, NULL, WR_WITH_QUAD); \
    WR_ROW(SpvOp##name##Fine, run_derivative, (variant) | FINE, NULL, WR_WITH_QUAD)

wr_row wr_derivative_row(uint32_t opcode) {
  switch (opcode) {
    DERIVATIVE(DPdx, 0);
    DERIVATIVE(DPdy, ALONG_Y);
    DERIVATIVE(Fwidth, ALONG_BOTH);
  default: return (wr_row){0};
  }
}

wr_row wr_amd_vertex_row(uint32_t opcode) {
  bool is_known = opcode == AMD_shader_explicit_vertex_parameterInterpolateAtVertexAMD;
  return (wr_row){is_known ? wr_run_interpolate : NULL};
}
