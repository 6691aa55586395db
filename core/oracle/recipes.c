#include "core/oracle/recipes.h"

#include "core/base/text.h"
#include "core/case/case.h"
#include "core/passes/passes.h"

static wr_tool_result list_passes(wr_arena *arena, const wr_toolchain *toolchain,
                                  wr_strings flags) {
  wr_tool_request request = {WR_TOOL_PASS_LISTER, WR_DEFAULT_TARGET_ENV, .passes = flags};
  return wr_toolchain_run(arena, toolchain, &request);
}

bool wr_pass_flags_check(const wr_toolchain *toolchain, wr_strings flags, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_tool_result result = list_passes(&arena, toolchain, flags);
  if (result.status == WR_TOOL_SUCCEEDED) return true;
  // The optimiser's advice would send the user to wringer's help, which lists no passes.
  char *complaint = wr_string_first_line(&arena, result.log);
  char *advice = strstr(complaint, ". Use --help");
  if (advice) *advice = '\0';
  return WR_FAIL(error, "spirv-opt refuses the passes: %s",
                 *complaint ? complaint : "it gives no reason");
}

wr_strings wr_pass_flags_known(wr_arena *arena, const wr_toolchain *toolchain) {
  wr_strings known = {0};
  for (size_t i = 0; i < wr_pass_count; i++) {
    const wr_pass *pass = &wr_passes[i];
    int length = pass->arguments ? (int)strcspn(pass->arguments, "|") : 0;
    const char *flag = length
                           ? wr_arena_format(arena, "%s=%.*s", pass->flag, length, pass->arguments)
                           : pass->flag;
    if (wr_pass_flags_check(toolchain, WR_STRINGS(flag), NULL)) WR_PUSH(arena, &known, pass->flag);
  }
  return known;
}

wr_strings wr_recipe_expand(wr_arena *arena, const wr_toolchain *toolchain, const char *recipe) {
  wr_strings names =
      wr_string_split(arena, list_passes(arena, toolchain, WR_STRINGS(recipe)).text, "\n");
  wr_strings flags = {0};
  WR_FOREACH(name, &names) {
    const char *flag = wr_arena_format(arena, "--%s", *name);
    const wr_pass *pass = wr_pass_find(flag);
    // After one that replaces resources, no difference could be blamed on a later pass.
    if (pass && !(pass->terms & WR_TERMS_REPLACES_RESOURCES)) WR_PUSH(arena, &flags, flag);
  }
  return flags;
}
