#include "fuzzers/patch/patch.h"

#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "fuzzers/patch/routes.h"

// The rest is programs, tests and documents.
static bool is_library(const char *path) {
  return wr_string_starts_with(path, "source/") || wr_string_starts_with(path, "include/");
}

static bool read_diff(wr_arena *arena, const wr_patch_settings *settings, wr_patch *patch,
                      wr_error *error) {
  wr_bytes bytes;
  wr_diff diff = {0};
  if (!wr_file_read(arena, settings->diff_path, &bytes, error)) return false;
  if (!wr_diff_parse(arena, (const char *)bytes.data, &diff, error)) {
    wr_error_locate(error, "%s", settings->diff_path);
    return false;
  }
  patch->hash = wr_hash_bytes(bytes);
  WR_FOREACH(file, &diff) {
    if (!wr_file_exists(wr_path_join(arena, settings->checkout, file->path)))
      return WR_FAIL(error, "%s: it changes %s, which the checkout %s does not have",
                     settings->diff_path, file->path, settings->checkout);
    if (is_library(file->path)) WR_PUSH(arena, &patch->library, *file);
    if (wr_string_starts_with(file->path, "test/")) WR_PUSH(arena, &patch->tests, *file);
  }
  return true;
}

wr_patch *wr_patch_open(wr_arena *arena, const wr_patch_settings *settings, bool starts_run,
                        wr_error *error) {
  wr_patch *patch = WR_NEW(arena, wr_patch);
  patch->checkout = settings->checkout;
  if (!read_diff(arena, settings, patch, error)) return NULL;
  patch->code = wr_changed_code_find(
      arena, patch->library, settings->toolchain.prefix ? (wr_blocks){0} : wr_blocks_of_tools());
  wr_routes_add(arena, settings, patch);
  size_t size = sizeof(wr_patch_tally) + patch->code.slot_count + patch->routes.count;
  patch->tally = wr_file_map(
      wr_arena_format(arena, "%s/.patch-%016" PRIx64, settings->folder, patch->hash), size, error);
  if (!patch->tally) return NULL;
  if (starts_run) memset(patch->tally, 0, size);
  return patch;
}

const char *wr_patch_source(wr_arena *arena, const wr_patch *patch, const char *path) {
  wr_bytes bytes;
  return wr_file_read(arena, wr_path_join(arena, patch->checkout, path), &bytes, NULL)
             ? (const char *)bytes.data
             : "";
}
