#include "core/refinement/explanation_scalars.h"

#include "core/refinement/explanation.h"

// The interpreter takes the first entry point of a name, so those of other stages make way.
wr_program *wr_witness_program(wr_arena *arena, const wr_module *module,
                               const wr_witness *witness) {
  wr_module *copy = wr_module_clone(arena, module);
  const char *name = witness->entry_point;
  for (wr_instruction *entry; *name && (entry = wr_module_entry_point(copy, name)) &&
                              wr_instruction_operand(entry, 0) != witness->execution_model;)
    wr_instruction_remove(entry);
  wr_program *program = wr_program_load(arena, copy, wr_module_entry_point(copy, name) ? name : "");
  return wr_program_specialize(arena, program, witness->input);
}

const wr_port *wr_port_of_resource(const wr_interface *interface, const wr_resource *resource) {
  const wr_port *found = NULL;
  WR_FOREACH(port, &interface->ports) {
    if (port->kind == resource->kind && port->set == resource->set &&
        port->binding == resource->binding && (!found || (port->is_used && !found->is_used)) &&
        (port->kind != WR_RESOURCE(LOCATION) || port->component == resource->array_element))
      found = port;
  }
  if (!found && resource->set == WR_PHYSICAL_SET && resource->binding < interface->pointees.count)
    found = &interface->pointees.items[resource->binding];
  return found;
}

static bool has_scalars(const wr_port *port) {
  return port && (port->fields.count || port->element_fields.count);
}

size_t wr_port_scalar_count(const wr_port *port, size_t size) {
  if (!has_scalars(port)) return (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
  size_t rest = size - WR_MIN(size, port->fixed_size);
  size_t elements = port->stride ? (rest + port->stride - 1) / port->stride : 0;
  return port->fields.count + elements * port->element_fields.count;
}

wr_field wr_port_scalar(const wr_port *port, size_t number) {
  if (!has_scalars(port))
    return (wr_field){(uint32_t)(number * sizeof(uint32_t)), WR_FIELD_UNSIGNED, 32};
  if (number < port->fields.count) return port->fields.items[number];
  number -= port->fields.count;
  wr_field field = port->element_fields.items[number % port->element_fields.count];
  field.offset += port->fixed_size + (uint32_t)(number / port->element_fields.count) * port->stride;
  return field;
}

uint64_t wr_resource_read(const wr_resource *resource, wr_field field) {
  uint64_t bits = 0;
  if (field.offset < resource->data.len)
    memcpy(&bits, resource->data.data + field.offset,
           WR_MIN(wr_scalar_size(field), resource->data.len - field.offset));
  return bits;
}

void wr_resource_write(wr_resource *resource, wr_field field, uint64_t bits) {
  if (field.offset < resource->data.len)
    memcpy(resource->data.data + field.offset, &bits,
           WR_MIN(wr_scalar_size(field), resource->data.len - field.offset));
}
