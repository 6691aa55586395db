// SPIRV-Tools' libraries, called as its stock programs call them.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "core/tools/tool.h"

#define WR_SPIRV_TOOLS_NAMESPACES "spv"

wr_tool_result wr_shim_assemble(wr_arena *arena, const wr_tool_request *request);
wr_tool_result wr_shim_disassemble(wr_arena *arena, const wr_tool_request *request);
wr_tool_result wr_shim_parse(wr_arena *arena, const wr_tool_request *request);
wr_tool_result wr_shim_validate(wr_arena *arena, const wr_tool_request *request);
wr_tool_result wr_shim_optimize(wr_arena *arena, const wr_tool_request *request);
wr_tool_result wr_shim_list_passes(wr_arena *arena, const wr_tool_request *request);
wr_tool_result wr_shim_link(wr_arena *arena, const wr_tool_request *request);
const char *wr_shim_spirv_tools_version(void);

#ifdef __cplusplus
}
#endif
