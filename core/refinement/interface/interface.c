// The checker that compares what a pipeline sees of two modules.
#include "core/refinement/checker.h"
#include "core/spirv/module.h"

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (question->before->language != WR_LANGUAGE(SPIRV) ||
      question->after->language != WR_LANGUAGE(SPIRV))
    return so_far;
  const wr_module *before = wr_module_parse(arena, wr_case_words(question->before), NULL);
  const wr_module *after = wr_module_parse(arena, wr_case_words(question->after), NULL);
  if (!before || !after || !wr_module_find(before, SpvOpEntryPoint) ||
      wr_module_find(after, SpvOpEntryPoint))
    return so_far;
  wr_verdict *verdict = wr_verdict_finding(arena, WR_KIND(MISCOMPILE), "an entry point is lost",
                                           "it has no entry point");
  verdict->symptom->difference = WR_DIFFERENCE(INTERFACE);
  return verdict;
}

const wr_checker wr_interface_checker = {check};
