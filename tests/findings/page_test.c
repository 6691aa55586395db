#include "tests/findings/records/page.h"
#include "tests/support/test.h"

WR_TEST(the_page_lists_the_records_as_they_are) {
  wr_error error;
  const char *wanted = wr_findings_page(arena, wr_test_source_path(arena, "."), &error);
  if (!wanted) fail_msg("%s", error.message);
  if (strcmp(wanted, wr_test_read_text(arena, wr_test_source_path(arena, WR_FINDINGS_PAGE))) != 0)
    fail_msg(WR_FINDINGS_PAGE " is out of date: run 'scripts/findings page'");
}
