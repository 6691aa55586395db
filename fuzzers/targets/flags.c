// spirv-opt's parser of pass flags.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_flags = {
    .name = "flags",
    .task = WR_TASK(PARSE_FLAGS),
    .language = WR_LANGUAGE(SPIRV),
    .share = 1,
};
