// What --compiler names: a linked tool, or commands that a small file describes. docs/compilers.md
// has the format.
#pragma once

#include "core/spirv/profile.h"
#include "core/tools/tool.h"

// Description files, separated by ':', that come before the shipped ones.
#define WR_ENV_COMPILERS "WRINGER_COMPILERS"

// Of `wringer run --test-device`. The hang is as timeout(1) has it.
enum { WR_DEVICE_REFUSAL_STATUS = 123, WR_DEVICE_HANG_STATUS = 124, WR_DEVICE_LOSS_STATUS = 125 };

// Stands between a compiler and its way back or its peer, where a finding may be either's.
#define WR_EITHER_TOOL " or "

typedef enum {
  WR_TAKES_SPIRV,
  WR_TAKES_COMPUTE, // SPIR-V compute shaders for Vulkan.
  WR_TAKES_KERNEL,  // SPIR-V for OpenCL.
  WR_TAKES_HLSL,
  WR_TAKES_GLSL,
  WR_TAKES_OPENCL,
} wr_compiler_input;

typedef struct {
  const wr_tool *tool;
  bool under_test;      // Or else it is a peer, or only brings the output back to SPIR-V.
  bool gives_reference; // The compiler's output is compared with this step's, not with its input.
} wr_compiler_step;

typedef struct wr_compiler {
  const char *name;
  wr_compiler_input takes;
  wr_language language;
  WR_VECTOR(wr_compiler_step) steps;
  const char *missing_program;    // NULL when all are installed.
  const char *hlsl_profile;       // NULL, or the words of core/hlsl/profile.h.
  wr_profile profile;             // The SPIR-V that it takes.
  const wr_tool *second_way_back; // NULL, or an installed one that owes nothing to the first.
  const char *how_to_get;         // May be NULL.
  wr_strings version_command;     // May be empty.
  unsigned batch_size;            // How many independent parts generated source may have.
  const char *device;             // NULL, or the Vulkan device whose driver it is.
} wr_compiler;

typedef WR_VECTOR(wr_compiler *) wr_compilers;

static inline bool wr_compiler_gives_module(const wr_compiler *compiler) {
  const wr_tool *last = compiler->steps.items[compiler->steps.count - 1].tool;
  return last->output_file && last->gives == WR_LANGUAGE(SPIRV);
}

// An error names the line.
wr_compiler *wr_compiler_parse(wr_arena *arena, const char *text, wr_error *error);
wr_compiler *wr_compiler_read(wr_arena *arena, const char *path, wr_error *error);
// The user's descriptions, the shipped ones and the linked tools, in that order.
bool wr_compilers_list(wr_arena *arena, wr_compilers *compilers, wr_error *error);
// Cases hold only a name, so that opening one never runs a command of its author's choosing.
wr_compiler *wr_compiler_find(wr_arena *arena, const char *name, wr_error *error);
// Fails, naming it, when one of its programs is not installed.
bool wr_compiler_check(const wr_compiler *compiler, wr_error *error);
// What its program says of itself, in one line; "" where that cannot be told.
const char *wr_compiler_version(wr_arena *arena, const wr_compiler *compiler);
