// Whether a module is valid: by the validator, and by the rules that it leaves out.
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/judge/languages/language.h"
#include "core/judge/rules/spec_operations.h"
#include "core/judge/rules/unchecked_rules.h"
#include "core/tools/options.h"
#include "core/tools/stock.h"

// What a contract lets a module use although the module does not say so, and the validator's words
// for the lack of it.
static const struct {
  unsigned clause;
  const char *sign, *option;
} ALLOWANCES[] = {
    {WR_CLAUSE_USES_OPTIONAL_FEATURES, "layout rules", "--scalar-block-layout"},
    {WR_CLAUSE_CHANGES_LAYOUT, "", "--skip-block-layout"},
};

static bool is_complaint(const wr_verdict *verdict) {
  return verdict && wr_verdict_kind(verdict) == WR_KIND(INVALID_OUTPUT);
}

static wr_verdict *ask_validator(wr_trace *trace, const wr_artifact *artifact, const char *file) {
  wr_arena *arena = trace->arena;
  wr_tool_request request = wr_case_tool_request(artifact, &wr_validator);
  wr_tool_result result = wr_trace_call(trace, request, file, NULL, true);
  if (result.status != WR_ENDING(DECLINED)) return wr_trace_death(trace, &request, &result);
  wr_verdict *verdict =
      wr_verdict_finding(arena, WR_KIND(INVALID_OUTPUT), wr_verdict_generalize(arena, result.log),
                         wr_string_first_line(arena, result.log));
  verdict->log = (char *)result.log;
  return verdict;
}

// The new call takes the last one's place in the trace.
static wr_verdict *ask_again(wr_trace *trace, const wr_artifact *artifact, const char *file) {
  trace->runs.count--;
  return ask_validator(trace, artifact, file);
}

static wr_verdict *try_allowances(wr_trace *trace, wr_artifact *artifact, wr_validation validation,
                                  wr_verdict *verdict) {
  wr_words words = wr_case_words(artifact);
  if (is_complaint(verdict) && validation.clauses & WR_CLAUSE_TRANSLATES && words.count > 1 &&
      strstr(verdict->log, "Invalid SPIR-V binary version")) {
    artifact->target_env = (char *)wr_target_env_for_version(words.items[1], true);
    verdict = ask_again(trace, artifact, validation.file);
  }
  if (is_complaint(verdict) && validation.may_be_illegal) {
    wr_case_add_option(trace->arena, artifact, WR_BEFORE_LEGALIZATION);
    verdict = ask_again(trace, artifact, validation.file);
  }
  for (size_t i = 0; i < WR_COUNT_OF(ALLOWANCES) && is_complaint(verdict); i++) {
    if (!(validation.clauses & ALLOWANCES[i].clause) || !strstr(verdict->log, ALLOWANCES[i].sign))
      continue;
    wr_case_add_option(trace->arena, artifact, ALLOWANCES[i].option);
    wr_verdict *again = ask_again(trace, artifact, validation.file);
    // Of two complaints about one thing, the first is in the terms that the user asked for.
    if (!is_complaint(again) || !*ALLOWANCES[i].sign || !strstr(again->log, ALLOWANCES[i].sign))
      verdict = again;
  }
  return verdict;
}

static wr_verdict *doubt_by_other_rules(wr_trace *trace, const wr_artifact *artifact) {
  wr_arena *arena = trace->arena;
  WR_SCOPED_ARENA(scratch);
  wr_module *module = wr_module_parse(&scratch, wr_case_words(artifact), NULL);
  if (!module) return NULL;
  const char *breach = wr_unchecked_rule_broken(module);
  if (breach)
    return wr_verdict_inconclusive(arena, WR_DOUBT(BREAKS_RULE),
                                   "%s, although the validator passes it", breach);
  if (!wr_spec_operations_expose(module)) return NULL;
  wr_artifact exposed = *artifact;
  wr_case_set_words(&exposed, wr_module_write(&scratch, module));
  const wr_verdict *verdict = ask_validator(trace, &exposed, "exposed.spv");
  trace->runs.count--;
  if (!is_complaint(verdict)) return NULL;
  return wr_verdict_inconclusive(
      arena, WR_DOUBT(BREAKS_RULE),
      "an OpSpecConstantOp is invalid, although the validator passes it: %s", verdict->reason);
}

// A module's attachments are the other modules to link.
static wr_verdict *validate_attachments(wr_trace *trace, const wr_artifact *artifact) {
  wr_tool_request request = wr_case_tool_request(artifact, &wr_validator);
  wr_tool_files files = wr_request_files(trace->arena, &request);
  for (size_t i = 1; i < files.count; i++) {
    wr_artifact part = *artifact;
    wr_case_set_shader(&part, files.items[i].data);
    wr_verdict *verdict = ask_validator(trace, &part, files.items[i].name);
    if (is_complaint(verdict))
      verdict->reason = wr_arena_format(trace->arena, "in module %zu: %s", i + 1, verdict->reason);
    if (verdict) return verdict;
  }
  return NULL;
}

static wr_verdict *validate(wr_trace *trace, wr_artifact *artifact, wr_validation validation) {
  wr_verdict *verdict =
      try_allowances(trace, artifact, validation, ask_validator(trace, artifact, validation.file));
  if (!verdict && artifact->n_attachments) verdict = validate_attachments(trace, artifact);
  bool is_first_module =
      !validation.previous || validation.previous->language != WR_LANGUAGE(SPIRV);
  return verdict || !validation.needs_all_rules || !is_first_module
             ? verdict
             : doubt_by_other_rules(trace, artifact);
}

const wr_language_rules wr_spirv_rules = {validate, .name = "SPIR-V"};
