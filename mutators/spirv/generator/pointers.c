// Pointers as values: variable pointers, and addresses of physical storage buffers.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

enum { PHYSICAL_BUFFER_LIMIT = 4 };

static uint32_t either_element(wr_gen *gen, wr_gen_place *array, uint32_t type, bool for_writing) {
  uint32_t first = wr_gen_pointer(gen, array, type, for_writing);
  uint32_t second = wr_gen_pointer(gen, array, type, for_writing);
  uint32_t condition = wr_gen_value(gen, gen->bool_type);
  // Pointers into two views of one buffer cannot be compared.
  if (wr_gen_version_from(gen, 4) && !for_writing && wr_gen_chance(gen, 50))
    wr_gen_offer(gen, wr_gen_emit(gen, WR_PICK_WORD(gen, SpvOpPtrEqual, SpvOpPtrNotEqual),
                                  gen->bool_type, WR_WORDS(first, second)));
  return wr_gen_detoured_pointer(
      gen, WR_EMIT(gen, Select, wr_gen_type_of(gen, first), condition, first, second));
}

// From the first element, by one or two steps that stay in the array.
static uint32_t stepped_element(wr_gen *gen, wr_gen_place *array, uint32_t type) {
  uint32_t pointer =
      wr_builder_add_global(&gen->builder, SpvOpTypePointer, 0, WR_WORDS(array->storage, type));
  uint32_t stride = wr_gen_layout_of(gen, array->type, false).stride;
  wr_builder_decorate(&gen->builder, pointer, WR_WORDS(SpvDecorationArrayStride, stride));
  uint32_t variable = wr_gen_buffer_variable(gen, array->buffer, false);
  uint32_t member = wr_gen_u32(gen, array->member), first = wr_gen_index(gen, 2);
  uint32_t element = WR_EMIT(gen, AccessChain, pointer, variable, member, first);
  uint32_t start = element;
  for (int steps = wr_gen_between(gen, 1, 2); steps; steps--)
    element = WR_EMIT(gen, PtrAccessChain, pointer, element, wr_gen_index(gen, 2));
  if (wr_gen_version_from(gen, 4) && wr_gen_chance(gen, 50))
    wr_gen_offer(gen, WR_EMIT(gen, PtrDiff, gen->uint_type, element, start));
  return element;
}

uint32_t wr_gen_load_through_choice(wr_gen *gen, uint32_t type) {
  if (!wr_type_component_count(gen->module, type) ||
      (gen->mode.exact && wr_type_is_float(gen->module, type)))
    return 0;
  bool steps = wr_gen_chance(gen, 35);
  wr_gen_place *array =
      wr_gen_buffer_place(gen, WR_BUFFER_INPUT, wr_gen_array_type(gen, type, steps ? 4 : 2));
  if (!array) return 0;
  wr_gen_require(gen, SpvCapabilityVariablePointersStorageBuffer);
  return wr_gen_read(gen, steps ? stepped_element(gen, array, type)
                                : either_element(gen, array, type, false));
}

wr_gen_place *wr_gen_chosen_place(wr_gen *gen, uint32_t type) {
  // A variable pointer may not point to anything with a matrix in it.
  if (!wr_type_component_count(gen->module, type) && WR_HAS(gen, MATRICES)) return NULL;
  uint32_t pair = wr_gen_array_type(gen, type, 2);
  wr_gen_place *array =
      WR_HAS(gen, WORKGROUP) && wr_gen_chance(gen, 50)
          ? wr_gen_initialise(gen, wr_gen_global_variable(gen, SpvStorageClassWorkgroup, pair))
          : wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, pair);
  if (!array) return NULL;
  wr_gen_require(gen, SpvCapabilityVariablePointers);
  wr_gen_place *place = wr_gen_variable_place(gen, either_element(gen, array, type, true));
  // The same words then have two names.
  wr_gen_offer_place(gen, array);
  wr_gen_offer_place(gen, place);
  return place;
}

// One pointer, or an array of them.
static uint32_t links_type(wr_gen *gen, uint32_t pointer) {
  if (wr_gen_chance(gen, 50)) return pointer;
  bool is_sized = wr_gen_chance(gen, 50);
  uint32_t array =
      wr_builder_add_global(&gen->builder, is_sized ? SpvOpTypeArray : SpvOpTypeRuntimeArray, 0,
                            is_sized ? WR_WORDS(pointer, wr_gen_u32(gen, 2)) : WR_WORDS(pointer));
  wr_builder_decorate(&gen->builder, array, WR_WORDS(SpvDecorationArrayStride, sizeof(uint64_t)));
  return array;
}

// A node that is linked to others has a type that must be announced before it is declared.
static uint32_t node_pointer_type(wr_gen *gen, uint32_t data, bool is_linked) {
  uint32_t storage = SpvStorageClassPhysicalStorageBuffer,
           pointer = wr_module_fresh_id(gen->module);
  wr_words members = WR_WORDS(data);
  if (is_linked) {
    wr_builder_add_global(&gen->builder, SpvOpTypeForwardPointer, 0, WR_WORDS(pointer, storage));
    WR_PUSH(gen->arena, &members, links_type(gen, pointer));
  }
  uint32_t node = wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, members);
  uint32_t end = (wr_gen_layout_of(gen, data, false).size + 15) / 16 * 16;
  for (uint32_t member = 0; member < members.count; member++)
    wr_builder_decorate_member(&gen->builder, node, member,
                               WR_WORDS(SpvDecorationOffset, member * end));
  wr_gen_decorate(gen, node, SpvDecorationBlock);
  wr_module_add_global(gen->module, wr_instruction_create(gen->module, SpvOpTypePointer, 0, pointer,
                                                          WR_WORDS(storage, node)));
  return pointer;
}

static uint32_t member_pointer(wr_gen *gen, uint32_t node, uint32_t member, uint32_t type) {
  uint32_t pointer =
      wr_builder_type_pointer(&gen->builder, SpvStorageClassPhysicalStorageBuffer, type);
  return WR_EMIT(gen, AccessChain, pointer, node, wr_gen_u32(gen, member));
}

// Links the node to itself, and follows the link.
static uint32_t follow_link(wr_gen *gen, uint32_t node) {
  uint32_t type = wr_gen_type_of(gen, node),
           links = wr_type_element(gen->module, wr_type_pointee(gen->module, type), 1);
  uint32_t link = member_pointer(gen, node, 1, links);
  if (links != type) link = member_pointer(gen, link, 1, type);
  WR_EMIT(gen, Store, 0, link, node, SpvMemoryAccessAlignedMask, 8);
  return WR_EMIT(gen, Load, type, link, SpvMemoryAccessAlignedMask, 8);
}

// The interpreter has a buffer at each multiple of 2^32. The address is one number or two words.
static uint32_t buffer_pointer(wr_gen *gen, uint32_t pointer) {
  uint32_t number = ++gen->physical_buffer_count, wide = wr_gen_integer_type(gen, 64, false, 1);
  uint32_t start = wr_builder_constant(&gen->builder, wide, (uint64_t)number << 32);
  if (wr_gen_chance(gen, 50)) return WR_EMIT(gen, ConvertUToPtr, pointer, start);
  uint32_t offset = wr_gen_masked_value(gen, gen->uint_type, 0x30, 0);
  if (wr_gen_version_from(gen, 5) && wr_gen_chance(gen, 50)) {
    uint32_t words = WR_EMIT(gen, CompositeConstruct, wr_gen_integer_type(gen, 32, false, 2),
                             offset, wr_gen_u32(gen, number));
    return WR_EMIT(gen, Bitcast, pointer, words);
  }
  if (wr_gen_chance(gen, 50))
    start = WR_EMIT(gen, ConvertPtrToU, wide, WR_EMIT(gen, ConvertUToPtr, pointer, start));
  uint32_t address = WR_EMIT(gen, IAdd, wide, start, WR_EMIT(gen, UConvert, wide, offset));
  return WR_EMIT(gen, ConvertUToPtr, pointer, address);
}

// As Slang has a pointer: to bare data, and with arithmetic.
static uint32_t bare_pointer(wr_gen *gen, uint32_t data) {
  uint32_t type = wr_builder_add_global(&gen->builder, SpvOpTypePointer, 0,
                                        WR_WORDS(SpvStorageClassPhysicalStorageBuffer, data));
  uint32_t stride = (wr_gen_layout_of(gen, data, false).size + 15) / 16 * 16;
  wr_builder_decorate(&gen->builder, type, WR_WORDS(SpvDecorationArrayStride, stride));
  uint32_t pointer = wr_gen_detoured_pointer(gen, buffer_pointer(gen, type));
  for (uint32_t steps = wr_gen_below(gen, 3); steps; steps--)
    pointer = WR_EMIT(gen, PtrAccessChain, type, pointer, wr_gen_index(gen, 2));
  return pointer;
}

wr_gen_place *wr_gen_addressed_place(wr_gen *gen, uint32_t type) {
  bool is_array = wr_module_opcode_of(gen->module, type) == SpvOpTypeArray;
  uint32_t leaf = is_array ? wr_type_element(gen->module, type, 0) : type;
  if (!wr_type_component_count(gen->module, leaf) || wr_type_width(gen->module, leaf) != 32 ||
      gen->physical_buffer_count == PHYSICAL_BUFFER_LIMIT)
    return NULL;
  uint32_t data = wr_gen_laid_out(gen, type, false);
  if (wr_gen_chance(gen, 35)) return wr_gen_initialise(gen, bare_pointer(gen, data));
  bool is_linked = wr_gen_chance(gen, 40);
  uint32_t node =
      wr_gen_detoured_pointer(gen, buffer_pointer(gen, node_pointer_type(gen, data, is_linked)));
  if (is_linked) node = follow_link(gen, node);
  return wr_gen_initialise(gen, member_pointer(gen, node, 0, data));
}
