// The pieces of a shader that can be taken out to get past a bug: operations, or statements.
#pragma once

#include "core/case/case.h"

typedef struct {
  size_t start, end; // Instructions, or bytes of source.
  uint64_t group;    // Pieces of one group are alike, and follow each other.
  double likelihood; // That the bug needs it.
  bool is_cut;
} wr_piece;
typedef WR_VECTOR(wr_piece) wr_pieces;

// Those that are like something in the reduced case, the likeliest first.
wr_pieces wr_pieces_find(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                         const wr_case *reduced);
// The shader without the pieces that are cut. A specialisation constant stands in for an
// operation's result.
wr_bytes wr_pieces_apply(wr_arena *arena, const wr_case *test_case, wr_pieces pieces);
