// SPV_AMD_shader_trinary_minmax and SPV_AMD_gcn_shader. A pass rewrites them in core instructions,
// so they need their true meaning.
#include <spirv/unified1/AMD_gcn_shader.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>

#include "core/interpreter/instructions/instructions.h"

static void run_extreme(wr_machine *machine, const wr_op *op) {
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  for (uint32_t i = 0; i < op->count; i++) {
    wr_scalar two = wr_operate2(arithmetic, op->variant, wr_value(machine, op, 0)[i],
                                wr_value(machine, op, 1)[i]);
    wr_result(machine, op)[i] =
        wr_operate2(arithmetic, op->variant, two, wr_value(machine, op, 2)[i]);
  }
}

// The variant is the minimum's operation.
static void run_median(wr_machine *machine, const wr_op *op) {
  wr_operation min = op->variant;
  wr_operation max = min == WR_OP_FMin ? WR_OP_FMax : min == WR_OP_UMin ? WR_OP_UMax : WR_OP_SMax;
  wr_arithmetic *arithmetic = wr_arithmetic_for(machine, op);
  for (uint32_t i = 0; i < op->count; i++) {
    wr_scalar a = wr_value(machine, op, 0)[i], b = wr_value(machine, op, 1)[i];
    wr_scalar capped = wr_operate2(arithmetic, min, wr_operate2(arithmetic, max, a, b),
                                   wr_value(machine, op, 2)[i]);
    wr_result(machine, op)[i] =
        wr_operate2(arithmetic, max, wr_operate2(arithmetic, min, a, b), capped);
  }
}

#define MIN_MAX(kind) \
  WR_ROW(AMD_shader_trinary_minmax##kind##Min3AMD, run_extreme, WR_OP_##kind##Min); \
  WR_ROW(AMD_shader_trinary_minmax##kind##Max3AMD, run_extreme, WR_OP_##kind##Max); \
  WR_ROW(AMD_shader_trinary_minmax##kind##Mid3AMD, run_median, WR_OP_##kind##Min)

wr_row wr_amd_min_max_row(uint32_t opcode) {
  switch (opcode) {
    MIN_MAX(F);
    MIN_MAX(U);
    MIN_MAX(S);
  default: return (wr_row){0};
  }
}

static bool holds(wr_machine *machine, wr_operation comparison, wr_scalar a, wr_scalar b) {
  wr_scalar result = wr_operate2(&machine->arithmetic, comparison, a, b);
  return wr_known(machine, &result, "a cube face chosen by");
}

// +X, -X, +Y, -Y, +Z, -Z. On a tie the later axis wins.
static uint32_t cube_face(wr_machine *machine, const wr_op *op, wr_scalar *major) {
  const wr_scalar *direction = wr_value(machine, op, 0);
  uint32_t axis = 0;
  *major = wr_operate1(wr_arithmetic_for(machine, op), WR_OP_FAbs, direction[0]);
  for (uint32_t i = 1; i < 3; i++) {
    wr_scalar size = wr_operate1(&machine->arithmetic, WR_OP_FAbs, direction[i]);
    if (holds(machine, WR_OP_FOrdGreaterThanEqual, size, *major)) axis = i, *major = size;
  }
  return 2 * axis + holds(machine, WR_OP_FOrdLessThan, direction[axis], (wr_scalar){0});
}

static void run_cube_index(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) =
      wr_scalar_of_float(cube_face(machine, op, &(wr_scalar){0}), op->type->width);
}

static void run_cube_coordinate(wr_machine *machine, const wr_op *op) {
  // For each face, s and t as an axis counted from 1, with its sign.
  static const int8_t axes[6][2] = {{-3, -2}, {3, -2}, {1, 3}, {1, -3}, {1, -2}, {-1, -2}};
  wr_scalar major;
  const int8_t *face = axes[cube_face(machine, op, &major)];
  wr_arithmetic *arithmetic = &machine->arithmetic;
  for (uint32_t i = 0; i < 2; i++) {
    wr_scalar along = wr_value(machine, op, 0)[(face[i] < 0 ? -face[i] : face[i]) - 1];
    wr_scalar span = wr_operate2(arithmetic, WR_OP_FMul, major,
                                 wr_scalar_of_float(face[i] < 0 ? -2 : 2, op->width));
    wr_result(machine, op)[i] =
        wr_operate2(arithmetic, WR_OP_FAdd, wr_operate2(arithmetic, WR_OP_FDiv, along, span),
                    wr_scalar_of_float(0.5, op->width));
  }
}

wr_row wr_amd_gcn_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(AMD_gcn_shaderCubeFaceIndexAMD, run_cube_index);
    WR_ROW(AMD_gcn_shaderCubeFaceCoordAMD, run_cube_coordinate);
    WR_ROW(AMD_gcn_shaderTimeAMD, wr_run_undefined);
  default: return (wr_row){0};
  }
}
