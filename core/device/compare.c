#include "core/device/compare.h"

#include "core/case/message.h"
#include "core/refinement/reference.h"

typedef struct {
  wr_runner runner;
  wr_device *device;
} device_runner;

wr_bytes wr_device_view(const wr_resource *resource) {
  size_t offset = resource->memory ? WR_MIN(resource->offset, resource->data.len) : 0;
  return resource->data.len ? (wr_bytes){resource->data.data + offset, resource->data.len - offset}
                            : (wr_bytes){0};
}

// A device does not say what it wrote, so all of it counts as written.
static wr_run *run_that_left(wr_arena *arena, const wr_device_result *result) {
  const wr_input *after = result->after;
  wr_run *run = WR_NEW(arena, wr_run);
  run->outputs = result->outputs;
  run->discarded = result->discarded;
  run->effects_omitted = true;
  for (size_t i = 0; i < after->n_resources; i++) {
    if (after->resources[i]->kind > WR_RESOURCE(IMAGE)) continue;
    wr_resource view = *after->resources[i];
    view.data = wr_field_of_bytes(wr_device_view(&view));
    wr_memory *memory = wr_run_add_memory(arena, run, &view, view.data.len);
    memset(memory->flags, WR_BYTE_WRITTEN, memory->size);
  }
  return run;
}

static wr_run *run_on_device(wr_arena *arena, const wr_runner *runner, const wr_input *input,
                             const wr_run_options *options __attribute__((unused))) {
  wr_device_result result = wr_device_run(
      arena, ((const device_runner *)runner)->device, wr_module_write(arena, runner->module),
      wr_program_interface(runner->program)->entry_point, input);
  return result.after
             ? run_that_left(arena, &result)
             : wr_arena_copy(arena, &(wr_run){WR_RUN_UNSUPPORTED, result.reason}, sizeof(wr_run));
}

wr_runner *wr_device_runner(wr_arena *arena, wr_device *device, const wr_runner *interpreter) {
  device_runner self = {{run_on_device, interpreter->module, interpreter->program}, device};
  return wr_arena_copy(arena, &self, sizeof self);
}

// The interpreter does the same to the zeros that it stores in memory.
static wr_outputs with_signless_zeros(wr_arena *arena, wr_outputs outputs) {
  wr_outputs copy = {0};
  WR_FOREACH(output, &outputs) {
    WR_PUSH(arena, &copy, *output);
    wr_scalar *scalar = &copy.items[copy.count - 1].value.scalar;
    uint64_t sign = UINT64_C(1) << (output->value.width - 1);
    if (output->value.kind == WR_FIELD_FLOAT && !scalar->unknown && !(scalar->bits & ~sign))
      *scalar = (wr_scalar){.bits = scalar->bits, .unknown = sign, .flags = WR_SCALAR_UNCERTAIN};
  }
  return copy;
}

wr_run_comparison wr_device_compare_runs(wr_arena *arena, const wr_run *run,
                                         const wr_run *on_device) {
  wr_run expected = *run;
  expected.outputs = with_signless_zeros(arena, run->outputs);
  return wr_runs_compare(arena, &expected, on_device, false);
}

wr_run_comparison wr_device_compare(wr_arena *arena, const wr_run *run,
                                    const wr_device_result *result) {
  return wr_device_compare_runs(arena, run, run_that_left(arena, result));
}

const char *wr_device_difference_text(wr_arena *arena, const wr_witness *difference) {
  return wr_arena_format(arena, "%s: the interpreter has %s, the device %s", difference->place,
                         difference->expected, difference->actual);
}
