#include "core/oracle/source.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/import/module.h"
#include "core/oracle/pipeline.h"
#include "core/oracle/source/front_end.h"
#include "core/oracle/validity.h"

#define FRONT_END "glslang"
#define SCALAR_LAYOUT "--scalar-block-layout"

static bool admits_a_limit(const char *message) {
  return strstr(message, "not implemented") || strstr(message, "unimplemented") ||
         strstr(message, " is supported") || strstr(message, "not supported") ||
         strstr(message, "unsupported");
}

static wr_verdict *judge_refusal(wr_arena *arena, const wr_case *source,
                                 const wr_tool_result *result) {
  wr_error error;
  wr_import_tool_failure(WR_TOOL_COMPILER, result, &error);
  const char *message = wr_arena_string(arena, error.message);
  if (source->valid_by_construction && admits_a_limit(message))
    return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE), FRONT_END " declines: %s", message);
  // glslang says "PLACE: 'TOKEN' : CAUSE".
  const char *cause = strstr(message, "' : ");
  wr_verdict *verdict =
      source->valid_by_construction
          ? wr_verdict_create_finding(
                arena, WR_KIND(REJECTS_VALID), FRONT_END,
                wr_verdict_generalize(arena, cause ? cause + strlen("' : ") : message), message)
          : wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), FRONT_END " refuses it: %s", message);
  verdict->log = (char *)result->log;
  return verdict;
}

// Source may ask for a layout that needs a device feature, which the module does not mention. Such
// a case gets the option that allows it. NULL when the module is valid.
static wr_verdict *judge_validity(wr_arena *arena, const wr_judge *judge, wr_case *compiled,
                                  bool is_hlsl) {
  wr_strings rules = {0};
  if (is_hlsl) WR_PUSH(arena, &rules, WR_BEFORE_LEGALIZATION);
  wr_words module = wr_case_words(compiled);
  wr_verdict *verdict = wr_validity_check(arena, judge, compiled, module, rules);
  if (!wr_is_complaint(verdict)) return verdict;
  WR_PUSH(arena, &rules, SCALAR_LAYOUT);
  if (strstr(verdict->log, "layout rules") &&
      !wr_validity_check(arena, judge, compiled, module, rules)) {
    WR_FIELD_APPEND(arena, compiled, options, SCALAR_LAYOUT);
    return NULL;
  }
  wr_verdict_blame(arena, verdict, FRONT_END);
  return verdict;
}

static wr_case *compiled_case(wr_arena *arena, const wr_case *source, wr_words module) {
  wr_case *compiled = wr_arena_copy(arena, source, sizeof *source);
  compiled->language = WR_LANGUAGE(SPIRV);
  compiled->n_attachments = 0;
  wr_case_set_words(compiled, module);
  wr_strings passes = {0}, own = wr_case_passes(source);
  if (source->language == WR_LANGUAGE(HLSL) &&
      !(own.count && !strcmp(own.items[0], "--legalize-hlsl")))
    WR_PUSH(arena, &passes, "--legalize-hlsl");
  WR_APPEND(arena, &passes, own.items, own.count);
  wr_case_set_passes(compiled, passes);
  return compiled;
}

// The passes are judged whatever became of the front end's check, but an ok says how far it goes.
static wr_verdict *judge_meaning(wr_arena *arena, const wr_judge *judge, const wr_case *source,
                                 const wr_case *compiled) {
  wr_front_end_check check = {.doubt = "there is no reference evaluator for GLSL"};
  if (source->language == WR_LANGUAGE(HLSL) && !judge->ignores_meaning)
    check = wr_check_front_end(arena, source, compiled);
  if (check.finding) {
    wr_verdict_blame(arena, check.finding, FRONT_END);
    check.finding->after = compiled->shader;
    if (check.finding->kind == WR_KIND(MISCOMPILE)) return check.finding;
  }
  wr_verdict *verdict = wr_judge_pipeline(arena, judge, compiled, FRONT_END);
  if (check.finding && !wr_verdict_is_finding(verdict)) return check.finding;
  if (verdict->outcome != WR_OUTCOME(OK)) return verdict;
  if (check.compared) {
    verdict->reason = wr_arena_format(arena, "%s, from the source on", verdict->reason);
    verdict->compared_share =
        WR_MIN(verdict->compared_share, (double)check.compared / (double)check.results);
    return verdict;
  }
  if (check.is_unsupported) verdict->outcome = WR_OUTCOME(INCONCLUSIVE);
  verdict->reason = wr_arena_format(arena,
                                    "the passes keep every defined result, but the "
                                    "compiler's output was not compared with the source: %s",
                                    check.doubt);
  return verdict;
}

// A compiler owes nothing but to stay alive on what is not its language. Source that a user gives
// is taken on trust, because the checker knows only a part of HLSL.
static wr_verdict *unless_ill_formed(wr_arena *arena, const wr_case *source, wr_verdict *verdict) {
  bool rests_on_rules = source->may_be_ill_formed || verdict->kind == WR_KIND(REJECTS_VALID);
  if (!rests_on_rules || !wr_verdict_is_finding(verdict) || strcmp(verdict->culprit, FRONT_END))
    return verdict;
  WR_SCOPED_ARENA(scratch);
  const char *doubt = wr_hlsl_doubt(&scratch, wr_hlsl_load(&scratch, source));
  if (!doubt) return verdict;
  return wr_verdict_create(
      arena, WR_OUTCOME(INCONCLUSIVE), "%s, but the source may not be HLSL: %s",
      verdict->kind == WR_KIND(REJECTS_VALID) ? FRONT_END " refuses it" : "the output is wrong",
      doubt);
}

wr_verdict *wr_judge_source(wr_arena *arena, const wr_judge *judge, const wr_case *source) {
  wr_tool_request request = wr_case_tool_request(arena, source, WR_TOOL_COMPILER);
  wr_tool_result result = wr_toolchain_run(arena, &judge->toolchain, &request);
  if (result.status == WR_TOOL_DECLINED)
    return unless_ill_formed(arena, source, judge_refusal(arena, source, &result));
  wr_verdict *verdict = wr_tool_failure_verdict(arena, request.tool, &result);
  if (verdict) return verdict;
  wr_error error;
  if (!wr_import_found_entry_point(&request, &result, &error))
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s", error.message);
  wr_case *compiled = compiled_case(arena, source, result.module);
  verdict = judge_validity(arena, judge, compiled, request.is_hlsl);
  if (verdict)
    verdict->after = wr_field_of_words(result.module);
  else
    verdict = judge_meaning(arena, judge, source, compiled);
  return unless_ill_formed(arena, source, verdict);
}
