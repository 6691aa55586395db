// The tools under test, linked or as stock binaries, behind one call.
#pragma once

#include "core/base/process.h"

typedef enum {
  WR_TOOL_ASSEMBLER,    // source -> module
  WR_TOOL_DISASSEMBLER, // module -> text
  WR_TOOL_PARSER,       // module -> status
  WR_TOOL_VALIDATOR,    // module -> status
  WR_TOOL_OPTIMIZER,    // module, passes -> module; it does not validate its input
  WR_TOOL_PASS_LISTER,  // passes -> text: a line with each one's name, recipes expanded
  WR_TOOL_LINKER,       // module, files -> module
  WR_TOOL_COMPILER,     // source, files -> module, neither legalised nor optimised
} wr_tool;

typedef struct {
  const char *name;
  wr_bytes data;
} wr_tool_file;

typedef struct {
  wr_tool tool;
  const char *target_env;
  wr_strings options; // Flags from options.h. Each tool takes its own and ignores the others.
  wr_words module;
  wr_bytes source;
  wr_strings passes;
  const wr_tool_file *files; // More modules to link, or the files that a source may include.
  size_t file_count;
  bool is_hlsl; // Or else GLSL.
  const char *stage, *entry_point;
  bool validates_first; // The stock optimiser then validates its input, as it does for its users.
} wr_tool_request;

static inline const char *wr_request_entry_point(const wr_tool_request *request) {
  return request->entry_point && *request->entry_point ? request->entry_point : "main";
}

typedef enum {
  WR_TOOL_SUCCEEDED,
  WR_TOOL_DECLINED, // With its reason in `log`.
  WR_TOOL_CRASHED,  // Only a tool in another process can end in this status or the next two.
  WR_TOOL_TIMED_OUT,
  WR_TOOL_OUT_OF_MEMORY,
  WR_TOOL_UNAVAILABLE, // It could not be started.
} wr_tool_status;

typedef struct {
  wr_tool_status status;
  wr_words module;
  const char *text, *log; // Never NULL.
  int signal;             // Of a crash; 0 when a sanitizer ended the process.
} wr_tool_result;

// What a process is doing, kept where its parent can read it after a crash.
typedef struct {
  volatile bool inside_tool;
  volatile wr_tool tool;
  volatile uint32_t call_count;
} wr_tool_activity;

// A zeroed wr_toolchain calls the linked libraries in this process.
typedef struct {
  const char *prefix;         // Run the binaries in PREFIX/bin instead.
  bool isolated;              // Call the linked libraries in a child process, one for each call.
  wr_process_limits limits;   // For calls in another process.
  wr_tool_activity *activity; // May be NULL.
  const struct wr_compiler *compiler; // If not NULL, it takes glslang's place.
} wr_toolchain;

wr_tool_result wr_toolchain_run(wr_arena *arena, const wr_toolchain *toolchain,
                                const wr_tool_request *request);
// The stock program that does the tool's job: "spirv-opt".
const char *wr_tool_program(wr_tool tool);
// "SPIRV-Tools v2023.1, glslang 12.0.0".
const char *wr_toolchain_version(wr_arena *arena, const wr_toolchain *toolchain);
// Fails, naming what is missing, unless the toolchain's programs are there.
bool wr_toolchain_check(const wr_toolchain *toolchain, wr_error *error);
// Where the stock binaries of this toolchain are: its prefix, or the linked libraries' prefix.
const char *wr_toolchain_prefix(const wr_toolchain *toolchain);
// The command line on which a stock program does the same as the request. Its program is a bare
// name.
wr_strings wr_toolchain_command(wr_arena *arena, const wr_tool_request *request,
                                const char *input_path, const char *output_path);
// The file in which that command looks for one of the modules to link.
const char *wr_linked_module_name(wr_arena *arena, size_t index);

bool wr_target_env_is_known(const char *target_env);
// The lowest environment that takes the module: Vulkan for a shader, universal for anything else.
const char *wr_target_env_for_version(uint32_t spirv_version, bool is_vulkan_shader);
