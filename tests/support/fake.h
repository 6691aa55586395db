// The fake optimiser in spirv-opt's place. tests/fake/optimizer.h says how to write its bugs.
#pragma once

#include "core/judge/worker.h"
#include "tests/support/test.h"

// For a worker in which it is a linked tool.
wr_worker_settings wr_fake_worker(const char *bugs);
// Makes a prefix of that name in the scratch folder, whose other programs are the real ones.
const char *wr_fake_toolchain(wr_arena *arena, const char *name, const char *bugs);
// A shader that stores, for each of the binary opcodes, its result on two words of the buffer.
wr_case *wr_fake_case(wr_arena *arena, const char *opcodes, const char *passes);
// The same as a file in the scratch folder. Returns `name`.
const char *wr_fake_case_file(wr_arena *arena, const char *name, const char *opcodes,
                              const char *passes);
