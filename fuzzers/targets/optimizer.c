// spirv-opt, with passes chosen to suit each module.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_optimizer = {
    .name = "optimizer",
    .task = WR_TASK(OPTIMIZE),
    .language = WR_LANGUAGE(SPIRV),
    .share = 100,
};
