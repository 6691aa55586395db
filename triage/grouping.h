// Finds the finding of a DIR that a reduced case belongs to.
#pragma once

#include "triage/store.h"
#include "triage/triage.h"

typedef struct {
  const char *id; // Stored or not.
  // The finding is stored under another signature, which the case should not take from it only by
  // being smaller.
  bool is_guest;
} wr_group;

// The record of the case's cause, if there is one, is noted in the history. With `keeps_signature`
// the case is no guest, so that the cases of a DIR give the same findings again in any order.
wr_group wr_group_find(wr_arena *arena, const wr_triage_settings *settings,
                       const wr_finding *finding, wr_history *history, bool keeps_signature);
// The id of a stored finding of the same kind and record whose likeliest suspect by coverage is the
// very line that the history has; or NULL.
const char *wr_group_by_suspects(wr_arena *arena, const char *folder, const wr_finding *finding,
                                 const wr_history *history);
