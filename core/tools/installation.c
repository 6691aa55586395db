#include "core/tools/installation.h"

#include "core/base/file.h"
#include "core/base/process.h"

const char *wr_installation_find(wr_arena *arena, const char *name) {
  // From the executable's folder. A build folder's share/ has links into the checkout.
  static const char *const places[] = {"share", WRINGER_DATA_FROM_BIN, WRINGER_TARGETS_FROM_BIN,
                                       "."};
  const char *own_folder = wr_process_own_folder(arena);
  for (size_t i = 0; i < WR_COUNT_OF(places); i++) {
    const char *path = wr_arena_format(arena, "%s/%s/%s", own_folder, places[i], name);
    if (wr_file_exists(path) || wr_folder_exists(path)) return path;
  }
  return NULL;
}

const char *wr_installation_program(wr_arena *arena) {
  const char *own_folder = wr_process_own_folder(arena);
  wr_strings paths =
      WR_STRINGS(wr_path_join(arena, own_folder, "wringer"),
                 wr_path_join(arena, own_folder, WRINGER_BIN_FROM_TARGETS "/wringer"));
  WR_FOREACH(path, &paths) {
    if (wr_file_exists(*path)) return *path;
  }
  return NULL;
}
