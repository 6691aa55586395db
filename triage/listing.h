// What a table needs of the findings of a DIR, from each one's finding.json.
#pragma once

#include "core/base/vector.h"

// No string is NULL. Most are the members of the same name.
typedef struct {
  const char *id, *folder; // DIR/findings/ID
  const char *signature, *key, *kind, *culprit, *cause, *title;
  const char *status, *known_as, *url, *duplicate_of, *excuse;
  const char *first_seen, *last_seen, *fixed, *came_back;
  const char *confirmed_by;       // "" if it is unconfirmed,
  const char *unconfirmed_reason; // and then why.
  const char *releases;           // Where it still fails, in one line; "" if it was not replayed.
  wr_strings reach;
  double added, rank;
  size_t size;
  const char *size_unit; // "instructions", "lines" or "bytes".
  size_t case_count;     // Distinct cases that were reduced to it.
} wr_store_entry;
typedef WR_VECTOR(wr_store_entry) wr_store_entries;

// In the order in which to read them, the gravest first. A DIR without findings gives none.
wr_store_entries wr_store_list(wr_arena *arena, const char *folder);
// It is neither fixed, nor suppressed or in the baseline, nor marked as a duplicate.
bool wr_entry_is_open(const wr_store_entry *entry);
// It is open, and neither known nor marked.
bool wr_entry_is_new(const wr_store_entry *entry);
// With `only_new`, only a new one that was added after `started` does; otherwise any open one.
bool wr_entry_fails_run(const wr_store_entry *entry, bool only_new, double started);
