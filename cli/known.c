#include "cli/known.h"

#include <stdio.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/installation.h"

static wr_catalog *open_records(const wr_invocation *invocation) {
  const char *folder = wr_installation_find(invocation->arena, "records");
  wr_error error = {"share/wringer/records is missing"};
  wr_catalog *catalog = folder ? wr_catalog_open(invocation->arena, folder, &error) : NULL;
  if (!catalog) fprintf(stderr, "wringer: no finding can be known: %s\n", error.message);
  return catalog;
}

static void warn_of_flaws(wr_arena *arena, const wr_known *known) {
  wr_strings records = wr_catalog_names(arena, known->catalog);
  WR_FOREACH(each, &known->suppressions) {
    const char *warning = wr_suppression_warning(arena, each, records);
    if (warning)
      fprintf(stderr, "wringer: warning: %s: %s\n", wr_string_printable_line(arena, each->place),
              wr_string_printable_line(arena, warning));
  }
}

wr_known wr_cli_known(const wr_invocation *invocation) {
  wr_known known = {0};
  wr_error error;
  wr_strings paths = wr_flag_values(invocation, "--suppressions");
  WR_FOREACH(path, &paths) {
    if (!wr_suppressions_read(invocation->arena, *path, &known.suppressions, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  const char *baseline = wr_flag_text(invocation, "--baseline", NULL);
  if (baseline) known.baseline = wr_path_absolute(invocation->arena, baseline);
  if (!wr_toolchain_check(&(wr_toolchain){.prefix = known.baseline}, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  if (wr_suppressions_need_records(known.suppressions)) known.catalog = open_records(invocation);
  warn_of_flaws(invocation->arena, &known);
  return known;
}

wr_known wr_cli_known_with_records(const wr_invocation *invocation) {
  wr_known known = wr_cli_known(invocation);
  if (!wr_suppressions_need_records(known.suppressions)) known.catalog = open_records(invocation);
  return known;
}

bool wr_cli_fails_only_on_new(const wr_invocation *invocation) {
  return wr_flag_choice(invocation, "--fail-on", WR_STRINGS("any", "new"), 0);
}

void wr_cli_check_temporary_folder(const wr_invocation *invocation) {
  enum { ROOM = 1 << 16 };
  wr_arena *arena = invocation->arena;
  wr_error error;
  const char *folder = wr_folder_create_temporary(arena, &error);
  bool has_room =
      folder && wr_file_write(wr_path_join(arena, folder, "probe"),
                              (wr_bytes){WR_NEW_ARRAY(arena, uint8_t, ROOM), ROOM}, &error);
  if (folder) wr_folder_remove(folder);
  if (!has_room) wr_cli_fail(invocation, WR_EXIT_INTERNAL, "TMPDIR: %s", error.message);
}
