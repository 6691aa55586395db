// Takes the shim's place in the build for OSS-Fuzz, whose targets compile no source.
#include "core/tools/glslang/shim.h"

wr_tool_result wr_shim_compile(wr_arena *arena, const wr_tool_request *request) {
  (void)arena, (void)request;
  return (wr_tool_result){WR_ENDING(UNAVAILABLE), .log = "this build has no glslang"};
}

const char *wr_shim_glslang_version(wr_arena *arena) {
  (void)arena;
  return "absent";
}
