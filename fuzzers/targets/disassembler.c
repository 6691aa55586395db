// spirv-dis with all its options, and the round trip.
#include "fuzzers/targets/target.h"

const wr_fuzz_target wr_target_disassembler = {
    .name = "disassembler",
    .task = WR_TASK(DISASSEMBLE),
    .language = WR_LANGUAGE(SPIRV),
    .share = 3,
};
