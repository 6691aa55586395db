// Which of a pass's places to cut next. It grows its chunks while cuts succeed and bisects a chunk
// that fails, so k needed places among n cost about k log(n / k) tests, and never much more than n.
#pragma once

#include "core/base/arena.h"

typedef struct {
  size_t position; // The places before it have failed.
  size_t chunk;    // How many to take from there.
  size_t suspects; // How many from there are known to fail together; 0 for none.
  size_t streak;   // How many were cut since the last place that failed.
  bool single;     // The chunk never grows.
} wr_cursor;

// A hopeful cursor starts with all places at once.
wr_cursor wr_cursor_start(bool hopeful, bool single);
// `taken` is how many places the chunk really had.
wr_cursor wr_cursor_after_success(wr_cursor cursor, size_t taken);
wr_cursor wr_cursor_after_failure(wr_cursor cursor, size_t taken);
