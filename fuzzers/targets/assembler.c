// spirv-as, on damaged text.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_assembler = {
    .name = "assembler",
    .task = WR_TASK(ASSEMBLE),
    .language = WR_LANGUAGE(SPIRV_ASSEMBLY),
    .share = 2,
};
