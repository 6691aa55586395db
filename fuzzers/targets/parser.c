// The binary parser, on damaged modules.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_parser = {
    .name = "parser",
    .task = WR_TASK(PARSE),
    .language = WR_LANGUAGE(SPIRV),
    .share = 1,
};
