// The findings under DIR/findings, a folder for each cause. A change is atomic: neither other
// processes nor kill -9 nor a full disk can leave a folder half written.
#pragma once

#include <cjson/cJSON.h>

#include "core/case/case.h"
#include "triage/causes/cause.h"

// What a table needs of a finding. No string is NULL.
typedef struct {
  const char *id, *folder; // DIR/findings/ID
  const char *signature, *key, *kind, *culprit;
  const char *confirmed_by;       // "" if it is unconfirmed,
  const char *unconfirmed_reason; // and then why.
  const char *releases;           // Where it still fails, in one line; "" if it was not replayed.
  size_t size;
  const char *size_unit; // "instructions", "lines" or "bytes".
  size_t case_count;     // Distinct cases that were reduced to it.
} wr_store_entry;
typedef WR_VECTOR(wr_store_entry) wr_store_entries;

// What "smaller" counts first, and its unit.
size_t wr_store_case_size(const wr_case *test_case, const char **unit);
// In the order in which to read them: the gravest first, introduced-ub last. A DIR without
// findings gives none.
wr_store_entries wr_store_list(wr_arena *arena, const char *folder);
// NULL if DIR has no such finding, or it cannot be read.
wr_finding *wr_store_load(wr_arena *arena, const char *folder, const char *id);

// Whether the finding's signature is new to DIR, or it is better than the stored one: confirmed
// where that is not, or else smaller.
bool wr_store_wants(const char *folder, const wr_finding *finding);
// Counts the finding's original case under the stored finding with its signature.
bool wr_store_count(const char *folder, const wr_finding *finding, wr_error *error);

// A new hidden folder in DIR/findings, to be filled and then committed; NULL on failure.
const char *wr_store_stage(wr_arena *arena, const char *folder, wr_error *error);
// Counts the finding, and makes the staged folder its folder unless DIR has a better one. The
// staged folder is gone afterwards.
bool wr_store_commit(const char *folder, const char *staged, const wr_finding *finding,
                     bool *is_new, wr_error *error);

// Adds an item to the "releases" of the finding.json of `finding`, in the place of one with the
// same "prefix". It takes `release` over, and does nothing if a better case has been stored
// meanwhile.
bool wr_store_add_release(const char *folder, const wr_finding *finding, cJSON *release,
                          wr_error *error);

// Adds a finding of another DIR, as it is. Doing so twice changes nothing.
bool wr_store_copy(const char *folder, const wr_store_entry *other, wr_error *error);
