#include "core/tools/toolchain.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/glslang/shim.h"
#include "core/tools/spirv_tools/shim.h"
#include "core/tools/stock.h"

#define LINKED_TOOLS(ROW) \
  ROW(wr_optimizer) \
  ROW(wr_glslang)

#define DECLARE(tool) extern const wr_tool tool;
#define LIST(tool) &(tool),
LINKED_TOOLS(DECLARE) // NOLINT(readability-redundant-declaration): a row needs no header
const wr_tool *const wr_linked_tools[] = {LINKED_TOOLS(LIST) NULL};

// The word that follows `marker` in what the program prints for --version.
static const char *stock_version(wr_arena *arena, const wr_toolchain *toolchain,
                                 const wr_tool *tool, const char *program, const char *marker) {
  wr_process_result run;
  if (!wr_stock_execute(arena, toolchain, tool, WR_STRINGS(program, "--version"), NULL, &run, NULL))
    return "absent";
  // spirv-opt prints it as a message.
  const char *place = strstr(*run.output ? run.output : run.errors, marker);
  wr_strings words = wr_string_split(arena, place ? place + strlen(marker) : "", " \n");
  if (!words.count) return "unknown";
  const char *colon = strchr(words.items[0], ':');
  return colon ? colon + 1 : words.items[0];
}

const char *wr_toolchain_version(wr_arena *arena, const wr_toolchain *toolchain) {
  const char *tools = wr_shim_spirv_tools_version(), *glslang = wr_shim_glslang_version(arena);
  if (toolchain->prefix) {
    tools = stock_version(arena, toolchain, &wr_optimizer, "spirv-opt", "SPIRV-Tools ");
    glslang = stock_version(arena, toolchain, &wr_glslang, "glslangValidator", "Glslang Version: ");
  }
  return wr_arena_format(arena, "SPIRV-Tools %s, glslang %s", tools, glslang);
}

bool wr_toolchain_check(const wr_toolchain *toolchain, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_strings required = WR_STRINGS(wr_optimizer.name, wr_validator.name);
  WR_FOREACH(name, &required) {
    if (toolchain->prefix &&
        !wr_file_exists(wr_arena_format(&arena, "%s/bin/%s", toolchain->prefix, *name)))
      return WR_FAIL(error, "%s: not a toolchain: it has no bin/%s", toolchain->prefix, *name);
  }
  return true;
}

const char *wr_toolchain_prefix(const wr_toolchain *toolchain) {
  return toolchain->prefix ? toolchain->prefix : WRINGER_TOOLCHAIN_PREFIX;
}
