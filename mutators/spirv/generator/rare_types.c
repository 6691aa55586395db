// Types that the entry point has no use for, but that every pass must carry along.
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

// The letters for operands: a digit is that constant, f the float type, s a struct, n false,
// L a literal zero, and " a name.
typedef struct {
  uint32_t opcode, capability;
  const char *operands;
  bool is_for_kernels;
  // Of a type that is newer than some of the headers that we build with, which therefore has
  // numbers for names. It takes recent tools, SPIR-V 1.6 and Vulkan's memory model.
  const char *recent_extension;
} rare_type;

static const rare_type TYPES[] = {
    {SpvOpTypeOpaque, SpvCapabilityKernel, "\"", true},
    {SpvOpTypeEvent, SpvCapabilityKernel, "", true},
    {SpvOpTypeDeviceEvent, SpvCapabilityDeviceEnqueue, "", true},
    {SpvOpTypeQueue, SpvCapabilityDeviceEnqueue, "", true},
    {SpvOpTypeReserveId, SpvCapabilityPipes, "", true},
    {SpvOpTypePipe, SpvCapabilityPipes, "L", true},
    {SpvOpTypePipeStorage, SpvCapabilityPipeStorage, "", true},
    {SpvOpTypeNamedBarrier, SpvCapabilityNamedBarrier, "", true},
    {5288, 5394, "f3", false, "SPV_NV_cooperative_vector"},
    {5370, 5439, "20", false, "SPV_NV_tensor_addressing"},   // A layout.
    {5371, 5439, "2n01", false, "SPV_NV_tensor_addressing"}, // A view.
    {5076, 5067, "s", false, "SPV_AMDX_shader_enqueue"},     // An array of payloads.
};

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

static void add_type(wr_gen *gen, const rare_type *row) {
  if (row->recent_extension) {
    wr_builder_capability(&gen->builder, row->capability);
    wr_builder_extension(&gen->builder, row->recent_extension);
  } else {
    wr_gen_require(gen, row->capability);
  }
  wr_words operands = {0};
  for (const char *letter = row->operands; *letter; letter++)
    WR_PUSH(gen->arena, &operands, operand(gen, *letter));
  uint32_t type = wr_gen_add_recent(gen, row->opcode, 0, wr_module_fresh_id(gen->module), operands);
  // Telling that these are twins takes a comparison of the type with itself.
  for (int count = 0; count < 2; count++)
    wr_builder_add_global(&gen->builder, SpvOpTypePointer, 0,
                          WR_WORDS(SpvStorageClassFunction, type));
}

void wr_gen_add_rare_types(wr_gen *gen) {
  bool allows_recent = gen->has_recent_tools && wr_gen_chance(gen, 50) &&
                       wr_gen_version_from(gen, 6) &&
                       wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel);
  for (const rare_type *row = TYPES; row < TYPES + WR_COUNT_OF(TYPES); row++) {
    bool fits =
        row->is_for_kernels == WR_HAS(gen, KERNEL) && (allows_recent || !row->recent_extension);
    if (fits && wr_gen_chance(gen, 55)) add_type(gen, row);
  }
}
