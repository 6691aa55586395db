#include "triage/summary.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "triage/causes/cause.h"
#include "triage/json.h"

enum { MOST_LISTED = 8, FEWEST_GRAVE_LISTED = 2, LONGEST_TITLE = 92 };

static const char *shorten(wr_arena *arena, const char *text) {
  if (strlen(text) > LONGEST_TITLE)
    text = wr_arena_format(arena, "%.*s...", LONGEST_TITLE - 3, text);
  return wr_string_printable_line(arena, text);
}

static void print_finding(FILE *stream, const wr_store_entry *finding) {
  WR_SCOPED_ARENA(arena);
  wr_strings notes = {0};
  WR_PUSH(&arena, &notes, finding->id);
  if (*finding->known_as)
    WR_PUSH(&arena, &notes, wr_arena_format(&arena, "record %s", finding->known_as));
  if (*finding->url) WR_PUSH(&arena, &notes, finding->url);
  if (*finding->came_back && !*finding->fixed) WR_PUSH(&arena, &notes, "back after a fix");
  if (finding->reach.count)
    WR_PUSH(&arena, &notes,
            wr_arena_format(&arena, "under %s", wr_strings_join(&arena, finding->reach, " ")));
  if (!*finding->confirmed_by && !*finding->fixed) WR_PUSH(&arena, &notes, "UNCONFIRMED");
  fprintf(stream, "%-7s %s\n        %s\n", wr_string_printable_line(&arena, finding->status),
          shorten(&arena, finding->title),
          wr_string_printable_line(&arena, wr_strings_join(&arena, notes, ", ")));
  if (*finding->releases)
    fprintf(stream, "        %s\n", wr_string_printable_line(&arena, finding->releases));
}

void wr_summary_print_list(FILE *stream, const char *heading, wr_store_entries findings) {
  if (findings.count) fprintf(stream, "%s\n", heading);
  WR_FOREACH(finding, &findings) print_finding(stream, finding);
}

static const char *label_of(const wr_store_entry *finding) {
  return *finding->fixed          ? "fixed"
         : *finding->excuse       ? "suppressed or in the baseline"
         : *finding->duplicate_of ? "marked as duplicates"
                                  : finding->status;
}

static const char *count_labels(wr_arena *arena, wr_store_entries findings, wr_strings labels) {
  wr_strings parts = {0};
  WR_FOREACH(label, &labels) {
    size_t count = 0;
    WR_FOREACH(finding, &findings) count += !strcmp(label_of(finding), *label);
    if (count) WR_PUSH(arena, &parts, wr_arena_format(arena, "%zu %s", count, *label));
  }
  return wr_strings_join(arena, parts, ", ");
}

static void print_counts(FILE *stream, wr_store_entries findings, size_t open_count) {
  WR_SCOPED_ARENA(arena);
  size_t reached = 0;
  WR_FOREACH(finding, &findings) reached += wr_entry_is_open(finding) && finding->reach.count;
  const char *open =
      count_labels(&arena, findings, WR_STRINGS("new", "known", "filed", "wontfix", "invalid"));
  const char *closed =
      count_labels(&arena, findings,
                   WR_STRINGS("fixed", "suppressed or in the baseline", "marked as duplicates"));
  fprintf(stream, "%zu finding%s%s%s", open_count, open_count == 1 ? "" : "s", *open ? ": " : "",
          open);
  if (reached) fprintf(stream, "; %zu under a recipe", reached);
  fprintf(stream, "%s%s.\n", *closed ? ". Not counted: " : "", closed);
}

void wr_summary_print(FILE *stream, const char *folder, wr_store_entries findings, bool lists_all) {
  WR_SCOPED_ARENA(arena);
  wr_store_entries fresh = {0}, others = {0};
  WR_FOREACH(finding, &findings) {
    if (wr_entry_is_open(finding))
      WR_PUSH(&arena, wr_entry_is_new(finding) ? &fresh : &others, *finding);
  }
  size_t count = fresh.count + others.count, room = lists_all ? count : MOST_LISTED;
  print_counts(stream, findings, count);
  if (!count) return;
  fresh.count = WR_MIN(fresh.count, room - WR_MIN(others.count, FEWEST_GRAVE_LISTED));
  others.count = WR_MIN(others.count, room - fresh.count);
  WR_FOREACH(finding, &fresh) print_finding(stream, finding);
  WR_FOREACH(finding, &others) print_finding(stream, finding);
  folder = wr_string_printable_line(&arena, folder);
  if (fresh.count + others.count < count)
    fprintf(stream, "%zu more: 'wringer report %s --all' lists them.\n",
            count - fresh.count - others.count, wr_string_shell_quote(&arena, folder));
  fprintf(stream, "Each has its report in %s/ID/report.md.\n",
          wr_path_join(&arena, folder, WR_FINDINGS_FOLDER));
}

void wr_summary_add_json(cJSON *json, wr_store_entries findings) {
  cJSON *open = cJSON_AddArrayToObject(json, "findings");
  cJSON *fixed = cJSON_AddArrayToObject(json, "fixed");
  WR_FOREACH(finding, &findings) {
    if (!wr_entry_is_open(finding) && !*finding->fixed) continue;
    cJSON *item = wr_json_append_object(*finding->fixed ? fixed : open);
#define ADD(name) wr_json_add_text(item, #name, finding->name)
    ADD(id), ADD(kind), ADD(culprit), ADD(signature), ADD(confirmed_by), ADD(folder), ADD(title);
    ADD(status), ADD(known_as), ADD(url), ADD(first_seen), ADD(last_seen);
#undef ADD
    wr_json_add_texts(item, "reach", finding->reach);
    cJSON_AddNumberToObject(item, "size", (double)finding->size);
    cJSON_AddNumberToObject(item, "cases", (double)finding->case_count);
  }
}
