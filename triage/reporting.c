#include "triage/reporting.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/tools/installation.h"

enum { PYTHON_TIMEOUT_SECONDS = 300 };

static const char *python_program(void) {
  const char *chosen = getenv("WRINGER_PYTHON");
  if (chosen && *chosen) return chosen;
  if (wr_file_exists(WRINGER_PYTHON)) return WRINGER_PYTHON;
  return wr_file_exists("/usr/bin/python3") ? "/usr/bin/python3" : "python3";
}

static bool run_python(const char *job, const char *folder, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *package = wr_installation_find(&arena, "reports");
  if (!package) return WR_FAIL(error, "cannot write reports: share/wringer/reports is missing");
  // `-m` looks in the working folder first, so that must not be one with a user's files.
  wr_command command = {.arguments = WR_STRINGS(python_program(), "-B", "-m", "reports", job,
                                                wr_path_absolute(&arena, folder)),
                        .folder = wr_path_folder(&arena, package),
                        .timeout_seconds = PYTHON_TIMEOUT_SECONDS};
  wr_process_result result;
  if (wr_process_run(&arena, &command, &result, error)) {
    if (!result.exit_status) return true;
    wr_strings lines = wr_string_split(&arena, result.errors, "\n");
    wr_error_set(error, "%s", lines.count ? lines.items[lines.count - 1] : "Python failed");
  }
  wr_error_locate(error, "cannot write the reports of %s", folder);
  return false;
}

bool wr_reporting_write(const char *folder, wr_error *error) {
  return run_python("all", folder, error);
}

bool wr_reporting_write_markdown(const char *finding_folder, wr_error *error) {
  return run_python("finding", finding_folder, error);
}
