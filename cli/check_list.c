#include "cli/check_list.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"

typedef struct {
  wr_arena *arena;
  wr_check_items *items;
  const char *root; // Without links, and with a slash at its end.
  wr_map visited;
} folder_walk;

static const char *resolved_folder(wr_arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return wr_path_join(arena, realpath(path, resolved) ? resolved : path, "");
}

// What lies in the root is listed under its own name, and what holds the root makes a cycle.
static bool leads_elsewhere(const folder_walk *walk, const char *link) {
  WR_SCOPED_ARENA(arena);
  const char *target = resolved_folder(&arena, link);
  return !wr_string_starts_with(target, walk->root) && !wr_string_starts_with(walk->root, target);
}

static void add_unreadable(folder_walk *walk, const char *path) {
  const char *error = wr_arena_format(walk->arena, "%s: cannot open: %s", path, strerror(errno));
  WR_PUSH(walk->arena, walk->items, {path, path, .error = error});
}

static void add_folder(folder_walk *walk, const char *path);

static void add_entry(folder_walk *walk, const char *path) {
  struct stat own, target;
  const char *passed_over = NULL;
  if (*wr_path_name(path) == '.') {
    passed_over = "hidden";
  } else if (lstat(path, &own) || (stat(path, &target) && wr_path_names_shader(path))) {
    add_unreadable(walk, path);
    return;
  } else if (stat(path, &target)) {
    passed_over = "a link to nothing";
  } else if (!S_ISDIR(target.st_mode)) {
    passed_over = S_ISREG(target.st_mode) ? NULL : "no plain file";
  } else if ((S_ISLNK(own.st_mode) && !leads_elsewhere(walk, path)) ||
             wr_map_insert(walk->arena, &walk->visited,
                           wr_hash_combine(target.st_dev, target.st_ino))
                 ->number++) {
    passed_over = "a link to a folder that is listed already";
  } else {
    add_folder(walk, path);
    return;
  }
  WR_PUSH(walk->arena, walk->items, {path, path, .passed_over = passed_over});
}

static void add_folder(folder_walk *walk, const char *path) {
  WR_SCOPED_ARENA(scratch);
  DIR *folder = opendir(path);
  if (!folder) {
    add_unreadable(walk, path);
    return;
  }
  wr_strings entries = {0};
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
      WR_PUSH(&scratch, &entries, wr_path_join(walk->arena, path, entry->d_name));
  }
  closedir(folder);
  wr_strings_sort(entries);
  WR_FOREACH(entry, &entries) add_entry(walk, *entry);
}

wr_check_items wr_check_list(wr_arena *arena, wr_strings paths) {
  wr_check_items items = {0};
  WR_FOREACH(path, &paths) {
    struct stat status;
    folder_walk walk = {arena, &items};
    if (stat(*path, &status)) {
      add_unreadable(&walk, *path);
    } else if (S_ISDIR(status.st_mode)) {
      walk.root = resolved_folder(arena, *path);
      add_folder(&walk, *path);
    } else {
      WR_PUSH(arena, &items, {*path, *path});
    }
  }
  return items;
}

static int compare_names(const void *first, const void *second) {
  return strcmp(((const wr_check_item *)first)->name, ((const wr_check_item *)second)->name);
}

static wr_check_items list_side(wr_arena *arena, const char *folder) {
  wr_check_items items = wr_check_list(arena, (wr_strings){&folder, 1});
  size_t prefix = strlen(wr_path_join(arena, folder, ""));
  WR_FOREACH(item, &items) item->name = item->path == folder ? "." : item->path + prefix;
  if (items.count) qsort(items.items, items.count, sizeof *items.items, compare_names);
  return items;
}

// Where a name is on one side only, both items are the same.
static wr_check_item pair(wr_arena *arena, wr_check_item first, wr_check_item second,
                          const char *before, const char *after) {
  wr_check_item item = {first.name, wr_path_join(arena, before, first.name),
                        wr_path_join(arena, after, first.name),
                        .error = first.error ? first.error : second.error};
  if (first.passed_over && second.passed_over)
    item.passed_over = first.passed_over;
  else if (!item.error && (first.passed_over || second.passed_over))
    item.error = wr_arena_format(arena, "%s is %s", first.passed_over ? first.path : second.path,
                                 first.passed_over ? first.passed_over : second.passed_over);
  return item;
}

wr_check_items wr_check_list_pairs(wr_arena *arena, const char *before, const char *after) {
  wr_check_items left = list_side(arena, before), right = list_side(arena, after), pairs = {0};
  for (size_t i = 0, j = 0; i < left.count || j < right.count;) {
    int order = i == left.count    ? 1
                : j == right.count ? -1
                                   : compare_names(&left.items[i], &right.items[j]);
    WR_PUSH(arena, &pairs,
            pair(arena, order > 0 ? right.items[j] : left.items[i],
                 order < 0 ? left.items[i] : right.items[j], before, after));
    i += order <= 0;
    j += order >= 0;
  }
  return pairs;
}
