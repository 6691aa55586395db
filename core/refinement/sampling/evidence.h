// What the inputs so far have shown of a pair of runners.
#pragma once

#include "core/case/verdict.h"
#include "core/refinement/sampling/contract.h"
#include "core/refinement/sampling/inputs.h"

// All but the first three members start zeroed.
typedef struct {
  wr_arena *arena;
  wr_pair pair;
  uint64_t step_limit; // As in wr_effort.
  size_t results, compared, inputs;
  uint8_t *reached;
  wr_verdict *doubt; // Why the first input that proved nothing did not.
  wr_verdict *miscompile, *introduced_ub;
} wr_evidence;

// Runs both on the sample's input, and compares them. The sample's run is one of the program that
// states the original's interface, and saves making it again.
void wr_evidence_add(wr_evidence *evidence, wr_sample sample);
// A finding has a witness, and blames nobody.
wr_verdict *wr_evidence_verdict(const wr_evidence *evidence);
