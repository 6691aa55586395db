// The findings under DIR/findings, a folder for each cause. A change is atomic: neither other
// processes nor kill -9 nor a full disk can leave a folder half written. No case is ever dropped.
#pragma once

#include "triage/causes/cause.h"
#include "triage/history.h"
#include "triage/listing.h"

typedef WR_VECTOR(wr_finding *) wr_findings;

// What "smaller" counts first, and its unit.
size_t wr_store_case_size(const wr_case *test_case, const char **unit);
// Tells reduced cases apart, by all but their input data.
const char *wr_store_case_name(wr_arena *arena, const wr_case *reduced);

const char *wr_store_path(wr_arena *arena, const char *folder, const char *id);
// The names of the folders, whatever state they are in.
wr_strings wr_store_ids(wr_arena *arena, const char *folder);
// The finding with its leading case, which the reports show. NULL if it cannot be read.
wr_finding *wr_store_load(wr_arena *arena, const char *folder, const char *id);
// The same for each of its other reduced cases.
wr_findings wr_store_other_cases(wr_arena *arena, const char *folder, const char *id);

// Whether the case would lead the finding: it is the first, or it alone is confirmed or still
// fails. A smaller one leads only a finding that was added after `started`, so that a report that
// someone may have read stays as it is.
bool wr_store_wants(const char *folder, const char *id, const wr_finding *finding, double started);

// A new hidden folder in DIR/findings, to be filled with a leading case's files; NULL on failure.
const char *wr_store_stage(wr_arena *arena, const char *folder, wr_error *error);

typedef struct {
  const char *id;
  const wr_finding *finding;
  const wr_history *history; // It is merged into the stored one.
  const char *staged;        // NULL if the case is not to lead. The folder is gone afterwards.
  double started;            // As for wr_store_wants.
  bool must_lead;
  wr_strings counted; // More hashes of the cases that were reduced to it.
} wr_store_addition;

// Keeps and counts the case. Doing so twice changes nothing.
bool wr_store_add(const char *folder, const wr_store_addition *addition, bool *is_new,
                  wr_error *error);
// Lets `change` edit the stored history, and brings finding.json up to date with it.
bool wr_store_update(const char *folder, const char *id,
                     void (*change)(wr_arena *arena, wr_history *history, const void *context),
                     const void *context, wr_error *error);
// For a case that another finding now holds.
void wr_store_remove_other_case(const char *folder, const char *id, const wr_finding *finding);
// The hashes of the cases that were reduced to the finding at `path`.
wr_strings wr_store_counted(wr_arena *arena, const char *path);
