// spirv-opt -O.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_performance = {
    .name = "performance",
    .task = WR_TASK(OPTIMIZE),
    .language = WR_LANGUAGE(SPIRV),
    .recipe = "-O",
    .share = 24,
};
