#include "core/spirv/builder.h"

#include "core/base/hash.h"
#include "core/spirv/types.h"

static uint64_t declaration_key(uint32_t opcode, uint32_t type, wr_words operands) {
  return wr_hash_combine(wr_hash_bytes(wr_words_as_bytes(operands)), (uint64_t)opcode << 32 | type);
}

// The caller may have removed or changed an instruction since it was remembered.
static bool still_matches(const wr_instruction *known, uint32_t opcode, uint32_t type,
                          wr_words operands) {
  return known && known->module && known->opcode == opcode && known->type == type &&
         wr_words_equal(wr_instruction_operands(known), operands);
}

static wr_map_value *slot_for(wr_builder *builder, uint32_t opcode, uint32_t type,
                              wr_words operands) {
  return wr_map_insert(builder->module->arena, &builder->declarations,
                       declaration_key(opcode, type, operands));
}

wr_builder wr_builder_create(wr_module *module) {
  wr_builder builder = {.module = module};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) break;
    wr_map_value *slot =
        slot_for(&builder, each->opcode, each->type, wr_instruction_operands(each));
    if (!slot->pointer) slot->pointer = each;
  }
  return builder;
}

static uint32_t result_for(wr_builder *builder, uint32_t opcode) {
  const wr_opcode_info *info = wr_opcode_find(opcode);
  return info && info->has_result ? wr_module_fresh_id(builder->module) : 0;
}

wr_instruction *wr_builder_emit_as(wr_builder *builder, uint32_t opcode, uint32_t type,
                                   uint32_t result, wr_words operands) {
  wr_instruction *instruction =
      wr_instruction_create(builder->module, opcode, type, result, operands);
  wr_module_insert(builder->module, builder->cursor, instruction);
  return instruction;
}

uint32_t wr_builder_emit(wr_builder *builder, uint32_t opcode, uint32_t type, wr_words operands) {
  return wr_builder_emit_as(builder, opcode, type, result_for(builder, opcode), operands)->result;
}

static wr_instruction *add_global(wr_builder *builder, uint32_t opcode, uint32_t type,
                                  wr_words operands) {
  wr_instruction *instruction =
      wr_instruction_create(builder->module, opcode, type, result_for(builder, opcode), operands);
  wr_module_add_global(builder->module, instruction);
  return instruction;
}

uint32_t wr_builder_add_global(wr_builder *builder, uint32_t opcode, uint32_t type,
                               wr_words operands) {
  return add_global(builder, opcode, type, operands)->result;
}

uint32_t wr_builder_declare(wr_builder *builder, uint32_t opcode, uint32_t type,
                            wr_words operands) {
  wr_map_value *slot = slot_for(builder, opcode, type, operands);
  if (!still_matches(slot->pointer, opcode, type, operands))
    slot->pointer = add_global(builder, opcode, type, operands);
  return ((const wr_instruction *)slot->pointer)->result;
}

static uint32_t declare_with_name(wr_builder *builder, uint32_t opcode, const char *name) {
  wr_words operands = {0};
  wr_words_append_string(builder->module->arena, &operands, name);
  return wr_builder_declare(builder, opcode, 0, operands);
}

void wr_builder_capability(wr_builder *builder, uint32_t capability) {
  wr_builder_declare(builder, SpvOpCapability, 0, WR_WORDS(capability));
}

void wr_builder_extension(wr_builder *builder, const char *name) {
  declare_with_name(builder, SpvOpExtension, name);
}

uint32_t wr_builder_import(wr_builder *builder, const char *name) {
  return declare_with_name(builder, SpvOpExtInstImport, name);
}

void wr_builder_decorate(wr_builder *builder, uint32_t target, wr_words decoration) {
  wr_words operands = WR_WORDS(target);
  WR_APPEND(builder->module->arena, &operands, decoration.items, decoration.count);
  wr_builder_declare(builder, SpvOpDecorate, 0, operands);
}

void wr_builder_decorate_member(wr_builder *builder, uint32_t type, uint32_t member,
                                wr_words decoration) {
  wr_words operands = WR_WORDS(type, member);
  WR_APPEND(builder->module->arena, &operands, decoration.items, decoration.count);
  wr_builder_declare(builder, SpvOpMemberDecorate, 0, operands);
}

uint32_t wr_builder_type_integer(wr_builder *builder, uint32_t width, bool is_signed) {
  if (width == 8) wr_builder_capability(builder, SpvCapabilityInt8);
  if (width == 16) wr_builder_capability(builder, SpvCapabilityInt16);
  if (width == 64) wr_builder_capability(builder, SpvCapabilityInt64);
  return wr_builder_declare(builder, SpvOpTypeInt, 0, WR_WORDS(width, is_signed));
}

uint32_t wr_builder_type_float(wr_builder *builder, uint32_t width) {
  if (width == 16) wr_builder_capability(builder, SpvCapabilityFloat16);
  if (width == 64) wr_builder_capability(builder, SpvCapabilityFloat64);
  return wr_builder_declare(builder, SpvOpTypeFloat, 0, WR_WORDS(width));
}

uint32_t wr_builder_type_bool(wr_builder *builder) {
  return wr_builder_declare(builder, SpvOpTypeBool, 0, WR_NO_WORDS);
}

uint32_t wr_builder_type_void(wr_builder *builder) {
  return wr_builder_declare(builder, SpvOpTypeVoid, 0, WR_NO_WORDS);
}

uint32_t wr_builder_type_vector(wr_builder *builder, uint32_t component, uint32_t count) {
  return count == 1 ? component
                    : wr_builder_declare(builder, SpvOpTypeVector, 0, WR_WORDS(component, count));
}

uint32_t wr_builder_type_pointer(wr_builder *builder, uint32_t storage_class, uint32_t pointee) {
  return wr_builder_declare(builder, SpvOpTypePointer, 0, WR_WORDS(storage_class, pointee));
}

wr_words wr_builder_literal(wr_builder *builder, uint32_t type, uint64_t bits) {
  uint32_t width = wr_type_width(builder->module, type);
  // A narrow literal fills its word with its sign if it is a signed integer, and else with zeros.
  if (width && width < 32) {
    uint64_t high_bits = UINT64_MAX << width;
    bool negative = wr_type_is_signed(builder->module, type) && (bits >> (width - 1) & 1);
    bits = negative ? bits | high_bits : bits & ~high_bits;
  }
  size_t size = width > 32 ? sizeof(uint64_t) : sizeof(uint32_t);
  return wr_words_from_bytes(builder->module->arena, (wr_bytes){(const uint8_t *)&bits, size});
}

static uint32_t scalar_constant(wr_builder *builder, uint32_t type, uint64_t bits) {
  if (wr_type_is_bool(builder->module, type))
    return wr_builder_declare(builder, bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type,
                              WR_NO_WORDS);
  return wr_builder_declare(builder, SpvOpConstant, type, wr_builder_literal(builder, type, bits));
}

// In an invalid module a vector may be made of itself, and of any number of components.
uint32_t wr_builder_constant(wr_builder *builder, uint32_t type, uint64_t bits) {
  enum { MOST_COMPONENTS = 16 };
  wr_module *module = builder->module;
  if (wr_module_opcode_of(module, type) != SpvOpTypeVector)
    return scalar_constant(builder, type, bits);
  uint32_t component = scalar_constant(builder, wr_type_scalar(module, type), bits);
  wr_words components = {0};
  while (components.count < WR_MIN(wr_type_component_count(module, type), MOST_COMPONENTS))
    WR_PUSH(module->arena, &components, component);
  return wr_builder_declare(builder, SpvOpConstantComposite, type, components);
}

uint32_t wr_builder_constant_u32(wr_builder *builder, uint32_t value) {
  return wr_builder_constant(builder, wr_builder_type_integer(builder, 32, false), value);
}
