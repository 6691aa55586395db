// Keeps a pass whose cases often meet a known bug to its share of a target's time. To tell such a
// bug from a new one takes as long as dozens of cases do.
#pragma once

#include "core/case/case.h"

typedef struct {
  uint8_t *weights; // By index in wr_passes, as wr_mutation_settings takes them. None is ever 0.
  struct wr_pass_spending *spending;
} wr_pass_shares;

wr_pass_shares wr_pass_shares_create(wr_arena *arena);
void wr_pass_shares_count_case(wr_pass_shares shares, const wr_case *test_case);
// What a failure in that pass took beyond its case, counted in cases.
void wr_pass_shares_charge(wr_pass_shares shares, const char *flag, unsigned cost);
