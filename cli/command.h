// What a subcommand declares, and what it gets when it is run.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

typedef struct {
  const char *name;  // "--seed"
  const char *value; // "N" if it needs one, "[NAME]" if it may have one after '=', or NULL.
  const char *help;
  wr_strings (*choices)(wr_arena *arena); // The values that a shell offers. May be NULL.
} wr_flag;

// Flags that several subcommands share. cli/inputs.h and cli/judging.h read them.
typedef enum {
  WR_FLAGS_INPUT = 1 << 0,  // --lang, --stage, --entry, -D, -I, --target-env, --buffer, options
  WR_FLAGS_PASSES = 1 << 1, // --passes
  WR_FLAGS_JUDGE = 1 << 2,  // --toolchain, --compiler, --timeout, --memory-limit
  WR_FLAGS_KNOWN = 1 << 3,  // --baseline, --suppressions
  WR_FLAGS_JSON = 1 << 4,
  WR_FLAGS_SOURCE = 1 << 5, // Only -D and -I
  // Those of a command that looks for bugs in shaders. It may describe one of them its own way.
  WR_FLAGS_TESTING =
      WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JUDGE | WR_FLAGS_KNOWN | WR_FLAGS_JSON,
} wr_flag_group;

typedef struct {
  const char *name, *value; // A flag without a value has "".
} wr_given_flag;

typedef struct {
  wr_arena *arena;
  const struct wr_subcommand *subcommand;
  WR_VECTOR(wr_given_flag) flags;
  wr_strings tool_options; // Those of core/tools/options.h.
  wr_strings operands;
  wr_strings command; // What follows "--".
} wr_invocation;

typedef struct wr_subcommand {
  const char *name;
  const char *usage;       // What follows the name; a line for each form.
  const char *summary;     // One line.
  const char *description; // Paragraphs for --help.
  const char *examples;    // As `usage`. A test runs them in docs/examples.
  const wr_flag *flags;    // Ends with a zeroed row.
  unsigned flag_groups;
  size_t fewest_operands, most_operands;
  bool takes_command;
  wr_exit_status (*run)(const wr_invocation *invocation);
} wr_subcommand;

bool wr_flag_given(const wr_invocation *invocation, const char *name);
// The last value, or `otherwise`.
const char *wr_flag_text(const wr_invocation *invocation, const char *name, const char *otherwise);
wr_strings wr_flag_values(const wr_invocation *invocation, const char *name);
// These end the program with a usage error when the value is missing or does not fit.
const char *wr_flag_required(const wr_invocation *invocation, const char *name);
uint64_t wr_flag_number(const wr_invocation *invocation, const char *name, uint64_t otherwise,
                        uint64_t lowest, uint64_t highest);
double wr_flag_seconds(const wr_invocation *invocation, const char *name, double otherwise);
// The value's index among the choices.
size_t wr_flag_choice(const wr_invocation *invocation, const char *name, wr_strings choices,
                      size_t otherwise);

// Prints "wringer: MESSAGE", or {"error": MESSAGE} too under --json, and exits.
_Noreturn void wr_cli_fail(const wr_invocation *invocation, wr_exit_status status,
                           const char *format, ...) __attribute__((format(printf, 3, 4)));
