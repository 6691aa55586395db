// The real tools, for tests.
#include "core/case/message.h"
#include "core/judge/judge.h"
#include "tests/support/test.h"

static wr_tool_result run_tool(wr_arena *arena, const wr_tool_request *request) {
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, request);
  if (result.status != WR_ENDING(SUCCEEDED)) fail_msg("%s: %s", request->tool->name, result.log);
  return result;
}

wr_words wr_test_assemble(wr_arena *arena, const char *text) {
  wr_tool_request request = {&wr_assembler, WR_DEFAULT_TARGET_ENV,
                             .source = wr_string_as_bytes(text)};
  return run_tool(arena, &request).module;
}

const char *wr_test_disassemble(wr_arena *arena, wr_words module) {
  return run_tool(arena, &(wr_tool_request){&wr_disassembler, "spv1.6", .module = module}).text;
}

const char *wr_test_validate(wr_arena *arena, wr_words module, const char *target_env) {
  wr_tool_request request = {&wr_validator, target_env, .module = module};
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  return result.status == WR_ENDING(SUCCEEDED) ? NULL : result.log;
}

wr_case *wr_test_case(wr_arena *arena, const char *path, const char *passes) {
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, wr_test_assemble(arena, wr_test_read_text(arena, path)));
  wr_case_set_passes(test_case, wr_string_split(arena, passes, " "));
  return test_case;
}

wr_verdict *wr_test_judge_pair(wr_arena *arena, const wr_case *before, wr_words after) {
  wr_case pair = *before;
  pair.given_output = wr_field_of_words(after);
  return wr_judge_case(arena, &(wr_judge){0}, &pair);
}

wr_verdict *wr_test_finding(wr_arena *arena, wr_kind kind, const char *culprit,
                            const char *complaint) {
  wr_verdict *verdict = wr_verdict_finding(arena, kind, complaint, "made up");
  verdict->symptom->tool = (char *)(*culprit == '-' ? wr_optimizer.name : culprit);
  verdict->symptom->pass = (char *)(*culprit == '-' ? culprit : "");
  return verdict;
}

bool wr_test_toolchain_is(const char *release) {
  WR_SCOPED_ARENA(arena);
  return strstr(wr_toolchain_version(&arena, &(wr_toolchain){0}), release);
}

wr_process_result wr_test_run(wr_arena *arena, wr_strings arguments) {
  enum { LONGER_THAN_ANY_TEST_NEEDS = 900 };
  wr_command command = {arguments, .folder = wr_test_scratch_path(arena, "."),
                        .timeout_seconds = LONGER_THAN_ANY_TEST_NEEDS};
  wr_process_result result = {0};
  wr_error error;
  if (!wr_process_run(arena, &command, &result, &error)) fail_msg("%s", error.message);
  return result;
}
