// The comparison of one entry point's interface in two modules. Each file here compares one part.
#pragma once

#include "core/refinement/checker.h"
#include "core/refinement/interface/flow.h"
#include "core/refinement/sampling/origins.h"

typedef struct {
  wr_arena *arena;
  wr_flow before, after;
  wr_contract contract;
  const wr_origins *origins;      // May be NULL.
  const char *complaint, *reason; // Of the first change that is certainly wrong.
  wr_strings doubts;              // The changes that may be.
} wr_interfaces;

typedef enum { WR_SUSPECT, WR_CERTAIN } wr_certainty;

// The complaint names the sort of change, and the rest says where it is.
void wr_interfaces_report(wr_interfaces *pair, wr_certainty certainty, const char *complaint,
                          const char *format, ...) __attribute__((format(printf, 4, 5)));

static inline bool wr_interfaces_allow(const wr_interfaces *pair, unsigned clauses) {
  return pair->contract.clauses & clauses;
}

void wr_compare_modes(wr_interfaces *pair);
void wr_compare_stage_variables(wr_interfaces *pair);
void wr_compare_descriptors(wr_interfaces *pair);
void wr_compare_synchronization(wr_interfaces *pair);
void wr_compare_non_uniform(wr_interfaces *pair);
void wr_compare_liberties(wr_interfaces *pair);
void wr_compare_coordinates(wr_interfaces *pair);
void wr_compare_reconvergence(wr_interfaces *pair);
// The name of something that only the first module exports, or NULL.
const char *wr_lost_export(wr_arena *arena, const wr_module *before, const wr_module *after);

// Binds `mode` to each execution mode of the flow's entry point.
#define WR_FOREACH_MODE(mode, flow) \
  for (const wr_instruction *mode = wr_next_mode((flow), (flow)->entry); mode; \
       mode = wr_next_mode((flow), mode))
const wr_instruction *wr_next_mode(const wr_flow *flow, const wr_instruction *last);
