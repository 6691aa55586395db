// Findings that rest on an input on which two programs differ.
#pragma once

#include "core/case/verdict.h"
#include "core/interpreter/interpreter.h"

wr_witness *wr_witness_describe(wr_arena *arena, const char *place, const char *expected,
                                const char *actual);
// A finding without a culprit. The witness gets a copy of the input.
wr_verdict *wr_witness_finding(wr_arena *arena, wr_kind kind, const char *detail,
                               wr_witness *witness, const wr_input *input);

// An undefined value may be anything, so any one choice that changes a result is a witness.
enum { WR_FILL_PATTERN_COUNT = 3 };
wr_run_options wr_witness_fill_undefined(wr_run_options options, size_t attempt);
// Notes that a finding showed in a run with these options.
void wr_witness_note_filling(wr_arena *arena, wr_verdict *finding, const wr_run_options *options);
