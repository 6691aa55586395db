#include "triage/causes/later_passes.h"

#include "core/judge/steps.h"
#include "core/tools/passes/passes.h"

wr_strings wr_passes_around(wr_arena *arena, wr_toolchain toolchain, const wr_case *test_case,
                            const char *guilty) {
  wr_steps steps;
  wr_judge judge = {toolchain};
  wr_grain grain = wr_pass_has(guilty, WR_PASS_RECIPE) ? WR_BY_FLAG : WR_BY_PASS;
  return wr_case_steps(arena, &judge, test_case, grain, &steps, NULL)
             ? steps.list.items[steps.list.count - 1].passes
             : (wr_strings){0};
}

wr_strings wr_passes_remaining(wr_arena *arena, wr_strings passes, size_t first,
                               const char *dropped) {
  wr_strings rest = {0};
  bool has_pass = false;
  for (size_t i = 0; i < passes.count; i++) {
    bool is_setting = wr_pass_has(passes.items[i], WR_PASS_SETTING);
    if (!is_setting && (i < first || !strcmp(wr_pass_name(arena, passes.items[i]), dropped)))
      continue;
    WR_PUSH(arena, &rest, passes.items[i]);
    has_pass |= !is_setting;
  }
  return has_pass ? rest : (wr_strings){0};
}
