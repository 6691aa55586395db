#include "triage/merge.h"

#include <sys/stat.h>

#include "core/base/file.h"

// Links are left behind: in a folder from elsewhere, they could name any of the user's files.
static bool copy_files(wr_arena *arena, const char *from, const char *to, wr_error *error) {
  wr_strings paths = {0};
  if (!wr_folder_list(arena, from, &paths, error)) return false;
  WR_FOREACH(path, &paths) {
    struct stat status;
    wr_bytes bytes;
    if (lstat(*path, &status) || !S_ISREG(status.st_mode)) continue;
    if (!wr_file_read(arena, *path, &bytes, error) ||
        !wr_file_write(wr_path_join(arena, to, wr_path_name(*path)), bytes, error))
      return false;
  }
  return true;
}

bool wr_merge_finding(const char *folder, const char *source, const char *id, wr_findings cases,
                      wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *path = wr_store_path(&arena, source, id);
  wr_history *history = wr_history_read(&arena, path);
  history->added = wr_history_now();
  history->excuse = "";
  // Whether it is fixed is for the tools of this run to say.
  if (wr_folder_exists(wr_store_path(&arena, folder, id))) history->fixed = 0;
  wr_store_addition addition = {id,
                                cases.items[0],
                                history,
                                wr_store_stage(&arena, folder, error),
                                history->added,
                                .counted = wr_store_counted(&arena, path)};
  if (!addition.staged) return false;
  if (!copy_files(&arena, path, addition.staged, error) ||
      !wr_file_write(wr_path_join(&arena, addition.staged, "finding.pb"),
                     wr_finding_encode(&arena, addition.finding), error)) {
    wr_folder_remove(addition.staged);
    return false;
  }
  WR_FOREACH(each, &cases) {
    addition.finding = *each;
    if (!wr_store_add(folder, &addition, &(bool){false}, error)) return false;
    addition.staged = NULL;
  }
  return true;
}

bool wr_merge_corpus(const char *folder, const char *source, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *corpus = wr_path_join(&arena, source, "corpus");
  wr_strings paths = {0};
  if (wr_folder_exists(corpus) && !wr_folder_collect_files(&arena, corpus, &paths, error))
    return false;
  WR_FOREACH(path, &paths) {
    WR_SCOPED_ARENA(scratch);
    const char *copy = wr_arena_format(&scratch, "%s/corpus%s", folder, *path + strlen(corpus));
    wr_bytes bytes;
    // A running campaign removes files as it minimises its corpus.
    if (wr_file_exists(copy) || !wr_file_read(&scratch, *path, &bytes, NULL)) continue;
    if (!wr_folder_create(wr_path_folder(&scratch, copy), error) ||
        !wr_file_write(copy, bytes, error))
      return false;
  }
  return true;
}
