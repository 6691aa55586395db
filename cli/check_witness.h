// What `check` does with a witness after the verdict, which none of this changes.
#pragma once

#include "cli/check_file.h"
#include "cli/output_witness.h"

// The verdict with the simplest input that shows it, or as it is.
const wr_verdict *wr_check_shrink_witness(wr_arena *arena, const wr_case *test_case,
                                          const wr_verdict *verdict);
// Gives the verdict that input. NULL without a witness.
const wr_shown_witness *wr_check_explain(wr_arena *arena, const wr_checking *checking,
                                         wr_check_item item, const wr_case *test_case,
                                         const wr_verdict **verdict);
// Prints each instruction's result on the witness, before the guilty pass and after it.
void wr_check_trace(wr_arena *arena, FILE *stream, const wr_case *test_case,
                    const wr_verdict *verdict);
