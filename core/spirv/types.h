// Questions about types and constants, by id. An id of the wrong sort gives 0 or false.
#pragma once

#include "core/spirv/module.h"

// The type of a value.
uint32_t wr_type_of(const wr_module *module, uint32_t value);
// The scalar in a vector or matrix type; any other type is its own.
uint32_t wr_type_scalar(const wr_module *module, uint32_t type);
// These look at that scalar.
uint32_t wr_type_width(const wr_module *module, uint32_t type);
bool wr_type_is_signed(const wr_module *module, uint32_t type);
bool wr_type_is_integer(const wr_module *module, uint32_t type);
bool wr_type_is_float(const wr_module *module, uint32_t type);
bool wr_type_is_bool(const wr_module *module, uint32_t type);

bool wr_type_is_scalar(const wr_module *module, uint32_t type);
// A vector, matrix, array, runtime array or struct.
bool wr_type_is_composite(const wr_module *module, uint32_t type);
// A vector's size, and 1 for a scalar.
uint32_t wr_type_component_count(const wr_module *module, uint32_t type);
// A composite's components, columns, elements or members. 0 when no plain constant tells.
uint32_t wr_type_element_count(const wr_module *module, uint32_t type);
uint32_t wr_type_element(const wr_module *module, uint32_t type, uint32_t index);
uint32_t wr_type_pointee(const wr_module *module, uint32_t pointer_type);
// SpvStorageClassMax for a type that is no pointer.
uint32_t wr_type_storage_class(const wr_module *module, uint32_t pointer_type);

// The bits of a scalar constant, null and Boolean ones included, zero-extended from its width.
// False for a specialisation constant.
bool wr_constant_bits(const wr_module *module, uint32_t constant, uint64_t *bits);
