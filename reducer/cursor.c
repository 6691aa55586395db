#include "reducer/cursor.h"

static wr_cursor with_chunk(wr_cursor cursor, size_t chunk) {
  cursor.chunk = cursor.single ? 1 : WR_MAX(chunk, 1);
  return cursor;
}

wr_cursor wr_cursor_start(bool hopeful, bool single) {
  return with_chunk((wr_cursor){.single = single}, hopeful ? UINT32_MAX : 1);
}

wr_cursor wr_cursor_after_success(wr_cursor cursor, size_t taken) {
  cursor.streak += taken;
  cursor.suspects -= WR_MIN(cursor.suspects, taken);
  return with_chunk(cursor, cursor.suspects ? cursor.suspects / 2 : 2 * taken);
}

wr_cursor wr_cursor_after_failure(wr_cursor cursor, size_t taken) {
  if (taken > 1) {
    cursor.suspects = taken;
    return with_chunk(cursor, taken / 2);
  }
  // The next needed place is likely about as far off as this one was.
  wr_cursor next = {.position = cursor.position + 1, .single = cursor.single};
  return with_chunk(next, cursor.streak / 2);
}
