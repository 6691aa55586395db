#include "core/oracle/validity.h"

#include "core/base/text.h"
#include "core/oracle/validity/spec_operations.h"
#include "core/oracle/validity/unchecked_rules.h"

wr_verdict *wr_validity_complaint(wr_arena *arena, const char *log) {
  wr_verdict *verdict = wr_verdict_create_finding(arena, WR_KIND(INVALID_OUTPUT), "",
                                                  wr_verdict_generalize(arena, log),
                                                  wr_string_first_line(arena, log));
  verdict->log = (char *)log;
  return verdict;
}

wr_verdict *wr_validity_check(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              wr_words module, wr_strings more_options) {
  wr_tool_request request = wr_case_tool_request(arena, test_case, WR_TOOL_VALIDATOR);
  request.module = module;
  request.options.capacity = 0;
  WR_APPEND(arena, &request.options, more_options.items, more_options.count);
  wr_tool_result result = wr_toolchain_run(arena, &judge->toolchain, &request);
  return result.status == WR_TOOL_DECLINED ? wr_validity_complaint(arena, result.log)
                                           : wr_tool_failure_verdict(arena, request.tool, &result);
}

wr_verdict *wr_validity_doubt(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              wr_strings more_options) {
  WR_SCOPED_ARENA(scratch);
  wr_module *module = wr_module_parse(&scratch, wr_case_words(test_case), NULL);
  if (!module) return NULL;
  const char *breach = wr_unchecked_rule_broken(module);
  if (breach)
    return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE),
                             "%s, although the validator passes it", breach);
  if (!wr_spec_operations_expose(module)) return NULL;
  const wr_verdict *verdict =
      wr_validity_check(arena, judge, test_case, wr_module_write(&scratch, module), more_options);
  if (!wr_is_complaint(verdict)) return NULL;
  return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE),
                           "an OpSpecConstantOp is invalid, although the validator passes it: %s",
                           verdict->reason);
}
