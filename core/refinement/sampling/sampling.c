// The checker that runs both programs on chosen inputs.
#include "core/refinement/checker.h"
#include "core/refinement/sampling/equivalence.h"
#include "core/refinement/sampling/front_end.h"
#include "core/refinement/sampling/via.h"

bool wr_language_can_run(wr_language language) {
  return language == WR_LANGUAGE(SPIRV) || language == WR_LANGUAGE(HLSL);
}

static wr_verdict *check_source(wr_arena *arena, const wr_question *question) {
  wr_front_end_check check = wr_check_front_end(arena, question->before, question->after);
  if (check.finding) return check.finding;
  if (!check.compared)
    return wr_verdict_inconclusive(
        arena, check.is_unsupported ? WR_DOUBT(UNSUPPORTED) : WR_DOUBT(NO_RESULT),
        "the compiler's output was not compared with the source: %s", check.doubt);
  wr_verdict *verdict =
      wr_verdict_create(arena, WR_OUTCOME(OK), "every defined result agrees, from the source on");
  verdict->compared_share = (double)check.compared / (double)check.results;
  verdict->reached_share = 1;
  return verdict;
}

static wr_verdict *check_modules(wr_arena *arena, const wr_question *question) {
  wr_memo *memo = question->memo ? question->memo : &(wr_memo){arena};
  wr_words after = wr_case_words(question->after);
  if (!memo->samples) {
    memo->samples = wr_equivalence_prepare(memo->arena, question->before);
    wr_equivalence_limit_steps(memo->samples, question->effort.step_limit);
    if (!question->effort.is_quick) wr_equivalence_aim_at(memo->samples, after);
  }
  wr_verdict *verdict =
      wr_equivalence_check(arena, memo->samples, after, question->contract.passes);
  if (verdict->symptom->difference == WR_DIFFERENCE(EFFECTS) &&
      question->contract.clauses & WR_CLAUSE_TRANSLATES)
    return wr_verdict_inconclusive(arena, WR_DOUBT(EXCUSED), "the results agree, but %s",
                                   verdict->reason);
  return verdict;
}

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (so_far) return so_far;
  if (question->after->language != WR_LANGUAGE(SPIRV))
    return wr_check_translation(arena, question->before, question->after);
  return (question->before->language == WR_LANGUAGE(SPIRV) ? check_modules
                                                           : check_source)(arena, question);
}

const wr_checker wr_sampling_checker = {check};
