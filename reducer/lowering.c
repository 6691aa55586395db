#include "reducer/lowering.h"

#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/passes/passes.h"

bool wr_can_lower_to_module(const wr_case *source, const wr_verdict *verdict) {
  return source->language != WR_LANGUAGE(SPIRV) && source->task == WR_TASK(OPTIMIZE) &&
         *verdict->symptom->pass && verdict->before.len;
}

static wr_case *with_module(wr_arena *arena, const wr_case *setup, wr_words module) {
  wr_case *lowered = wr_arena_copy(arena, setup, sizeof *setup);
  lowered->language = WR_LANGUAGE(SPIRV);
  lowered->compiler = lowered->stage = "";
  lowered->n_attachments = 0;
  lowered->valid_by_construction = lowered->may_be_ill_formed = false;
  wr_case_set_words(lowered, module);
  return lowered;
}

static wr_case *from_guilty_pass(wr_arena *arena, const wr_case *source,
                                 const wr_verdict *verdict) {
  wr_case *lowered = with_module(arena, source, wr_field_words(verdict->before));
  wr_strings flags = {0};
  for (size_t i = 0; i < verdict->n_passes; i++) {
    if (i + 1 == verdict->n_passes || wr_pass_has(verdict->passes[i], WR_PASS_SETTING))
      WR_PUSH(arena, &flags, verdict->passes[i]);
  }
  wr_case_set_passes(lowered, flags);
  return lowered;
}

const wr_case *wr_lower_to_module(wr_arena *arena, const wr_worker_settings *settings,
                                  const wr_case *source, const wr_verdict *verdict,
                                  const wr_case *original, wr_verdict **lowered_verdict) {
  wr_toolchain toolchain = wr_worker_toolchain(settings);
  wr_words compiled;
  const wr_case *choices[] = {!*source->compiler &&
                                      wr_export_module(arena, &toolchain, source, &compiled, NULL)
                                  ? with_module(arena, original, compiled)
                                  : NULL,
                              from_guilty_pass(arena, source, verdict)};
  for (size_t i = 0; i < WR_COUNT_OF(choices); i++) {
    if (!choices[i]) continue;
    *lowered_verdict = wr_judge_safely(arena, settings, choices[i]);
    if (wr_symptom_equal((*lowered_verdict)->symptom, verdict->symptom)) return choices[i];
  }
  return NULL;
}
