#include "core/device/compare.h"

#include "core/case/message.h"
#include "core/refinement/comparison.h"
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
static wr_run *run_that_left(wr_arena *arena, const wr_input *after) {
  wr_run *run = WR_NEW(arena, wr_run);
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
             ? run_that_left(arena, result.after)
             : wr_arena_copy(arena, &(wr_run){WR_RUN_UNSUPPORTED, result.reason}, sizeof(wr_run));
}

wr_runner *wr_device_runner(wr_arena *arena, wr_device *device, const wr_runner *interpreter) {
  device_runner self = {{run_on_device, interpreter->module, interpreter->program}, device};
  return wr_arena_copy(arena, &self, sizeof self);
}

wr_device_comparison wr_device_compare(wr_arena *arena, const wr_run *run, const wr_input *after) {
  wr_run_comparison comparison = wr_runs_compare(arena, run, run_that_left(arena, after), false);
  const wr_witness *first = comparison.difference;
  return (wr_device_comparison){
      comparison.compared_bytes,
      first ? wr_arena_format(arena, "%s: the interpreter has %s, the device %s", first->place,
                              first->expected, first->actual)
            : NULL};
}
