// Every record fails as it says with the linked tools, and only in the releases that it names.
#include "core/base/file.h"
#include "core/case/message.h"
#include "core/judge/judge.h"
#include "core/tools/described/compiler.h"
#include "tests/findings/records/rules.h"
#include "tests/support/fake.h"
#include "triage/records/record.h"

// Those that scripts/findings tries. Of another release a record says nothing.
static bool linked_release_was_tried(void) {
  return wr_test_toolchain_is("2023.1") || wr_test_toolchain_is("2025.1") ||
         wr_test_toolchain_is("2026.4");
}

static bool replays(wr_arena *arena, const wr_record *record) {
  const wr_verdict *verdict = wr_record_replay(arena, record, NULL);
  const char *release =
      wr_record_release(arena, record, wr_toolchain_version(arena, &(wr_toolchain){0}));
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
  if (!wr_records_read_all_cases(arena, wr_test_source_path(arena, folder), &records, &error))
    fail_msg("%s", error.message);
  size_t failures = 0;
  WR_FOREACH(record, &records) failures += !replays(arena, record);
  print_message("%zu cases replayed with %s\n", records.count,
                wr_toolchain_version(arena, &(wr_toolchain){0}));
  assert_int_equal(failures, 0);
}

WR_TEST(miscompiles_replay) { replay_folder(arena, "tests/findings/miscompiles"); }
WR_TEST(other_failures_of_spirv_tools_replay) {
  replay_folder(arena, "tests/findings/spirv-tools");
}
WR_TEST(fixed_bugs_replay) { replay_folder(arena, "tests/findings/fixed"); }
WR_TEST(failed_assertions_replay) { replay_folder(arena, "tests/findings/assertions"); }
WR_TEST(failures_of_glslang_replay) { replay_folder(arena, "tests/findings/glslang"); }

// The records of a program that cannot tell its version must hold for Debian 12's.
static bool has_release_installed(wr_arena *arena, const wr_record *record) {
  const wr_compiler *compiler = wr_compiler_find(arena, record->test_case->compiler, NULL);
  if (!compiler->device && !compiler->version_command.count)
    return wr_compiler_check(compiler, NULL);
  return !strcmp(record->releases, wr_installed_release(arena, compiler->name));
}

// They are the same in every build, so one is enough. No test installs these compilers.
WR_TEST(failures_of_other_compilers_replay_where_their_release_is_installed) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  wr_records records = {0};
  assert_true(wr_records_read_all_cases(
      arena, wr_test_source_path(arena, "tests/findings/compilers"), &records, NULL));
  size_t tried = 0, failures = 0;
  WR_FOREACH(record, &records) {
    if (!has_release_installed(arena, record)) continue;
    const wr_verdict *verdict = wr_record_replay(arena, record, NULL);
    tried++;
    if (wr_record_matches(arena, record, verdict)) continue;
    print_error("%s: no %s, but: %s\n", record->path, record->kind, verdict->reason);
    failures++;
  }
  print_message("%zu of %zu records have their release installed\n", tried, records.count);
  assert_int_equal(failures, 0);
  if (!tried) skip();
}

WR_TEST(every_record_has_its_reach_and_none_would_be_refused) {
  wr_records records = {0};
  assert_true(wr_records_read_all_cases(arena, wr_test_source_path(arena, "tests/findings"),
                                        &records, NULL));
  size_t failures = 0;
  WR_FOREACH(record, &records) {
    const wr_case *test_case = wr_record_case(arena, record);
    const char *objection = !*record->cause ? "it is a further case of no record"
                            : !record->reach && !record->is_further ? "it has no reach"
                            : test_case ? wr_record_objection(arena, test_case)
                                        : NULL;
    if (objection) print_error("%s: %s\n", record->name, objection);
    failures += objection != NULL;
  }
  assert_true(records.count > 0);
  assert_int_equal(failures, 0);
}

WR_TEST(a_shader_that_is_undefined_on_its_only_path_is_refused) {
  assert_null(wr_record_objection(arena, wr_fake_case(arena, "OpIAdd", "--ccp")));
  wr_case *test_case = wr_fake_case(arena, "OpIAdd", "--ccp");
  const char *text = wr_test_disassemble(arena, wr_case_words(test_case));
  wr_case_set_words(test_case, wr_test_assemble(arena, wr_test_replace(arena, text, "OpReturn",
                                                                       "OpUnreachable")));
  assert_non_null(wr_record_objection(arena, test_case));
}

WR_TEST(plain_glsl_shows_three_records_under_a_recipe_as_they_say) {
  wr_records records = {0};
  assert_true(wr_records_read(arena, wr_test_source_path(arena, "tests/findings"), &records, NULL));
  size_t count = 0;
  WR_FOREACH(record, &records) {
    const char *path = wr_test_source_path(
        arena, wr_arena_format(arena, "tests/triage/workflow/plain-glsl/%s.comp", record->name));
    if (!wr_file_exists(path)) continue;
    assert_true(wr_strings_contain(wr_string_split(arena, record->reach, " "), "-O"));
    assert_string_equal(record->source, "glsl");
    wr_process_result result =
        WR_RUN_WRINGER("check", path, "--toolchain", wr_test_newest_toolchain(arena));
    assert_exit(result, 1);
    assert_contains(result.output, wr_arena_format(arena, "%s in ", record->kind));
    count++;
  }
  assert_int_equal(count, 3);
}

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

  wr_record record = {.cause = "a: b",
                      .kind = "crash",
                      .culprit = "glslang",
                      .releases = "16.6.0",
                      .test_case = test_case},
            again;
  assert_true(wr_record_parse(arena, wr_record_print(arena, &record, false), &again, NULL));
  assert_string_equal(again.cause, record.cause);
  assert_true(wr_bytes_equal(wr_case_encode(arena, wr_record_case(arena, &again)),
                             wr_case_encode(arena, test_case)));
}
