#include "core/toolchain/toolchain.h"

#include "core/toolchain/backends.h"
#include "core/toolchain/compiler.h"

static wr_tool_result run_linked(wr_arena *arena, wr_tool_activity *activity,
                                 const wr_tool_request *request) {
  if (activity) {
    activity->tool = request->tool;
    activity->call_count++;
    activity->inside_tool = true;
  }
  wr_tool_result result = request->tool == WR_TOOL_COMPILER ? wr_glslang_run(arena, request)
                                                            : wr_spirv_tools_run(arena, request);
  if (activity) activity->inside_tool = false;
  return result;
}

wr_tool_result wr_toolchain_run(wr_arena *arena, const wr_toolchain *toolchain,
                                const wr_tool_request *request) {
  if (toolchain->compiler && request->tool == WR_TOOL_COMPILER)
    return wr_compiler_run(arena, toolchain->compiler, request, toolchain->limits).result;
  wr_tool_result result = toolchain->prefix     ? wr_stock_run(arena, toolchain, request)
                          : toolchain->isolated ? wr_isolated_run(arena, toolchain, request)
                                                : run_linked(arena, toolchain->activity, request);
  if (!result.text) result.text = "";
  if (!result.log) result.log = "";
  return result;
}

const char *wr_tool_program(wr_tool tool) {
  switch (tool) {
  case WR_TOOL_ASSEMBLER: return "spirv-as";
  case WR_TOOL_DISASSEMBLER:
  case WR_TOOL_PARSER: return "spirv-dis";
  case WR_TOOL_VALIDATOR: return "spirv-val";
  case WR_TOOL_LINKER: return "spirv-link";
  case WR_TOOL_COMPILER: return "glslangValidator";
  default: return "spirv-opt";
  }
}

const char *wr_toolchain_version(wr_arena *arena, const wr_toolchain *toolchain) {
  if (toolchain->prefix) return wr_stock_version(arena, toolchain);
  return wr_arena_format(arena, "SPIRV-Tools %s, glslang %s", wr_spirv_tools_version(),
                         wr_glslang_version(arena));
}

bool wr_toolchain_check(const wr_toolchain *toolchain, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  static const wr_tool required[] = {WR_TOOL_OPTIMIZER, WR_TOOL_VALIDATOR};
  for (size_t i = 0; toolchain->prefix && i < WR_COUNT_OF(required); i++) {
    if (!wr_stock_find(&arena, toolchain->prefix, required[i]))
      return WR_FAIL(error, "%s: not a toolchain: it has no bin/%s", toolchain->prefix,
                     wr_tool_program(required[i]));
  }
  return true;
}

const char *wr_toolchain_prefix(const wr_toolchain *toolchain) {
  return toolchain->prefix ? toolchain->prefix : WRINGER_TOOLCHAIN_PREFIX;
}
