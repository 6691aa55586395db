#include "mutators/pipeline/recipes.h"

#include "core/base/text.h"
#include "core/tools/passes/passes.h"

#define INLINE \
  "--wrap-opkill --eliminate-dead-branches --merge-return --inline-entry-points-exhaustive " \
  "--eliminate-dead-functions "
#define DCE "--eliminate-dead-code-aggressive "
#define FORWARD "--eliminate-local-single-block --eliminate-local-single-store " DCE
#define SPLIT "--scalar-replacement --convert-local-access-chains " FORWARD "--ssa-rewrite " DCE
#define UNROLL "--loop-unroll --eliminate-dead-branches "

static const struct {
  const char *flag, *passes;
} RECIPES[] = {
    {"-O",
     INLINE DCE "--private-to-local " FORWARD SPLIT "--ccp " DCE UNROLL
                "--redundancy-elimination --combine-access-chains --simplify-instructions " SPLIT
                "--vector-dce --eliminate-dead-inserts --eliminate-dead-branches "
                "--simplify-instructions --if-conversion --copy-propagate-arrays "
                "--reduce-load-size " DCE "--merge-blocks --redundancy-elimination "
                "--eliminate-dead-branches --merge-blocks --simplify-instructions"},
    {"-Os",
     INLINE "--private-to-local --scalar-replacement --ssa-rewrite --ccp " UNROLL
            "--simplify-instructions --scalar-replacement --eliminate-local-single-store "
            "--if-conversion --simplify-instructions " DCE "--eliminate-dead-branches "
            "--merge-blocks --convert-local-access-chains --eliminate-local-single-block " DCE
            "--copy-propagate-arrays --vector-dce --eliminate-dead-inserts "
            "--eliminate-dead-members --eliminate-local-single-store --merge-blocks "
            "--ssa-rewrite --redundancy-elimination --simplify-instructions " DCE "--cfg-cleanup"},
    {"--legalize-hlsl", INLINE
     "--private-to-local --fix-storage-class " FORWARD "--scalar-replacement " FORWARD
     "--ssa-rewrite " DCE "--ccp " UNROLL "--simplify-instructions " DCE
     "--copy-propagate-arrays --vector-dce --eliminate-dead-inserts --reduce-load-size " DCE},
};

wr_strings wr_recipe_passes(wr_arena *arena, const char *recipe) {
  for (size_t i = 0; i < WR_COUNT_OF(RECIPES); i++) {
    if (!strcmp(RECIPES[i].flag, recipe)) return wr_string_split(arena, RECIPES[i].passes, " ");
  }
  return (wr_strings){0};
}

wr_strings wr_recipe_passes_before(wr_arena *arena, wr_random *random, const char *flag) {
  const char *name = wr_pass_name(arena, flag);
  wr_strings chosen = {0};
  for (size_t i = 0, seen = 0; i < WR_COUNT_OF(RECIPES); i++) {
    wr_strings passes = wr_recipe_passes(arena, RECIPES[i].flag);
    for (size_t count = 0; count < passes.count; count++) {
      if (!strcmp(passes.items[count], name) && !wr_random_below(random, ++seen))
        chosen = (wr_strings){passes.items, count};
    }
  }
  return chosen;
}
