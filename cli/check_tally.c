#include "cli/check_tally.h"

#include "cli/output.h"

static const struct {
  wr_outcome outcome;
  const char *one, *several;
} WORST_FIRST[] = {
    {WR_OUTCOME(INTERNAL_ERROR), "error of wringer's own", "errors of wringer's own"},
    {WR_OUTCOME(FINDING), "finding", "findings"},
    {WR_OUTCOME(BAD_INPUT), "bad input", "bad inputs"},
    {WR_OUTCOME(INCONCLUSIVE), "inconclusive", "inconclusive"},
    {WR_OUTCOME(OK), "ok", "ok"},
};

bool wr_outcome_is_worse(wr_outcome outcome, wr_outcome other) {
  for (size_t i = 0; i < WR_COUNT_OF(WORST_FIRST) && WORST_FIRST[i].outcome != other; i++) {
    if (WORST_FIRST[i].outcome == outcome) return true;
  }
  return false;
}

static void erase_progress(const wr_tally *tally) {
  if (tally->shows_progress) fputs("\r\033[K", stderr);
}

void wr_tally_progress(void *context, size_t finished) {
  const wr_tally *tally = context;
  if (!tally->shows_progress) return;
  erase_progress(tally);
  fprintf(stderr, "%zu of %zu files, %zu not ok", finished, tally->total,
          tally->judged - tally->counts[WR_OUTCOME(OK)]);
}

void wr_tally_begin(wr_tally *tally) {
  if (tally->wants_json) fputs("{\"files\":[", stdout);
}

static void print_line(wr_check_item item, const wr_file_report *report) {
  WR_SCOPED_ARENA(arena);
  const char *headline = report->headline, *prefix = wr_arena_format(&arena, "%s: ", item.name);
  if (wr_string_starts_with(headline, prefix)) headline += strlen(prefix);
  puts(wr_string_printable_line(&arena, wr_arena_format(&arena, "%s%s: %s", prefix,
                                                        wr_outcome_name(&arena, report->outcome),
                                                        headline)));
}

bool wr_tally_report(void *context, wr_check_item item, const wr_file_report *report) {
  wr_tally *tally = context;
  if (*report->passed_over) {
    item.passed_over = wr_arena_string(tally->arena, report->passed_over);
    WR_PUSH(tally->arena, &tally->passed_over, item);
    return true;
  }
  erase_progress(tally);
  if (tally->wants_json)
    printf("%s\n%s", tally->judged ? "," : "", report->json);
  else if (report->outcome != WR_OUTCOME(OK))
    print_line(item, report);
  tally->judged++;
  tally->counts[report->outcome]++;
  if (tally->junit) wr_junit_add(tally->junit, item.name, report);
  return !fflush(stdout);
}

static void end_json(const wr_tally *tally, const char *error) {
  cJSON *rest = cJSON_CreateObject(), *passed_over = cJSON_AddArrayToObject(rest, "passed_over");
  WR_FOREACH(item, &tally->passed_over) {
    cJSON *file = wr_json_append_object(passed_over);
    wr_json_add_text(file, "file", item->name);
    wr_json_add_text(file, "reason", item->passed_over);
  }
  cJSON *counts = cJSON_AddObjectToObject(rest, "counts");
  for (size_t i = WR_COUNT_OF(WORST_FIRST); i--;)
    cJSON_AddNumberToObject(counts, wr_outcome_name(tally->arena, WORST_FIRST[i].outcome),
                            (double)tally->counts[WORST_FIRST[i].outcome]);
  cJSON_AddNumberToObject(counts, "passed-over", (double)tally->passed_over.count);
  if (error) wr_json_add_text(rest, "error", error);
  printf("\n],%s\n", wr_json_line(tally->arena, rest) + strlen("{"));
}

static void print_summary(const wr_tally *tally) {
  printf("%zu shader%s:", tally->judged, tally->judged == 1 ? "" : "s");
  for (size_t i = WR_COUNT_OF(WORST_FIRST); i--;) {
    bool is_first = WORST_FIRST[i].outcome == WR_OUTCOME(OK);
    size_t count = tally->counts[WORST_FIRST[i].outcome];
    if (count || is_first)
      printf("%s %zu %s", is_first ? "" : ",", count,
             count == 1 ? WORST_FIRST[i].one : WORST_FIRST[i].several);
  }
  size_t others = tally->passed_over.count;
  if (others) printf("; %zu other file%s passed over", others, others == 1 ? "" : "s");
  putchar('\n');
}

void wr_tally_end(wr_tally *tally, const char *error) {
  erase_progress(tally);
  if (tally->wants_json)
    end_json(tally, error);
  else
    print_summary(tally);
  fflush(stdout);
  if (error) fprintf(stderr, "wringer: %s\n", wr_string_printable_line(tally->arena, error));
}

wr_outcome wr_tally_outcome(const wr_tally *tally) {
  size_t i = 0;
  while (i + 1 < WR_COUNT_OF(WORST_FIRST) && !tally->counts[WORST_FIRST[i].outcome]) i++;
  return WORST_FIRST[i].outcome;
}
