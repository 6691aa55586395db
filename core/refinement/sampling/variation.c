#include "core/refinement/sampling/variation.h"

#include <math.h>

#include "core/case/message.h"
#include "core/refinement/sampling/inputs.h"

enum {
  RESOURCE_SIZE_LIMIT = 4 << 20,
  WORKGROUP_LIMIT = 17,                     // Along one axis.
  LAST_WORKGROUP = 65535 - WORKGROUP_LIMIT, // Every device allows 65,535.
  QUAD_SCALE_LIMIT = 16,
  CUBE_FACES = 6,
};

static bool matters(wr_setting setting, const wr_interface *interface, const wr_input *input,
                    const wr_run *run) {
  switch (setting) {
  case WR_SETTING_SUBGROUP_SIZE: return interface->sees_subgroup_size;
  case WR_SETTING_ONLY_INVOCATION: return input->only_invocation;
  case WR_SETTING_QUAD_INDEX:
  case WR_SETTING_QUAD_SCALE: return interface->runs_in_quads;
  case WR_SETTING_MADE_UP_SEED: return run->used_made_up_values;
  default:
    return interface->sees_workgroup &&
           (setting < WR_SETTING_BASE_WORKGROUP || interface->stage == SpvExecutionModelGLCompute);
  }
}

wr_slots wr_slots_of(wr_arena *arena, const wr_interface *interface, const wr_input *input,
                     const wr_run *run) {
  wr_slots slots = {0};
  for (wr_setting setting = 0; setting <= WR_SETTING_MADE_UP_SEED; setting++) {
    if (matters(setting, interface, input, run)) WR_PUSH(arena, &slots, wr_setting_slot(setting));
  }
  WR_FOREACH(port, &interface->ports) {
    bool is_value = port->kind == WR_RESOURCE(LOCATION) || port->kind == WR_RESOURCE(BUILT_IN) ||
                    port->kind == WR_RESOURCE(SPECIALIZATION);
    if (!is_value || !port->is_used || port->is_automatic) continue;
    WR_FOREACH(field, &port->fields)
      WR_PUSH(
          arena, &slots,
          {false, 0, port->kind, 0, port->binding, port->component, *field, port->default_bits});
  }
  WR_FOREACH(read, &run->read) {
    const wr_resource *resource = read->resource;
    if (read->field.kind != WR_FIELD_ADDRESS)
      WR_PUSH(arena, &slots,
              {false, 0, resource->kind, resource->set, resource->binding, resource->array_element,
               read->field});
  }
  return slots;
}

wr_variant wr_variant_create(wr_arena *arena, const wr_input *parent) {
  return (wr_variant){arena, parent, wr_input_view(arena, parent, true)};
}

static size_t size_of(wr_field field) { return field.kind == WR_FIELD_BOOL ? 4 : field.width / 8; }

// Views of one memory have their data in the first.
static wr_resource *resource_at(const wr_input *input, wr_slot slot) {
  wr_resource *resource =
      wr_input_find(input, slot.kind, slot.set, slot.binding, slot.array_element);
  for (size_t i = 0; resource && resource->memory && i < input->n_resources; i++) {
    if (input->resources[i]->memory == resource->memory) return input->resources[i];
  }
  return resource;
}

static double setting_value(const wr_input *input, wr_setting setting) {
  switch (setting) {
  case WR_SETTING_SUBGROUP_SIZE: return wr_input_subgroup_size(input);
  case WR_SETTING_ONLY_INVOCATION: return input->only_invocation;
  case WR_SETTING_QUAD_INDEX: return input->quad_index;
  case WR_SETTING_QUAD_SCALE: return input->quad_scale;
  case WR_SETTING_MADE_UP_SEED: return input->made_up_seed;
  default:
    return setting < WR_SETTING_BASE_WORKGROUP
               ? wr_input_workgroup_count(input, setting)
               : wr_input_base_workgroup(input, setting - WR_SETTING_BASE_WORKGROUP);
  }
}

double wr_slot_value(const wr_input *input, wr_slot slot) {
  if (slot.is_setting) return setting_value(input, slot.setting);
  const wr_resource *resource = resource_at(input, slot);
  uint64_t bits = slot.default_bits;
  wr_field field = slot.field;
  if (resource && field.offset + size_of(field) <= resource->data.len)
    memcpy(&bits, resource->data.data + field.offset, size_of(field));
  if (field.kind == WR_FIELD_FLOAT) return wr_float_decode(bits, field.width);
  return field.kind == WR_FIELD_BOOL ? bits != 0 : (double)wr_sign_extend(bits, field.width);
}

static uint32_t within(int64_t value, int64_t lowest, int64_t highest) {
  return (uint32_t)WR_MAX(lowest, WR_MIN(value, highest));
}

static uint32_t *axes_with(const wr_variant *variant, wr_setting first, wr_setting changed,
                           uint32_t value) {
  uint32_t *axes = WR_NEW_ARRAY(variant->arena, uint32_t, 3);
  for (wr_setting each = first; each < first + 3; each++)
    axes[each - first] = each == changed ? value : (uint32_t)setting_value(variant->input, each);
  return axes;
}

static void set_setting(wr_variant *variant, wr_setting setting, int64_t value) {
  wr_input *input = variant->input;
  if (setting < WR_SETTING_BASE_WORKGROUP) {
    input->workgroups =
        axes_with(variant, WR_SETTING_WORKGROUPS, setting, within(value, 1, WORKGROUP_LIMIT));
    input->n_workgroups = 3;
  } else if (setting < WR_SETTING_SUBGROUP_SIZE) {
    uint32_t *base = input->base_workgroup =
        axes_with(variant, WR_SETTING_BASE_WORKGROUP, setting, within(value, 0, LAST_WORKGROUP));
    input->n_base_workgroup = base[0] || base[1] || base[2] ? 3 : 0;
  } else if (setting == WR_SETTING_SUBGROUP_SIZE) {
    input->subgroup_size = 1U << ilogb(within(value, 1, WR_SUBGROUP_SIZE_LIMIT));
  } else if (setting == WR_SETTING_ONLY_INVOCATION) {
    input->only_invocation = within(value, 1, WR_INTERPRETER_WORKGROUP_LIMIT);
  } else if (setting == WR_SETTING_QUAD_INDEX) {
    input->quad_index = (uint32_t)value % 4;
  } else if (setting == WR_SETTING_QUAD_SCALE) {
    input->quad_scale = (int32_t)within(value, -QUAD_SCALE_LIMIT, QUAD_SCALE_LIMIT);
  } else {
    input->made_up_seed = (uint32_t)value;
  }
}

static bool is_shared(const wr_variant *variant, const wr_resource *resource) {
  const wr_resource *old = wr_input_find(variant->parent, resource->kind, resource->set,
                                         resource->binding, resource->array_element);
  return old && old->data.data == resource->data.data;
}

void wr_variant_set_bits(wr_variant *variant, wr_slot slot, uint64_t bits) {
  if (slot.is_setting) {
    set_setting(variant, slot.setting, wr_sign_extend(bits, 32));
    return;
  }
  size_t size = size_of(slot.field);
  wr_resource *resource = resource_at(variant->input, slot);
  if (!resource && slot.kind == WR_RESOURCE(SPECIALIZATION))
    resource = wr_input_add(variant->arena, variant->input, slot.kind, 0, slot.binding,
                            (wr_bytes){(uint8_t *)&bits, size});
  if (!resource || slot.field.offset + size > resource->data.len) return;
  if (is_shared(variant, resource))
    resource->data.data = wr_arena_copy(variant->arena, resource->data.data, resource->data.len);
  memcpy(resource->data.data + slot.field.offset, &bits, size);
}

void wr_variant_set(wr_variant *variant, wr_slot slot, double value) {
  wr_field field = slot.field;
  if (isnan(value)) return;
  uint64_t bits = field.kind == WR_FIELD_FLOAT ? wr_float_encode(value, field.width)
                  : field.kind == WR_FIELD_BOOL
                      ? fabs(fmod(rint(value), 2)) == 1
                      : (uint64_t)llrint(fmax(-0x1p62, fmin(value, 0x1p62)));
  wr_variant_set_bits(variant, slot, bits);
}

// What is added repeats the elements that are there, so it has their type and style.
static void extend(wr_arena *arena, wr_resource *resource, size_t fixed_size, size_t size) {
  uint8_t *data = wr_arena_allocate(arena, size, 1);
  size_t old_size = WR_MIN(resource->data.len, size);
  if (old_size) memcpy(data, resource->data.data, old_size);
  size_t period = old_size - WR_MIN(fixed_size, old_size);
  for (size_t start = old_size; period && start < size; start += period)
    memcpy(data + start, data + old_size - period, WR_MIN(period, size - start));
  resource->data = (ProtobufCBinaryData){size, data};
}

static bool enlarge_buffer(wr_arena *arena, wr_resource *buffer, const wr_port *port,
                           uint64_t needed) {
  if (needed > RESOURCE_SIZE_LIMIT || needed <= buffer->data.len) return false;
  size_t fixed_size = port && port->stride ? port->fixed_size : 0;
  size_t stride = port && port->stride ? port->stride : 4;
  size_t count =
      (WR_MIN(2 * needed, RESOURCE_SIZE_LIMIT) - WR_MIN(fixed_size, needed)) / stride + 1;
  extend(arena, buffer, fixed_size, fixed_size + count * stride);
  return true;
}

static bool enlarge_image(wr_arena *arena, wr_resource *image, const wr_port *port,
                          const wr_overrun *overrun) {
  uint32_t *extent = WR_NEW_ARRAY(arena, uint32_t, 3);
  for (size_t axis = 0; axis < 3; axis++) {
    uint64_t old = overrun->memory->extent[axis], needed = overrun->needed_extent[axis];
    extent[axis] = (uint32_t)WR_MIN(needed > old ? needed + needed / 2 : old, RESOURCE_SIZE_LIMIT);
  }
  if (port->image.dimension == SpvDimCube) {
    extent[0] = extent[1] = WR_MAX(extent[0], extent[1]);
    extent[2] = port->image.is_arrayed ? (extent[2] + CUBE_FACES - 1) / CUBE_FACES * CUBE_FACES
                                       : CUBE_FACES;
  }
  uint32_t samples = WR_MAX(image->samples, 1);
  while (samples < WR_MIN(overrun->needed_samples, 64)) samples *= 2;
  double size =
      (double)wr_image_format_size(image->format) * samples * extent[0] * extent[1] * extent[2];
  if (size > RESOURCE_SIZE_LIMIT || size <= (double)image->data.len) return false;
  extend(arena, image, 0, (size_t)size);
  image->extent = extent;
  image->n_extent = WR_MIN(port->image.axis_count, 3);
  image->samples = samples > 1 ? samples : 0;
  return true;
}

static const wr_port *port_of(const wr_interface *interface, const wr_memory *memory) {
  size_t pointee = memory->binding / WR_BUFFERS_FOR_A_POINTEE;
  if (memory->set == WR_PHYSICAL_SET && pointee < interface->pointees.count)
    return &interface->pointees.items[pointee];
  WR_FOREACH(port, &interface->ports) {
    if (port->is_used && port->kind == memory->kind && port->set == memory->set &&
        port->binding == memory->binding)
      return port;
  }
  return NULL;
}

bool wr_variant_make_room(wr_variant *variant, const wr_interface *interface, const wr_run *run) {
  bool has_grown = false;
  WR_FOREACH(overrun, &run->overruns) {
    const wr_memory *memory = overrun->memory;
    if (overrun->cause != WR_OVERRUN_END || !memory) continue;
    wr_resource *resource =
        resource_at(variant->input, (wr_slot){false, 0, memory->kind, memory->set, memory->binding,
                                              memory->array_element});
    const wr_port *port = port_of(interface, memory);
    if (resource && memory->kind != WR_RESOURCE(IMAGE))
      has_grown |= enlarge_buffer(variant->arena, resource, port, overrun->needed_size);
    else if (resource && port)
      has_grown |= enlarge_image(variant->arena, resource, port, overrun);
  }
  return has_grown;
}

static uint32_t *copy_numbers(wr_arena *arena, const uint32_t *numbers, size_t count) {
  return count ? wr_arena_copy(arena, numbers, count * sizeof *numbers) : NULL;
}

wr_input *wr_variant_keep(wr_arena *arena, const wr_variant *variant, size_t *size) {
  wr_input *copy = wr_input_view(arena, variant->input, true);
  copy->workgroups = copy_numbers(arena, copy->workgroups, copy->n_workgroups);
  copy->base_workgroup = copy_numbers(arena, copy->base_workgroup, copy->n_base_workgroup);
  for (size_t i = 0; i < copy->n_resources; i++) {
    wr_resource *resource = copy->resources[i];
    resource->extent = copy_numbers(arena, resource->extent, resource->n_extent);
    *size += sizeof *resource;
    if (!resource->data.len || is_shared(variant, resource)) continue;
    resource->data.data = wr_arena_copy(arena, resource->data.data, resource->data.len);
    *size += resource->data.len;
  }
  return copy;
}
