// spirv-val, on valid and nearly valid modules from the whole grammar.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_validator = {
    .name = "validator",
    .task = WR_TASK(VALIDATE),
    .language = WR_LANGUAGE(SPIRV),
    .share = 6,
};
