// The std430 and std140 layouts. A matrix takes the room of a square one, so that its place does
// not depend on whether it is row-major.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

static uint32_t round_up(uint32_t number, uint32_t alignment) {
  return (number + alignment - 1) / alignment * alignment;
}

static wr_gen_layout repeated(wr_gen_layout element, uint32_t count, bool std140) {
  uint32_t alignment = WR_MAX(element.alignment, std140 ? 16 : 1);
  uint32_t stride = round_up(element.size, alignment);
  return (wr_gen_layout){stride * count, alignment, stride};
}

static wr_gen_layout vector_layout(const wr_gen *gen, uint32_t type, uint32_t count) {
  uint32_t width = wr_type_width(gen->module, type), size = width ? width / 8 : 4;
  return (wr_gen_layout){size * count, size * (count == 3 ? 4 : count), size};
}

wr_gen_layout wr_gen_layout_of(const wr_gen *gen, uint32_t type, bool std140) {
  uint32_t count = wr_type_element_count(gen->module, type);
  uint32_t first = wr_type_element(gen->module, type, 0);
  switch (wr_module_opcode_of(gen->module, type)) {
  case SpvOpTypeMatrix:
    count = WR_MAX(count, wr_type_component_count(gen->module, first));
    return repeated(vector_layout(gen, type, count), count, std140);
  case SpvOpTypeRuntimeArray:
    return repeated(wr_gen_layout_of(gen, first, std140), WR_RUNTIME_LENGTH, std140);
  case SpvOpTypeArray: return repeated(wr_gen_layout_of(gen, first, std140), count, std140);
  case SpvOpTypeStruct: break;
  default: return vector_layout(gen, type, WR_MAX(count, 1));
  }
  wr_gen_layout layout = {.alignment = std140 ? 16 : 1};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t member = wr_type_element(gen->module, type, i);
    wr_gen_place_member(gen, member, std140, &layout.size);
    uint32_t alignment = wr_gen_layout_of(gen, member, std140).alignment;
    layout.alignment = WR_MAX(layout.alignment, alignment);
  }
  layout.size = round_up(layout.size, layout.alignment);
  return layout;
}

uint32_t wr_gen_place_member(const wr_gen *gen, uint32_t type, bool std140, uint32_t *end) {
  wr_gen_layout layout = wr_gen_layout_of(gen, type, std140);
  uint32_t offset = round_up(*end, layout.alignment);
  *end = offset + layout.size;
  return offset;
}

static void decorate_matrix(wr_gen *gen, uint32_t type, uint32_t index, bool std140) {
  uint32_t member = wr_type_element(gen->module, type, index);
  while (wr_module_opcode_of(gen->module, member) == SpvOpTypeArray)
    member = wr_type_element(gen->module, member, 0);
  if (wr_module_opcode_of(gen->module, member) != SpvOpTypeMatrix) return;
  uint32_t stride = wr_gen_layout_of(gen, member, std140).stride;
  uint32_t order = WR_PICK_WORD(gen, SpvDecorationColMajor, SpvDecorationRowMajor);
  wr_builder_decorate_member(&gen->builder, type, index, WR_WORDS(order));
  wr_builder_decorate_member(&gen->builder, type, index,
                             WR_WORDS(SpvDecorationMatrixStride, stride));
}

uint32_t wr_gen_laid_out_struct(wr_gen *gen, wr_words members, bool std140) {
  uint32_t type = wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, members), end = 0;
  for (uint32_t i = 0; i < members.count; i++) {
    uint32_t offset = wr_gen_place_member(gen, members.items[i], std140, &end);
    wr_builder_decorate_member(&gen->builder, type, i, WR_WORDS(SpvDecorationOffset, offset));
    decorate_matrix(gen, type, i, std140);
  }
  return type;
}

uint32_t wr_gen_laid_out(wr_gen *gen, uint32_t type, bool std140) {
  if (!wr_gen_is_aggregate(gen, type)) return type;
  const wr_instruction *definition = wr_module_definition(gen->module, type);
  if (definition->opcode == SpvOpTypeArray) {
    uint32_t element = wr_gen_laid_out(gen, definition->operands[0], std140);
    uint32_t array = wr_builder_add_global(&gen->builder, SpvOpTypeArray, 0,
                                           WR_WORDS(element, definition->operands[1]));
    uint32_t stride = wr_gen_layout_of(gen, array, std140).stride;
    wr_builder_decorate(&gen->builder, array, WR_WORDS(SpvDecorationArrayStride, stride));
    return array;
  }
  wr_words members = {0};
  for (uint32_t i = 0; i < definition->operand_count; i++)
    WR_PUSH(gen->arena, &members, wr_gen_laid_out(gen, definition->operands[i], std140));
  return wr_gen_laid_out_struct(gen, members, std140);
}
