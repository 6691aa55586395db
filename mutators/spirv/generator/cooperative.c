// Cooperative matrices: loaded, computed with and stored. Only plain SPIR-V has them here, because
// Vulkan would want a whole subgroup of invocations.
#include "core/spirv/newer_names.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"
#include "mutators/spirv/newer_capabilities.h"

enum { SIDE = 2, USE_A = 0, USE_B = 1, USE_ACCUMULATOR = 2 };

typedef struct {
  bool is_khr; // Else NVIDIA's.
  uint32_t scalar;
} family;

static uint32_t matrix_type(wr_gen *gen, family self, uint32_t use) {
  uint32_t side = wr_gen_u32(gen, SIDE);
  wr_words operands =
      WR_WORDS(self.scalar, wr_gen_u32(gen, SpvScopeSubgroup), side, side, wr_gen_u32(gen, use));
  operands.count -= !self.is_khr;
  return wr_builder_declare(
      &gen->builder, self.is_khr ? SpvOpTypeCooperativeMatrixKHR : SpvOpTypeCooperativeMatrixNV, 0,
      operands);
}

// The operands of a load, or of a store of `matrix`. None where the buffer is full.
static wr_words access_operands(wr_gen *gen, family self, uint32_t matrix) {
  uint32_t array = wr_gen_array_type(gen, self.scalar, SIDE * SIDE);
  wr_gen_place *place =
      !matrix && wr_gen_chance(gen, 35)
          ? wr_gen_initialise(gen, wr_gen_global_variable(gen, SpvStorageClassWorkgroup, array))
          : wr_gen_buffer_place(gen, matrix ? WR_BUFFER_OUTPUT : WR_BUFFER_INPUT, array);
  wr_words operands = {0};
  if (!place) return operands;
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, place->storage, self.scalar);
  uint32_t whole = wr_gen_pointer(gen, place, place->type, matrix), order = wr_gen_below(gen, 2);
  WR_PUSH(gen->arena, &operands, WR_EMIT(gen, AccessChain, pointer, whole, wr_gen_u32(gen, 0)));
  if (matrix) WR_PUSH(gen->arena, &operands, matrix);
  if (self.is_khr) WR_PUSH(gen->arena, &operands, wr_gen_u32(gen, order));
  WR_PUSH(gen->arena, &operands, wr_gen_u32(gen, SIDE));
  if (!self.is_khr)
    WR_PUSH(gen->arena, &operands, wr_builder_constant(&gen->builder, gen->bool_type, order));
  return operands;
}

static uint32_t constant_matrix(wr_gen *gen, family self, uint32_t type) {
  if (wr_gen_chance(gen, 20))
    return wr_builder_declare(&gen->builder, SpvOpConstantNull, type, WR_NO_WORDS);
  return wr_builder_declare(&gen->builder, SpvOpConstantComposite, type,
                            WR_WORDS(wr_gen_constant(gen, self.scalar)));
}

static uint32_t first_matrix(wr_gen *gen, family self, uint32_t use) {
  uint32_t type = matrix_type(gen, self, use);
  wr_words operands = wr_gen_chance(gen, 50) ? access_operands(gen, self, 0) : WR_NO_WORDS;
  if (operands.count)
    return wr_gen_emit(gen,
                       self.is_khr ? SpvOpCooperativeMatrixLoadKHR : SpvOpCooperativeMatrixLoadNV,
                       type, operands);
  if (wr_gen_chance(gen, 40)) return constant_matrix(gen, self, type);
  return WR_EMIT(gen, CompositeConstruct, type, wr_gen_value(gen, self.scalar));
}

static uint32_t step(wr_gen *gen, family self, uint32_t matrix) {
  uint32_t type = wr_gen_type_of(gen, matrix);
  // The opcode for floats follows that for integers.
  uint32_t is_float = wr_type_is_float(gen->module, self.scalar);
  switch (wr_gen_below(gen, 11)) {
  case 0: return wr_gen_emit(gen, SpvOpSNegate + is_float, type, WR_WORDS(matrix));
  case 1: return WR_EMIT(gen, MatrixTimesScalar, type, matrix, wr_gen_constant(gen, self.scalar));
  case 2: return WR_EMIT(gen, CompositeInsert, type, wr_gen_value(gen, self.scalar), matrix, 0);
  case 3: return wr_gen_detour(gen, matrix);
  case 5:
  case 6: return wr_gen_edit_in_variable(gen, matrix, self.scalar, 2);
  case 4: {
    uint32_t left = first_matrix(gen, self, USE_A), right = first_matrix(gen, self, USE_B);
    return wr_gen_emit(
        gen, self.is_khr ? SpvOpCooperativeMatrixMulAddKHR : SpvOpCooperativeMatrixMulAddNV, type,
        WR_WORDS(left, right, matrix));
  }
  default: break;
  }
  uint32_t opcode =
      WR_PICK_WORD(gen, SpvOpIAdd, SpvOpISub, self.is_khr ? SpvOpIMul : SpvOpIAdd) + is_float;
  if (is_float && wr_gen_chance(gen, 20)) opcode = SpvOpFDiv;
  uint32_t constant = constant_matrix(gen, self, type);
  return wr_gen_emit(gen, opcode, type,
                     wr_gen_chance(gen, 60) ? WR_WORDS(matrix, constant)
                                            : WR_WORDS(constant, matrix));
}

bool wr_gen_cooperative_matrices(wr_gen *gen) {
  if (gen->stage != SpvExecutionModelGLCompute || gen->invocations > 1 || gen->uses_buffer_blocks ||
      !wr_gen_has_room(gen))
    return false;
  family self = {wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel) &&
                     wr_gen_may_require(gen, WR_COOPERATIVE_MATRIX),
                 wr_gen_type_from_letters(gen, wr_gen_chance(gen, 60) ? "f" : "u")};
  wr_gen_require(gen, self.is_khr ? WR_COOPERATIVE_MATRIX : SpvCapabilityCooperativeMatrixNV);
  gen->mode.depth += 2;
  uint32_t matrix = first_matrix(gen, self, USE_ACCUMULATOR);
  for (int count = wr_gen_between(gen, 1, 4); count; count--) matrix = step(gen, self, matrix);
  wr_words operands = wr_gen_chance(gen, 60) ? access_operands(gen, self, matrix) : WR_NO_WORDS;
  gen->mode.depth -= 2;
  if (operands.count)
    wr_gen_emit(gen, self.is_khr ? SpvOpCooperativeMatrixStoreKHR : SpvOpCooperativeMatrixStoreNV,
                0, operands);
  else
    wr_gen_output(gen, WR_EMIT(gen, CompositeExtract, self.scalar, matrix, wr_gen_below(gen, 2)));
  if (wr_gen_chance(gen, 25))
    wr_gen_output(gen, wr_gen_emit(gen,
                                   self.is_khr ? SpvOpCooperativeMatrixLengthKHR
                                               : SpvOpCooperativeMatrixLengthNV,
                                   gen->uint_type, WR_WORDS(wr_gen_type_of(gen, matrix))));
  return true;
}
