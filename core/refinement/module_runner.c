// The interpreter as a runner.
#include "core/refinement/runner.h"

static wr_run *run(wr_arena *arena, const wr_runner *runner, const wr_input *input,
                   const wr_run_options *options) {
  return wr_program_run(arena, runner->program, input, options);
}

wr_runner *wr_module_runner(wr_arena *arena, const wr_module *module, const char *entry_point) {
  wr_runner runner = {run, module, wr_program_load(arena, module, entry_point), .is_traced = true};
  return wr_arena_copy(arena, &runner, sizeof runner);
}
