// Whether a command crashed, and where.
#pragma once

#include "core/base/process.h"

// 0 if it did not. A shell passes its child's signal on as a status, and a sanitizer or libFuzzer
// exits as it likes after its report: that counts as SIGABRT.
int wr_crash_signal_of(const wr_process_result *result);
// "SIGSEGV in f < g", for a command that has just crashed with that result. It runs the command
// again.
const char *wr_crash_describe(wr_arena *arena, const wr_command *command,
                              const wr_process_result *result);
