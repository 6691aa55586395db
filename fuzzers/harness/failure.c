#include "fuzzers/harness/failure.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/passes/flags.h"
#include "triage/causes/cause.h"

// The sanitizers' hook takes no context.
static char last_words[512];

static void print_command(wr_arena *arena, wr_strings command) {
  if (command.count) fprintf(stderr, "  %s\n", wr_pass_flags_print(arena, command));
}

static void print_failure(const wr_case *test_case, const wr_verdict *verdict,
                          const wr_signature *signature) {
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
  if (signature) fprintf(stderr, "Signature: %s\n", wr_signature_text(&arena, signature));
}

// ClusterFuzz keeps 80 characters of an assertion, blanks out its numbers, and groups crashes that
// share two frames, as all of these do. Only a "FuzzerHash=" makes it compare them exactly.
// libFuzzer compares the token when it minimises.
static void choose_last_words(const wr_verdict *verdict, const wr_signature *signature) {
  enum { HASH_LETTERS = 8, ALPHABET = 26 };
  WR_SCOPED_ARENA(arena);
  const char *name = signature                        ? wr_cause_of(&arena, signature)
                     : wr_verdict_is_finding(verdict) ? wr_verdict_key(&arena, verdict)
                                                      : verdict->reason;
  char letters[HASH_LETTERS + 1] = "";
  uint64_t hash = wr_hash_string(name);
  for (size_t i = 0; i < HASH_LETTERS; i++, hash /= ALPHABET)
    letters[i] = (char)('a' + hash % ALPHABET);
  fprintf(stderr, "DEDUP_TOKEN: %s\n", letters);
  snprintf(last_words, sizeof last_words,
           "wringer: judge: Assertion `FuzzerHash=%s %.400s' failed.\n", letters, name);
}

// The innermost frames of many different crashes are the same accessors. ClusterFuzz goes by the
// last assertion in a log, so ours follows the sanitizer's report.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __sanitizer_report_error_summary(const char *summary) {
  fprintf(stderr, "%s\n%s", summary, last_words);
}

void wr_expect_death(const wr_case *test_case, const wr_verdict *verdict,
                     const wr_signature *signature) {
  print_failure(test_case, verdict, signature);
  if (signature && !verdict->memory_unsafe) choose_last_words(verdict, signature);
}

void wr_fail_target(const wr_case *test_case, const wr_verdict *verdict,
                    const wr_signature *signature) {
  fprintf(stderr, "%s\n%s\n", verdict->reason, verdict->log);
  print_failure(test_case, verdict, signature);
  choose_last_words(verdict, signature);
  fputs(last_words, stderr);
  abort();
}
