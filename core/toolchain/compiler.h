// Other compilers, as commands that a small file describes. docs/compilers.md has the format.
#pragma once

#include "core/toolchain/compiler_stack.h"
#include "core/toolchain/toolchain.h"

// Description files, separated by ':', that come before the shipped ones.
#define WR_ENV_COMPILERS "WRINGER_COMPILERS"

// The file that {case} stands for.
#define WR_COMPILER_CASE_FILE "shader.case"

typedef enum {
  WR_TAKES_SPIRV,
  WR_TAKES_COMPUTE, // SPIR-V compute shaders for Vulkan.
  WR_TAKES_KERNEL,  // SPIR-V for OpenCL.
  WR_TAKES_HLSL,
  WR_TAKES_GLSL,
  WR_TAKES_OPENCL,
} wr_compiler_input;

// What an exit status other than 0 means. One that a step does not list is a crash.
typedef enum {
  WR_EXIT_MEANS_CRASH,
  WR_EXIT_MEANS_REFUSED,
  WR_EXIT_MEANS_INVALID,
  WR_EXIT_MEANS_WRONG
} wr_exit_meaning;

typedef struct {
  wr_strings arguments;
  bool is_reference; // It writes the module against which the output is judged.
  bool is_way_back;  // It only turns the output into SPIR-V again, and is not under test.
  uint8_t meanings[256];
} wr_compiler_step;

typedef struct wr_compiler {
  const char *name;
  wr_compiler_input takes;
  bool emits_spirv, has_reference, has_way_back, takes_case;
  const char *via; // NULL, or the source file that the way back starts from.
  WR_VECTOR(wr_compiler_step) steps;
} wr_compiler;

// An error names the line.
wr_compiler *wr_compiler_parse(wr_arena *arena, const char *text, wr_error *error);
wr_compiler *wr_compiler_read(wr_arena *arena, const char *path, wr_error *error);
// Cases hold only a name, so that opening one never runs a command of its author's choosing.
wr_compiler *wr_compiler_find(wr_arena *arena, const char *name, wr_error *error);
// Fails, naming it, when one of its programs is not installed.
bool wr_compiler_check(const wr_compiler *compiler, wr_error *error);

// The file in the working folder that {input} stands for.
const char *wr_compiler_input_name(const wr_compiler *compiler);
// A step's arguments with the placeholders filled in.
wr_strings wr_compiler_command(wr_arena *arena, const wr_compiler *compiler,
                               const wr_compiler_step *step, const wr_tool_request *request);

typedef struct {
  wr_tool_result result;             // DECLINED for any exit that a step lists,
  wr_exit_meaning meaning;           // and then what that means.
  const wr_compiler_step *last_step; // The last that ran,
  int exit_status;                   // how it exited,
  wr_command_stack stack;            // and where, if it crashed.
  wr_words reference;
  wr_bytes via;
} wr_compiler_result;

// Runs the steps on the request's module or source, in a temporary folder.
wr_compiler_result wr_compiler_run(wr_arena *arena, const wr_compiler *compiler,
                                   const wr_tool_request *request, wr_process_limits limits);
