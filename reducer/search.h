// The search within one pass: it makes candidates, tests them, and keeps the best.
#pragma once

#include "reducer/order.h"
#include "reducer/pass.h"
#include "reducer/tester.h"

// A pass, aimed at the shader or at one attachment.
typedef struct {
  const wr_pass_family *family;
  size_t index;
  size_t part;    // 0 for the shader, or one more than the attachment's index.
  wr_map refused; // Keys of the places that have failed on their own.
} wr_aimed_pass;

typedef struct {
  wr_arena *arena; // For what lasts as long as the search.
  const wr_reduce_settings *settings;
  wr_tester *tester;
  wr_toolchain toolchain;
  bool needs_input;
  double start_time;
  wr_map lost, in_doubt; // Hashes of candidates, by what their test gave.

  wr_arena best_arena;
  wr_arena earlier_arena; // Of the best case before it, to which running tests may still point.
  wr_reduction best;
  wr_size best_size;
} wr_search;

// Makes a copy of the case the best one.
void wr_search_adopt(wr_search *search, const wr_case *test_case, const wr_verdict *verdict);
bool wr_search_must_stop(const wr_search *search);
// Goes once over the pass's places. Returns whether the best case got better.
bool wr_search_run_pass(wr_search *search, wr_aimed_pass *pass, bool hopeful);

static inline const wr_reduction_pass *wr_aimed_pass_traits(const wr_aimed_pass *pass) {
  return pass->family->pass(pass->index);
}
