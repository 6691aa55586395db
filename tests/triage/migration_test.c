// What the first release stored opens whole.
#include "triage/migration.h"

#include "core/base/file.h"
#include "tests/support/test.h"
#include "triage/causes/suppressions.h"
#include "triage/store.h"

WR_TEST(every_released_case_opens) {
  wr_strings paths = {0};
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "released/b5e80d7"), &paths, NULL));
  size_t count = 0;
  WR_FOREACH(path, &paths) {
    if (!strstr(*path, "/corpus/") && !wr_string_ends_with(*path, ".case")) continue;
    wr_bytes stored = wr_test_read(arena, *path);
    const wr_case *test_case = wr_case_decode(arena, stored, NULL);
    if (!test_case || !wr_bytes_equal(wr_case_encode(arena, test_case), stored))
      fail_msg("%s", *path);
    count++;
  }
  assert_true(count > 100);
}

static void assert_is_file(wr_arena *arena, const wr_case *test_case, const char *folder,
                           const char *name) {
  assert_true(wr_bytes_equal(wr_case_encode(arena, test_case),
                             wr_test_read(arena, wr_path_join(arena, folder, name))));
}

WR_TEST(every_released_finding_keeps_its_kind_its_cases_its_folder_and_its_suppression) {
  const char *folder = wr_test_shared_path(arena, "released/b5e80d7");
  wr_suppressions lines = {0};
  assert_true(wr_suppressions_read(
      arena, wr_test_shared_path(arena, "released/b5e80d7.suppressions"), &lines, NULL));
  wr_store_entries entries = wr_store_list(arena, folder);
  assert_int_equal(entries.count, lines.count);
  WR_FOREACH(entry, &entries) {
    const wr_finding *migrated = wr_store_load(arena, folder, entry->id);
    assert_non_null(migrated);
    const wr_finding *finding = wr_finding_read(arena, wr_finding_encode(arena, migrated));
    assert_int_equal(finding->format_version, WR_FINDING_FORMAT_VERSION);
    assert_string_equal(wr_kind_name(arena, wr_verdict_kind(finding->verdict)), entry->kind);
    assert_string_equal(wr_verdict_key(arena, finding->verdict), entry->key);
    assert_string_equal(wr_signature_text(arena, finding->signature), entry->signature);
    assert_string_equal(wr_cause_id(arena, finding->signature), entry->id);
    assert_string_equal(wr_suppressions_match(lines, finding->signature), entry->signature);
    assert_is_file(arena, finding->original, entry->folder, "original.case");
    assert_is_file(arena, finding->reduced, entry->folder, "reduced.case");
  }
}
