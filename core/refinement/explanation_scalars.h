// The scalars in an input's resources, with the types that a program gives them.
#pragma once

#include "core/interpreter/interpreter.h"

// NULL where the program declares no such resource.
const wr_port *wr_port_of_resource(const wr_interface *interface, const wr_resource *resource);

// Those of a port in `size` bytes of data, by their number. Without a port, the data is words.
size_t wr_port_scalar_count(const wr_port *port, size_t size);
wr_field wr_port_scalar(const wr_port *port, size_t number);

static inline size_t wr_scalar_size(wr_field field) {
  return field.kind == WR_FIELD_BOOL ? sizeof(uint32_t) : field.width / 8;
}
// What lies past the data's end is 0.
uint64_t wr_resource_read(const wr_resource *resource, wr_field field);
void wr_resource_write(wr_resource *resource, wr_field field, uint64_t bits);
// What a scalar holds when it does not matter: 0, or a specialisation constant's default.
static inline uint64_t wr_port_plain_bits(const wr_port *port) {
  return port && port->kind == WR_RESOURCE(SPECIALIZATION) ? port->default_bits : 0;
}
