#include "fuzzers/patch/origin.h"

#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "triage/causes/module_case.h"
#include "triage/causes/sameness.h"

static wr_origin ask(wr_worker *baseline, const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  wr_case on_witness = wr_replay_case(test_case, verdict);
  const wr_verdict *replayed = wr_worker_judge(&arena, baseline, &on_witness);
  if (!wr_replay_is_same_bug(verdict, replayed)) return WR_ORIGIN_PATCH;
  return wr_symptom_equal(verdict->symptom, replayed->symptom) &&
                 wr_replay_has_same_witness(verdict, replayed)
             ? WR_ORIGIN_BASELINE
             : WR_ORIGIN_UNSURE;
}

// A changed pass hands later ones other modules than before, and so leads them into their old bugs.
// But a recipe that newly fails is the patch's doing, whichever of its passes is at fault.
wr_origin wr_origin_find(wr_arena *arena, wr_worker *baseline, wr_case *test_case,
                         const wr_verdict *verdict) {
  wr_origin origin = ask(baseline, test_case, verdict);
  wr_strings own = wr_case_passes(test_case), up_to_guilty = WR_FIELD_STRINGS(verdict, passes);
  if (origin != WR_ORIGIN_PATCH || !up_to_guilty.count ||
      (own.count == 1 && wr_passes_have(own, WR_PASS_RECIPE)))
    return origin;
  // The baseline refuses a whole list for one flag that it lacks.
  wr_case part = *test_case;
  wr_case_set_passes(&part, up_to_guilty);
  if (part.language == WR_LANGUAGE(SPIRV) && up_to_guilty.count != own.count)
    origin = ask(baseline, &part, verdict);
  if (origin == WR_ORIGIN_PATCH && up_to_guilty.count > 1 && verdict->before.len) {
    wr_case_start_from_module(arena, &part, verdict->before);
    wr_case_set_passes(&part, (wr_strings){up_to_guilty.items + up_to_guilty.count - 1, 1});
    origin = ask(baseline, &part, verdict);
  }
  if (origin == WR_ORIGIN_UNSURE) *test_case = part;
  return origin;
}

static bool has_like_bug(wr_worker *judge, const wr_case *test_case, const wr_verdict *verdict,
                         wr_words output) {
  WR_SCOPED_ARENA(arena);
  wr_case given = wr_replay_case(test_case, verdict);
  wr_case_set_passes(&given, WR_FIELD_STRINGS(verdict, passes));
  given.given_output = wr_field_of_words(output);
  const wr_verdict *old = wr_worker_judge(&arena, judge, &given);
  return wr_verdict_kind(old) == wr_verdict_kind(verdict) &&
         !strcmp(old->symptom->complaint, verdict->symptom->complaint) &&
         (!verdict->witness || wr_replay_has_same_witness(verdict, old));
}

wr_origin wr_origin_by_output(const wr_toolchain *baseline, wr_worker *judge,
                              const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  wr_tool_request request = wr_case_tool_request(test_case, &wr_optimizer);
  request.passes = WR_FIELD_STRINGS(verdict, passes);
  wr_tool_result result = wr_toolchain_run(&arena, baseline, &request);
  bool has_output = result.status == WR_ENDING(SUCCEEDED);
  if (has_output && wr_replay_has_output(verdict, result.module)) return WR_ORIGIN_BASELINE;
  bool fails_alike =
      has_output ? verdict->after.len && has_like_bug(judge, test_case, verdict, result.module)
                 : result.status == verdict->trace[verdict->n_trace - 1]->ending;
  return fails_alike ? WR_ORIGIN_UNSURE : WR_ORIGIN_PATCH;
}

bool wr_origin_is_repeated(wr_worker *other, const wr_case *test_case, const wr_verdict *verdict) {
  return ask(other, test_case, verdict) != WR_ORIGIN_PATCH;
}
