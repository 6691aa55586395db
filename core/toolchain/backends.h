// The ways in which toolchain.c gets a request done.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "core/toolchain/toolchain.h"

// The shims leave the strings that they have nothing for NULL.
wr_tool_result wr_spirv_tools_run(wr_arena *arena, const wr_tool_request *request);
const char *wr_spirv_tools_version(void);
wr_tool_result wr_glslang_run(wr_arena *arena, const wr_tool_request *request);
const char *wr_glslang_version(wr_arena *arena);

wr_tool_result wr_isolated_run(wr_arena *arena, const wr_toolchain *toolchain,
                               const wr_tool_request *request);

wr_tool_result wr_stock_run(wr_arena *arena, const wr_toolchain *toolchain,
                            const wr_tool_request *request);
const char *wr_stock_version(wr_arena *arena, const wr_toolchain *toolchain);
// The program's path under the prefix, or NULL.
const char *wr_stock_find(wr_arena *arena, const char *prefix, wr_tool tool);

// Where under a temporary folder the request's files go, and the writing of them.
const char *wr_stock_working_folder(wr_arena *arena, const char *folder,
                                    const wr_tool_request *request);
bool wr_stock_write_inputs(wr_arena *arena, const char *folder, const wr_tool_request *request,
                           const char *input_name, wr_error *error);
wr_tool_status wr_stock_status(const wr_process_result *run);
wr_tool_result wr_stock_unavailable(wr_arena *arena, const wr_error *error);

// The Vulkan environment for which glslang compiles on behalf of any other: "vulkan1.1".
const char *wr_target_env_for_glslang(const char *target_env);

#ifdef __cplusplus
}
#endif
