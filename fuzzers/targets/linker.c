// spirv-link.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_linker = {
    .name = "linker",
    .task = WR_TASK(LINK),
    .language = WR_LANGUAGE(SPIRV),
    .share = 2,
};
