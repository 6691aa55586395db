// `wringer report`: writes a folder's reports again, and lists its findings.
#include "cli/command.h"
#include "cli/known.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "triage/refresh.h"
#include "triage/reporting.h"
#include "triage/store.h"
#include "triage/summary.h"

// The dates have one form, so they sort as text.
static wr_store_entries changed_since(wr_arena *arena, wr_store_entries findings, const char *date,
                                      bool are_fixed) {
  wr_store_entries changed = {0};
  WR_FOREACH(finding, &findings) {
    bool is_fresh = wr_entry_is_open(finding) && (strcmp(finding->first_seen, date) >= 0 ||
                                                  strcmp(finding->came_back, date) >= 0);
    if (are_fixed ? *finding->fixed && strcmp(finding->fixed, date) >= 0 : is_fresh)
      WR_PUSH(arena, &changed, *finding);
  }
  return changed;
}

static const char *read_date(const wr_invocation *invocation) {
  const char *text = wr_flag_text(invocation, "--since", NULL);
  double time = 0;
  if (text && !wr_history_parse_date(text, &time))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "--since: '%s' is no date like 2026-01-31 or 2026-01-31T12:00:00Z", text);
  return text ? wr_history_date(invocation->arena, WR_MAX(time, 1)) : NULL;
}

static void print(const wr_invocation *invocation, const char *folder, const char *since) {
  wr_arena *arena = invocation->arena;
  wr_store_entries findings = wr_store_list(arena, folder), fixed = {0};
  const char *page = wr_path_join(arena, folder, "report.html");
  if (since) {
    fixed = changed_since(arena, findings, since, true);
    findings = changed_since(arena, findings, since, false);
  }
  if (wr_flag_given(invocation, "--json")) {
    WR_APPEND(arena, &findings, fixed.items, fixed.count);
    cJSON *json = cJSON_CreateObject();
    wr_json_add_text(json, "report", page);
    wr_summary_add_json(json, findings);
    wr_json_print(json);
    return;
  }
  if (since) {
    printf("Since %s: %zu found, %zu fixed.\n", since, findings.count, fixed.count);
    wr_summary_print_list(stdout, "Found:", findings);
    wr_summary_print_list(stdout, "Fixed:", fixed);
  } else {
    wr_summary_print(stdout, folder, findings, wr_flag_given(invocation, "--all"));
  }
  printf("wrote %s\n", page);
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  const char *folder = invocation->operands.items[0], *since = read_date(invocation);
  if (!wr_folder_exists(wr_path_join(arena, folder, WR_FINDINGS_FOLDER)) &&
      !wr_file_exists(wr_path_join(arena, folder, "stats.json")))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "%s: not the --out folder of 'fuzz' or 'triage': it has no findings/ or stats.json",
                folder);
  wr_triage_settings settings = {folder, .known = wr_cli_known_with_records(invocation)};
  bool applies_known =
      wr_flag_given(invocation, "--suppressions") || wr_flag_given(invocation, "--baseline");
  wr_error error;
  if (!wr_refresh_repair(&settings, applies_known, &error) || !wr_reporting_write(folder, &error))
    wr_cli_fail(invocation, WR_EXIT_INTERNAL, "%s", error.message);
  print(invocation, folder, since);
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--all", NULL, "list every finding, not only what fits a screen"},
    {"--since", "DATE", "list what was found and what was fixed since then, as 2026-01-31"},
    {0},
};

const wr_subcommand wr_subcommand_report = {
    .name = "report",
    .usage = "DIR [--since DATE]",
    .summary = "write DIR/report.html and each finding's report.md again, and list the findings",
    .description = "Rebuilds the files that are damaged. What the last run on DIR suppressed stays "
                   "out of the\nlists, unless --suppressions or --baseline say otherwise.",
    .examples = "triaged --since 2026-01-31",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_KNOWN | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
