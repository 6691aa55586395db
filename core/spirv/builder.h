// Adds to a module: code at a cursor, and declarations, each in its section and only once.
#pragma once

#include "core/base/map.h"
#include "core/spirv/module.h"

typedef struct {
  wr_module *module;
  wr_instruction *cursor; // Code goes before it; NULL is the module's end.
  wr_map declarations;
} wr_builder;

wr_builder wr_builder_create(wr_module *module);

// Adds an instruction at the cursor. Returns its fresh result id, or 0 if the opcode has none.
uint32_t wr_builder_emit(wr_builder *builder, uint32_t opcode, uint32_t type, wr_words operands);
// The same with an id that was reserved before, as labels and phis need.
wr_instruction *wr_builder_emit_as(wr_builder *builder, uint32_t opcode, uint32_t type,
                                   uint32_t result, wr_words operands);
// Adds a global instruction even when an equal one exists: a variable, or a twin of a type.
uint32_t wr_builder_add_global(wr_builder *builder, uint32_t opcode, uint32_t type,
                               wr_words operands);
// Finds an equal global instruction, or adds it. Decorations are not compared.
uint32_t wr_builder_declare(wr_builder *builder, uint32_t opcode, uint32_t type, wr_words operands);

void wr_builder_capability(wr_builder *builder, uint32_t capability);
void wr_builder_extension(wr_builder *builder, const char *name);
uint32_t wr_builder_import(wr_builder *builder, const char *name);
// `decoration` is the Decoration and then its parameters.
void wr_builder_decorate(wr_builder *builder, uint32_t target, wr_words decoration);
void wr_builder_decorate_member(wr_builder *builder, uint32_t type, uint32_t member,
                                wr_words decoration);

// A width other than 32 also declares the capability for arithmetic on it.
uint32_t wr_builder_type_integer(wr_builder *builder, uint32_t width, bool is_signed);
uint32_t wr_builder_type_float(wr_builder *builder, uint32_t width);
uint32_t wr_builder_type_bool(wr_builder *builder);
uint32_t wr_builder_type_void(wr_builder *builder);
// A count of 1 gives the component type itself.
uint32_t wr_builder_type_vector(wr_builder *builder, uint32_t component, uint32_t count);
uint32_t wr_builder_type_pointer(wr_builder *builder, uint32_t storage_class, uint32_t pointee);

// A scalar constant from the low bits of `bits`; a vector type gets it in every component.
uint32_t wr_builder_constant(wr_builder *builder, uint32_t type, uint64_t bits);
uint32_t wr_builder_constant_u32(wr_builder *builder, uint32_t value);
// The words that OpConstant, OpSpecConstant and OpSwitch need for `bits` of that scalar type.
wr_words wr_builder_literal(wr_builder *builder, uint32_t type, uint64_t bits);
