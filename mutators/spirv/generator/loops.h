// What the files for loops share.
#pragma once

#include "mutators/spirv/generator/loop_plan.h"

typedef struct {
  wr_gen_loop_plan plan;
  wr_gen_counter counter;
  uint32_t bound, next;
  // The header's phis are the carried values, and last the counter unless that is in a variable.
  wr_gen_join *header, *merge, *latch;
  size_t carried_count;
  wr_words updates;      // For the back edge.
  wr_gen_place **arrays; // The body only works on these; NULL for any body.
  bool has_no_room;      // For instructions that compute its first values.
  bool nests;            // It does so in loops of its own.
} wr_gen_loop_state;

// loops.c
bool wr_gen_has_time_for_loop(const wr_gen *gen);
uint32_t wr_gen_loop_bound(wr_gen *gen, const wr_gen_loop_plan *plan);
// `carried` and `merged` are the types of the header's and the merge block's phis.
wr_gen_loop_state wr_gen_prepare_loop(wr_gen *gen, wr_gen_loop_plan plan, uint32_t bound,
                                      wr_words carried, wr_words merged);
// Records an edge from the current block to the header, and returns its label.
uint32_t wr_gen_loop_entry(wr_gen *gen, wr_gen_loop_state *self);
// From the header, whose edges are recorded, to the merge block, which it opens.
void wr_gen_emit_loop(wr_gen *gen, wr_gen_loop_state *self);

// array_loops.c
void wr_gen_array_loop_body(wr_gen *gen, const wr_gen_loop_state *self);
