#include "reducer/shortcuts.h"

#include "core/interpreter/interpreter.h"

enum { STEP_FACTOR = 4, SPARE_STEPS = 10000 };

// A few times what the witness takes; 0 where that is not known.
static uint64_t step_limit_for(const wr_case *test_case, const wr_witness *witness) {
  WR_SCOPED_ARENA(arena);
  if (test_case->language != WR_LANGUAGE(SPIRV) || !witness || !witness->input) return 0;
  const wr_module *module = wr_module_parse(&arena, wr_case_words(test_case), NULL);
  if (!module) return 0;
  const wr_run *run = wr_program_run(
      &arena, wr_program_load(&arena, module, test_case->entry_point), witness->input, NULL);
  return run->status == WR_RUN_OK ? run->steps * STEP_FACTOR + SPARE_STEPS : 0;
}

wr_shortcuts wr_shortcuts_for(const wr_case *test_case, const wr_verdict *verdict,
                              const wr_worker_settings *worker) {
  wr_kind kind = wr_verdict_kind(verdict);
  // Every candidate that keeps a hang costs the whole limit.
  double timeout = kind == WR_KIND(HANG) ? wr_worker_impatient(worker).timeout_seconds / 2
                                         : wr_worker_toolchain(worker).limits.processor_seconds;
  return (wr_shortcuts){*worker, timeout,
                        kind != WR_KIND(MISCOMPILE) && kind != WR_KIND(INTRODUCED_UB),
                        step_limit_for(test_case, verdict->witness)};
}

static wr_verdict *judge_with_shortcuts(wr_arena *arena, const wr_judge *judge,
                                        const wr_case *test_case, void *context) {
  const wr_shortcuts *shortcuts = context;
  wr_judge quick = *judge;
  quick.ignores_meaning = shortcuts->ignores_meaning;
  quick.effort.step_limit = shortcuts->step_limit;
  return shortcuts->worker.job
             ? shortcuts->worker.job(arena, &quick, test_case, shortcuts->worker.context)
             : wr_judge_case(arena, &quick, test_case);
}

wr_worker_settings wr_shortcuts_worker_settings(wr_shortcuts *shortcuts) {
  wr_worker_settings settings = shortcuts->worker;
  settings.timeout_seconds = shortcuts->timeout_seconds;
  settings.job = judge_with_shortcuts;
  settings.context = shortcuts;
  return settings;
}
