#include "reducer/others.h"

void wr_other_bugs_note(wr_arena *arena, wr_other_bugs *others, const char *name,
                        const wr_case *test_case) {
  WR_FOREACH(other, others) {
    if (strcmp(other->name, name)) continue;
    // Copying for each byte gained would fill the arena.
    if (test_case->shader.len * 8 < other->test_case->shader.len * 7)
      other->test_case = wr_case_clone(arena, test_case);
    return;
  }
  if (others->count < WR_MOST_OTHER_BUGS)
    WR_PUSH(arena, others, {wr_arena_string(arena, name), wr_case_clone(arena, test_case)});
}
