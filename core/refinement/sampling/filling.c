#include "core/refinement/sampling/filling.h"

#include "core/case/message.h"
#include "core/interpreter/clspv.h"

enum {
  DISTINCT_ELEMENTS = 251, // Then they repeat. A prime, so that rows of an image differ.
  DESCRIPTOR_LIMIT = 32,   // Of one array. Further ones keep the interpreter's zeros.
  RUNTIME_DESCRIPTORS = 8,
  RESOURCE_SIZE_LIMIT = 1 << 20, // For what a resource's type leaves open.
  INPUT_SIZE_LIMIT = 8 << 20,    // Resources beyond it keep the interpreter's zeros.
  LAYERS = 6,
  LARGEST_SPECIALIZATION = 256,
};

typedef struct {
  wr_arena *arena;
  wr_value_source *source;
  const wr_filling *filling;
  const wr_interface *interface;
  wr_input *input;
  unsigned percent; // Of the values, those to draw.
  size_t size;
} filler;

static void draw_fields(filler *state, wr_bytes data, size_t start, wr_fields fields) {
  WR_FOREACH(field, &fields) {
    size_t size = field->kind == WR_FIELD_BOOL ? 4 : field->width / 8;
    wr_value_style style = state->source->position % 2 ? state->filling->odd : state->filling->even;
    if (start + field->offset + size <= data.size &&
        (state->percent == 100 || wr_random_percent(&state->source->random, state->percent))) {
      uint64_t bits = wr_value_draw(state->source, style, *field);
      memcpy((uint8_t *)data.data + start + field->offset, &bits, size);
    }
    state->source->position++;
  }
}

static void draw_data(filler *state, const wr_port *port, const wr_resource *resource) {
  wr_bytes data = wr_field_bytes(resource->data);
  state->source->position = 0;
  draw_fields(state, data, 0, port->fields);
  if (!port->stride || data.size < port->fixed_size) return;
  size_t period = (size_t)port->stride * DISTINCT_ELEMENTS, start = port->fixed_size;
  for (; start < WR_MIN(data.size, port->fixed_size + period); start += port->stride)
    draw_fields(state, data, start, port->element_fields);
  for (; start < data.size; start += period)
    memcpy(resource->data.data + start, data.data + port->fixed_size,
           WR_MIN(period, data.size - start));
}

static size_t runtime_length(const filler *state, const wr_port *port) {
  const uint32_t *size = state->interface->workgroup_size;
  size_t invocations = (size_t)WR_MAX(size[0], 1) * WR_MAX(size[1], 1) * WR_MAX(size[2], 1);
  size_t length = WR_MAX(WR_DEFAULT_RUNTIME_LENGTH, 2 * invocations) << 3 * state->filling->growth;
  return WR_MAX(1, WR_MIN(length, RESOURCE_SIZE_LIMIT / WR_MAX(port->stride, 1)));
}

// Returns the number of texels.
static size_t choose_extent(const filler *state, const wr_port *port, wr_resource *resource) {
  const wr_image_traits *image = &port->image;
  bool has_layers = image->is_arrayed || image->dimension == SpvDimCube;
  unsigned spatial_axes = image->axis_count - (has_layers && image->axis_count > 1);
  size_t texels = 1, room = RESOURCE_SIZE_LIMIT / WR_MAX(port->stride, 1);
  for (unsigned axis = 0; axis < WR_MIN(image->axis_count, 3); axis++) {
    size_t extent = WR_MAX(WR_DEFAULT_IMAGE_EXTENT, state->interface->workgroup_size[axis]);
    extent = axis >= spatial_axes ? LAYERS
             : spatial_axes == 1  ? runtime_length(state, port)
                                  : extent << state->filling->growth;
    if (axis && image->dimension == SpvDimCube && axis < spatial_axes) extent = resource->extent[0];
    extent = WR_MAX(WR_MIN(extent, room / texels), 1);
    WR_FIELD_APPEND(state->arena, resource, extent, (uint32_t)extent);
    texels *= extent;
  }
  resource->format = image->format;
  return texels;
}

static wr_resource *find(const wr_input *input, const wr_port *port, uint32_t element) {
  return wr_input_find(input, port->kind, port->set, port->binding, port->component + element);
}

static size_t size_for(const filler *state, const wr_port *port, wr_resource *resource) {
  if (port->kind != WR_RESOURCE(IMAGE) || port->is_opaque)
    return port->fixed_size + port->stride * runtime_length(state, port);
  return port->fixed_size + port->stride * choose_extent(state, port, resource);
}

// Variables on one binding share a resource, which must be large enough for each.
static size_t shared_size(const filler *state, const wr_port *port, wr_resource *resource) {
  size_t size = size_for(state, port, resource);
  if (port->kind != WR_RESOURCE(BUFFER)) return size;
  WR_FOREACH(other, &state->interface->ports) {
    bool overlap = state->filling->overlaps && port->is_aliased && other->is_aliased;
    if (other->kind == port->kind &&
        (overlap || (other->set == port->set && other->binding == port->binding)))
      size = WR_MAX(size, size_for(state, other, resource));
  }
  return size;
}

static void add_resource(filler *state, const wr_port *port, uint32_t element) {
  wr_resource *resource =
      wr_input_add(state->arena, state->input, port->kind, port->set, port->binding, (wr_bytes){0});
  resource->array_element = port->component + element;
  size_t size = shared_size(state, port, resource);
  if (size > INPUT_SIZE_LIMIT - state->size) {
    state->input->n_resources--;
    return;
  }
  state->size += size;
  resource->data = (ProtobufCBinaryData){size, wr_arena_allocate(state->arena, size, 1)};
  resource->memory =
      state->filling->overlaps && port->is_aliased && port->kind == WR_RESOURCE(BUFFER);
  state->percent = 100;
  draw_data(state, port, resource);
}

static void fill_port(filler *state, const wr_port *port) {
  uint32_t count = port->array_length ? port->array_length : RUNTIME_DESCRIPTORS;
  for (uint32_t element = 0; element < WR_MIN(count, DESCRIPTOR_LIMIT); element++) {
    const wr_resource *present = find(state->input, port, element);
    state->percent = state->filling->redrawn_percent;
    if (!present)
      add_resource(state, port, element);
    else if (state->percent)
      draw_data(state, port, present);
  }
}

static bool has_addresses(wr_fields fields) {
  WR_FOREACH(field, &fields) {
    if (field->kind == WR_FIELD_ADDRESS) return true;
  }
  return false;
}

// Where it is not known what an address points to, it is words.
static void fill_physical_buffers(filler *state) {
  wr_field word = {0, WR_FIELD_UNSIGNED, 32};
  wr_port words = {
      .set = WR_PHYSICAL_SET, .array_length = 1, .stride = 4, .element_fields = {&word, 1}};
  size_t count = state->interface->pointees.count;
  for (uint32_t i = 0;
       i < WR_MIN(WR_MAX(count, 1) * WR_BUFFERS_FOR_A_POINTEE, WR_PHYSICAL_BUFFER_COUNT); i++) {
    wr_port port = count ? state->interface->pointees.items[i / WR_BUFFERS_FOR_A_POINTEE] : words;
    port.binding = i;
    fill_port(state, &port);
  }
}

static bool needs_data(const wr_port *port) {
  return port->is_used && !port->is_automatic && port->kind != WR_RESOURCE(SPECIALIZATION);
}

// They may be lengths of arrays, so they come first, and are then small.
static void fill_specializations(filler state) {
  uint64_t threshold = state.source->threshold.bits;
  bool fits = state.filling->even == WR_STYLE_THRESHOLD && threshold &&
              (threshold <= LARGEST_SPECIALIZATION || !state.source->specializes_sizes);
  wr_value_style style = fits ? WR_STYLE_THRESHOLD : WR_STYLE_SMALL;
  state.filling = &(wr_filling){style, style};
  WR_FOREACH(port, &state.interface->ports) {
    if (port->kind == WR_RESOURCE(SPECIALIZATION)) fill_port(&state, port);
  }
}

wr_input *wr_input_fill(wr_arena *arena, wr_program *program, wr_value_source *source,
                        const wr_filling *filling) {
  wr_input *input = filling->base ? wr_input_clone(arena, filling->base) : wr_input_create(arena);
  filler state = {arena, source, filling, wr_program_interface(program), input};
  source->addresses = 0;
  if (filling->specializes) fill_specializations(state);
  for (size_t axis = input->n_workgroups + 1; axis <= filling->doubled_axis; axis++)
    WR_FIELD_APPEND(arena, input, workgroups, axis == filling->doubled_axis ? 2 : 1);
  state.interface = wr_program_interface(wr_program_specialize(arena, program, input));
  bool points = false;
  WR_FOREACH(port, &state.interface->ports) {
    if (!needs_data(port)) continue;
    fill_port(&state, port);
    points |= has_addresses(port->fields) || has_addresses(port->element_fields);
  }
  if (points) fill_physical_buffers(&state);
  const wr_clspv_kernel *kernel = wr_clspv_read(arena, program);
  if (kernel) wr_clspv_bind(arena, kernel, input);
  return input;
}

bool wr_input_lacks_resources(const wr_input *input, wr_program *program) {
  WR_FOREACH(port, &wr_program_interface(program)->ports) {
    if (needs_data(port) && !find(input, port, 0)) return true;
  }
  return false;
}
