#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_parser = {
    .name = "parser",
    .summary = "the binary parser, on damaged modules",
    .task = WR_TASK(PARSE),
    .language = WR_LANGUAGE(SPIRV),
    .share = 1,
};
