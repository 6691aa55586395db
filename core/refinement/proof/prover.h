// The checker that speaks for all inputs. docs/proof.md says what it proves and what it assumes.
#pragma once

#include "core/refinement/checker.h"

enum { WR_DEFAULT_PROVE_EFFORT = 6000000 };

// For a wr_effort's `prover`. It turns the sampler's ok into one that is proved or bounded, or into
// a finding that the interpreter has replayed, or says in the reason why it could do neither.
extern const wr_checker wr_proof_checker;

// With the prover, unless `effort` is 0. It is lowered to what cannot pass the limits of a worker
// that has so much memory.
wr_effort wr_effort_to_prove(uint64_t effort, unsigned memory_mib);

// The proof alone, with no input ever run: for benchmarks and tests of its soundness. `reason` gets
// why it is not proved.
wr_assurance wr_prove(wr_arena *arena, const wr_question *question, const char **reason);
