// The interface of a tool under test. An instance is a linked library, a stock program or both.
#pragma once

#include "core/sandbox/death.h"

// Where the tools run. A zeroed wr_toolchain calls the linked libraries in this process.
typedef struct {
  const char *prefix;       // Run the binaries in PREFIX/bin instead.
  bool isolated;            // Call the linked libraries in a child process, one for each call.
  wr_process_limits limits; // For calls in another process.
} wr_toolchain;

typedef struct {
  const struct wr_tool *tool;
  const char *target_env;
  wr_strings options; // Flags from options.h. Each tool takes its own and ignores the others.
  wr_words module;    // The input: this, or else the source.
  wr_bytes source;
  wr_strings passes;
  const wr_artifact *artifact; // For its stage, entry point and attachments. May be NULL.
  bool validates_first; // The stock optimiser then validates its input, as it does for users.
  // Where commands that work together keep their temporary folder, for the caller to remove.
  const char **folder;
} wr_tool_request;

typedef struct {
  wr_ending status;
  wr_words module;
  const char *text, *log; // Never NULL.
  int exit_status;        // Of a command.
  wr_death death;         // Only a tool in another process can die and return.
} wr_tool_result;

typedef struct {
  enum {
    WR_ACCEPTS,
    WR_REFUSES_FLAGS, // They are a mistake of the user's.
    WR_REFUSES_INPUT, // It holds its input for invalid.
    WR_REFUSES_VALID, // It fails on what it has to take.
    WR_DECLINES,      // It need not take this.
    WR_FINDS_INVALID, // It checks what an earlier command wrote, and that is invalid,
    WR_FINDS_WRONG,   // or gives wrong results.
  } meaning;
  const char *message;   // One line.
  const char *complaint; // As a symptom has it.
} wr_refusal;

typedef struct wr_tool {
  const char *name; // Findings blame it by this.
  wr_language takes, gives;
  const char *output_file; // The name of its output in commands. NULL if it gives nothing.
  unsigned clauses;        // Its contract, besides those of its passes: see passes/contract.h.
  unsigned option_group;   // Which options it takes: see options.h.

  // A linked tool has these two. Its crashes keep the frames whose names have one of the words.
  wr_tool_result (*call)(wr_arena *arena, const wr_tool_request *request);
  const char *namespaces;
  // The stock command that does the same, with a bare name as its program. `output` may be NULL.
  wr_strings (*command)(wr_arena *arena, const wr_tool_request *request, const char *input,
                        const char *output);

  // The others may be NULL.
  // Runs it in another process, where running `command` from the toolchain's prefix will not do.
  wr_tool_result (*run)(wr_arena *arena, const wr_toolchain *toolchain,
                        const wr_tool_request *request);
  // The passes that a recipe stands for.
  wr_strings (*split)(wr_arena *arena, const wr_toolchain *toolchain, const char *recipe);
  // Reads the result of a call that it survived. By default, to decline is to refuse the input.
  wr_refusal (*refusal)(wr_arena *arena, const wr_toolchain *toolchain,
                        const wr_tool_request *request, const wr_tool_result *result);
  // Sees the finding on its invalid output, and may reword it or return another verdict.
  wr_verdict *(*review)(wr_arena *arena, const wr_tool_request *request, wr_words output,
                        wr_verdict *invalid);
  bool reads_case_file; // WR_CASE_FILE, besides its input.
} wr_tool;

#define WR_CASE_FILE "shader.case"

// A request with the artifact's shader, environment and options, and no passes.
wr_tool_request wr_case_tool_request(const wr_artifact *artifact, const wr_tool *tool);
wr_tool_result wr_toolchain_run(wr_arena *arena, const wr_toolchain *toolchain,
                                const wr_tool_request *request);
wr_refusal wr_tool_refusal(wr_arena *arena, const wr_toolchain *toolchain,
                           const wr_tool_request *request, const wr_tool_result *result);
// Fails with the reason, in one line, unless the tool did its job.
bool wr_tool_succeeded(const wr_toolchain *toolchain, const wr_tool_request *request,
                       const wr_tool_result *result, wr_error *error);
const char *wr_request_entry_point(const wr_tool_request *request);
const char *wr_request_stage(const wr_tool_request *request);
// What the tool gave, in its language.
wr_bytes wr_tool_output(const wr_tool *tool, const wr_tool_result *result);
void wr_tool_set_output(wr_arena *arena, const wr_tool *tool, wr_tool_result *result,
                        wr_bytes output);
