// glslang's library, called as `glslangValidator -V -Od` calls it.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "core/tools/toolchain.h"

wr_tool_result wr_shim_compile(wr_arena *arena, const wr_tool_request *request);
const char *wr_shim_glslang_version(wr_arena *arena);

#ifdef __cplusplus
}
#endif
