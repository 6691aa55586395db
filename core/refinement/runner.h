// The interface of a runner, which says what one entry point of a program does on an input.
#pragma once

#include "core/interpreter/interpreter.h"

typedef struct wr_runner wr_runner;

struct wr_runner {
  // Where it cannot say what the program does, the run is unsupported. It ignores the options that
  // it has no use for.
  wr_run *(*run)(wr_arena *arena, const wr_runner *runner, const wr_input *input,
                 const wr_run_options *options);
  // These state its interface. Source has that of the module with which it is compared.
  const wr_module *module;
  wr_program *program;
  bool is_traced;     // Its runs are those of `program`, with their blocks and writers.
  unsigned clauses;   // What its language adds to any contract under which it is the output.
  const char *remark; // For people, after a wrong value that it gives. It may be NULL.
};

// The interpreter. "" is the first entry point.
wr_runner *wr_module_runner(wr_arena *arena, const wr_module *module, const char *entry_point);
// The HLSL evaluator, on the source of a module, or else on a translation of it.
wr_runner *wr_hlsl_runner(wr_arena *arena, const wr_artifact *source, const wr_runner *module,
                          bool is_translation, bool has_direct3d_layout);
