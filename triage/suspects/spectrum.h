// Ranks the edges of the tool that a failing case runs, by how few of its passing neighbours do.
#pragma once

#include "core/judge/worker.h"

typedef struct {
  size_t index; // Of its counter.
  double suspicion;
} wr_edge;
typedef WR_VECTOR(wr_edge) wr_edges;

// The most suspicious first. Empty unless the guilty tool is linked, and was built with coverage.
wr_edges wr_spectrum_rank(wr_arena *arena, const wr_worker_settings *tested,
                          const wr_finding *finding);
