#include "core/refinement/proof/model.h"

#include "core/base/hash.h"
#include "core/interpreter/interpreter.h"

enum { LARGEST_RESOURCE = 1 << 20, MOST_DESCRIPTORS = 64, SPARE_ELEMENTS = 64 };

typedef struct {
  wr_arena *arena;
  const wr_execution *execution;
  const wr_model *model;
  const wr_interface *interfaces[WR_SIDE_COUNT];
  wr_input *input;
} builder;

static const wr_source *source_of(const builder *b, const wr_assignment *assignment) {
  return wr_map_find(&b->execution->sources, assignment->input->value)->pointer;
}

static void put(wr_resource *resource, uint64_t offset, uint32_t width, uint64_t bits) {
  size_t size = width == 1 ? 4 : width / 8;
  if (offset <= resource->data.len && size <= resource->data.len - offset)
    memcpy(resource->data.data + offset, &bits, size);
}

static void fill(wr_resource *resource, wr_fields fields, size_t start) {
  WR_FOREACH(field, &fields) {
    uint64_t small = 1 + wr_hash_combine(resource->binding, start + field->offset) % 3;
    put(resource, start + field->offset, field->width,
        field->kind == WR_FIELD_FLOAT ? wr_float_encode(0.125 + 0.25 * (double)small, field->width)
        : field->kind == WR_FIELD_ADDRESS ? wr_physical_address(0)
                                          : small);
  }
}

static wr_resource *resource_for(builder *b, const wr_port *port, uint32_t element, uint64_t size) {
  wr_resource *resource = wr_input_find(b->input, port->kind, port->set, port->binding, element);
  if (resource) return resource;
  size = WR_MIN(WR_MAX(size, port->fixed_size), LARGEST_RESOURCE);
  resource = wr_input_add(b->arena, b->input, port->kind, port->set, port->binding,
                          (wr_bytes){wr_arena_allocate(b->arena, size, 1), size});
  resource->array_element = element;
  fill(resource, port->fields, 0);
  for (size_t at = port->fixed_size; port->stride && at < size; at += port->stride)
    fill(resource, port->element_fields, at);
  return resource;
}

// A length that is too great to replay gives way to what the other values need.
static uint64_t size_of(const builder *b, const wr_area *area, const wr_port *port,
                        uint64_t element) {
  uint64_t needed = port->fixed_size;
  WR_FOREACH(each, b->model) {
    const wr_source *source = source_of(b, each);
    if (source->area != area || each->operands[0] != element) continue;
    if (source->kind == WR_SOURCE_LENGTH && each->bits <= WR_LONGEST_REPLAYED)
      return source->offset + each->bits * source->stride;
    if (source->kind == WR_SOURCE_CONTENTS) needed = WR_MAX(needed, each->operands[1]);
  }
  return needed + (uint64_t)SPARE_ELEMENTS * port->stride;
}

static void assign_leaf(builder *b, const wr_port *port, const wr_assignment *assignment,
                        uint64_t leaf) {
  if (!port->is_automatic)
    put(resource_for(b, port, port->component, 0), port->fields.items[leaf].offset,
        assignment->input->width, assignment->bits);
}

static void assign_to_ports(builder *b, const wr_assignment *assignment, wr_side side) {
  const wr_source *source = source_of(b, assignment);
  uint64_t element = assignment->operands[0], offset = assignment->operands[1];
  WR_FOREACH(port, &b->interfaces[side]->ports) {
    if (port->id != source->area->variables[side] || port->kind == WR_RESOURCE(IMAGE)) continue;
    if (source->area->has_layout && element < MOST_DESCRIPTORS) {
      wr_resource *resource =
          resource_for(b, port, (uint32_t)element, size_of(b, source->area, port, element));
      if (source->kind == WR_SOURCE_CONTENTS)
        put(resource, offset, assignment->input->width, assignment->bits);
    } else if (!source->area->has_layout && offset < port->fields.count) {
      assign_leaf(b, port, assignment, offset);
    }
    offset -= port->fields.count;
  }
}

static void assign(builder *b, const wr_assignment *assignment) {
  const wr_source *source = source_of(b, assignment);
  for (size_t axis = 0; axis < 3; axis++)
    if (assignment->input == b->execution->workgroup[axis])
      b->input->base_workgroup[axis] = (uint32_t)assignment->bits;
  if (source->kind != WR_SOURCE_SPECIALIZATION) {
    assign_to_ports(b, assignment, source->area->variables[WR_BEFORE] ? WR_BEFORE : WR_AFTER);
    return;
  }
  uint32_t width = assignment->input->width;
  wr_port port = {WR_RESOURCE(SPECIALIZATION), .binding = source->spec_id,
                  .fixed_size = width == 1 ? 4 : width / 8};
  put(resource_for(b, &port, 0, 0), 0, width, assignment->bits);
}

// The inputs that reach a float operation through choices alone.
static wr_map float_operands(wr_arena *arena, wr_term *root) {
  wr_map seen = {0}, operands = {0};
  wr_term_list stack = {0};
  WR_PUSH(arena, &stack, root);
  while (stack.count) {
    wr_term *term = stack.items[--stack.count];
    bool is_passed_on = term->kind > WR_TERM_INPUT ||
                        (term->kind == WR_TERM_CHOOSE && wr_map_find(&operands, (uintptr_t)term));
    for (uint32_t i = 0; i < term->count; i++) {
      wr_term *operand = term->operands[i];
      bool is_new = is_passed_on && !wr_map_insert(arena, &operands, (uintptr_t)operand)->number++;
      if (!wr_map_insert(arena, &seen, (uintptr_t)operand)->number++ || is_new)
        WR_PUSH(arena, &stack, operand);
    }
  }
  return operands;
}

// What is read in a later epoch is only a guess at what was there at first, so it goes in first.
static wr_input *build(builder b, const wr_map *left_out) {
  b.input = wr_input_create(b.arena);
  b.input->base_workgroup = WR_NEW_ARRAY(b.arena, uint32_t, 3);
  for (int is_later = 1; is_later >= 0; is_later--) {
    WR_FOREACH(each, b.model) {
      if ((each->operands[2] != 0) == is_later && !wr_map_find(left_out, (uintptr_t)each->input))
        assign(&b, each);
    }
  }
  for (size_t axis = 0; axis < 3; axis++)
    if (b.input->base_workgroup[axis]) b.input->n_base_workgroup = 3;
  return b.input;
}

wr_inputs wr_model_inputs(wr_arena *arena, const wr_execution *execution, const wr_model *model,
                          wr_term *condition) {
  builder b = {arena, execution, model};
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    const wr_instruction *entry = execution->runs[side].entry;
    b.interfaces[side] = wr_program_interface(
        wr_program_load(arena, entry->module, wr_instruction_string(entry, 2)));
  }
  wr_inputs inputs = {0};
  WR_PUSH(arena, &inputs, build(b, &(wr_map){0}));
  wr_map operands = float_operands(arena, condition);
  if (operands.count) WR_PUSH(arena, &inputs, build(b, &operands));
  return inputs;
}
