#include "fuzzers/harness/failure.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/oracle/judge.h"
#include "core/passes/flags.h"

wr_tool_request wr_failure_request(wr_arena *arena, const wr_case *test_case,
                                   const wr_verdict *verdict, wr_tool tool) {
  wr_tool_request request = wr_case_tool_request(arena, test_case, tool);
  if (tool != WR_TOOL_OPTIMIZER) return request;
  // The verdict's passes end with the guilty one, and those after it could hide what it did.
  request.passes =
      verdict->n_passes ? WR_FIELD_STRINGS(verdict, passes) : wr_case_passes(test_case);
  return request;
}

static void print_command(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                          wr_tool tool, const char *input, const char *output) {
  wr_tool_request request = wr_failure_request(arena, test_case, verdict, tool);
  fprintf(stderr, "  %s\n",
          wr_pass_flags_print(arena, wr_toolchain_command(arena, &request, input, output)));
}

// A report has the exact steps, but finding those runs the tools, which this process may not
// survive.
static void print_commands(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                           const char *file) {
  static const struct {
    wr_task task;
    wr_tool tool;
    const char *input, *output;
  } STEPS[] = {
      {WR_TASK(OPTIMIZE), WR_TOOL_OPTIMIZER, "before.spv", "after.spv"},
      {WR_TASK(OPTIMIZE), WR_TOOL_VALIDATOR, "after.spv"},
      {WR_TASK(PARSE_FLAGS), WR_TOOL_OPTIMIZER, "before.spv", "after.spv"},
      {WR_TASK(VALIDATE), WR_TOOL_VALIDATOR, "before.spv"},
      {WR_TASK(PARSE), WR_TOOL_PARSER, "before.spv", "after.spvasm"},
      {WR_TASK(DISASSEMBLE), WR_TOOL_DISASSEMBLER, "before.spv", "after.spvasm"},
      {WR_TASK(LINK), WR_TOOL_LINKER, "before.spv", "after.spv"},
  };
  bool is_source =
      test_case->language == WR_LANGUAGE(HLSL) || test_case->language == WR_LANGUAGE(GLSL);
  print_command(arena, test_case, verdict, is_source ? WR_TOOL_COMPILER : WR_TOOL_ASSEMBLER, file,
                "before.spv");
  for (size_t i = 0; i < WR_COUNT_OF(STEPS); i++) {
    if (STEPS[i].task == test_case->task)
      print_command(arena, test_case, verdict, STEPS[i].tool, STEPS[i].input, STEPS[i].output);
  }
}

void wr_print_failure(const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const char *file = wr_arena_format(&arena, "shader.%s", wr_export_text_extension(test_case));
  fprintf(stderr, "%s:\n%s\nCommands:\n", file,
          wr_export_shader_text(&arena, &(wr_toolchain){.isolated = true}, test_case));
  print_commands(&arena, test_case, verdict, file);
  if (verdict->witness)
    fprintf(stderr, "At %s, expected %s but got %s.\n", verdict->witness->place,
            verdict->witness->expected, verdict->witness->actual);
  fputs("'wringer triage' reduces this test case and writes a report.\n", stderr);
  if (*verdict->key) fprintf(stderr, "Key: %s\n", verdict->key);
}

// ClusterFuzz keeps 80 characters of an assertion, blanks out its numbers, and groups crashes that
// share two frames, as all of these do. Only a "FuzzerHash=" makes it compare them exactly.
void wr_fail_target(const wr_case *test_case, const wr_verdict *verdict) {
  enum { HASH_LETTERS = 8, ALPHABET = 26 };
  fprintf(stderr, "%s\n%s\n", verdict->reason, verdict->log);
  wr_print_failure(test_case, verdict);
  const char *name = *verdict->key ? verdict->key : verdict->reason;
  char letters[HASH_LETTERS + 1] = "";
  uint64_t hash = wr_hash_string(name);
  for (size_t i = 0; i < HASH_LETTERS; i++, hash /= ALPHABET)
    letters[i] = (char)('a' + hash % ALPHABET);
  fprintf(stderr, "wringer: judge: Assertion `FuzzerHash=%s %s' failed.\n", letters, name);
  abort();
}
