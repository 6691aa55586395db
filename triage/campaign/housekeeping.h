// Keeps a campaign's folder within bounds. Other campaigns may be at work in it meanwhile.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

enum { WR_MOST_QUEUED_CASES = 2000, WR_MOST_ERROR_CASES = 100, WR_LONGEST_LOG = 1 << 20 };

// A folder for what the engines need only while they run.
typedef struct {
  const char *path; // Absolute.
  int lock;         // Tells other campaigns that it is in use.
} wr_workspace;

// Also creates the campaign's folders, and removes what killed campaigns left in them.
bool wr_workspace_create(wr_arena *arena, const char *folder, wr_workspace *workspace,
                         wr_error *error);
void wr_workspace_remove(const wr_workspace *workspace);

// Drops the least urgent cases beyond the limits, though never the first queued case of a key, and
// the older part of each log that is too long.
void wr_housekeeping_trim(const char *folder);
