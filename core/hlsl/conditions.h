// The conditions of #if and its relatives.
#pragma once

#include "core/hlsl/macros.h"

// `directive` is if, ifdef, ifndef, elif or else, and `rest` what follows it. It fails on what
// compilers differ on, such as a macro that only some define, unless `may_guess`.
bool wr_hlsl_test_condition(wr_hlsl_macros *macros, const char *directive, wr_hlsl_tokens rest,
                            bool may_guess, bool *holds, wr_error *error);
