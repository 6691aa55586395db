#include "triage/reporting.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "triage/installation.h"
#include "triage/json.h"

enum { COLUMN_COUNT = 5, PYTHON_TIMEOUT_SECONDS = 300 };

typedef struct {
  const char *cells[COLUMN_COUNT];
} table_row;

static table_row row_of(wr_arena *arena, const wr_store_entry *finding) {
  const char *report = wr_path_join(arena, finding->folder, "report.md");
  char *size = wr_arena_format(arena, "%zu %s", finding->size, finding->size_unit);
  if (finding->size == 1 && wr_string_ends_with(size, "s")) size[strlen(size) - 1] = '\0';
  return (table_row){{finding->kind, finding->culprit, size,
                      *finding->confirmed_by ? finding->confirmed_by : "UNCONFIRMED",
                      wr_file_exists(report) ? report : finding->folder}};
}

static void print_row(wr_arena *arena, FILE *stream, const table_row *row, const size_t *widths) {
  for (size_t i = 0; i + 1 < COLUMN_COUNT; i++)
    fprintf(stream, "%-*s  ", (int)widths[i], wr_string_printable(arena, row->cells[i]));
  fprintf(stream, "%s\n", wr_string_printable(arena, row->cells[COLUMN_COUNT - 1]));
}

void wr_reporting_print_table(FILE *stream, wr_store_entries findings) {
  if (!findings.count) return;
  WR_SCOPED_ARENA(arena);
  table_row *rows = WR_NEW_ARRAY(&arena, table_row, findings.count + 1);
  rows[0] = (table_row){{"KIND", "PASS", "SIZE", "CONFIRMED BY", "REPORT"}};
  size_t widths[COLUMN_COUNT] = {0};
  for (size_t i = 0; i <= findings.count; i++) {
    if (i) rows[i] = row_of(&arena, &findings.items[i - 1]);
    for (size_t j = 0; j < COLUMN_COUNT; j++)
      widths[j] = WR_MAX(widths[j], strlen(rows[i].cells[j]));
  }
  for (size_t i = 0; i <= findings.count; i++) {
    print_row(&arena, stream, &rows[i], widths);
    const wr_store_entry *finding = i ? &findings.items[i - 1] : NULL;
    if (finding && !*finding->confirmed_by)
      fprintf(stream, "    unconfirmed: %s\n",
              wr_string_printable(&arena, finding->unconfirmed_reason));
    if (finding && *finding->releases)
      fprintf(stream, "    %s\n", wr_string_printable(&arena, finding->releases));
  }
}

cJSON *wr_reporting_json(wr_store_entries findings) {
  cJSON *array = cJSON_CreateArray();
  WR_FOREACH(finding, &findings) {
    cJSON *item = wr_json_append_object(array);
    wr_json_add_text(item, "id", finding->id);
    wr_json_add_text(item, "kind", finding->kind);
    wr_json_add_text(item, "culprit", finding->culprit);
    wr_json_add_text(item, "signature", finding->signature);
    wr_json_add_text(item, "confirmed_by", finding->confirmed_by);
    wr_json_add_text(item, "folder", finding->folder);
    cJSON_AddNumberToObject(item, "size", (double)finding->size);
    cJSON_AddNumberToObject(item, "cases", (double)finding->case_count);
  }
  return array;
}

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
