// Looks for inputs that check what is still unchecked, guided by how near each run came.
#pragma once

#include "core/refinement/sampling/trial.h"

// Adds the samples to the evidence, and stops at a miscompile. If `goes_on`, it then adds the
// inputs that it finds, within a fixed amount of work.
void wr_search_inputs(wr_evidence *evidence, wr_samples samples, uint64_t seed, bool goes_on);
