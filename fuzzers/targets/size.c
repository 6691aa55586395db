// spirv-opt -Os.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_size = {
    .name = "size",
    .task = WR_TASK(OPTIMIZE),
    .language = WR_LANGUAGE(SPIRV),
    .recipe = "-Os",
    .share = 8,
};
