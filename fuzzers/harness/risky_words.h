// Learns which words of source often go with a failure, so that batches can leave them out. The
// counts are on the board, and so hold for all of a campaign's processes.
#pragma once

#include "core/case/verdict.h"
#include "fuzzers/harness/board.h"

// `words` are the case's traits. A batch is not counted: its failure says little of any one word.
void wr_count_risky_words(wr_board *board, const char *compiler, wr_strings words,
                          const wr_verdict *verdict);
bool wr_has_risky_word(const wr_board *board, const char *compiler, const char *source);
