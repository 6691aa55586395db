// Runs a program, in several orders where the order of its invocations may matter.
#include <math.h>

#include "core/interpreter/machine.h"

static void dispatch_until_stopped(wr_machine *machine) {
  if (setjmp(*machine->stop)) return;
  if (machine->program->unsupported)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "%s", machine->program->unsupported);
  if (machine->program->has_empty_array)
    wr_stop(machine, WR_RUN_UNDEFINED_BEHAVIOR, "an array's length is specialised to less than 1");
  wr_bind_resources(machine);
  wr_dispatch(machine);
}

static wr_run *create_run(wr_arena *arena, const wr_interface *interface,
                          const wr_run_options *options) {
  wr_run *run = WR_NEW(arena, wr_run);
  run->reason = "";
  run->block_count = interface->block_count;
  run->reached = WR_NEW_ARRAY(arena, uint8_t, run->block_count);
  if (options->track_writers)
    run->sites_run = WR_NEW_ARRAY(arena, uint8_t, interface->write_sites.count);
  if (!options->measure_branches) return run;
  run->way_count = interface->way_count;
  run->distances = WR_NEW_ARRAY(arena, double, run->block_count + run->way_count);
  run->way_distances = run->distances + run->block_count;
  for (uint32_t i = 0; i < run->block_count + run->way_count; i++) run->distances[i] = INFINITY;
  return run;
}

static void complete_run(wr_run *run) {
  for (uint32_t i = 0; run->distances && i < run->block_count; i++)
    if (run->reached[i]) run->distances[i] = 0;
}

static wr_run *run_in_order(wr_arena *arena, wr_program *program, const wr_input *input,
                            const wr_run_options *options, uint32_t order) {
  wr_run *run = create_run(arena, &program->interface, options);
  jmp_buf stop;
  wr_machine machine = {
      .step_limit = options->step_limit ? options->step_limit : WR_DEFAULT_STEP_LIMIT,
      .arithmetic.fill = options->fill_pattern,
      .program = program,
      .input = input,
      .options = options,
      .run = run,
      .reached = run->reached,
      .arena = arena,
      .order = order,
      .stop = &stop,
  };
  dispatch_until_stopped(&machine);
  wr_effects_finish(&machine);
  complete_run(run);
  wr_arena_release(&machine.scratch);
  run->steps = machine.steps;
  return run;
}

// Constants, and with them array lengths, depend on these, so the module is decoded again.
static bool changes_code(const wr_program *program, const wr_input *input,
                         const wr_run_options *options) {
  return options->fill_undefined || options->fill_variables || options->relax_floats ||
         options->for_device ||
         (program->has_cooperative_matrices &&
          wr_matrix_sharers(program, input) != program->matrix_sharers) ||
         (input != program->specialization && wr_input_specializes(program, input));
}

static uint32_t order_count(const wr_run *first, const wr_run_options *options) {
  enum { FEWEST = 8, MOST = 256 };
  if (!first->has_contended || options->only_order) return 1;
  if (!options->tries_many_orders) return WR_ORDER_COUNT;
  uint64_t work = first->steps;
  WR_FOREACH(memory, &first->memories) work += (*memory)->size / 4;
  return (uint32_t)WR_MAX(FEWEST, WR_MIN(WR_MANY_ORDERS_STEPS / (work + 1), MOST));
}

wr_run *wr_program_run(wr_arena *arena, wr_program *program, const wr_input *input,
                       const wr_run_options *options) {
  wr_run_options own = options ? *options : (wr_run_options){0};
  if (!input) input = wr_input_create(arena);
  if (changes_code(program, input, &own))
    program =
        wr_program_decode(arena, program->module, program->interface.entry_point, input, &own);
  wr_run *run = run_in_order(arena, program, input, &own, own.only_order ? own.only_order - 1 : 0);
  own.trace = NULL;
  for (uint32_t order = 1, count = order_count(run, &own); !run->status && order < count; order++) {
    WR_SCOPED_ARENA(scratch);
    const wr_run *other = run_in_order(&scratch, program, input, &own, order);
    if (other->status) return run_in_order(arena, program, input, &own, order);
    wr_run_intersect(run, other, own.keeps_first_order);
  }
  return run;
}

const wr_memory *wr_run_memory(const wr_run *run, wr_resource_kind kind, uint32_t set,
                               uint32_t binding, uint32_t array_element) {
  WR_FOREACH(each, &run->memories) {
    const wr_memory *memory = *each;
    if (memory->kind == kind && memory->set == set && memory->binding == binding &&
        memory->array_element == array_element)
      return memory;
  }
  return NULL;
}

const wr_output *wr_outputs_find(const wr_outputs *outputs, const wr_output *key) {
  WR_FOREACH(output, outputs) {
    if (output->kind == key->kind && output->location == key->location &&
        output->component == key->component && output->element == key->element)
      return output;
  }
  return NULL;
}

const char *wr_run_status_name(wr_run_status status) {
  static const char *const names[] = {"ok", "undefined-behavior", "step-limit", "unsupported",
                                      "uncertain"};
  return names[status];
}
