// Cases from the command line's files and flags. On bad input these end the program.
#pragma once

#include "cli/command.h"
#include "core/case/case.h"
#include "core/import/import.h"

// What --compiler, --passes, --buffer and the tools' options change in a case.
typedef struct {
  const char *compiler, *target_env; // NULL where nothing is to change.
  const char *hlsl_profile;          // The compiler's.
  wr_strings options, passes;
  bool has_passes;
  wr_input *buffers;
} wr_case_flags;

// Read once, they serve for many files. Only reading them can end the program.
wr_case_flags wr_cli_case_flags(const wr_invocation *invocation);
wr_case *wr_case_flags_import(wr_arena *arena, const wr_case_flags *flags, const wr_user_file *file,
                              wr_import_options options, wr_error *error);

// From --target-env, or NULL.
const char *wr_cli_target_env(const wr_invocation *invocation);
// The options for core/import that WR_FLAGS_INPUT and WR_FLAGS_JUDGE give.
wr_import_options wr_cli_import_options(const wr_invocation *invocation);
// Loads a file and applies WR_FLAGS_INPUT and WR_FLAGS_PASSES. A file that is not a stored case
// gets -O unless --passes says otherwise.
wr_case *wr_cli_load_case(const wr_invocation *invocation, const char *path);
// The same in two steps.
wr_user_file wr_cli_read_file(const wr_invocation *invocation, const char *path);
wr_case *wr_cli_case_of_file(const wr_invocation *invocation, const wr_user_file *file);
// A case for each shader of the file, even a module that does not parse or text that does not
// assemble.
wr_cases wr_cli_load_shaders(const wr_invocation *invocation, const char *path);
// Replaces source, if the case has any, with its module.
void wr_cli_compile(const wr_invocation *invocation, const char *path, wr_case *test_case);
// Sets the passes, and adds the tool options among them, if --passes was given.
void wr_cli_apply_passes(const wr_invocation *invocation, wr_case *test_case);
// The same, and the tool options and --buffer too.
void wr_cli_apply_flags(const wr_invocation *invocation, wr_case *test_case);
// Refuses an output path that is one of the operands.
void wr_cli_protect_inputs(const wr_invocation *invocation, const char *output_path);
