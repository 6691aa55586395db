// Does for a clspv kernel what an OpenCL runtime does. There is one region, with no offset.
#include "core/case/message.h"
#include "core/interpreter/clspv.h"

enum { AXES = 3, FEWEST_LOCAL_ELEMENTS = 256 };

typedef struct {
  wr_arena *arena;
  const wr_clspv_kernel *kernel;
  wr_input *input;
  uint32_t local_size[AXES];
  uint32_t data_buffers; // Behind physical pointers, from the last binding down.
} binder;

static const wr_clspv_item *find_item(const wr_clspv_kernel *kernel, wr_clspv_role role) {
  WR_FOREACH(item, &kernel->items) {
    if (item->role == role) return item;
  }
  return NULL;
}

static wr_resource *resource_of(const wr_input *input, const wr_clspv_item *item) {
  return wr_input_find(input, item->kind, item->set, item->binding, 0);
}

static void remove_resource(wr_input *input, const wr_resource *resource) {
  for (size_t i = 0; i < input->n_resources; i++) {
    if (input->resources[i] != resource) continue;
    memmove(input->resources + i, input->resources + i + 1,
            (--input->n_resources - i) * sizeof(wr_resource *));
    return;
  }
}

static void replace(const binder *state, wr_resource_kind kind, uint32_t set, uint32_t binding,
                    wr_bytes data) {
  remove_resource(state->input, wr_input_find(state->input, kind, set, binding, 0));
  wr_input_add(state->arena, state->input, kind, set, binding, data);
}

static void specialize(const binder *state, uint32_t id, uint32_t value) {
  replace(state, WR_RESOURCE(SPECIALIZATION), 0, id, wr_words_as_bytes(WR_WORDS(value)));
}

static uint32_t specialization(const wr_input *input, uint32_t id) {
  const wr_resource *resource = wr_input_find(input, WR_RESOURCE(SPECIALIZATION), 0, id, 0);
  uint32_t value = 0;
  if (resource && resource->data.len >= sizeof value)
    memcpy(&value, resource->data.data, sizeof value);
  return value;
}

static size_t block_size(const wr_clspv_kernel *kernel, const wr_clspv_item *item) {
  size_t size = (size_t)item->offset + item->size;
  WR_FOREACH(port, &wr_program_interface(kernel->program)->ports) {
    if (port->kind == item->kind && port->set == item->set && port->binding == item->binding)
      size = WR_MAX(size, port->fixed_size);
  }
  return size;
}

// Into a copy of the block that the item shares with others.
static void place(const binder *state, const wr_clspv_item *item, wr_bytes value) {
  const wr_resource *old = resource_of(state->input, item);
  size_t kept = old ? old->data.len : 0, size = WR_MAX(kept, block_size(state->kernel, item));
  uint8_t *block = WR_NEW_ARRAY(state->arena, uint8_t, size + 1);
  if (kept) memcpy(block, old->data.data, kept);
  memset(block + item->offset, 0, item->size);
  if (value.size) memcpy(block + item->offset, value.data, WR_MIN(value.size, item->size));
  replace(state, item->kind, item->set, item->binding, (wr_bytes){block, size});
}

static void settle_local_size(binder *state, const uint32_t *wanted) {
  const wr_clspv_item *required = find_item(state->kernel, WR_CLSPV_REQUIRED_SIZE);
  const wr_clspv_item *ids = find_item(state->kernel, WR_CLSPV_WORKGROUP_SIZE_IDS);
  if (required) wanted = required->numbers;
  for (size_t axis = 0; ids && wanted && axis < AXES; axis++)
    specialize(state, ids->numbers[axis], wanted[axis]);
  WR_SCOPED_ARENA(scratch);
  wr_program *program = wr_program_specialize(&scratch, state->kernel->program, state->input);
  memcpy(state->local_size, wr_program_interface(program)->workgroup_size,
         sizeof state->local_size);
}

// A kernel cannot ask how long a local array is, so a longer one changes nothing that is defined.
static void size_local_array(const binder *state, const wr_clspv_item *item, size_t bytes) {
  size_t length = WR_MAX((bytes + item->size - 1) / item->size, FEWEST_LOCAL_ELEMENTS);
  specialize(state, item->numbers[0],
             (uint32_t)WR_MAX(length, specialization(state->input, item->numbers[0])));
}

static void bind_argument(const binder *state, const wr_clspv_item *item) {
  wr_resource *argument = wr_input_find(state->input, WR_RESOURCE(ARGUMENT), 0, item->ordinal, 0);
  if (item->role == WR_CLSPV_LOCAL)
    size_local_array(state, item, argument ? argument->data.len : 0);
  if (!argument) return;
  if (item->role == WR_CLSPV_VALUE) place(state, item, wr_field_bytes(argument->data));
  if (item->role == WR_CLSPV_VALUE || item->role == WR_CLSPV_LOCAL) {
    remove_resource(state->input, argument);
    return;
  }
  remove_resource(state->input, resource_of(state->input, item));
  argument->kind = item->kind;
  argument->set = item->set;
  argument->binding = item->binding;
}

static void place_dispatch(const binder *state, const wr_clspv_item *item) {
  uint32_t values[AXES];
  for (size_t axis = 0; axis < AXES; axis++) {
    uint32_t groups = wr_input_workgroup_count(state->input, axis);
    values[axis] = (item->role == WR_CLSPV_LOCAL_SIZE ? 1 : groups) *
                   (item->role == WR_CLSPV_GROUP_COUNT ? 1 : state->local_size[axis]);
  }
  place(state, item, (wr_bytes){(const uint8_t *)values, sizeof values});
}

static void point_at_data(binder *state, const wr_clspv_item *item) {
  uint32_t binding = WR_PHYSICAL_BUFFER_COUNT - ++state->data_buffers;
  uint64_t address = wr_physical_address(binding);
  replace(state, WR_RESOURCE(BUFFER), WR_PHYSICAL_SET, binding, item->data);
  place(state, item, (wr_bytes){(const uint8_t *)&address, sizeof address});
}

static void bind_item(binder *state, const wr_clspv_item *item) {
  switch (item->role) {
  case WR_CLSPV_WORKGROUP_SIZE_IDS:
  case WR_CLSPV_REQUIRED_SIZE: break;
  case WR_CLSPV_OFFSET_IDS:
    for (size_t axis = 0; axis < AXES; axis++) specialize(state, item->numbers[axis], 0);
    break;
  case WR_CLSPV_DIMENSIONS_ID: specialize(state, item->numbers[0], AXES); break;
  case WR_CLSPV_SUBGROUP_SIZE_ID: specialize(state, item->numbers[0], WR_SUBGROUP_SIZE); break;
  case WR_CLSPV_OFFSET: place(state, item, (wr_bytes){0}); break;
  case WR_CLSPV_LOCAL_SIZE:
  case WR_CLSPV_GLOBAL_SIZE:
  case WR_CLSPV_GROUP_COUNT: place_dispatch(state, item); break;
  case WR_CLSPV_DATA: replace(state, item->kind, item->set, item->binding, item->data); break;
  case WR_CLSPV_DATA_POINTER: point_at_data(state, item); break;
  case WR_CLSPV_SAMPLER:
    replace(state, item->kind, item->set, item->binding,
            wr_words_as_bytes(WR_WORDS(item->numbers[0])));
    break;
  default: bind_argument(state, item);
  }
}

static wr_input *bind_items(wr_arena *arena, const wr_clspv_kernel *kernel, wr_input *input,
                            const uint32_t *local_size) {
  binder state = {arena, kernel, input};
  settle_local_size(&state, local_size);
  WR_FOREACH(item, &kernel->items) bind_item(&state, item);
  return input;
}

void wr_clspv_bind(wr_arena *arena, const wr_clspv_kernel *kernel, wr_input *input) {
  bind_items(arena, kernel, input, NULL);
}

static void extract_argument(wr_arena *arena, const wr_input *bound, const wr_clspv_item *item,
                             wr_input *arguments) {
  const wr_resource *resource = resource_of(bound, item);
  wr_resource *argument =
      wr_input_add(arena, arguments, WR_RESOURCE(ARGUMENT), 0, item->ordinal, (wr_bytes){0});
  if (item->role == WR_CLSPV_LOCAL) {
    size_t size = WR_MIN((size_t)specialization(bound, item->numbers[0]) * item->size,
                         WR_INTERPRETER_SCALAR_LIMIT * sizeof(uint64_t));
    argument->data = (ProtobufCBinaryData){size, WR_NEW_ARRAY(arena, uint8_t, size)};
  } else if (!resource) {
    arguments->n_resources--;
  } else if (item->role != WR_CLSPV_VALUE) {
    *argument = *resource;
    argument->kind = WR_RESOURCE(ARGUMENT);
    argument->set = 0;
    argument->binding = item->ordinal;
  } else if (item->offset < resource->data.len) {
    argument->data = (ProtobufCBinaryData){WR_MIN(item->size, resource->data.len - item->offset),
                                           resource->data.data + item->offset};
  }
}

static wr_input *arguments_in(wr_arena *arena, const wr_clspv_kernel *kernel,
                              const wr_input *bound) {
  wr_input *arguments = wr_input_create(arena);
  arguments->workgroups = bound->workgroups;
  arguments->n_workgroups = bound->n_workgroups;
  for (size_t i = 0; i < bound->n_resources; i++) {
    if (bound->resources[i]->set == WR_PHYSICAL_SET)
      WR_FIELD_APPEND(arena, arguments, resources, bound->resources[i]);
  }
  WR_FOREACH(item, &kernel->items) {
    if (item->role <= WR_CLSPV_LAST_ARGUMENT) extract_argument(arena, bound, item, arguments);
  }
  return arguments;
}

static const wr_clspv_item *argument_at(const wr_clspv_kernel *kernel, const wr_memory *memory) {
  WR_FOREACH(item, &kernel->items) {
    if (item->role <= WR_CLSPV_IMAGE && item->kind == memory->kind && item->set == memory->set &&
        item->binding == memory->binding)
      return item;
  }
  return NULL;
}

void wr_clspv_keep_arguments(const wr_clspv_kernel *kernel, wr_run *run) {
  uint32_t first_data = WR_PHYSICAL_BUFFER_COUNT;
  WR_FOREACH(item, &kernel->items) first_data -= item->role == WR_CLSPV_DATA_POINTER;
  for (size_t i = run->memories.count; i--;) {
    const wr_memory *memory = run->memories.items[i];
    bool is_pointee = memory->set == WR_PHYSICAL_SET && memory->binding < first_data;
    if (!is_pointee && !argument_at(kernel, memory)) WR_REMOVE_AT(&run->memories, i);
  }
}

static const wr_clspv_item *namesake(const wr_clspv_kernel *kernel, const wr_clspv_item *argument) {
  WR_FOREACH(item, &kernel->items) {
    if (item->role <= WR_CLSPV_LAST_ARGUMENT && item->ordinal == argument->ordinal) return item;
  }
  return NULL;
}

static const char *mismatch(wr_arena *arena, const wr_clspv_kernel *kernel,
                            const wr_clspv_kernel *other) {
  if (kernel->unsupported || other->unsupported)
    return kernel->unsupported ? kernel->unsupported : other->unsupported;
  WR_FOREACH(item, &other->items) {
    if (item->role > WR_CLSPV_LAST_ARGUMENT) continue;
    const wr_clspv_item *own = namesake(kernel, item);
    if (!own || own->role != item->role || (own->role == WR_CLSPV_VALUE && own->size != item->size))
      return wr_arena_format(arena, "the two kernels do not agree on what argument %u is",
                             item->ordinal);
  }
  return NULL;
}

static const uint32_t *local_size_of(wr_arena *arena, const wr_clspv_kernel *kernel,
                                     const wr_input *input) {
  return wr_program_interface(wr_program_specialize(arena, kernel->program, input))->workgroup_size;
}

wr_input *wr_clspv_translate(wr_arena *arena, const wr_clspv_kernel *kernel,
                             const wr_clspv_kernel *other, const wr_input *input) {
  return bind_items(arena, other, arguments_in(arena, kernel, input),
                    local_size_of(arena, kernel, input));
}

const char *wr_clspv_mismatch(wr_arena *arena, const wr_clspv_kernel *kernel,
                              const wr_clspv_kernel *other, const wr_input *input,
                              const wr_input *translated) {
  const char *reason = mismatch(arena, kernel, other);
  if (!reason && memcmp(local_size_of(arena, kernel, input),
                        local_size_of(arena, other, translated), AXES * sizeof(uint32_t)))
    return "the two kernels have different workgroup sizes";
  return reason;
}

void wr_clspv_translate_back(const wr_clspv_kernel *kernel, const wr_clspv_kernel *other,
                             wr_run *run) {
  wr_clspv_keep_arguments(other, run);
  WR_FOREACH(memory, &run->memories) {
    const wr_clspv_item *argument = argument_at(other, *memory);
    if (!argument) continue;
    (*memory)->set = namesake(kernel, argument)->set;
    (*memory)->binding = namesake(kernel, argument)->binding;
  }
}
