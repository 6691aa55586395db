#include "cli/check_includes.h"

#include <limits.h>
#include <stdlib.h>

#include "core/base/file.h"

static wr_strings components_of(wr_arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return wr_string_split(arena, realpath(path, resolved) ? resolved : path, "/");
}

static bool lies_in(wr_strings path, wr_strings root) {
  for (size_t i = 0; i < root.count; i++) {
    if (i == path.count || strcmp(path.items[i], root.items[i])) return false;
  }
  return true;
}

// NULL where the other tree has no such folder.
static const char *counterpart(wr_arena *arena, wr_strings folder, wr_strings own_root,
                               wr_strings other_root) {
  wr_strings parts = {0};
  WR_APPEND(arena, &parts, other_root.items, other_root.count);
  WR_APPEND(arena, &parts, folder.items + own_root.count, folder.count - own_root.count);
  const char *path = wr_arena_format(arena, "/%s", wr_strings_join(arena, parts, "/"));
  return wr_folder_exists(path) ? path : NULL;
}

void wr_check_pair_include_folders(wr_arena *arena, wr_strings paths, wr_strings *before,
                                   wr_strings *after) {
  wr_strings roots[] = {components_of(arena, paths.items[0]), components_of(arena, paths.items[1])};
  while (roots[0].count && roots[1].count &&
         !strcmp(roots[0].items[roots[0].count - 1], roots[1].items[roots[1].count - 1])) {
    roots[0].count--;
    roots[1].count--;
  }
  wr_strings sides[2] = {0};
  // One tree may lie in the other, and then it has what lies in both.
  size_t inner = roots[1].count > roots[0].count;
  WR_FOREACH(given, before) {
    wr_strings folder = components_of(arena, *given);
    size_t own = lies_in(folder, roots[inner]) ? inner : !inner;
    const char *other =
        lies_in(folder, roots[own]) ? counterpart(arena, folder, roots[own], roots[!own]) : NULL;
    WR_PUSH(arena, &sides[own], *given);
    WR_PUSH(arena, &sides[!own], other ? other : *given);
  }
  *before = sides[0];
  *after = sides[1];
}
