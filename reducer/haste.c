#include "reducer/haste.h"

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

wr_haste wr_haste_for(const wr_case *test_case, const wr_verdict *verdict,
                      const wr_worker_settings *worker) {
  wr_kind kind = wr_verdict_kind(verdict);
  // Every candidate that keeps a hang costs the whole limit.
  double timeout = kind == WR_KIND(HANG) ? wr_worker_impatient(worker).timeout_seconds / 2
                                         : wr_worker_toolchain(worker).limits.processor_seconds;
  return (wr_haste){*worker, timeout, kind != WR_KIND(MISCOMPILE) && kind != WR_KIND(INTRODUCED_UB),
                    step_limit_for(test_case, verdict->witness)};
}

static wr_verdict *judge_in_haste(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                  void *context) {
  const wr_haste *haste = context;
  wr_judge hasty = *judge;
  hasty.ignores_meaning = haste->ignores_meaning;
  hasty.effort.step_limit = haste->step_limit;
  return haste->worker.job ? haste->worker.job(arena, &hasty, test_case, haste->worker.context)
                           : wr_judge_case(arena, &hasty, test_case);
}

wr_worker_settings wr_haste_worker_settings(wr_haste *haste) {
  wr_worker_settings settings = haste->worker;
  settings.timeout_seconds = haste->timeout_seconds;
  settings.job = judge_in_haste;
  settings.context = haste;
  return settings;
}
