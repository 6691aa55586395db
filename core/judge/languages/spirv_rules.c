// What it means that a module, which the validator has passed, breaks a rule all the same.
#include "core/case/message.h"
#include "core/judge/languages/spirv.h"
#include "core/judge/rules/rules.h"
#include "core/judge/rules/spec_operations.h"
#include "core/tools/options.h"

static wr_verdict *finding(wr_arena *arena, const char *complaint, const char *reason) {
  wr_verdict *verdict = wr_verdict_finding(arena, WR_KIND(INVALID_OUTPUT), complaint, reason);
  verdict->log = wr_arena_format(arena, "%s\nspirv-val does not check this.\n", reason);
  return verdict;
}

static wr_verdict *breach_in_output(wr_arena *arena, const wr_rule *rule) {
  return finding(
      arena, rule->breach,
      wr_arena_format(arena, "%s (%s: \"%s\")", rule->breach, rule->source, rule->words));
}

// Changes the module.
static const wr_verdict *spec_operation_complaint(wr_trace *trace, const wr_artifact *artifact,
                                                  wr_module *module) {
  if (!wr_spec_operations_expose(module)) return NULL;
  wr_artifact exposed = *artifact;
  wr_case_set_words(&exposed, wr_module_write(module->arena, module));
  const wr_verdict *verdict = wr_ask_validator(trace, &exposed, "exposed.spv");
  trace->runs.count--;
  return wr_is_complaint(verdict) ? verdict : NULL;
}

static bool awaits_legalization(const wr_artifact *artifact) {
  return wr_strings_contain(wr_case_options(artifact), WR_BEFORE_LEGALIZATION);
}

// No earlier module stands behind this one: it is the case's own, or what a front end made.
static wr_verdict *check_first(wr_trace *trace, const wr_artifact *artifact, wr_module *module,
                               wr_validation validation) {
  bool is_raw = validation.may_be_illegal || awaits_legalization(artifact);
  wr_rule_set binding =
      wr_rules_of_force(WR_RULE_BINDING) | (is_raw ? 0 : wr_rules_of_force(WR_RULE_OF_LEGAL));
  const wr_rule *rule = wr_rules_first(wr_rules_broken(module) & binding);
  if (rule && validation.previous && !is_raw) return breach_in_output(trace->arena, rule);
  if (rule)
    return wr_verdict_inconclusive(trace->arena, WR_DOUBT(BREAKS_RULE),
                                   "%s, although the validator passes it", rule->breach);
  const wr_verdict *complaint = spec_operation_complaint(trace, artifact, module);
  return !complaint ? NULL
                    : wr_verdict_inconclusive(
                          trace->arena, WR_DOUBT(BREAKS_RULE),
                          "an OpSpecConstantOp is invalid, although the validator passes it: %s",
                          complaint->reason);
}

static wr_verdict *check_new_breaches(wr_arena *arena, const wr_module *input,
                                      const wr_module *output, wr_validation validation) {
  wr_rule_set broken = wr_rules_broken(output), of_legal = wr_rules_of_force(WR_RULE_OF_LEGAL);
  if (validation.must_be_legal && broken & of_legal)
    return wr_verdict_inconclusive(arena, WR_DOUBT(NOT_LEGALIZED),
                                   "legalisation leaves the module invalid: %s",
                                   wr_rules_first(broken & of_legal)->breach);
  wr_rule_set old = broken ? wr_rules_broken(input) : 0;
  // Where images are data, there is no block that they were loaded in.
  if (old & of_legal || awaits_legalization(validation.previous))
    old |= of_legal | wr_rules_of_force(WR_RULE_TOLERATED);
  // A front end wrote it, perhaps from another source than the input's.
  if (!validation.is_optimized) old |= wr_rules_of_force(WR_RULE_TOLERATED);
  const wr_rule *rule = wr_rules_first(broken & ~old);
  return rule ? breach_in_output(arena, rule) : NULL;
}

static wr_verdict *check_later(wr_trace *trace, const wr_artifact *artifact, const wr_module *input,
                               wr_module *output, wr_validation validation) {
  wr_arena *arena = trace->arena;
  wr_verdict *verdict = check_new_breaches(arena, input, output, validation);
  if (verdict) return verdict;
  const char *change = validation.is_optimized
                           ? wr_debug_information_change(
                                 input, output, !(validation.clauses & WR_CLAUSE_CHANGES_LAYOUT))
                           : NULL;
  if (change) return finding(arena, change, change);
  const wr_verdict *complaint = wr_spec_operations_are_new(input, output)
                                    ? spec_operation_complaint(trace, artifact, output)
                                    : NULL;
  return !complaint ? NULL
                    : finding(arena,
                              wr_arena_format(arena, "an OpSpecConstantOp is invalid: %s",
                                              complaint->symptom->complaint),
                              wr_arena_format(arena, "an OpSpecConstantOp is invalid: %s",
                                              complaint->reason));
}

wr_verdict *wr_spirv_excuse_old_breach(wr_arena *arena, const wr_artifact *input,
                                       const wr_verdict *complaint) {
  WR_SCOPED_ARENA(scratch);
  const wr_module *module = input->language == WR_LANGUAGE(SPIRV)
                                ? wr_module_parse(&scratch, wr_case_words(input), NULL)
                                : NULL;
  wr_rule_set old = module ? wr_rules_broken(module) : 0;
  for (const wr_rule *rule; (rule = wr_rules_first(old)); old &= old - 1) {
    if (strstr(complaint->log, rule->words))
      return wr_verdict_inconclusive(arena, WR_DOUBT(BREAKS_RULE),
                                     "%s in the input, and the validator sees that in the output",
                                     rule->breach);
  }
  return NULL;
}

wr_verdict *wr_spirv_check_rules(wr_trace *trace, const wr_artifact *artifact,
                                 wr_validation validation) {
  WR_SCOPED_ARENA(scratch);
  wr_module *module = wr_module_parse(&scratch, wr_case_words(artifact), NULL);
  if (!module) return NULL;
  if (!validation.previous || validation.previous->language != WR_LANGUAGE(SPIRV))
    return check_first(trace, artifact, module, validation);
  const wr_module *input = wr_module_parse(&scratch, wr_case_words(validation.previous), NULL);
  return input ? check_later(trace, artifact, input, module, validation) : NULL;
}
