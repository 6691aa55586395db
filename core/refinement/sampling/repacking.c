#include "core/refinement/sampling/repacking.h"

#include "core/case/message.h"
#include "core/refinement/sampling/inputs.h"

enum { WORD_SIZE = 4, ROW_SIZE = 16 };

const wr_input *wr_input_with_padded_uniforms(wr_arena *arena, wr_program *output,
                                              const wr_input *input) {
  wr_input *padded = wr_input_view(arena, input, true);
  WR_FOREACH(port, &wr_program_interface(output)->ports) {
    wr_resource *found = wr_input_find(padded, port->kind, port->set, port->binding, 0);
    if (!found || !found->data.len || found->memory || port->is_writable ||
        port->kind > WR_RESOURCE(PUSH_CONSTANTS) || found->data.len >= port->fixed_size)
      continue;
    size_t size = (found->data.len + ROW_SIZE - 1) / ROW_SIZE * ROW_SIZE;
    uint8_t *data = memcpy(WR_NEW_ARRAY(arena, uint8_t, size), found->data.data, found->data.len);
    found->data = (ProtobufCBinaryData){size, data};
  }
  return padded;
}

bool wr_port_is_read_as_texels(const wr_port *port) {
  return port->kind == WR_RESOURCE(IMAGE) && !port->is_opaque && !port->image.is_storage &&
         port->image.dimension == SpvDimBuffer && port->image.format == SpvImageFormatRgba32ui;
}

static void add_buffer_twin(wr_arena *arena, wr_input *input, const wr_resource *texels) {
  size_t stride = texels->format == SpvImageFormatRgba32ui ? ROW_SIZE : WORD_SIZE;
  size_t count = texels->data.len / stride;
  uint8_t *words = WR_NEW_ARRAY(arena, uint8_t, count * WORD_SIZE);
  for (size_t i = 0; i < count; i++)
    memcpy(words + i * WORD_SIZE, texels->data.data + i * stride, WORD_SIZE);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), texels->set, texels->binding,
               (wr_bytes){words, count * WORD_SIZE});
}

static bool has_buffer_at(const wr_interface *interface, const wr_port *place) {
  WR_FOREACH(port, &interface->ports) {
    if (port->kind == WR_RESOURCE(BUFFER) && port->set == place->set &&
        port->binding == place->binding)
      return true;
  }
  return false;
}

const wr_input *wr_input_with_texel_twins(wr_arena *arena, wr_program *output,
                                          const wr_input *input) {
  const wr_interface *interface = wr_program_interface(output);
  wr_input *both = wr_input_view(arena, input, true);
  WR_FOREACH(port, &interface->ports) {
    if (!wr_port_is_read_as_texels(port) || has_buffer_at(interface, port)) continue;
    const wr_resource *buffer =
        wr_input_find(both, WR_RESOURCE(BUFFER), port->set, port->binding, 0);
    wr_resource *texels = wr_input_find(both, port->kind, port->set, port->binding, 0);
    if (!buffer && texels) add_buffer_twin(arena, both, texels);
    if (!buffer) continue;
    if (!texels)
      texels = wr_input_add(arena, both, port->kind, port->set, port->binding, (wr_bytes){0});
    texels->data = buffer->data;
    texels->format = SpvImageFormatR32ui;
    texels->n_extent = 0;
    WR_FIELD_APPEND(arena, texels, extent, (uint32_t)(buffer->data.len / WORD_SIZE));
  }
  return both;
}
