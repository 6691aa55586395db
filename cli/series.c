#include "cli/series.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/import/export.h"

enum { MOST_FILES = 1000000, MOST_ATTEMPTS = 1000, MOST_REFUSALS = 40 };

wr_strings wr_series_formats(wr_arena *arena) {
  return wr_string_split(arena, "case spv spvasm hlsl cl", " ");
}

const char *wr_series_format(const wr_invocation *invocation) {
  wr_strings formats = wr_series_formats(invocation->arena);
  return formats.items[wr_flag_choice(invocation, "--format", formats, 0)];
}

// Source that does not compile has no module to write, so another takes its place.
static void write_one(const wr_invocation *invocation, const wr_series *series, uint64_t seed,
                      const char *folder, const char *path) {
  const char *format = wr_series_format(invocation);
  wr_random random = wr_random_from_seed(seed);
  wr_error error;
  for (int attempts = 0, refusals = 0; attempts < MOST_ATTEMPTS; attempts++) {
    WR_SCOPED_ARENA(arena);
    const wr_case *made = series->attempt(&arena, &random, series->context);
    if (!made) continue;
    if (!wr_export_check_format(made, format, folder, &error) || !wr_folder_create(folder, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
    if (wr_export_case(&arena, &series->tools, made, format, path, &error)) return;
    if (++refusals == MOST_REFUSALS)
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  wr_cli_fail(invocation, WR_EXIT_INCONCLUSIVE, "%s", series->complaint);
}

const char *wr_series_write_case(const wr_invocation *invocation, const char *stem,
                                 const wr_case *made) {
  WR_SCOPED_ARENA(arena);
  const char *folder = wr_flag_required(invocation, "--out"),
             *format = wr_series_format(invocation);
  const char *path = wr_arena_format(invocation->arena, "%s/%s.%s", folder, stem, format);
  wr_error error;
  if (!wr_export_check_format(made, format, folder, &error) || !wr_folder_create(folder, &error) ||
      !wr_export_case(&arena, &(wr_toolchain){0}, made, format, path, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  return path;
}

void wr_series_announce(const wr_invocation *invocation, const char *noun, wr_strings paths) {
  if (wr_flag_given(invocation, "--json")) {
    cJSON *json = cJSON_CreateObject();
    wr_json_add_texts(json, "files", paths);
    wr_json_print(json);
  } else {
    printf("Wrote %zu %s%s to %s.\n", paths.count, noun, paths.count == 1 ? "" : "s",
           wr_flag_required(invocation, "--out"));
  }
}

wr_exit_status wr_series_write(const wr_invocation *invocation, const wr_series *series) {
  const char *folder = wr_flag_required(invocation, "--out");
  uint64_t seed = wr_flag_number(invocation, "--seed", 1, 0, UINT64_MAX);
  uint64_t count = wr_flag_number(invocation, "--count", 1, 1, MOST_FILES);
  const char *format = wr_series_format(invocation);
  wr_strings paths = {0};
  for (uint64_t i = 0; i < count; i++) {
    const char *path = wr_arena_format(invocation->arena, "%s/%s-%" PRIu64 "-%04" PRIu64 ".%s",
                                       folder, series->prefix, seed, i, format);
    wr_cli_protect_inputs(invocation, path);
    WR_PUSH(invocation->arena, &paths, path);
  }
  for (uint64_t i = 0; i < count; i++)
    write_one(invocation, series, wr_hash_combine(seed, i), folder, paths.items[i]);
  wr_series_announce(invocation, series->noun, paths);
  return WR_EXIT_OK;
}
