#include "reducer/shortcuts.h"

#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/interpreter/interpreter.h"

enum { STEP_FACTOR = 4, SPARE_STEPS = 10000 };
enum { HANG_SHARE = 20, HANG_GROWTH = 6, SMALL_CASE = 1000 };

// 0 unless the run is ok.
static uint64_t steps_of_module(wr_words words, const wr_witness *witness) {
  WR_SCOPED_ARENA(arena);
  const wr_module *module = wr_module_parse(&arena, words, NULL);
  if (!module) return 0;
  const wr_run *run = wr_program_run(&arena, wr_program_load(&arena, module, witness->entry_point),
                                     witness->input, NULL);
  return run->status == WR_RUN_OK ? run->steps : 0;
}

static uint64_t steps_of_source(const wr_case *source, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  uint64_t steps = 0;
  if (source->language == WR_LANGUAGE(HLSL)) {
    wr_hlsl_options options = wr_hlsl_options_of(source);
    steps =
        wr_hlsl_evaluate(&arena, wr_hlsl_load(&arena, source), verdict->witness->input, &options)
            ->steps;
  }
  ProtobufCBinaryData modules[] = {verdict->reference, verdict->before, verdict->after};
  for (size_t i = 0; i < WR_COUNT_OF(modules); i++) {
    uint64_t of_module = steps_of_module(wr_field_words(modules[i]), verdict->witness);
    steps = WR_MAX(steps, of_module);
  }
  return steps;
}

// A few times what the witness takes; 0 where that is not known.
static uint64_t step_limit_for(const wr_case *test_case, const wr_verdict *verdict) {
  // It shows without a run, and many cuts make a loop endless.
  if (verdict->symptom->difference == WR_DIFFERENCE(INTERFACE)) return SPARE_STEPS;
  if (!verdict->witness || !verdict->witness->input) return 0;
  uint64_t steps = test_case->language == WR_LANGUAGE(SPIRV)
                       ? steps_of_module(wr_case_words(test_case), verdict->witness)
                       : steps_of_source(test_case, verdict);
  return steps ? steps * STEP_FACTOR + SPARE_STEPS : 0;
}

wr_shortcuts wr_shortcuts_for(const wr_case *test_case, const wr_verdict *verdict,
                              const wr_worker_settings *worker) {
  wr_kind kind = wr_verdict_kind(verdict);
  return (wr_shortcuts){
      *worker, !wr_kind_is_about_meaning(kind), step_limit_for(test_case, verdict),
      kind == WR_KIND(HANG) ? wr_worker_impatient(worker).timeout_seconds / HANG_SHARE : 0};
}

static double full_seconds(const wr_shortcuts *shortcuts) {
  return wr_worker_toolchain(&shortcuts->worker).limits.processor_seconds;
}

bool wr_shortcuts_weaken(wr_shortcuts *shortcuts) {
  shortcuts->hang_seconds *= HANG_GROWTH;
  return shortcuts->hang_seconds > 0 && shortcuts->hang_seconds < full_seconds(shortcuts);
}

// Every candidate that keeps a hang costs the whole limit, and a tool that does not hang needs time
// in proportion to its input.
static double seconds_for(const wr_shortcuts *shortcuts, size_t size) {
  if (shortcuts->hang_seconds <= 0) return full_seconds(shortcuts);
  double seconds = shortcuts->hang_seconds;
  for (; size > SMALL_CASE; size /= 2) seconds *= 2;
  return WR_MIN(seconds, full_seconds(shortcuts));
}

static wr_verdict *judge_with_shortcuts(wr_arena *arena, const wr_judge *judge,
                                        const wr_case *test_case, void *context) {
  const wr_shortcuts *shortcuts = context;
  wr_judge quick = *judge;
  quick.ignores_meaning = shortcuts->ignores_meaning;
  // Cuts make loops endless. Without a witness to go by, the limit that found the bug holds.
  uint64_t steps = shortcuts->step_limit ? shortcuts->step_limit : judge->effort.step_limit;
  quick.effort = (wr_effort){.is_quick = true, .step_limit = steps};
  return shortcuts->worker.job
             ? shortcuts->worker.job(arena, &quick, test_case, shortcuts->worker.context)
             : wr_judge_case(arena, &quick, test_case);
}

wr_worker_settings wr_shortcuts_worker_settings(wr_shortcuts *shortcuts, size_t size) {
  wr_worker_settings settings = shortcuts->worker;
  settings.timeout_seconds = seconds_for(shortcuts, size);
  settings.job = judge_with_shortcuts;
  settings.context = shortcuts;
  return settings;
}
