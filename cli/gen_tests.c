#include "cli/gen_tests.h"

#include <stdio.h>

#include "cli/inputs.h"
#include "cli/series.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "triage/campaign/test_seeds.h"

typedef struct {
  const wr_invocation *invocation;
  wr_seed_maker maker;
  size_t found;
  wr_strings written;
} harvest;

static void write_seed(harvest *self, const char *source, const wr_test_module *test) {
  WR_SCOPED_ARENA(arena);
  const wr_invocation *invocation = self->invocation;
  wr_case *seed = wr_test_seed(&arena, &self->maker, source, test);
  if (!seed) return;
  wr_cli_apply_passes(invocation, seed);
  const char *name = wr_path_name(source);
  const char *stem =
      wr_arena_format(&arena, "%.*s-%04zu", (int)strcspn(name, "."), name, self->written.count);
  WR_PUSH(invocation->arena, &self->written, wr_series_write_case(invocation, stem, seed));
}

static void read_source(harvest *self, const char *path, uint64_t limit) {
  WR_SCOPED_ARENA(arena);
  if (!wr_strings_contain(WR_STRINGS("cpp", "cc", "cxx", "c"), wr_path_extension(path))) return;
  wr_bytes source;
  wr_error error;
  if (!wr_file_read(&arena, path, &source, &error))
    wr_cli_fail(self->invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  wr_test_modules tests = wr_test_source_modules(&arena, (const char *)source.data);
  for (size_t i = 0; i < tests.count && self->written.count < limit; i++, self->found++)
    write_seed(self, path, &tests.items[i]);
}

wr_exit_status wr_gen_from_tests(const wr_invocation *invocation,
                                 const wr_mutation_settings *settings) {
  const char *folder = wr_flag_required(invocation, "--from-tests");
  uint64_t limit = wr_flag_number(invocation, "--count", UINT64_MAX, 1, UINT64_MAX);
  wr_flag_required(invocation, "--out");
  harvest self = {invocation,
                  {settings, wr_worker_toolchain(&(wr_worker_settings){0}),
                   wr_flag_number(invocation, "--seed", 1, 0, UINT64_MAX)}};
  wr_strings paths = {0};
  wr_error error;
  if (!wr_folder_collect_files(invocation->arena, folder, &paths, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  for (size_t i = 0; i < paths.count && self.written.count < limit; i++)
    read_source(&self, paths.items[i], limit);
  if (!self.written.count)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: no C++ source there holds a valid module",
                folder);
  if (self.found > self.written.count)
    fprintf(stderr, "Left out %zu of %zu modules, which are invalid or too large.\n",
            self.found - self.written.count, self.found);
  wr_series_announce(invocation, "seed", self.written);
  return WR_EXIT_OK;
}
