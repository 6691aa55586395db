#include "fuzzers/harness/failure.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/oracle/judge.h"
#include "core/passes/flags.h"

static void print_command(wr_arena *arena, const wr_case *test_case, wr_tool tool,
                          wr_strings passes, const char *input, const char *output) {
  wr_tool_request request = wr_case_tool_request(arena, test_case, tool);
  request.passes = passes;
  fprintf(stderr, "  %s\n",
          wr_pass_flags_print(arena, wr_toolchain_command(arena, &request, input, output)));
}

static void print_commands(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                           const char *file) {
  const wr_strings none = {0};
  bool is_source =
      test_case->language == WR_LANGUAGE(HLSL) || test_case->language == WR_LANGUAGE(GLSL);
  print_command(arena, test_case, is_source ? WR_TOOL_COMPILER : WR_TOOL_ASSEMBLER, none, file,
                "before.spv");
  switch (test_case->task) {
  case WR_TASK(OPTIMIZE):
    print_command(arena, test_case, WR_TOOL_OPTIMIZER, WR_FIELD_STRINGS(verdict, passes),
                  "before.spv", "after.spv");
    print_command(arena, test_case, WR_TOOL_VALIDATOR, none, "after.spv", NULL);
    break;
  case WR_TASK(VALIDATE):
    print_command(arena, test_case, WR_TOOL_VALIDATOR, none, "before.spv", NULL);
    break;
  case WR_TASK(LINK):
    print_command(arena, test_case, WR_TOOL_LINKER, none, "before.spv", "after.spv");
    break;
  case WR_TASK(PARSE_FLAGS):
    print_command(arena, test_case, WR_TOOL_OPTIMIZER, wr_case_passes(test_case), "before.spv",
                  "after.spv");
    break;
  default:
    print_command(arena, test_case, WR_TOOL_DISASSEMBLER, none, "before.spv", "after.spvasm");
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
