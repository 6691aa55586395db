#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_legalization = {
    .name = "legalization",
    .summary = "spirv-opt --legalize-hlsl",
    .task = WR_TASK(OPTIMIZE),
    .language = WR_LANGUAGE(SPIRV),
    .recipe = "--legalize-hlsl",
    .share = 4,
};
