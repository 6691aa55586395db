// `wringer mark`: notes what has become of findings.
#include <stdio.h>

#include "cli/command.h"
#include "cli/known.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "triage/marking.h"
#include "triage/reporting.h"
#include "triage/store.h"

static const wr_flag FLAGS[] = {
    {"--filed", "URL", "it has been reported there"},
    {"--wontfix", NULL, "it will not be fixed"},
    {"--invalid", NULL, "it is no bug"},
    {"--duplicate-of", "ID", "it has the cause of that finding, and leaves the lists"},
    {"--apart", NULL, "undo that, or else make a finding of each of its reduced cases"},
    {"--clear", NULL, "remove its mark"},
    {0},
};

// A finding may be named by its folder, or by a start that only its id has.
static const char *find_id(const wr_invocation *invocation, const char *name) {
  wr_arena *arena = invocation->arena;
  const char *folder = invocation->operands.items[0];
  wr_strings parts = wr_string_split(arena, name, "/"), ids = wr_store_ids(arena, folder),
             found = {0};
  const char *start = parts.count ? parts.items[parts.count - 1] : "/";
  if (wr_strings_contain(ids, start)) return start;
  WR_FOREACH(id, &ids) {
    if (wr_string_starts_with(*id, start)) WR_PUSH(arena, &found, *id);
  }
  if (found.count != 1)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s finding's id starts with '%s'", folder,
                found.count ? "more than one" : "no", name);
  return found.items[0];
}

static bool mark(const wr_invocation *invocation, const wr_triage_settings *settings,
                 const char *id, wr_strings *changed, wr_error *error) {
  const char *original = wr_flag_text(invocation, "--duplicate-of", NULL);
  WR_PUSH(invocation->arena, changed, id);
  if (original)
    return wr_mark_duplicate(settings->folder, id, find_id(invocation, original), error);
  if (wr_flag_given(invocation, "--apart"))
    return wr_mark_apart(invocation->arena, settings, id, changed, error);
  return wr_mark_set(settings->folder, id,
                     wr_flag_given(invocation, "--filed")     ? WR_MARK(FILED)
                     : wr_flag_given(invocation, "--wontfix") ? WR_MARK(WONTFIX)
                     : wr_flag_given(invocation, "--invalid") ? WR_MARK(INVALID)
                                                              : WR_MARK(UNMARKED),
                     wr_flag_text(invocation, "--filed", ""), error);
}

static void print_changes(wr_arena *arena, const char *folder, wr_strings changed) {
  WR_FOREACH(id, &changed) {
    const wr_history *history = wr_history_read(arena, wr_store_path(arena, folder, *id));
    const char *state = *history->duplicate_of
                            ? wr_arena_format(arena, "duplicate of %s", history->duplicate_of)
                            : wr_history_status(arena, history);
    puts(wr_string_printable_line(arena, wr_arena_format(arena, "%s: %s", *id, state)));
  }
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  if (invocation->flags.count != 1)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "give one of --filed, --wontfix, --invalid, --duplicate-of, --apart and --clear");
  wr_triage_settings settings = {invocation->operands.items[0]};
  if (wr_flag_given(invocation, "--apart")) settings.known = wr_cli_known_with_records(invocation);
  wr_strings ids = {0}, changed = {0};
  for (size_t i = 1; i < invocation->operands.count; i++)
    WR_PUSH(arena, &ids, find_id(invocation, invocation->operands.items[i]));
  wr_error error;
  WR_FOREACH(id, &ids) {
    if (!mark(invocation, &settings, *id, &changed, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  print_changes(arena, settings.folder, changed);
  if (!wr_reporting_write(settings.folder, &error)) fprintf(stderr, "wringer: %s\n", error.message);
  return WR_EXIT_OK;
}

const wr_subcommand wr_subcommand_mark = {
    .name = "mark",
    .usage =
        "DIR ID... --filed URL | --wontfix | --invalid | --duplicate-of ID | --apart | --clear",
    .summary = "say what has become of findings",
    .description = "A marked finding is no longer new. It is new again if it comes back after it "
                   "was fixed.\nAn ID may be cut short, as long as only one starts so.",
    .examples = "triaged miscompile-unrolling --filed https://example.org/issues/1",
    .flags = FLAGS,
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
