// Connects pointers to memory. A region comes into being when something first touches it.
#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/interpreter/machine.h"

static wr_region *create_region(wr_machine *machine, uint64_t size) {
  wr_region *region = wr_allocate(machine, machine->arena, 1, sizeof(wr_region));
  wr_charge_memory(machine, WR_MIN(size, UINT32_MAX) * 3);
  region->base = region;
  region->memory = wr_memory_create(machine->arena, size);
  return region;
}

static wr_region *create_view(wr_machine *machine, wr_region *base, size_t offset) {
  wr_region *view = wr_arena_copy(machine->arena, base, sizeof *base);
  offset = WR_MIN(offset, base->memory.size);
  view->memory.size -= offset;
  view->memory.data += offset;
  view->memory.defined += offset;
  view->memory.flags += offset;
  view->memory.origin = (uint32_t)offset;
  return view;
}

static void publish(wr_machine *machine, wr_region *region, const wr_resource *key) {
  region->is_resource = true;
  region->memory.kind = key->kind;
  region->memory.set = key->set;
  region->memory.binding = key->binding;
  region->memory.array_element = key->array_element;
  region->memory.format = key->format;
  for (size_t axis = 0; axis < 3; axis++)
    region->memory.extent[axis] = axis < key->n_extent ? key->extent[axis] : 1;
  WR_PUSH(machine->arena, &machine->run->memories, &region->memory);
}

// A wr_region starts with its memory.
static wr_region *region_of(const wr_memory *memory) { return (wr_region *)memory; }

static wr_region *shared_base(const wr_machine *machine, uint32_t memory) {
  WR_FOREACH(each, &machine->run->memories) {
    if (memory && region_of(*each)->source->memory == memory) return region_of(*each)->base;
  }
  return NULL;
}

static void bind_resource(wr_machine *machine, const wr_resource *resource) {
  wr_region *base = shared_base(machine, resource->memory);
  if (!base) {
    base = create_region(machine, resource->data.len);
    if (resource->data.len) memcpy(base->memory.data, resource->data.data, resource->data.len);
  }
  wr_region *region = resource->memory ? create_view(machine, base, resource->offset) : base;
  region->source = resource;
  publish(machine, region, resource);
}

void wr_bind_resources(wr_machine *machine) {
  size_t count = WR_REGION_VARIABLES + machine->program->variables.count;
  machine->regions.items = WR_NEW_ARRAY(&machine->scratch, wr_region *, count);
  machine->regions.count = machine->regions.capacity = count;
  for (size_t i = 0; i < machine->input->n_resources; i++) {
    const wr_resource *resource = machine->input->resources[i];
    if (resource->kind != WR_RESOURCE(LOCATION) && resource->kind != WR_RESOURCE(BUILT_IN) &&
        resource->kind != WR_RESOURCE(SPECIALIZATION))
      bind_resource(machine, resource);
  }
}

static wr_region *find_or_zero(wr_machine *machine, const wr_resource *key, uint64_t size) {
  const wr_memory *given =
      wr_run_memory(machine->run, key->kind, key->set, key->binding, key->array_element);
  if (given) return region_of(given);
  wr_region *region = create_region(machine, size);
  publish(machine, region, key);
  return region;
}

static void watch_for_races(wr_machine *machine, wr_region *region, uint32_t granule) {
  wr_region *base = region->base;
  if (machine->is_concurrent && !base->granule) base->granule = region == base ? granule : 1;
}

static wr_resource key_of(const wr_variable *variable, uint32_t element) {
  return (wr_resource){.kind = variable->kind,
                       .set = variable->set,
                       .binding = variable->binding,
                       .array_element = element};
}

static uint64_t default_size(const wr_variable *variable) {
  const wr_type *type = variable->type;
  if (variable->kind == WR_RESOURCE(ARGUMENT))
    return type->size[WR_LAYOUT_NATURAL] *
           (variable->storage_class == SpvStorageClassMax ? 1 : WR_DEFAULT_RUNTIME_LENGTH);
  if (type->descriptor_count && variable->home == WR_HOME_RESOURCE) type = wr_type_innermost(type);
  const wr_member *runtime = wr_type_runtime_member(type);
  if (!runtime) return type->size[variable->layout];
  return runtime->offset[variable->layout] +
         runtime->type->stride[variable->layout] * WR_DEFAULT_RUNTIME_LENGTH;
}

// Variables that share their memory may differ in size.
static uint64_t largest_size(const wr_program *program, const wr_variable *variable) {
  uint64_t size = 0;
  WR_FOREACH(other, &program->variables) {
    bool same_binding = other->home == WR_HOME_RESOURCE && variable->home == WR_HOME_RESOURCE &&
                        other->kind == variable->kind && other->set == variable->set &&
                        other->binding == variable->binding;
    if (same_binding || other->region == variable->region) size = WR_MAX(size, default_size(other));
  }
  return size;
}

static wr_region *open_buffer(wr_machine *machine, const wr_variable *variable, uint32_t element) {
  wr_resource key = key_of(variable, element);
  wr_region *region = find_or_zero(machine, &key, largest_size(machine->program, variable));
  if (variable->kind != WR_RESOURCE(PUSH_CONSTANTS))
    watch_for_races(machine, region, machine->program->smallest_access);
  return region;
}

// The input may give just the texels: then the format is the declared one, and they form one row.
static void complete_image(wr_memory *image, const wr_resource *source, wr_image_traits traits) {
  if (!wr_image_format_size(image->format)) image->format = traits.format;
  if (source && !source->n_extent)
    image->extent[0] = (uint32_t)(image->size / wr_image_format_size(image->format));
}

static wr_region *open_image(wr_machine *machine, const wr_variable *variable, uint32_t element) {
  const wr_type *type = wr_type_innermost(variable->type);
  if (type->members && type->scalar_count && type->scalar_count <= WR_INTERPRETER_SCALAR_LIMIT)
    type = wr_type_leaves(machine->program, type)[element % type->scalar_count];
  if (type->kind != WR_FIELD_ADDRESS)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "a uniform outside a block");
  wr_resource key = key_of(variable, element);
  if (type->opcode != SpvOpTypeImage && type->opcode != SpvOpTypeSampledImage) {
    const wr_memory *given = wr_run_memory(machine->run, key.kind, key.set, key.binding, element);
    wr_region *region = given ? region_of(given) : create_region(machine, 0);
    if (!given) region->memory = (wr_memory){key.kind, key.set, key.binding, element};
    return region;
  }
  wr_image_traits traits = wr_image_traits_of(type);
  uint32_t texel_size = wr_image_format_size(traits.format), size = texel_size;
  key.extent =
      (uint32_t[]){WR_DEFAULT_IMAGE_EXTENT, WR_DEFAULT_IMAGE_EXTENT, WR_DEFAULT_IMAGE_EXTENT};
  key.n_extent = traits.axis_count;
  for (uint32_t axis = 0; axis < traits.axis_count; axis++) size *= WR_DEFAULT_IMAGE_EXTENT;
  wr_region *region = find_or_zero(machine, &key, size);
  complete_image(&region->memory, region->source, traits);
  if (traits.is_storage)
    watch_for_races(machine, region, wr_image_format_size(region->memory.format));
  return region;
}

static wr_region *open_internal(wr_machine *machine, const wr_variable *variable) {
  const wr_program *program = machine->program;
  wr_region *region = machine->regions.items[variable->region] =
      create_region(machine, largest_size(program, variable));
  if (variable->home == WR_HOME_PROGRAM && variable->initializer)
    wr_store(machine, &(wr_scalar){.bits = wr_pointer(variable->region, 0)}, variable->layout,
             wr_program_type(program, variable->initializer),
             program->globals.items + wr_program_id(program, variable->initializer)->slot,
             WR_ACCESS_WRITE);
  watch_for_races(machine, region, program->smallest_access);
  return region;
}

const wr_variable *wr_region_variable(const wr_program *program, uint32_t index) {
  size_t position = index >= WR_REGION_VARIABLES ? index - WR_REGION_VARIABLES
                                                 : program->first_argument + index - 1;
  size_t limit = index >= WR_REGION_VARIABLES ? program->first_argument : program->variables.count;
  bool is_cells = index == WR_REGION_REGISTERS || index == WR_REGION_OUTPUTS;
  return index && !is_cells && position < limit ? &program->variables.items[position] : NULL;
}

static wr_region *open_region(wr_machine *machine, uint32_t index) {
  const wr_variable *variable = wr_region_variable(machine->program, index);
  if (!variable && index && index <= WR_PHYSICAL_BUFFER_COUNT) {
    wr_resource key = {.kind = WR_RESOURCE(BUFFER), .set = WR_PHYSICAL_SET, .binding = index - 1};
    wr_region *region = find_or_zero(machine, &key, WR_DEFAULT_PHYSICAL_SIZE);
    watch_for_races(machine, region, machine->program->smallest_access);
    return region;
  }
  if (!variable) {
    wr_note_overrun(machine, WR_OVERRUN_ADDRESS, NULL);
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "an access through a null or stray pointer");
  }
  if (variable->home == WR_HOME_RESOURCE) return open_buffer(machine, variable, 0);
  if (variable->home == WR_HOME_WORKGROUP || variable->home == WR_HOME_PROGRAM)
    return open_internal(machine, variable);
  wr_stop(machine, WR_RUN_UNSUPPORTED, "this use of the storage class %s",
          wr_enumerant_name("StorageClass", variable->storage_class));
}

wr_region *wr_region_at(wr_machine *machine, uint32_t index) {
  if (index >= machine->regions.count) index = 0;
  if (!machine->regions.items[index]) {
    wr_region *region = open_region(machine, index);
    machine->regions.items[index] = region;
  }
  return machine->regions.items[index];
}

static uint32_t add_region(wr_machine *machine, wr_region *region) {
  if (machine->regions.count >= WR_REGION_LIMIT)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "more than %d pieces of memory", WR_REGION_LIMIT);
  WR_PUSH(&machine->scratch, &machine->regions, region);
  return (uint32_t)machine->regions.count - 1;
}

uint32_t wr_descriptor_region(wr_machine *machine, uint32_t table, uint32_t element) {
  const wr_map_value *known = wr_map_find(&machine->descriptors, wr_pointer(table, element));
  if (known) return (uint32_t)known->number;
  if (!table) wr_region_at(machine, table);
  const wr_variable *variable = wr_region_variable(machine->program, table);
  if (!variable || (variable->home != WR_HOME_HANDLES && variable->home != WR_HOME_RESOURCE))
    wr_stop(machine, WR_RUN_UNSUPPORTED, "an access to a variable of this storage class");
  wr_charge_steps(machine, machine->run->memories.count / 16);
  uint32_t index = add_region(machine, variable->home == WR_HOME_HANDLES
                                           ? open_image(machine, variable, element)
                                           : open_buffer(machine, variable, element));
  wr_region_at(machine, index)->has_volatile_texels |=
      wr_program_decorates(machine->program, variable->id, SpvDecorationVolatile);
  wr_map_insert(&machine->scratch, &machine->descriptors, wr_pointer(table, element))->number =
      index;
  return index;
}

uint32_t wr_private_region(wr_machine *machine, uint64_t size) {
  return add_region(machine, create_region(machine, size));
}

void wr_region_undefine(wr_machine *machine, wr_region *region) {
  wr_memory *memory = &region->memory;
  bool fills = machine->options->fill_undefined || machine->options->fill_variables;
  memset(memory->flags, 0, memory->size);
  memset(memory->data, 0, memory->size);
  memset(memory->defined, fills ? 0xff : 0, memory->size);
  // The same in every word, so that it does not matter where a pass has put a member.
  for (size_t i = 0; fills && i < memory->size; i++)
    memory->data[i] = (uint8_t)(machine->options->fill_pattern >> (i % 4 * 8));
}

// Passes renumber bindings, so the data counts where there is any. Failing that, the seed outlasts
// a move to another set, and an array's elements getting the bindings after its own.
uint64_t wr_region_seed(wr_region *region) {
  const wr_memory *memory = &region->memory;
  if (!region->seed)
    region->seed = region->source && region->source->data.len
                       ? wr_hash_bytes(wr_field_bytes(region->source->data))
                       : wr_hash_number(memory->binding + memory->array_element + 1);
  return region->seed;
}
