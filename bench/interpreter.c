// bench-interpreter SECONDS FILE...: for each module, prints its words, the steps of one run, and
// the processor seconds that it takes to load it, to run it, and for spirv-opt to run one pass.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/import/export.h"
#include "core/import/import.h"
#include "core/interpreter/interpreter.h"

typedef struct {
  const wr_case *shader;
  const wr_module *module;
  wr_program *program;
  uint64_t steps;
} subject;

static void load(wr_arena *arena, subject *each) { wr_program_load(arena, each->module, ""); }

static void run(wr_arena *arena, subject *each) {
  wr_run_options options = {.step_limit = 100 * (uint64_t)WR_DEFAULT_STEP_LIMIT};
  const wr_run *result = wr_program_run(arena, each->program, NULL, &options);
  each->steps = result->status == WR_RUN_OK ? result->steps : 0;
}

// A plain pass, for generated modules crash the ambitious ones.
static void optimize(wr_arena *arena, subject *each) {
  wr_tool_request request = {&wr_optimizer, each->shader->target_env,
                             .module = wr_case_words(each->shader),
                             .passes = WR_STRINGS("--eliminate-dead-const")};
  wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
}

static double seconds_for(void (*job)(wr_arena *, subject *), subject *each, double budget) {
  clock_t start = clock();
  double spent = 0, repeats = 0;
  while (spent < budget) {
    WR_SCOPED_ARENA(arena);
    job(&arena, each);
    repeats++;
    spent = (double)(clock() - start) / CLOCKS_PER_SEC;
  }
  return spent / repeats;
}

int main(int count, char **arguments) {
  for (int i = 2; i < count; i++) {
    WR_SCOPED_ARENA(arena);
    wr_error error;
    subject each = {wr_import_file(&arena, arguments[i], &(wr_import_options){0}, NULL, &error)};
    if (each.shader)
      each.shader = wr_export_runnable(&arena, &(wr_toolchain){0}, each.shader, &error);
    if (each.shader) each.module = wr_module_parse(&arena, wr_case_words(each.shader), &error);
    if (!each.module) {
      fprintf(stderr, "%s\n", error.message);
      return WR_EXIT_BAD_INPUT;
    }
    each.program = wr_program_load(&arena, each.module, "");
    double budget = strtod(arguments[1], NULL);
    double loading = seconds_for(load, &each, budget), running = seconds_for(run, &each, budget);
    printf("%zu %llu %g %g %g\n", wr_case_words(each.shader).count, (unsigned long long)each.steps,
           loading, running, seconds_for(optimize, &each, budget));
  }
  return WR_EXIT_OK;
}
