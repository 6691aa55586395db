#include "tests/findings/records/page.h"

#include "core/base/file.h"
#include "core/base/text.h"

static const char MARKER[] = "<!-- scripts/findings writes the rest. -->\n";

static const struct {
  const char *folder, *heading;
} SECTIONS[] = {
    {"tests/findings/miscompiles", "Wrong code from SPIRV-Tools"},
    {"tests/findings/spirv-tools", "Other failures of SPIRV-Tools"},
    {"tests/findings/glslang", "glslang's HLSL front end"},
    {"tests/findings/compilers", "Other compilers"},
};

// A bar would end the cell, even between backticks.
static void append_cell(wr_text *text, const char *cell) {
  for (; *cell; cell++) wr_text_format(text, *cell == '|' ? "\\%c" : "%c", *cell);
}

static const char *describe_reach(wr_arena *arena, const wr_record *record) {
  if (!record->reach || !strcmp(record->reach, "none")) return record->source ? "from source" : "";
  return wr_arena_format(arena, "`%s`%s", record->reach, record->source ? ", from source" : "");
}

static const char *row_of(wr_arena *arena, const char *folder, const wr_record *record) {
  wr_text row = {.arena = arena};
  wr_text_format(&row, "| `%s` | [%s](../%s/%s) | ",
                 record->at_fault ? record->at_fault : record->culprit, record->kind, folder,
                 wr_path_name(record->path));
  append_cell(&row, record->cause);
  wr_text_format(&row, " | %s | %s |\n", record->releases, describe_reach(arena, record));
  return wr_text_string(&row);
}

static void append_table(wr_text *page, const char *folder, const wr_records *records) {
  wr_strings rows = {0};
  size_t miscompiles = 0;
  WR_FOREACH(record, records) {
    WR_PUSH(page->arena, &rows, row_of(page->arena, folder, record));
    miscompiles += !strcmp(record->kind, "miscompile");
  }
  wr_strings_sort(rows);
  wr_text_format(page, "Causes: %zu. Miscompiles among them: %zu.\n\n", rows.count, miscompiles);
  wr_text_append(page,
                 "| Pass or tool | Kind | Cause | Releases | Reach |\n|---|---|---|---|---|\n");
  WR_FOREACH(row, &rows) wr_text_append(page, *row);
}

const char *wr_findings_page(wr_arena *arena, const char *root, wr_error *error) {
  wr_bytes contents;
  if (!wr_file_read(arena, wr_path_join(arena, root, WR_FINDINGS_PAGE), &contents, error))
    return NULL;
  const char *old = (const char *)contents.data, *marker = strstr(old, MARKER);
  if (!marker) return WR_FAIL_NULL(error, WR_FINDINGS_PAGE ": it lacks the line %s", MARKER);
  wr_text page = {.arena = arena};
  wr_text_append_span(&page, old, (size_t)(marker - old) + strlen(MARKER));
  for (size_t i = 0; i < WR_COUNT_OF(SECTIONS); i++) {
    wr_records records = {0};
    if (!wr_records_read(arena, wr_path_join(arena, root, SECTIONS[i].folder), &records, error))
      return NULL;
    wr_text_format(&page, "\n## %s\n\n", SECTIONS[i].heading);
    append_table(&page, SECTIONS[i].folder, &records);
  }
  return wr_text_string(&page);
}
