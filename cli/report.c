#include "cli/command.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "triage/reporting.h"

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  const char *folder = invocation->operands.items[0];
  if (!wr_folder_exists(wr_path_join(arena, folder, WR_FINDINGS_FOLDER)) &&
      !wr_file_exists(wr_path_join(arena, folder, "stats.json")))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "%s: not the --out folder of 'fuzz' or 'triage': it has no findings/ or stats.json",
                folder);
  wr_error error;
  if (!wr_reporting_write(folder, &error))
    wr_cli_fail(invocation, WR_EXIT_INTERNAL, "%s", error.message);

  wr_store_entries findings = wr_store_list(arena, folder);
  const char *page = wr_path_join(arena, folder, "report.html");
  if (wr_flag_given(invocation, "--json")) {
    cJSON *json = cJSON_CreateObject();
    wr_json_add_text(json, "report", page);
    cJSON_AddItemToObject(json, "findings", wr_reporting_json(findings));
    wr_json_print(json);
  } else {
    wr_reporting_print_table(stdout, findings);
    printf("wrote %s\n", page);
  }
  return WR_EXIT_OK;
}

const wr_subcommand wr_subcommand_report = {
    .name = "report",
    .usage = "DIR",
    .summary = "write DIR/report.html and each finding's report.md again, and list the findings",
    .flag_groups = WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
