#include "triage/campaign/engine.h"

extern const wr_engine wr_engine_libfuzzer, wr_engine_afl;

const wr_engine *const wr_engines[] = {&wr_engine_libfuzzer, &wr_engine_afl};
const size_t wr_engine_count = WR_COUNT_OF(wr_engines);
