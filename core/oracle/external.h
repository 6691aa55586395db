// Judges a case that names another compiler (core/toolchain/compiler.h).
#pragma once

#include "core/oracle/judge.h"
#include "core/toolchain/compiler.h"

wr_language wr_compiler_language(const wr_compiler *compiler);
// The case's passes are ignored for a compiler that takes SPIR-V.
wr_verdict *wr_judge_external(wr_arena *arena, const wr_judge *judge, const wr_case *test_case);
// The contents of the file that {case} stands for.
wr_bytes wr_external_case_file(wr_arena *arena, const wr_case *test_case);
