// Gives invocations their turns. Each runs until it finishes or reaches an op that needs company.
#include "core/interpreter/machine.h"

typedef struct {
  wr_invocation *invocations; // Only one, used again and again, where none ever waits.
  uint32_t count;
} workgroup;

void wr_run_wait(wr_machine *machine, const wr_op *op) {
  machine->invocation->state = WR_WAITING;
  machine->invocation->next = op;
  machine->next = NULL;
}

static bool waits_for_subgroup(const wr_invocation *invocation) {
  const wr_op *op = invocation->next;
  return invocation->state == WR_WAITING &&
         (op->company != WR_WITH_SCOPE ||
          invocation->registers[op->slots[0]].bits == SpvScopeSubgroup);
}

static const wr_op *op_at_depth(const wr_invocation *invocation, uint32_t depth) {
  return depth < invocation->depth ? invocation->calls[depth] : invocation->next;
}

static int compare_positions(const wr_program *program, const wr_invocation *first,
                             const wr_invocation *second) {
  for (uint32_t depth = 0; depth <= WR_MIN(first->depth, second->depth); depth++) {
    const wr_op *a = op_at_depth(first, depth), *b = op_at_depth(second, depth);
    if (a == b) continue;
    if (a->block == b->block || !program->block_places) return a < b ? -1 : 1;
    return program->block_places[a->block].rank < program->block_places[b->block].rank ? -1 : 1;
  }
  return 0;
}

void wr_run_in_group(wr_machine *machine) {
  wr_invocation *member = machine->invocation;
  const wr_op *op = machine->op = member->next;
  if (op->opcode != SpvOpControlBarrier)
    wr_charge_steps(machine, machine->group.count / WR_SUBGROUP_SIZE);
  op->together(machine, op);
  wr_trace(machine, op);
  member->state = WR_READY;
  member->next = op + 1;
}

static void release_group(wr_machine *machine, bool is_subgroup) {
  bool is_barrier = machine->group.members[0]->next->opcode == SpvOpControlBarrier;
  machine->clock += is_barrier;
  if (is_barrier && !is_subgroup) machine->workgroup_clock = machine->clock;
  for (uint32_t i = 0; i < machine->group.count; i++) {
    wr_switch_to(machine, machine->group.members[i]);
    wr_run_in_group(machine);
    if (is_barrier) machine->invocation->subgroup_clock = machine->clock;
  }
}

void wr_gather_group(wr_machine *machine, wr_invocation *lanes, uint32_t count) {
  machine->group.count = 0;
  for (wr_invocation *lane = lanes; lane < lanes + count; lane++) {
    // A fragment has no wider group than its quad.
    if (machine->quad ? lane->state != WR_WAITING : !waits_for_subgroup(lane)) continue;
    int order = machine->group.count
                    ? compare_positions(machine->program, lane, machine->group.members[0])
                    : 0;
    if (order < 0) machine->group.count = 0;
    if (order <= 0) machine->group.members[machine->group.count++] = lane;
  }
}

// Invocations with different selectors that come to one case may run it together or apart.
static bool mixes_selectors(const wr_machine *machine, const wr_op *branch) {
  wr_invocation *const *members = machine->group.members;
  for (; branch; branch = machine->program->block_places[branch->block].within_switch) {
    uint32_t selector = branch->slots[0];
    for (uint32_t i = 1; i < machine->group.count; i++)
      if (members[i]->registers[selector].bits != members[0]->registers[selector].bits) return true;
  }
  return false;
}

// Without maximal reconvergence, those that leave a loop in different iterations may meet on their
// way out, before the merge block.
static bool may_be_other_group(const wr_machine *machine, uint32_t lane_count) {
  const wr_program *program = machine->program;
  const wr_invocation *first = machine->group.members[0];
  bool may_meet_early = machine->group.count < lane_count && !program->reconverges_maximally;
  for (uint32_t depth = 0; program->block_places && depth <= first->depth; depth++) {
    const wr_block_place *place = &program->block_places[op_at_depth(first, depth)->block];
    if ((may_meet_early && place->leaves_loop) || mixes_selectors(machine, place->within_switch))
      return true;
  }
  return false;
}

static bool release_subgroup(wr_machine *machine, wr_invocation *lanes, uint32_t count) {
  wr_gather_group(machine, lanes, count);
  if (!machine->group.count) return false;
  machine->group.may_differ = may_be_other_group(machine, count);
  release_group(machine, true);
  machine->group.may_differ = false;
  return true;
}

static bool release_workgroup(wr_machine *machine, workgroup group) {
  machine->group.count = 0;
  for (wr_invocation *each = group.invocations; each < group.invocations + group.count; each++) {
    if (each->state == WR_WAITING &&
        (!machine->group.count ||
         !compare_positions(machine->program, each, machine->group.members[0])))
      machine->group.members[machine->group.count++] = each;
  }
  if (!machine->group.count) return false;
  machine->op = machine->group.members[0]->next;
  if (machine->group.count != group.count)
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "only part of the workgroup reaches it");
  release_group(machine, false);
  return true;
}

static bool release_any(wr_machine *machine, workgroup group) {
  bool released = false;
  for (uint32_t first = 0; first < group.count; first += machine->subgroup_size)
    released |= release_subgroup(machine, group.invocations + first,
                                 WR_MIN(machine->subgroup_size, group.count - first));
  return released || release_workgroup(machine, group);
}

void wr_begin_invocation(wr_machine *machine, wr_invocation *invocation, uint32_t local_index) {
  invocation->next = machine->program->ops.items;
  invocation->state = WR_READY;
  invocation->local_index = local_index;
  invocation->index = machine->workgroup * machine->workgroup_size + local_index;
  if (machine->program->interface.stage == SpvExecutionModelFragment) {
    invocation->index = 0;
    if (!machine->quad) invocation->local_index = machine->input->quad_index % WR_QUAD_SIZE;
  }
  invocation->depth = invocation->first_writes = invocation->launches = 0;
  wr_switch_to(machine, invocation);
  wr_start_invocation(machine);
}

static void run_one_by_one(wr_machine *machine, wr_invocation *invocation) {
  uint32_t size = machine->workgroup_size, only = machine->input->only_invocation;
  for (uint32_t i = 0; i < (only ? 1 : size); i++) {
    wr_begin_invocation(machine, invocation,
                        only ? (only - 1) % size : wr_order_turn(machine, i, size));
    wr_execute(machine);
  }
}

static void run_in_turns(wr_machine *machine, workgroup group) {
  for (uint32_t i = 0; i < group.count; i++) wr_begin_invocation(machine, &group.invocations[i], i);
  bool has_ready;
  do {
    has_ready = false;
    wr_charge_steps(machine, group.count / 64);
    for (uint32_t i = 0; i < group.count; i++) {
      wr_switch_to(machine, &group.invocations[wr_order_turn(machine, i, group.count)]);
      if (machine->invocation->state == WR_READY) wr_execute(machine);
      has_ready |= machine->invocation->state == WR_READY;
    }
  } while (has_ready || release_any(machine, group));
}

static workgroup create_workgroup(wr_machine *machine) {
  const wr_program *program = machine->program;
  size_t size = program->register_count + WR_REGISTER_MARGIN;
  bool has_room =
      size * machine->workgroup_size * sizeof(wr_scalar) < WR_INTERPRETER_MEMORY_LIMIT / 2;
  machine->interleaves = wr_order_interleaves(machine->order) &&
                         (program->has_groups || (has_room && !machine->input->only_invocation));
  workgroup group = {.count =
                         program->has_groups || machine->interleaves ? machine->workgroup_size : 1};
  if (program->interface.runs_in_quads) group.count = WR_QUAD_SIZE;
  wr_scalar *registers =
      wr_allocate(machine, &machine->scratch, size * group.count, sizeof(wr_scalar));
  group.invocations = WR_NEW_ARRAY(&machine->scratch, wr_invocation, group.count);
  machine->group.members = WR_NEW_ARRAY(&machine->scratch, wr_invocation *, group.count);
  machine->outputs =
      wr_allocate(machine, &machine->scratch, program->output_cell_count, sizeof(wr_scalar));
  if (machine->options->track_writers)
    machine->output_writers =
        wr_allocate(machine, &machine->scratch, program->output_cell_count, sizeof(wr_writer));
  for (uint32_t i = 0; i < group.count; i++) {
    group.invocations[i].registers = registers + i * size;
    wr_copy_scalars(registers + i * size, program->globals.items, (uint32_t)program->globals.count);
  }
  return group;
}

static uint64_t volume(const uint32_t size[3]) {
  return WR_MIN((uint64_t)size[0] * size[1], UINT32_MAX) * size[2];
}

static bool is_dispatched(uint32_t stage) {
  return stage == SpvExecutionModelGLCompute || stage == SpvExecutionModelKernel ||
         stage == SpvExecutionModelTaskNV || stage == SpvExecutionModelMeshNV ||
         stage == SpvExecutionModelTaskEXT || stage == SpvExecutionModelMeshEXT;
}

// Returns the number of workgroups. Each invocation of a geometry shader counts as one.
static uint32_t measure_dispatch(wr_machine *machine) {
  const wr_interface *interface = &machine->program->interface;
  for (size_t axis = 0; axis < 3; axis++)
    machine->workgroup_count[axis] =
        is_dispatched(interface->stage) ? wr_input_workgroup_count(machine->input, axis) : 1;
  if (machine->program->geometry_invocations)
    machine->workgroup_count[0] = machine->program->geometry_invocations;
  uint64_t size = volume(interface->workgroup_size), count = volume(machine->workgroup_count);
  if (!size || size > WR_INTERPRETER_WORKGROUP_LIMIT)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "a workgroup needs from 1 to %d invocations",
            WR_INTERPRETER_WORKGROUP_LIMIT);
  if (count > INT32_MAX / size)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "the dispatch has more than %d invocations", INT32_MAX);
  uint32_t lanes = machine->subgroup_size = wr_input_subgroup_size(machine->input);
  if (lanes > WR_SUBGROUP_SIZE_LIMIT || lanes & (lanes - 1))
    wr_stop(machine, WR_RUN_UNSUPPORTED, "the subgroup size %u is no power of two up to %d", lanes,
            WR_SUBGROUP_SIZE_LIMIT);
  if (interface->stage == SpvExecutionModelFragment || machine->program->derivative_group)
    machine->subgroup_size = WR_MAX(lanes, WR_QUAD_SIZE);
  machine->workgroup_size = (uint32_t)size;
  machine->is_concurrent = size * count > 1;
  return (uint32_t)count;
}

void wr_dispatch(wr_machine *machine) {
  const wr_program *program = machine->program;
  uint32_t count = measure_dispatch(machine);
  workgroup group = create_workgroup(machine);
  for (uint32_t i = 0; i < count; i++) {
    machine->run->reached[0] = 1;
    machine->workgroup = wr_order_turn(machine, i, count);
    wr_switch_to(machine, group.invocations);
    wr_start_workgroup(machine);
    if (program->interface.runs_in_quads)
      wr_run_quad(machine, group.invocations);
    else if (!program->has_groups && !machine->interleaves)
      run_one_by_one(machine, group.invocations);
    else
      run_in_turns(machine, group);
    machine->op = NULL;
    if (!machine->run->discarded && program->interface.stage != SpvExecutionModelGeometry)
      wr_collect_outputs(machine, &machine->run->outputs);
  }
}
