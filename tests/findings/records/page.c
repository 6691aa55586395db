#include "tests/findings/records/page.h"

#include "core/base/file.h"
#include "core/base/text.h"

static const char MARKER[] = "<!-- scripts/findings writes the rest. -->\n";

static const struct {
  const char *folder, *title;
} FOLDERS[] = {
    {"miscompiles", "Wrong code from SPIRV-Tools"},
    {"spirv-tools", "Its other failures"},
    {"assertions", "Its failures that only assertions show"},
    {"fixed", "Its bugs that have been fixed"},
    {"glslang", "glslang's HLSL front end, which is deprecated"},
    {"compilers", "Other compilers"},
};
enum {
  MISCOMPILES,
  OTHER_FAILURES,
  FOLDER_COUNT = WR_COUNT_OF(FOLDERS),
  COMPILERS = FOLDER_COUNT - 1
};

static bool has_reach(const wr_record *record) {
  return record->reach && strcmp(record->reach, "none");
}

static const char *culprit_of(const wr_record *record) {
  return record->at_fault ? record->at_fault : record->culprit;
}

static const char *link_to(wr_arena *arena, size_t folder, const wr_record *record) {
  return wr_arena_format(arena, "[%s](../tests/findings/%s/%s)", record->name,
                         FOLDERS[folder].folder, wr_path_name(record->path));
}

static void append_counts(wr_text *page, const wr_records *folders) {
  wr_text_append(page, "\n## Counts\n\n| Records | Causes | Miscompiles | Under a recipe | By "
                       "reading |\n|---|--:|--:|--:|--:|\n");
  for (size_t i = 0; i < FOLDER_COUNT; i++) {
    size_t miscompiles = 0, reached = 0, read = 0;
    WR_FOREACH(record, &folders[i]) {
      miscompiles += !strcmp(record->kind, "miscompile");
      reached += has_reach(record);
      read += record->found_by != NULL;
    }
    wr_text_format(page, "| %s (`%s/`) | %zu | %zu | %s | %zu |\n", FOLDERS[i].title,
                   FOLDERS[i].folder, folders[i].count, miscompiles,
                   i <= OTHER_FAILURES ? wr_arena_format(page->arena, "%zu", reached) : "", read);
  }
}

static bool shows_from_source(const wr_record *record) {
  return has_reach(record) && record->source;
}
static bool shows_only_from_modules(const wr_record *record) {
  return has_reach(record) && !record->source;
}
static bool is_miscompile(const wr_record *record) { return !strcmp(record->kind, "miscompile"); }

// A line for each culprit, with those of its records that are wanted.
static void append_names(wr_text *page, const char *heading, const wr_records *folders,
                         size_t folder, bool (*is_wanted)(const wr_record *)) {
  wr_strings culprits = {0};
  WR_FOREACH(record, &folders[folder]) {
    if (is_wanted(record)) wr_strings_add_once(page->arena, &culprits, culprit_of(record));
  }
  wr_strings_sort(culprits);
  wr_text_format(page, "\n## %s\n\n", heading);
  WR_FOREACH(culprit, &culprits) {
    wr_strings links = {0};
    WR_FOREACH(record, &folders[folder]) {
      if (is_wanted(record) && !strcmp(culprit_of(record), *culprit))
        WR_PUSH(page->arena, &links, link_to(page->arena, folder, record));
    }
    wr_text_format(page, "- `%s`: %s\n", *culprit, wr_strings_join(page->arena, links, ", "));
  }
}

const char *wr_findings_page(wr_arena *arena, const char *root, wr_error *error) {
  wr_bytes contents;
  if (!wr_file_read(arena, wr_path_join(arena, root, WR_FINDINGS_PAGE), &contents, error))
    return NULL;
  const char *old = (const char *)contents.data, *marker = strstr(old, MARKER);
  if (!marker) return WR_FAIL_NULL(error, WR_FINDINGS_PAGE ": it lacks the line %s", MARKER);
  wr_text page = {.arena = arena};
  wr_text_append_span(&page, old, (size_t)(marker - old) + strlen(MARKER));
  wr_records folders[FOLDER_COUNT] = {0};
  for (size_t i = 0; i < FOLDER_COUNT; i++) {
    const char *path = wr_arena_format(arena, "%s/tests/findings/%s", root, FOLDERS[i].folder);
    if (!wr_records_read(arena, path, &folders[i], error)) return NULL;
  }
  append_counts(&page, folders);
  append_names(&page, "Wrong code under a recipe, from GLSL or HLSL", folders, MISCOMPILES,
               shows_from_source);
  append_names(&page, "Wrong code under a recipe, from other SPIR-V", folders, MISCOMPILES,
               shows_only_from_modules);
  append_names(&page, "Other failures under a recipe", folders, OTHER_FAILURES, has_reach);
  append_names(&page, "Wrong code from other compilers", folders, COMPILERS, is_miscompile);
  return wr_text_string(&page);
}
