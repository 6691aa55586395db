#include "core/refinement/sampling/via.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/refinement/comparison.h"
#include "core/refinement/reference.h"
#include "core/refinement/sampling/inputs.h"

enum { EVALUATOR_STEP_LIMIT = 5000000 };

static const wr_hlsl_run *evaluate(wr_arena *arena, wr_bytes text, const wr_input *input) {
  wr_case *source = wr_case_create(arena);
  source->language = WR_LANGUAGE(HLSL);
  source->stage = "comp";
  wr_case_set_shader(source, text);
  wr_hlsl_options options = wr_hlsl_options_of(source);
  options.step_limit = EVALUATOR_STEP_LIMIT;
  options.has_direct3d_layout = true;
  return wr_hlsl_evaluate(arena, wr_hlsl_load(arena, source), input, &options);
}

// Why the evaluator's run cannot be set beside the module's, or NULL.
static const char *obstacle(const wr_hlsl_run *evaluated) {
  if (evaluated->status != WR_HLSL_RUN_OK) return evaluated->reason;
  if (evaluated->is_contested) return "compilers differ on what it means";
  WR_FOREACH(memory, &evaluated->memories) {
    if ((*memory)->binding_is_assumed) return "a resource has no binding";
    if ((*memory)->kind != WR_RESOURCE(BUFFER)) return "the application decides an image's format";
  }
  return NULL;
}

wr_verdict *wr_check_translation(wr_arena *arena, const wr_artifact *test_case,
                                 const wr_artifact *source) {
  // HLSL has no specialisation constants, so a translator leaves them at their defaults.
  wr_input *input = wr_input_view(arena, test_case->inputs[0], false);
  const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  wr_run *original =
      wr_program_run(arena, wr_program_load(arena, module, test_case->entry_point), input, NULL);
  const wr_hlsl_run *evaluated = evaluate(arena, wr_case_shader(source), input);
  const char *doubt = original->status == WR_RUN_OK ? obstacle(evaluated) : original->reason;
  if (doubt)
    return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED), "the HLSL cannot be judged: %s",
                                   doubt);
  original->effects.count = 0;
  wr_witness *witness =
      wr_runs_compare(arena, original, wr_reference_run(arena, evaluated, input), false).difference;
  if (!witness) return wr_verdict_create(arena, WR_OUTCOME(OK), "every defined result agrees");
  wr_verdict *proven =
      wr_verdict_finding(arena, WR_KIND(MISCOMPILE), "",
                         wr_arena_format(arena, "%s: expected %s, and the HLSL itself gives %s",
                                         witness->place, witness->expected, witness->actual));
  witness->input = input;
  proven->witness = witness;
  return proven;
}
