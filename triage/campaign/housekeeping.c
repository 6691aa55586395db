#include "triage/campaign/housekeeping.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "fuzzers/harness/environment.h"
#include "triage/causes/cause.h"

#define WORKSPACES_FOLDER "engines"
enum { ABANDONED_AFTER_SECONDS = 3600 };

static wr_strings entries_of(wr_arena *arena, const char *folder, const char *subfolder) {
  wr_strings paths = {0};
  wr_folder_list(arena, wr_path_join(arena, folder, subfolder), &paths, NULL);
  return paths;
}

// Returns a file to close, or -1.
static int lock_folder(const char *path, int flags) {
  int file = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (file < 0 || !flock(file, LOCK_EX | flags)) return file;
  close(file);
  return -1;
}

static void remove_abandoned_workspaces(wr_arena *arena, const char *folder) {
  wr_strings paths = entries_of(arena, folder, WORKSPACES_FOLDER);
  WR_FOREACH(path, &paths) {
    if (!wr_string_starts_with(wr_path_name(*path), "campaign-")) continue;
    wr_workspace abandoned = {*path, lock_folder(*path, LOCK_NB)};
    if (abandoned.lock >= 0) wr_workspace_remove(&abandoned);
  }
}

// What wr_file_write had not yet renamed when its process was killed.
static void remove_partial_files(wr_arena *arena, const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return;
  for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
    if (entry->d_name[0] != '.' || !wr_string_ends_with(entry->d_name, ".partial")) continue;
    const char *path = wr_path_join(arena, folder, entry->d_name);
    struct stat status;
    if (!lstat(path, &status) && time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS)
      unlink(path);
  }
  closedir(listing);
}

static bool create_folders(wr_arena *arena, const char *folder, wr_error *error) {
  wr_strings names = WR_STRINGS("", WR_CORPUS_FOLDER, WR_FINDINGS_FOLDER, "logs", WR_QUEUE_FOLDER,
                                WR_ERRORS_FOLDER, WORKSPACES_FOLDER);
  WR_FOREACH(name, &names) {
    const char *path = **name ? wr_path_join(arena, folder, *name) : folder;
    if (!wr_folder_create(path, error)) return false;
    remove_partial_files(arena, path);
  }
  return true;
}

bool wr_workspace_create(wr_arena *arena, const char *folder, wr_workspace *workspace,
                         wr_error *error) {
  if (!create_folders(arena, folder, error)) return false;
  const char *parent = wr_path_absolute(arena, wr_path_join(arena, folder, WORKSPACES_FOLDER));
  // Until the new one is locked, no other campaign may look for abandoned ones.
  int turn = lock_folder(parent, 0);
  remove_abandoned_workspaces(arena, folder);
  const char *path = mkdtemp(wr_path_join(arena, parent, "campaign-XXXXXX"));
  if (path)
    *workspace = (wr_workspace){path, lock_folder(path, 0)};
  else
    wr_error_set(error, "%s: cannot create a folder: %s", parent, strerror(errno));
  if (turn >= 0) close(turn);
  return path;
}

void wr_workspace_remove(const wr_workspace *workspace) {
  wr_folder_remove(workspace->path);
  if (workspace->lock >= 0) close(workspace->lock);
}

// In place, because an engine is appending to it.
static void shorten_log(const char *path) {
  WR_SCOPED_ARENA(arena);
  int file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (file < 0) return;
  off_t size = lseek(file, 0, SEEK_END);
  if (size > WR_LONGEST_LOG) {
    enum { KEPT = WR_LONGEST_LOG / 2 };
    char *tail = WR_NEW_ARRAY(&arena, char, KEPT);
    if (pread(file, tail, KEPT, size - KEPT) == KEPT && pwrite(file, tail, KEPT, 0) == KEPT)
      (void)!ftruncate(file, KEPT);
  }
  close(file);
}

void wr_housekeeping_trim(const char *folder) {
  WR_SCOPED_ARENA(arena);
  wr_strings queued = entries_of(&arena, folder, WR_QUEUE_FOLDER);
  for (size_t i = WR_MOST_QUEUED_CASES; i < queued.count; i++) {
    if (!wr_string_starts_with(wr_path_name(queued.items[i]), WR_FIRST_SAMPLE))
      unlink(queued.items[i]);
  }
  wr_strings errors = entries_of(&arena, folder, WR_ERRORS_FOLDER);
  for (size_t i = WR_MOST_ERROR_CASES; i < errors.count; i++) unlink(errors.items[i]);
  wr_strings logs = entries_of(&arena, folder, "logs");
  WR_FOREACH(log, &logs) {
    if (wr_string_starts_with(wr_path_name(*log), "engine-")) shorten_log(*log);
  }
}
