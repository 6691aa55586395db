// Reads a unified diff: which lines of which files it leaves changed.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// A run of added and removed lines.
typedef struct {
  uint32_t first, count; // In the new file. With no line added, `first` follows the removed ones.
  bool is_code;          // Not just comments, includes and blank lines.
} wr_edit;

typedef struct {
  const char *path; // From the top of the source tree.
  WR_VECTOR(wr_edit) edits;
  wr_strings removed; // The lines, which the file no longer has.
} wr_changed_file;

// Files that the diff deletes, or only renames, are left out.
typedef WR_VECTOR(wr_changed_file) wr_diff;

// An error starts with the number of the line.
bool wr_diff_parse(wr_arena *arena, const char *text, wr_diff *diff, wr_error *error);
// NULL if the diff does not change the file.
const wr_changed_file *wr_diff_find(wr_diff diff, const char *path);
// Whether it adds, changes or removes a line from `first` to `last`.
bool wr_changed_file_touches(const wr_changed_file *file, uint32_t first, uint32_t last);
