// Loads and stores of whole values through pointers.
#include "core/interpreter/machine.h"

typedef struct {
  wr_walk walk;
  wr_machine *machine;
  wr_region *region;
  wr_access access;
  wr_scalar *loaded;
  const wr_scalar *stored;
  uint32_t position; // Of the next scalar in the stored value.
} transfer;

static _Noreturn void stop_out_of_bounds(wr_machine *machine) {
  machine->run->out_of_bounds = true;
  wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "an access out of bounds");
}

wr_overrun *wr_note_overrun(wr_machine *machine, wr_overrun_cause cause, const wr_region *region) {
  wr_run *run = machine->run;
  const wr_memory *memory = region && region->is_resource ? &region->memory : NULL;
  WR_FOREACH(overrun, &run->overruns) {
    if (overrun->cause == cause && overrun->memory == memory) return overrun;
  }
  WR_PUSH(machine->arena, &run->overruns,
          (wr_overrun){cause, memory, machine->op ? machine->op->instruction : NULL});
  return &run->overruns.items[run->overruns.count - 1];
}

void wr_stop_at_bad_pointer(wr_machine *machine, uint64_t pointer) {
  uint32_t index = wr_pointer_region(pointer);
  const wr_region *region = index < machine->regions.count ? machine->regions.items[index] : NULL;
  const wr_variable *variable = wr_region_variable(machine->program, index);
  if (variable && variable->home == WR_HOME_RESOURCE) region = wr_region_at(machine, index);
  // An image's overrun was noted when the pointer was made.
  if (!region || !region->memory.format)
    wr_note_overrun(machine, index ? machine->bad_index : WR_OVERRUN_ADDRESS, region);
  stop_out_of_bounds(machine);
}

static _Noreturn void stop_past_the_end(const transfer *each, uint64_t end) {
  wr_overrun *overrun = wr_note_overrun(each->machine, WR_OVERRUN_END, each->region);
  overrun->needed_size = WR_MAX(overrun->needed_size, end);
  stop_out_of_bounds(each->machine);
}

static uint64_t usable(wr_machine *machine, const wr_scalar *pointer) {
  uint64_t bits = wr_known(machine, pointer, "an access whose index or pointer is");
  if (bits & WR_POINTER_OUT_OF_BOUNDS) wr_stop_at_bad_pointer(machine, bits);
  return bits;
}

// NULL for a pointer to something else.
static wr_scalar *cells_at(wr_machine *machine, uint64_t pointer, uint32_t count) {
  uint32_t region = wr_pointer_region(pointer);
  uint64_t end = (uint64_t)(uint32_t)pointer + count;
  if (region != WR_REGION_REGISTERS && region != WR_REGION_OUTPUTS) return NULL;
  bool in_registers = region == WR_REGION_REGISTERS;
  if (end > (in_registers ? machine->program->register_count : machine->program->output_cell_count))
    stop_out_of_bounds(machine);
  return (in_registers ? machine->registers : machine->outputs) + (uint32_t)pointer;
}

static void load_leaf(wr_walk *walk, const wr_type *leaf, uint64_t offset) {
  transfer *load = (transfer *)walk;
  wr_region *region = load->region;
  if (offset + wr_leaf_size(leaf) > region->memory.size)
    stop_past_the_end(load, offset + wr_leaf_size(leaf));
  if (region->base->granule)
    wr_check_race(load->machine, region, offset, wr_leaf_size(leaf), load->access, false);
  wr_scalar value = wr_memory_read(&region->memory, offset, leaf->kind, leaf->width);
  if (load->machine->options->measure_branches)
    wr_note_read(load->machine, region, (wr_field){(uint32_t)offset, leaf->kind, leaf->width});
  // Nothing orders a helper's load and the fragment's store.
  if (load->machine->is_helper && region->memory.flags[offset] & WR_BYTE_WRITTEN)
    value = wr_scalar_uncertain(value.bits, leaf->width);
  *load->loaded++ = value;
}

static void store_leaf(wr_walk *walk, const wr_type *leaf, uint64_t offset) {
  transfer *store = (transfer *)walk;
  wr_region *region = store->region;
  wr_scalar value = store->stored[store->position++];
  if (offset + wr_leaf_size(leaf) > region->memory.size)
    stop_past_the_end(store, offset + wr_leaf_size(leaf));
  if (region->base->granule) {
    wr_scalar old = wr_memory_read(&region->memory, offset, leaf->kind, leaf->width);
    wr_check_race(store->machine, region, offset, wr_leaf_size(leaf), store->access,
                  old.bits != value.bits || old.unknown != value.unknown ||
                      (value.unknown && !value.flags));
  }
  if (store->access == WR_ACCESS_WRITE && region->is_resource && !wr_scalar_is_undefined(value) &&
      !(region->memory.flags[offset] & WR_BYTE_WRITTEN))
    store->machine->invocation->first_writes++;
  wr_memory_write(store->machine, &region->memory, offset, leaf->kind, leaf->width, value);
  if (store->machine->options->track_writers)
    wr_note_written(store->machine, region, (wr_field){(uint32_t)offset, leaf->kind, leaf->width},
                    store->position - 1);
}

static bool is_buffer_array(const wr_program *program, const wr_type *type, uint32_t region) {
  if (!type->descriptor_count || type->members) return false;
  const wr_variable *variable = wr_region_variable(program, region);
  return variable && variable->kind == WR_RESOURCE(BUFFER) && variable->home == WR_HOME_RESOURCE;
}

static void transfer_bytes(transfer *each, uint64_t pointer, const wr_type *type) {
  wr_machine *machine = each->machine;
  uint32_t region = wr_pointer_region(pointer);
  if (!is_buffer_array(machine->program, type, region)) {
    each->region = wr_region_at(machine, region);
    wr_type_walk(&each->walk, type, (uint32_t)pointer, wr_pointer_matrix(pointer));
    return;
  }
  for (uint32_t i = 0; type->scalar_count && i < type->descriptor_count; i++) {
    each->region =
        wr_region_at(machine, wr_descriptor_region(machine, region, (uint32_t)pointer + i));
    wr_type_walk(&each->walk, wr_type_innermost(type), 0, 0);
  }
}

void wr_load(wr_machine *machine, const wr_scalar *pointer, wr_layout layout, const wr_type *type,
             wr_scalar *value, wr_access access) {
  uint64_t bits = usable(machine, pointer);
  const wr_scalar *cells = cells_at(machine, bits, type->scalar_count);
  if (cells) {
    wr_copy_scalars(value, cells, type->scalar_count);
  } else if (layout != WR_LAYOUT_CELLS) {
    transfer_bytes(&(transfer){{layout, load_leaf}, machine, .access = access, .loaded = value},
                   bits, type);
  } else {
    for (uint32_t i = 0; i < type->scalar_count; i++) {
      uint32_t handle = wr_descriptor_region(machine, wr_pointer_region(bits), (uint32_t)bits + i);
      value[i] = (wr_scalar){.bits = wr_pointer(handle, handle)};
    }
  }
}

void wr_store(wr_machine *machine, const wr_scalar *pointer, wr_layout layout, const wr_type *type,
              const wr_scalar *value, wr_access access) {
  uint64_t bits = usable(machine, pointer);
  wr_scalar *cells = cells_at(machine, bits, type->scalar_count);
  if (machine->output_writers && wr_pointer_region(bits) == WR_REGION_OUTPUTS)
    wr_note_written_outputs(machine, (uint32_t)bits, type->scalar_count);
  if (cells)
    wr_copy_scalars(cells, value, type->scalar_count);
  else if (!machine->is_helper)
    transfer_bytes(&(transfer){{layout, store_leaf}, machine, .access = access, .stored = value},
                   bits, type);
}

void wr_load_operand(wr_machine *machine, const wr_op *op, uint32_t index, wr_scalar *value) {
  const wr_type *pointer = wr_value_type(machine, op, index);
  wr_load(machine, wr_value(machine, op, index), pointer->layout,
          wr_operand_pointee(machine->program, op, index), value, WR_ACCESS_READ);
}

void wr_store_operand(wr_machine *machine, const wr_op *op, uint32_t index,
                      const wr_scalar *value) {
  const wr_type *pointer = wr_value_type(machine, op, index);
  wr_store(machine, wr_value(machine, op, index), pointer->layout,
           wr_operand_pointee(machine->program, op, index), value, WR_ACCESS_WRITE);
}

uint64_t wr_pointer_place(wr_machine *machine, uint64_t pointer) {
  uint32_t index = wr_pointer_region(pointer);
  const wr_region *region = index < machine->regions.count ? machine->regions.items[index] : NULL;
  return region && region->is_resource ? (uint32_t)pointer : 0;
}

uintptr_t wr_pointer_target(wr_machine *machine, uint64_t pointer) {
  const wr_scalar *cell = cells_at(machine, pointer, 1);
  if (cell) return (uintptr_t)cell;
  return (uintptr_t)wr_region_at(machine, wr_pointer_region(pointer))->memory.data +
         (uint32_t)pointer;
}

bool wr_pointer_is_volatile(wr_machine *machine, uint64_t pointer) {
  uint32_t index = wr_pointer_region(pointer);
  const wr_region *region = index < machine->regions.count ? machine->regions.items[index] : NULL;
  return pointer & WR_POINTER_VOLATILE ||
         (region && region->has_volatile_texels && region->memory.format);
}
