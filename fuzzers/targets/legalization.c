// spirv-opt --legalize-hlsl.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_legalization = {
    .name = "legalization",
    .task = WR_TASK(OPTIMIZE),
    .language = WR_LANGUAGE(SPIRV),
    .recipe = "--legalize-hlsl",
    .share = 8,
};
