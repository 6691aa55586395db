// Learns what a compiler always refuses, so that a campaign can switch it off. The counts are on
// the board, and so hold for all its processes.
#pragma once

#include "core/case/verdict.h"
#include "fuzzers/harness/board.h"

// Each once, without generated names.
wr_strings wr_source_words(wr_arena *arena, const char *source);
// A module's traits, or the words of source. Empty unless the case names a compiler.
wr_strings wr_case_traits(wr_arena *arena, const wr_case *test_case);
// A few such cases still run, in case a trait was only in bad company.
bool wr_is_switched_off(const wr_board *board, const wr_case *test_case, wr_strings traits);
void wr_count_traits(wr_board *board, const wr_case *test_case, wr_strings traits,
                     const wr_verdict *verdict);
// The traits that are switched off, sorted.
wr_strings wr_switched_off_traits(wr_arena *arena, const wr_board *board, const char *compiler);
