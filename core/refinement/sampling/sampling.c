// The checker that runs both programs on chosen inputs.
#include "core/refinement/checker.h"
#include "core/refinement/sampling/evidence.h"

// What a memo keeps: the module that states the interface, and its runs.
typedef struct {
  wr_words words;
  const wr_runner *runner;
  wr_samples samples;
} sampled_module;

bool wr_language_can_run(wr_language language) {
  return language == WR_LANGUAGE(SPIRV) || language == WR_LANGUAGE(HLSL);
}

static const wr_runner *load(wr_arena *arena, const wr_artifact *artifact, const char *entry_point,
                             wr_error *error) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(artifact), error);
  return module ? wr_module_runner(arena, module, entry_point) : NULL;
}

static sampled_module *recall(wr_memo *memo, const wr_artifact *module, wr_error *error) {
  sampled_module *known = memo->samples;
  if (known && wr_words_equal(known->words, wr_case_words(module))) return known;
  sampled_module fresh = {wr_case_words(module),
                          load(memo->arena, module, module->entry_point, error)};
  return memo->samples = fresh.runner ? wr_arena_copy(memo->arena, &fresh, sizeof fresh) : NULL;
}

static const wr_runner *runner_of(wr_arena *arena, const wr_question *question,
                                  const wr_artifact *artifact, const sampled_module *known,
                                  wr_error *error) {
  if (artifact->language == WR_LANGUAGE(HLSL))
    return wr_hlsl_runner(arena, artifact, known->runner, artifact == question->after);
  if (wr_words_equal(known->words, wr_case_words(artifact))) return known->runner;
  // clspv's kernels need not keep their order.
  wr_program *original = known->runner->program;
  return load(arena, artifact,
              wr_clspv_read(arena, original) ? wr_program_interface(original)->entry_point
                                             : question->before->entry_point,
              error);
}

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (so_far) return so_far;
  WR_SCOPED_ARENA(scratch);
  wr_memo *memo = question->memo ? question->memo : &(wr_memo){&scratch};
  const wr_artifact *source = question->before;
  wr_error error;
  sampled_module *known =
      recall(memo, source->language == WR_LANGUAGE(SPIRV) ? source : question->after, &error);
  const wr_runner *before = known ? runner_of(&scratch, question, source, known, &error) : NULL;
  const wr_runner *after =
      before ? runner_of(&scratch, question, question->after, known, &error) : NULL;
  if (!after) return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED), "%s", error.message);
  wr_input_request request = {before->module,
                              before->program,
                              source->input_seed,
                              {question->effort.step_limit},
                              question->effort.is_quick ? NULL : after->module};
  if (!known->samples.count) known->samples = wr_inputs_of_case(memo->arena, &request, source);
  wr_evidence evidence = {arena, wr_pair_create(&scratch, question->contract, before, after),
                          question->effort.step_limit};
  for (size_t i = 0; i < known->samples.count && !evidence.miscompile; i++)
    wr_evidence_add(&evidence, known->samples.items[i]);
  return wr_evidence_verdict(&evidence);
}

const wr_checker wr_sampling_checker = {check};
