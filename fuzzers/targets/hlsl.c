// glslang's HLSL front end, legalisation and the optimiser.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_hlsl = {
    .name = "hlsl",
    .task = WR_TASK(OPTIMIZE),
    .language = WR_LANGUAGE(HLSL),
    .share = 25,
};
