// Every record fails as it says with the linked tools, and only in the releases that it names.
#include "core/case/message.h"
#include "core/judge/judge.h"
#include "tests/findings/records/record.h"
#include "tests/support/test.h"

// Those that scripts/findings tries. Of another release a record says nothing.
static bool linked_release_was_tried(void) {
  return wr_test_toolchain_is("2023.1") || wr_test_toolchain_is("2025.1") ||
         wr_test_toolchain_is("2026.4");
}

static bool replays(wr_arena *arena, const wr_record *record) {
  const wr_verdict *verdict = wr_record_replay(arena, record, NULL);
  const char *release = wr_record_release(arena, record, NULL);
  const char *entry = strstr(record->releases, release);
  bool matches = wr_record_matches(arena, record, verdict);
  bool holds = !entry ? !matches && verdict->outcome != WR_OUTCOME(INTERNAL_ERROR)
               : entry[strlen(release)] == ' ' ? wr_verdict_is_finding(verdict)
                                               : matches;
  if (!holds)
    print_error("%s: %s in %s, but %s gives: %s: %s\n", record->path, record->kind,
                record->releases, release, wr_verdict_key(arena, verdict), verdict->reason);
  return holds;
}

static void replay_folder(wr_arena *arena, const char *folder) {
  if (!linked_release_was_tried()) skip();
  wr_records records = {0};
  wr_error error;
  if (!wr_records_read(arena, wr_test_source_path(arena, folder), &records, &error))
    fail_msg("%s", error.message);
  size_t failures = 0;
  WR_FOREACH(record, &records) failures += !replays(arena, record);
  print_message("%zu records replayed with %s\n", records.count,
                wr_toolchain_version(arena, &(wr_toolchain){0}));
  assert_int_equal(failures, 0);
}

WR_TEST(miscompiles_replay) { replay_folder(arena, "tests/findings/miscompiles"); }
WR_TEST(other_failures_of_spirv_tools_replay) {
  replay_folder(arena, "tests/findings/spirv-tools");
}
WR_TEST(failures_of_glslang_replay) { replay_folder(arena, "tests/findings/glslang"); }

WR_TEST(a_record_keeps_the_whole_case) {
  wr_case *test_case = wr_case_create(arena);
  test_case->language = WR_LANGUAGE(HLSL);
  test_case->valid_by_construction = true;
  wr_case_set_shader(test_case, wr_string_as_bytes("#include \"a.h\"\n\nvoid main() {}\n"));
  wr_strings passes = WR_STRINGS("--set-spec-const-default-value=1:2 3:4", "-O");
  wr_case_set_passes(test_case, passes);
  wr_case_attach(arena, test_case, "a.h", wr_string_as_bytes("int a;\n"));
  wr_input *input = wr_input_create(arena);
  wr_resource *image =
      wr_input_add(arena, input, WR_RESOURCE(IMAGE), 1, 2, wr_string_as_bytes("abcde"));
  WR_FIELD_APPEND(arena, image, extent, 5);
  WR_FIELD_APPEND(arena, input, workgroups, 0);
  wr_case_add_input(arena, test_case, input);

  wr_record record = {"", "a: b", "crash", "glslang", "16.6.0", test_case}, again;
  assert_true(wr_record_parse(arena, wr_record_print(arena, &record, false), &again, NULL));
  assert_string_equal(again.cause, record.cause);
  assert_true(
      wr_bytes_equal(wr_case_encode(arena, again.test_case), wr_case_encode(arena, test_case)));
}
