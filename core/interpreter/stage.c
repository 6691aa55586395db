// What a workgroup and an invocation start with, and the outputs that they leave.
#include "core/interpreter/machine.h"

bool wr_built_in_is_automatic(uint32_t built_in) {
  return (built_in >= SpvBuiltInNumWorkgroups && built_in <= SpvBuiltInSubgroupLocalInvocationId) ||
         (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask) ||
         built_in == SpvBuiltInInvocationId || built_in == SpvBuiltInHelperInvocation;
}

static uint64_t coordinate(uint32_t index, const uint32_t size[3], uint32_t axis) {
  for (uint32_t i = 0; i < axis; i++) index /= size[i];
  return index % size[axis];
}

static uint32_t workgroup_id(const wr_machine *machine, uint32_t axis) {
  bool has_base = machine->program->interface.stage == SpvExecutionModelGLCompute;
  return (uint32_t)coordinate(machine->workgroup, machine->workgroup_count, axis) +
         (has_base ? wr_input_base_workgroup(machine->input, axis) : 0);
}

// The LocalInvocationIndex. With DerivativeGroupQuads, four invocations in a row form a square.
static uint32_t place_in_workgroup(const wr_machine *machine) {
  uint32_t index = machine->invocation->local_index;
  const uint32_t *size = machine->program->interface.workgroup_size;
  if (machine->program->derivative_group != SpvExecutionModeDerivativeGroupQuadsNV || size[0] % 2 ||
      size[1] % 2)
    return index;
  uint32_t quad = index / WR_QUAD_SIZE, quads_in_row = size[0] / 2;
  return (quad / quads_in_row * 2 + index / 2 % 2) * size[0] + quad % quads_in_row * 2 + index % 2;
}

static uint64_t global_size(const wr_machine *machine, uint32_t axis) {
  return (uint64_t)machine->workgroup_count[axis] *
         machine->program->interface.workgroup_size[axis];
}

static uint64_t global_id(const wr_machine *machine, uint32_t axis) {
  const uint32_t *size = machine->program->interface.workgroup_size;
  return (uint64_t)workgroup_id(machine, axis) * size[axis] +
         coordinate(place_in_workgroup(machine), size, axis);
}

// One word of the mask that has the lanes below `end`.
static uint64_t lanes_below(uint32_t end, uint32_t word) {
  return end <= 32 * word ? 0 : wr_width_mask(WR_MIN(end - 32 * word, 64));
}

static uint64_t subgroup_mask(uint32_t built_in, uint32_t lane, uint32_t size, uint32_t word) {
  uint64_t below = lanes_below(lane, word), up_to = lanes_below(lane + 1, word);
  switch (built_in) {
  case SpvBuiltInSubgroupEqMask: return up_to & ~below;
  case SpvBuiltInSubgroupGeMask: return lanes_below(size, word) & ~below;
  case SpvBuiltInSubgroupGtMask: return lanes_below(size, word) & ~up_to;
  case SpvBuiltInSubgroupLeMask: return up_to;
  case SpvBuiltInSubgroupLtMask: return below;
  default: return 0;
  }
}

static uint64_t automatic_value(const wr_machine *machine, uint32_t built_in, uint32_t axis) {
  const uint32_t *size = machine->program->interface.workgroup_size;
  uint32_t local = machine->invocation->local_index, lanes = machine->subgroup_size;
  if (axis >= 3) return subgroup_mask(built_in, local % lanes, lanes, axis);
  switch (built_in) {
  case SpvBuiltInNumWorkgroups: return machine->workgroup_count[axis];
  case SpvBuiltInWorkgroupSize:
  case SpvBuiltInEnqueuedWorkgroupSize: return size[axis];
  case SpvBuiltInWorkgroupId: return workgroup_id(machine, axis);
  case SpvBuiltInLocalInvocationId: return coordinate(place_in_workgroup(machine), size, axis);
  case SpvBuiltInGlobalInvocationId: return global_id(machine, axis);
  case SpvBuiltInLocalInvocationIndex: return place_in_workgroup(machine);
  case SpvBuiltInHelperInvocation: return machine->is_helper;
  case SpvBuiltInInvocationId: return machine->invocation->index;
  case SpvBuiltInWorkDim: return 3;
  case SpvBuiltInGlobalSize: return global_size(machine, axis);
  case SpvBuiltInGlobalLinearId:
    return (global_id(machine, 2) * global_size(machine, 1) + global_id(machine, 1)) *
               global_size(machine, 0) +
           global_id(machine, 0);
  case SpvBuiltInSubgroupSize:
  case SpvBuiltInSubgroupMaxSize: return lanes;
  case SpvBuiltInNumSubgroups:
  case SpvBuiltInNumEnqueuedSubgroups: return (machine->workgroup_size + lanes - 1) / lanes;
  case SpvBuiltInSubgroupId: return local / lanes;
  case SpvBuiltInSubgroupLocalInvocationId: return local % lanes;
  default: return subgroup_mask(built_in, local % lanes, lanes, axis);
  }
}

static uint64_t packed_value(const wr_resource *given, size_t index, const wr_type *leaf) {
  size_t size = wr_leaf_size(leaf);
  uint64_t bits = 0;
  if (given && (index + 1) * size <= given->data.len)
    memcpy(&bits, given->data.data + index * size, size);
  return leaf->kind == WR_FIELD_BOOL ? bits != 0 : bits;
}

static void fill_input(wr_machine *machine, const wr_stage_slot *slot) {
  bool is_built_in = slot->kind == WR_OUTPUT_BUILT_IN;
  bool is_automatic = is_built_in && wr_built_in_is_automatic(slot->location);
  const wr_resource *given =
      is_automatic ? NULL
                   : wr_input_find(machine->input,
                                   is_built_in ? WR_RESOURCE(BUILT_IN) : WR_RESOURCE(LOCATION), 0,
                                   slot->location, slot->component);
  const wr_type *const *leaves = wr_type_leaves(machine->program, slot->type);
  uint32_t count = slot->type->scalar_count;
  // A pass may drop the unused end of an array, so the data tells how far apart vertices are.
  size_t stride = count;
  if (given) stride = WR_MAX(count, given->data.len / wr_leaf_size(leaves[0]) / slot->vertex_count);
  for (uint32_t i = 0; i < count; i++) {
    uint64_t bits = is_automatic ? automatic_value(machine, slot->location, i)
                                 : packed_value(given, slot->vertex * stride + i, leaves[i]);
    machine->registers[slot->cell + i] = wr_scalar_of_bits(bits, leaves[i]->width);
  }
  if (machine->is_helper) wr_move_input_across_quad(machine, slot);
}

static void pass_argument(wr_machine *machine, const wr_variable *argument) {
  wr_scalar *value = machine->registers + wr_program_id(machine->program, argument->id)->slot;
  wr_scalar pointer = {.bits = wr_pointer(argument->region, 0)};
  if (argument->storage_class != SpvStorageClassMax)
    *value = pointer;
  else if (argument->type->kind == WR_FIELD_ADDRESS)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "a kernel argument is an image or a sampler");
  else
    wr_load(machine, &pointer, WR_LAYOUT_NATURAL, argument->type, value, WR_ACCESS_READ);
}

void wr_start_invocation(wr_machine *machine) {
  const wr_program *program = machine->program;
  machine->op = NULL;
  WR_FOREACH(variable, &program->variables) {
    if (variable->kind == WR_RESOURCE(ARGUMENT)) pass_argument(machine, variable);
    if (variable->home != WR_HOME_REGISTERS) continue;
    wr_copy_scalars(machine->registers + variable->cell, program->globals.items + variable->cell,
                    variable->type->scalar_count);
  }
  wr_charge_steps(machine, program->globals.count / WR_SCALARS_IN_A_STEP / 4);
  WR_FOREACH(slot, &program->inputs) fill_input(machine, slot);
}

// Whether something that ran before this stage has written the payload.
static bool comes_filled(const wr_program *program, uint32_t storage_class) {
  uint32_t stage = program->interface.stage;
  return storage_class != SpvStorageClassOutput && stage != SpvExecutionModelTaskEXT &&
         stage != SpvExecutionModelIntersectionKHR;
}

static void start_output(wr_machine *machine, const wr_variable *variable, wr_scalar *cells) {
  const wr_program *program = machine->program;
  uint32_t count = variable->type->scalar_count;
  if (wr_program_type(program, variable->initializer)->scalar_count == count)
    wr_copy_scalars(cells, machine->registers + wr_program_id(program, variable->initializer)->slot,
                    count);
  else if (comes_filled(program, variable->storage_class))
    wr_make_up(machine, variable->storage_class, variable->type, cells);
  else
    wr_type_undefine(program, variable->type, cells);
}

static void start_shared(wr_machine *machine, const wr_variable *variable) {
  wr_region *region = wr_region_at(machine, variable->region);
  wr_charge_steps(machine, region->memory.size / WR_SCALARS_IN_A_STEP / sizeof(wr_scalar));
  wr_region_undefine(machine, region);
  wr_forget_accesses(region);
}

// Only OpConstantNull is allowed. It shows through the blocks that lie over this one.
static void initialize_shared(wr_machine *machine, const wr_variable *variable) {
  wr_memory *memory = &wr_region_at(machine, variable->region)->memory;
  size_t size = WR_MIN(variable->type->size[variable->layout], memory->size);
  memset(memory->data, 0, size);
  memset(memory->defined, 0xff, size);
}

static void forget_output_writers(wr_machine *machine) {
  if (machine->output_writers)
    memset(machine->output_writers, 0, machine->program->output_cell_count * sizeof(wr_writer));
}

void wr_start_workgroup(wr_machine *machine) {
  forget_output_writers(machine);
  WR_FOREACH(variable, &machine->program->variables) {
    if (variable->home == WR_HOME_OUTPUTS)
      start_output(machine, variable, machine->outputs + variable->cell);
    if (variable->home == WR_HOME_WORKGROUP) start_shared(machine, variable);
  }
  WR_FOREACH(variable, &machine->program->variables) {
    if (variable->home == WR_HOME_WORKGROUP && variable->initializer)
      initialize_shared(machine, variable);
  }
}

void wr_undefine_outputs(wr_machine *machine) {
  forget_output_writers(machine);
  WR_FOREACH(slot, &machine->program->outputs) {
    wr_type_undefine(machine->program, slot->type, machine->outputs + slot->cell);
  }
}

// NULL for an output that the stage does not get from its caller.
static const wr_scalar *first_value(wr_machine *machine, const wr_stage_slot *slot) {
  if (slot->kind != WR_OUTPUT_PAYLOAD || !comes_filled(machine->program, slot->location))
    return NULL;
  wr_scalar *value =
      wr_allocate(machine, &machine->scratch, slot->type->scalar_count, sizeof(wr_scalar));
  wr_make_up(machine, slot->location, slot->type, value);
  return value;
}

static void collect_slot(wr_machine *machine, const wr_stage_slot *slot, wr_outputs *outputs) {
  const wr_type *const *leaves = wr_type_leaves(machine->program, slot->type);
  const wr_scalar *value = machine->outputs + slot->cell, *first = first_value(machine, slot);
  wr_charge_memory(machine, 4 * sizeof(wr_output) * slot->type->scalar_count);
  for (uint32_t i = 0; i < slot->type->scalar_count; i++) {
    wr_output output = {slot->kind,
                        slot->location,
                        i,
                        slot->element | machine->workgroup << 16,
                        {leaves[i]->kind, leaves[i]->width, value[i]}};
    output.is_unchanged = first && first[i].bits == value[i].bits;
    if (machine->output_writers) output.writer = machine->output_writers[slot->cell + i];
    if (slot->kind == WR_OUTPUT_LOCATION) {
      uint32_t component = slot->component + i * (leaves[i]->width == 64 ? 2 : 1);
      output.location += component / 4;
      output.component = component % 4;
    }
    WR_PUSH(machine->arena, outputs, output);
  }
}

void wr_collect_outputs(wr_machine *machine, wr_outputs *outputs) {
  WR_FOREACH(slot, &machine->program->outputs) collect_slot(machine, slot, outputs);
}
