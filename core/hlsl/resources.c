// Ties a shader's resources to those of the input, when they are first used.
#include <ctype.h>
#include <spirv/unified1/spirv.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/machine.h"

enum { DEFAULT_LENGTH = 64, DEFAULT_EXTENT = 16, MEMORY_LIMIT = 8 << 20 };

uint32_t wr_hlsl_attribute_number(wr_hlsl_machine *machine, const wr_hlsl_node *attribute,
                                  size_t index, uint32_t otherwise) {
  if (index >= attribute->children.count) return otherwise;
  int64_t value;
  if (!wr_hlsl_fold_integer(wr_hlsl_child(attribute, index), &value) || value < 0)
    WR_HLSL_UNSUPPORTED(machine, "the arguments of %s", attribute->text);
  return (uint32_t)value;
}

static uint32_t trailing_number(wr_hlsl_machine *machine, const wr_hlsl_node *word) {
  const char *digits = word->text;
  while (isalpha((unsigned char)*digits)) digits++;
  uint64_t number;
  if (word->kind != WR_HLSL_NAME || !wr_string_to_number(digits, &number) || number > INT32_MAX)
    WR_HLSL_UNSUPPORTED(machine, "this form of register()");
  return (uint32_t)number;
}

static bool named_binding(wr_hlsl_machine *machine, const wr_hlsl_node *variable, uint32_t *set,
                          uint32_t *binding) {
  const wr_hlsl_node *attribute = wr_hlsl_prefix_item(variable, "vk::binding");
  const wr_hlsl_node *annotation = wr_hlsl_find_child(wr_hlsl_annotations(variable), "register");
  *set = *binding = 0;
  if (attribute) {
    *binding = wr_hlsl_attribute_number(machine, attribute, 0, 0);
    *set = wr_hlsl_attribute_number(machine, attribute, 1, 0);
    return true;
  }
  bool has_number = false;
  for (size_t i = 0; annotation && i < annotation->children.count; i++) {
    const wr_hlsl_node *word = wr_hlsl_child(annotation, i);
    bool is_space = wr_string_starts_with(word->text, "space");
    *(is_space ? set : binding) = trailing_number(machine, word);
    has_number |= !is_space;
  }
  return has_number;
}

static bool takes_binding(const wr_hlsl_node *variable) {
  return variable->flags & WR_HLSL_IS_BOUND && !wr_hlsl_prefix_item(variable, "vk::push_constant");
}

// As DXC does it: those without one get the free numbers of their set, in order.
static uint32_t assumed_binding(wr_hlsl_machine *machine, const wr_hlsl_memory *memory) {
  wr_map taken = {0};
  uint32_t earlier = 0, set, binding;
  WR_FOREACH(other, &machine->program->globals) {
    if (!takes_binding(*other)) continue;
    bool is_named = named_binding(machine, *other, &set, &binding);
    if (set == memory->set && is_named) wr_map_insert(machine->arena, &taken, binding);
    earlier += set == memory->set && !is_named && (*other)->first < memory->variable->first;
  }
  for (binding = 0; wr_map_find(&taken, binding) || earlier--;) binding++;
  return binding;
}

static void choose_binding(wr_hlsl_machine *machine, wr_hlsl_memory *memory) {
  WR_FOREACH(assigned, &machine->options.bindings) {
    if (!wr_hlsl_text_is(memory->variable, assigned->name)) continue;
    memory->set = assigned->set;
    memory->binding = assigned->binding;
    return;
  }
  memory->binding_is_assumed = true;
  memory->binding = assumed_binding(machine, memory);
}

static const wr_hlsl_type *contents_type(const wr_hlsl_node *variable) {
  if (variable->flags & WR_HLSL_IS_SHARED) return variable->type;
  const wr_hlsl_type *type = wr_hlsl_type_without_arrays(variable->type);
  return type->resource->class == WR_HLSL_BYTE_BUFFER ? wr_hlsl_scalar_type(WR_HLSL_UINT)
                                                      : type->element;
}

static void lay_out(wr_hlsl_machine *machine, wr_hlsl_memory *memory, wr_hlsl_layout_rules rules) {
  const wr_hlsl_type *type = memory->type;
  for (uint32_t slot = 0; slot < type->slot_count && !machine->options.has_16_bit_types; slot++)
    if (wr_hlsl_scalar_width(wr_hlsl_type_scalar_at(type, slot)) == 16)
      WR_HLSL_UNSUPPORTED(machine, "16-bit types in %s, without --hlsl-enable-16bit-types",
                          memory->variable->text);
  if (!wr_hlsl_lay_out(machine->arena, type, rules, memory->variable->flags & WR_HLSL_IS_ROW_MAJOR,
                       &memory->layout))
    WR_HLSL_UNSUPPORTED(machine, "the layout of %s", memory->variable->text);
}

const uint32_t *wr_hlsl_offsets_among_bytes(wr_hlsl_machine *machine, const wr_hlsl_memory *memory,
                                            const wr_hlsl_type *type) {
  wr_map_value *known = wr_map_insert(machine->arena, &machine->offsets, (uintptr_t)type);
  if (known->pointer) return known->pointer;
  wr_hlsl_memory part = {memory->variable, .type = type};
  lay_out(machine, &part, WR_HLSL_LAYOUT_PACKED);
  return known->pointer = (void *)part.layout.offsets;
}

static const wr_resource *given(const wr_hlsl_machine *machine, const wr_hlsl_memory *memory) {
  if (!machine->input) return NULL;
  return wr_input_find(machine->input, memory->kind, memory->set, memory->binding,
                       memory->array_element);
}

// A compiler may declare an image of ints without their sign.
static bool have_same_bits(wr_hlsl_scalar first, wr_hlsl_scalar second) {
  return wr_hlsl_scalar_width(first) == wr_hlsl_scalar_width(second) &&
         wr_hlsl_scalar_is_float(first) == wr_hlsl_scalar_is_float(second);
}

static uint32_t channel_count(wr_hlsl_machine *machine, uint32_t format,
                              const wr_hlsl_type *texel) {
  static const struct {
    uint32_t formats[3];
    wr_hlsl_scalar scalar;
  } rows[] = {
      {{SpvImageFormatR32f, SpvImageFormatRg32f, SpvImageFormatRgba32f}, WR_HLSL_FLOAT},
      {{SpvImageFormatR32i, SpvImageFormatRg32i, SpvImageFormatRgba32i}, WR_HLSL_INT},
      {{SpvImageFormatR32ui, SpvImageFormatRg32ui, SpvImageFormatRgba32ui}, WR_HLSL_UINT},
      {{SpvImageFormatR64i}, WR_HLSL_INT64},
      {{SpvImageFormatR64ui}, WR_HLSL_UINT64},
  };
  for (size_t row = 0; row < WR_COUNT_OF(rows); row++)
    for (uint32_t i = 0; i < 3 && have_same_bits(rows[row].scalar, texel->scalar); i++)
      if (format == rows[row].formats[i] && texel->slot_count <= 1U << i) return 1U << i;
  WR_HLSL_UNSUPPORTED(machine, "image format %u as %s", format,
                      wr_hlsl_type_name(machine->arena, texel));
}

// A plain buffer may stand in for an image, with texels of the shader's own type.
static const wr_resource *open_image(wr_hlsl_machine *machine, wr_hlsl_memory *memory,
                                     const wr_hlsl_resource_kind *kind) {
  lay_out(machine, memory, WR_HLSL_LAYOUT_PACKED);
  const wr_hlsl_type *texel = memory->type;
  const wr_resource *stand_in = given(machine, memory);
  memory->kind = WR_RESOURCE(IMAGE);
  const wr_resource *resource = given(machine, memory);
  if (resource) {
    uint32_t channels = resource->format ? channel_count(machine, resource->format, texel)
                        : kind->is_writable && texel->slot_count != 3 ? texel->slot_count
                                                                      : 4;
    if (kind->is_writable && channels != texel->slot_count)
      WR_HLSL_UNSUPPORTED(machine, "%s, whose texels have more channels than its type",
                          memory->variable->text);
    memory->layout.stride = channels * wr_hlsl_scalar_size(texel->scalar);
  } else if (stand_in) {
    memory->kind = WR_RESOURCE(BUFFER);
    resource = stand_in;
  }
  if (resource && !resource->n_extent && kind->axes > 1)
    WR_HLSL_UNSUPPORTED(machine, "%s without its extent", memory->variable->text);
  memory->size = memory->layout.stride;
  for (uint32_t axis = 0; axis < kind->axes; axis++) {
    memory->extent[axis] = !resource                   ? DEFAULT_EXTENT
                           : axis < resource->n_extent ? resource->extent[axis]
                           : axis                      ? 1
                                                       : resource->data.len / memory->layout.stride;
    memory->size = WR_MIN(memory->size * memory->extent[axis], MEMORY_LIMIT + 1);
  }
  return resource;
}

static const wr_resource *open_buffer(wr_hlsl_machine *machine, wr_hlsl_memory *memory,
                                      const wr_hlsl_resource_kind *kind) {
  bool is_constant = kind->class == WR_HLSL_CONSTANT_BUFFER;
  bool is_uniform = is_constant && memory->kind == WR_RESOURCE(BUFFER);
  if (machine->options.has_direct3d_layout)
    lay_out(machine, memory, is_uniform ? WR_HLSL_LAYOUT_REGISTERS : WR_HLSL_LAYOUT_PACKED);
  else
    lay_out(machine, memory, is_uniform ? WR_HLSL_LAYOUT_UNIFORM : WR_HLSL_LAYOUT_STORAGE);
  const wr_resource *resource = given(machine, memory);
  memory->size = resource      ? resource->data.len
                 : is_constant ? memory->layout.size
                               : (size_t)DEFAULT_LENGTH * memory->layout.stride;
  memory->extent[0] = (uint32_t)(memory->size / memory->layout.stride);
  return resource;
}

static const wr_resource *open_resource(wr_hlsl_machine *machine, wr_hlsl_memory *memory) {
  const wr_hlsl_resource_kind *kind = wr_hlsl_type_without_arrays(memory->variable->type)->resource;
  if (!takes_binding(memory->variable)) {
    memory->kind = WR_RESOURCE(PUSH_CONSTANTS);
  } else if (!named_binding(machine, memory->variable, &memory->set, &memory->binding)) {
    choose_binding(machine, memory);
  }
  memory->has_elements = kind->class != WR_HLSL_CONSTANT_BUFFER;
  bool is_image = kind->class == WR_HLSL_TYPED_BUFFER || kind->class == WR_HLSL_TEXTURE;
  const wr_resource *resource = (is_image ? open_image : open_buffer)(machine, memory, kind);
  if (!resource && memory->variable->flags & WR_HLSL_IS_UNBOUNDED && machine->input)
    WR_HLSL_UNSUPPORTED(machine, "an element of %s that the input lacks", memory->variable->text);
  if (resource && resource->memory) WR_HLSL_UNSUPPORTED(machine, "buffers that share their memory");
  WR_FOREACH(other, &machine->run->memories)
    if ((*other)->set == memory->set && (*other)->binding == memory->binding &&
        (*other)->variable != memory->variable && takes_binding(memory->variable) &&
        takes_binding((*other)->variable))
      WR_HLSL_UNSUPPORTED(machine, "%s and %s at one binding", (*other)->variable->text,
                          memory->variable->text);
  WR_PUSH(machine->arena, &machine->run->memories, memory);
  return resource;
}

wr_hlsl_memory *wr_hlsl_memory_of(wr_hlsl_machine *machine, wr_scalar handle) {
  uint64_t bits = wr_hlsl_decide(machine, handle, "a resource");
  wr_map_value *known = wr_map_insert(machine->arena, &machine->memories, bits);
  if (known->pointer) return known->pointer;
  wr_hlsl_memory *memory = known->pointer = WR_NEW(machine->arena, wr_hlsl_memory);
  memory->variable = machine->program->globals.items[bits >> 32];
  memory->array_element = (uint32_t)bits;
  memory->type = contents_type(memory->variable);
  if (!memory->type) WR_HLSL_UNSUPPORTED(machine, "the layout of %s", memory->variable->text);
  bool is_shared = memory->variable->flags & WR_HLSL_IS_SHARED;
  const wr_resource *resource = is_shared ? NULL : open_resource(machine, memory);
  if (is_shared) lay_out(machine, memory, WR_HLSL_LAYOUT_PACKED);
  if (is_shared) memory->size = memory->layout.size;
  if ((machine->memory_size += memory->size) > MEMORY_LIMIT)
    WR_HLSL_UNSUPPORTED(machine, "more than %d MiB of buffers", MEMORY_LIMIT >> 20);
  wr_bytes data = resource ? wr_field_bytes(resource->data) : (wr_bytes){0};
  wr_hlsl_memory_fill(machine, memory, is_shared ? NULL : &data);
  return memory;
}

wr_hlsl_place wr_hlsl_element(wr_hlsl_machine *machine, wr_hlsl_memory *memory,
                              const wr_scalar *coordinates, uint32_t axes) {
  size_t index = 0;
  for (uint32_t axis = axes; axis--;) {
    uint64_t coordinate = wr_hlsl_decide(machine, coordinates[axis], "an index");
    if (coordinate >= memory->extent[axis])
      wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR, "an access beyond the end of %s",
                   memory->variable->text);
    index = index * memory->extent[axis] + coordinate;
  }
  return (wr_hlsl_place){memory->type, .memory = memory, .base = index * memory->layout.stride,
                         .offsets = memory->layout.offsets};
}

void wr_hlsl_forget_shared(wr_hlsl_machine *machine) {
  for (size_t i = 0; i < machine->program->globals.count; i++) {
    wr_map_value *known = wr_map_find(&machine->memories, wr_hlsl_handle(i, 0).bits);
    if (known && machine->program->globals.items[i]->flags & WR_HLSL_IS_SHARED)
      wr_hlsl_memory_fill(machine, known->pointer, NULL);
  }
}
