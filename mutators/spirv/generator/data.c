// The data that a generated module runs on: numbers of the right types, in the right places.
#include <math.h>

#include "core/numeric/scalar.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

static double any_float(wr_gen *gen) {
  static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0};
  if (WR_HAS(gen, EDGE_FLOATS) && !gen->is_portable && wr_gen_chance(gen, 10))
    return WR_RANDOM_PICK(gen->random, specials);
  if (WR_HAS(gen, PRECISE) && wr_gen_chance(gen, 60)) return wr_gen_dense_float(gen);
  return wr_gen_between(gen, -24, 24) / 4.0;
}

static void fill_scalar(wr_gen *gen, uint32_t type, uint8_t *data) {
  uint32_t width = wr_type_width(gen->module, type);
  uint64_t bits;
  if (!width)
    bits = wr_gen_below(gen, 2);
  else if (wr_type_is_float(gen->module, type))
    bits = wr_float_encode(any_float(gen), width);
  else
    bits = wr_gen_chance(gen, 35) ? wr_gen_below(gen, 40) : wr_gen_integer_bits(gen, width);
  memcpy(data, &bits, width ? width / 8 : 4);
}

static void fill(wr_gen *gen, uint32_t type, bool std140, uint8_t *data) {
  uint32_t opcode = wr_module_opcode_of(gen->module, type), end = 0;
  if (opcode == SpvOpTypeStruct) {
    for (uint32_t i = 0; i < wr_type_element_count(gen->module, type); i++) {
      uint32_t member = wr_type_element(gen->module, type, i);
      fill(gen, member, std140, data + wr_gen_place_member(gen, member, std140, &end));
    }
    return;
  }
  wr_gen_layout layout = wr_gen_layout_of(gen, type, std140);
  if (opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray) {
    for (uint32_t offset = 0; offset < layout.size; offset += layout.stride)
      fill(gen, wr_type_element(gen->module, type, 0), std140, data + offset);
    return;
  }
  uint32_t scalar = wr_type_scalar(gen->module, type);
  uint32_t step = wr_gen_layout_of(gen, scalar, false).size;
  for (uint32_t offset = 0; offset < layout.size; offset += step)
    fill_scalar(gen, scalar, data + offset);
}

static wr_bytes data_of(wr_gen *gen, const wr_gen_port *port, uint32_t count) {
  wr_gen_layout layout = wr_gen_layout_of(gen, port->type, port->std140);
  // In a kernel's memory, three components take the room of four.
  uint32_t size =
      port->kind == WR_RESOURCE(ARGUMENT) ? WR_MAX(layout.size, layout.alignment) : layout.size;
  if (port->kind == WR_RESOURCE(BUFFER)) size = (size + 3) / 4 * 4;
  uint8_t *data = WR_NEW_ARRAY(gen->arena, uint8_t, size * count);
  for (uint32_t i = 0; i < count; i++) fill(gen, port->type, port->std140, data + i * size);
  return (wr_bytes){data, size * count};
}

static void add_image(wr_gen *gen, wr_input *input, const wr_gen_port *port) {
  uint32_t axis_count = port->axis_count, texel_count = 1;
  for (uint32_t i = 0; i < axis_count; i++) texel_count *= WR_IMAGE_EXTENT;
  wr_resource *image = wr_input_add(gen->arena, input, port->kind, port->set, port->binding,
                                    data_of(gen, port, texel_count));
  image->array_element = port->array_element;
  image->format =
      wr_type_is_float(gen->module, port->type) ? SpvImageFormatRgba32f : SpvImageFormatR32ui;
  image->n_extent = axis_count;
  image->extent = WR_NEW_ARRAY(gen->arena, uint32_t, axis_count);
  for (uint32_t i = 0; i < axis_count; i++) image->extent[i] = WR_IMAGE_EXTENT;
}

wr_input *wr_gen_case_input(wr_gen *gen) {
  wr_input *input = wr_input_create(gen->arena);
  WR_FOREACH(port, &gen->ports) {
    if (port->kind == WR_RESOURCE(IMAGE))
      add_image(gen, input, port);
    else if (port->kind != WR_RESOURCE(SPECIALIZATION) || wr_gen_chance(gen, 50))
      wr_input_add(gen->arena, input, port->kind, port->set, port->binding, data_of(gen, port, 1))
          ->array_element = port->array_element;
  }
  return input;
}
