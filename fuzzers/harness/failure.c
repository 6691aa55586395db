#include "fuzzers/harness/failure.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/passes/flags.h"

static void print_command(wr_arena *arena, wr_strings command) {
  if (command.count) fprintf(stderr, "  %s\n", wr_pass_flags_print(arena, command));
}

void wr_print_failure(const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const char *file = wr_arena_format(&arena, "shader.%s", wr_export_text_extension(test_case));
  fprintf(stderr, "%s:\n%s\nCommands:\n", file,
          wr_export_shader_text(&arena, &(wr_toolchain){.isolated = true}, test_case));
  wr_tool_request assembly = {&wr_assembler, test_case->target_env};
  if (test_case->language == WR_LANGUAGE(SPIRV))
    print_command(&arena, wr_assembler.command(&arena, &assembly, file, "shader.spv"));
  for (size_t i = 0; i < verdict->n_trace; i++)
    print_command(&arena, WR_FIELD_STRINGS(verdict->trace[i], command));
  if (verdict->witness)
    fprintf(stderr, "At %s, expected %s but got %s.\n", verdict->witness->place,
            verdict->witness->expected, verdict->witness->actual);
  fputs("'wringer triage' reduces this test case and writes a report.\n", stderr);
  if (wr_verdict_is_finding(verdict)) fprintf(stderr, "Key: %s\n", wr_verdict_key(&arena, verdict));
}

// ClusterFuzz keeps 80 characters of an assertion, blanks out its numbers, and groups crashes that
// share two frames, as all of these do. Only a "FuzzerHash=" makes it compare them exactly.
void wr_fail_target(const wr_case *test_case, const wr_verdict *verdict) {
  enum { HASH_LETTERS = 8, ALPHABET = 26 };
  fprintf(stderr, "%s\n%s\n", verdict->reason, verdict->log);
  wr_print_failure(test_case, verdict);
  WR_SCOPED_ARENA(arena);
  const char *name =
      wr_verdict_is_finding(verdict) ? wr_verdict_key(&arena, verdict) : verdict->reason;
  char letters[HASH_LETTERS + 1] = "";
  uint64_t hash = wr_hash_string(name);
  for (size_t i = 0; i < HASH_LETTERS; i++, hash /= ALPHABET)
    letters[i] = (char)('a' + hash % ALPHABET);
  fprintf(stderr, "wringer: judge: Assertion `FuzzerHash=%s %s' failed.\n", letters, name);
  abort();
}
