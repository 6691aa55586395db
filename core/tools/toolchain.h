// The linked tools, and the releases that they belong to.
#pragma once

#include "core/tools/tool.h"

extern const wr_tool wr_assembler, wr_disassembler, wr_parser, wr_validator, wr_linker;
extern const wr_tool wr_optimizer;   // It does not validate its input.
extern const wr_tool wr_pass_lister; // Gives a line for each pass, with recipes expanded.
extern const wr_tool wr_glslang;     // Its module is neither legalised nor optimised.
extern const wr_tool wr_given_tool;  // Gives the artifact's `given_output`, or else its input.

// Those that --compiler takes by name. The list ends with NULL.
extern const wr_tool *const wr_linked_tools[];

// "SPIRV-Tools v2023.1, glslang 12.0.0".
const char *wr_toolchain_version(wr_arena *arena, const wr_toolchain *toolchain);
// Fails, naming what is missing, unless the toolchain's programs are there.
bool wr_toolchain_check(const wr_toolchain *toolchain, wr_error *error);
// Where the stock binaries of this toolchain are: its prefix, or the linked libraries' prefix.
const char *wr_toolchain_prefix(const wr_toolchain *toolchain);

bool wr_target_env_is_known(const char *target_env);
// The lowest environment that takes the module: Vulkan for a shader, universal for anything else.
const char *wr_target_env_for_version(uint32_t spirv_version, bool is_vulkan_shader);
// The Vulkan environment for which glslang compiles on behalf of any other: "vulkan1.1".
const char *wr_target_env_for_glslang(const char *target_env);
