#include "fuzzers/harness/seeds.h"

#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"

static const char *seed_note_path(wr_arena *arena, const char *folder, const wr_case *test_case) {
  return wr_arena_format(arena, "%s/.seeds/%016" PRIx64, folder,
                         wr_hash_bytes(wr_case_shader(test_case)));
}

bool wr_seeds_note(const char *folder, const wr_case *seed, const char *path, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *note = seed_note_path(&arena, folder, seed);
  return wr_folder_create(wr_path_folder(&arena, note), error) &&
         wr_file_write(note, wr_string_as_bytes(path), error);
}

const char *wr_seeds_path_of(wr_arena *arena, const char *folder, const wr_case *test_case) {
  wr_bytes path;
  return wr_file_read(arena, seed_note_path(arena, folder, test_case), &path, NULL)
             ? wr_string_from_bytes(arena, path)
             : NULL;
}
