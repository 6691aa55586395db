// Types that the entry point has no use for, but that every pass must carry along. A row counts
// only where the build's grammar has it, for older tools would refuse the module.
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

// The letters for operands: a digit is that constant, f the float type, s a struct, n false,
// L a literal zero, and " a name.
typedef struct {
  const char *opcode, *capability, *operands;
  bool is_for_kernels, is_matrix, needs_vulkan_model;
} rare_type;

static const rare_type TYPES[] = {
    {"OpTypeOpaque", "Kernel", "\"", true},
    {"OpTypeEvent", "Kernel", "", true},
    {"OpTypeDeviceEvent", "DeviceEnqueue", "", true},
    {"OpTypeQueue", "DeviceEnqueue", "", true},
    {"OpTypeReserveId", "Pipes", "", true},
    {"OpTypePipe", "Pipes", "L", true},
    {"OpTypePipeStorage", "PipeStorage", "", true},
    {"OpTypeNamedBarrier", "NamedBarrier", "", true},
    {"OpTypeCooperativeMatrixNV", "CooperativeMatrixNV", "f388", false, true},
    {"OpTypeCooperativeMatrixKHR", "CooperativeMatrixKHR", "f3882", false, true, true},
    {"OpTypeCooperativeVectorNV", "CooperativeVectorNV", "f4", false, false, true},
    {"OpTypeTensorLayoutNV", "TensorAddressingNV", "20", false, false, true},
    {"OpTypeTensorViewNV", "TensorAddressingNV", "2n01", false, false, true},
    {"OpTypeNodePayloadArrayAMDX", "ShaderEnqueueAMDX", "s", false, false, true},
};

static const wr_opcode_info *opcode_named(const char *name) {
  for (size_t i = 0; i < wr_core_set.opcode_count; i++) {
    if (!strcmp(wr_core_set.opcodes[i].name, name)) return &wr_core_set.opcodes[i];
  }
  return NULL;
}

static bool require_named(wr_gen *gen, const char *capability) {
  const wr_operand_kind *kind = wr_operand_kind_find("Capability");
  for (size_t i = 0; i < kind->enumerant_count; i++) {
    if (strcmp(kind->enumerants[i].name, capability)) continue;
    wr_gen_require(gen, kind->enumerants[i].value);
    return true;
  }
  return false;
}

static uint32_t operand(wr_gen *gen, char letter) {
  switch (letter) {
  case 'f': return wr_gen_float_type(gen, 32, 1);
  case 's':
    return wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, WR_WORDS(gen->uint_type));
  case 'n': return wr_builder_constant(&gen->builder, gen->bool_type, 0);
  case 'L': return 0;
  case '"': return 'x';
  default: return wr_gen_u32(gen, (uint32_t)(letter - '0'));
  }
}

static uint32_t matrix_operation(wr_gen *gen, uint32_t matrix) {
  uint32_t type = wr_gen_type_of(gen, matrix);
  uint32_t scalar = wr_gen_constant(gen, wr_gen_float_type(gen, 32, 1));
  uint32_t opcode = WR_PICK_WORD(gen, SpvOpFAdd, SpvOpFSub, SpvOpFDiv, SpvOpFNegate,
                                 SpvOpMatrixTimesScalar, SpvOpCompositeInsert);
  if (opcode == SpvOpFNegate) return WR_EMIT(gen, FNegate, type, matrix);
  if (opcode == SpvOpMatrixTimesScalar)
    return WR_EMIT(gen, MatrixTimesScalar, type, matrix, scalar);
  if (opcode == SpvOpCompositeInsert) return WR_EMIT(gen, CompositeInsert, type, scalar, matrix, 0);
  uint32_t constant =
      wr_builder_declare(&gen->builder, SpvOpConstantComposite, type, WR_WORDS(scalar));
  return wr_gen_emit(gen, opcode, type,
                     wr_gen_chance(gen, 60) ? WR_WORDS(matrix, constant)
                                            : WR_WORDS(constant, matrix));
}

// Nothing calls it, so its results cannot be judged. A pass must still survive it.
static void add_matrix_function(wr_gen *gen, uint32_t type) {
  wr_gen_function *function = wr_gen_open_function(gen, type, WR_WORDS(type));
  uint32_t value = gen->scope->value, scalar = wr_gen_constant(gen, wr_gen_float_type(gen, 32, 1));
  if (wr_gen_chance(gen, 40)) value = WR_EMIT(gen, CompositeConstruct, type, scalar);
  for (int count = wr_gen_between(gen, 2, 4); count; count--) value = matrix_operation(gen, value);
  WR_EMIT(gen, ReturnValue, 0, value);
  wr_gen_declare_function_type(gen, function);
}

static void add_type(wr_gen *gen, const rare_type *row) {
  const wr_opcode_info *info = opcode_named(row->opcode);
  if (!info || !require_named(gen, row->capability)) return;
  wr_words operands = {0};
  for (const char *letter = row->operands; *letter; letter++)
    WR_PUSH(gen->arena, &operands, operand(gen, *letter));
  uint32_t type = wr_builder_declare(&gen->builder, info->opcode, 0, operands);
  // Telling that these are twins takes a comparison of the type with itself.
  for (int count = 0; count < 2; count++)
    wr_builder_add_global(&gen->builder, SpvOpTypePointer, 0,
                          WR_WORDS(SpvStorageClassFunction, type));
  if (row->is_matrix) add_matrix_function(gen, type);
}

void wr_gen_add_rare_types(wr_gen *gen) {
  bool has_vulkan_model = wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel);
  for (const rare_type *row = TYPES; row < TYPES + WR_COUNT_OF(TYPES); row++) {
    bool fits = row->is_for_kernels == WR_HAS(gen, KERNEL) &&
                (has_vulkan_model || !row->needs_vulkan_model);
    if (fits && wr_gen_chance(gen, 45)) add_type(gen, row);
  }
}
