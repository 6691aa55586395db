#include "cli/junit.h"

#include "core/base/file.h"

// XML 1.0 has no way to write a control character, U+FFFE or U+FFFF.
static const char *escaped(wr_arena *arena, const char *plain, bool is_attribute) {
  wr_text text = {.arena = arena};
  for (const char *next = wr_string_printable(arena, plain); *next; next++) {
    if (wr_string_starts_with(next, "\xef\xbf\xbe") ||
        wr_string_starts_with(next, "\xef\xbf\xbf")) {
      wr_text_append(&text, "?");
      next += 2;
    } else if (strchr(is_attribute ? "<>&\"\t\n" : "<>&", *next)) {
      wr_text_format(&text, "&#%d;", *next);
    } else {
      wr_text_append_span(&text, next, 1);
    }
  }
  return wr_text_string(&text);
}

static const char *count_element(wr_junit *junit, wr_outcome outcome) {
  switch (outcome) {
  case WR_OUTCOME(OK): return NULL;
  case WR_OUTCOME(FINDING): junit->failures++; return "failure";
  case WR_OUTCOME(INCONCLUSIVE): junit->skipped++; return "skipped";
  default: junit->errors++; return "error";
  }
}

void wr_junit_add(wr_junit *junit, const char *name, const wr_file_report *report) {
  WR_SCOPED_ARENA(arena);
  const char *element = count_element(junit, report->outcome);
  junit->tests++;
  junit->seconds += report->seconds;
  wr_text_format(&junit->cases,
                 "    <testcase classname=\"wringer\" name=\"%s\" time=\"%.3f\"%s>\n",
                 escaped(&arena, name, true), report->seconds, element ? "" : "/");
  if (!element) return;
  wr_text_format(&junit->cases, "      <%s message=\"%s\"", element,
                 escaped(&arena, report->headline, true));
  if (report->outcome != WR_OUTCOME(INCONCLUSIVE))
    wr_text_format(&junit->cases, " type=\"%s\"",
                   *report->kind ? report->kind : wr_outcome_name(&arena, report->outcome));
  wr_text_format(&junit->cases, ">%s%s</%s>\n    </testcase>\n",
                 escaped(&arena, report->text, false), escaped(&arena, report->log, false),
                 element);
}

bool wr_junit_write(wr_junit *junit, const char *path, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *totals = wr_arena_format(
      &arena, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\"",
      junit->tests, junit->failures, junit->errors, junit->skipped, junit->seconds);
  const char *document =
      wr_arena_format(&arena,
                      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                      "  <testsuite name=\"wringer check\" %s>\n%s  </testsuite>\n</testsuites>\n",
                      totals, totals, wr_text_string(&junit->cases));
  return wr_file_write(path, wr_string_as_bytes(document), error);
}
