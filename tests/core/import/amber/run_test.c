#include "core/import/amber/run.h"

#include "core/base/file.h"
#include "core/case/message.h"
#include "tests/support/test.h"

enum { STEP_LIMIT = 10000000 };

static const char *sample(wr_arena *arena, const char *name) {
  return wr_test_source_path(arena, wr_path_join(arena, "tests/core/import/amber", name));
}

static wr_amber_result run_text(wr_arena *arena, const char *path, const char *text) {
  wr_error error;
  const wr_amber_script *script = wr_amber_parse(arena, path, text, &error);
  if (script) return wr_amber_run(arena, script, &(wr_amber_options){.run.step_limit = STEP_LIMIT});
  return (wr_amber_result){wr_import_exit_status(&error),
                           .reason = wr_arena_string(arena, error.message)};
}

static wr_amber_result run_changed(wr_arena *arena, const char *name, const char *old,
                                   const char *new) {
  const char *path = sample(arena, name);
  return run_text(arena, path, wr_test_replace(arena, wr_test_read_text(arena, path), old, new));
}

WR_TEST(both_syntaxes_run) {
  wr_amber_result result = run_changed(arena, "features.amber", "", "");
  assert_string_equal(result.reason, "");
  assert_int_equal(result.status, WR_EXIT_OK);
  assert_int_equal(result.met_count, 9);
  result = run_changed(arena, "features.vkscript", "", "");
  assert_int_equal(result.status, WR_EXIT_OK);
  assert_int_equal(result.met_count, 3);
}

WR_TEST(every_kind_of_expectation_can_fail) {
  static const struct {
    const char *name, *old, *new, *failure;
  } rows[] = {
      {"features.amber", "16 32 42", "16 32 43", "snapshot, byte 8: expected 43, but it is 42"},
      {"features.amber", "TOLERANCE 0.6", "TOLERANCE 0.5", "root mean square error 0.57"},
      {"features.amber", "GT 31 41", "GT 31 42", "byte 8: expected > 42, but it is 42"},
      {"features.amber", "GT 31 41", "GT 31 41 0", "value 3 lies beyond its 12 bytes"},
      {"features.amber", "LT -9007199254740992", "LT -9007199254740993", "wide, byte 0"},
      {"features.amber", "1% EQ", "0.5% EQ", "but it is 5.25"},
      {"features.amber", "SIZE 1 1", "SIZE 1 2", "picture, byte 12: expected 255, but it is 0"},
      {"features.vkscript", "== 2 1", "!= 0 1", "23: 0:3, byte 4: expected != 1"},
      {"features.vkscript", "1.4 2.1", "1.4 2.4", "0:3, byte 4"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_amber_result result = run_changed(arena, rows[i].name, rows[i].old, rows[i].new);
    assert_int_equal(result.status, WR_EXIT_FINDING);
    assert_int_equal(result.failures.count, 1);
    assert_contains(result.failures.items[0], rows[i].failure);
  }
}

WR_TEST(what_cannot_be_known_is_neither_met_nor_failed) {
  static const struct {
    const char *old, *new, *reason;
  } rows[] = {
      {"count += step;", "uint nothing; count = nothing;", "but it is undefined"},
      {"count += step;", "count /= unused;", "division by zero"},
      {"count += step;", "while (step > 0) count++;", "steps"},
      {"compute 1 1 1", "draw rect 0 0 1 1", "22:1: unsupported: a graphics command"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_amber_result result = run_changed(arena, "features.vkscript", rows[i].old, rows[i].new);
    assert_int_equal(result.status, WR_EXIT_INCONCLUSIVE);
    assert_contains(result.reason, rows[i].reason);
  }
}

WR_TEST(errors_name_the_line_and_the_column) {
  static const struct {
    const char *text, *reason;
  } rows[] = {
      {"#!amber\nBUFFER b DATA_TYPE int32 DATA\n1 2.5\nEND", "3:3: expected an integer, not '2.5'"},
      {"BUFFER b DATA_TYPE vec5<float> DATA END", "1:20: expected a type"},
      {"BUFFER b DATA_TYPE float DATA 1", "expected END before the end of the file"},
      {"BUFFER b DATA_TYPE double SIZE 4000000000 FILL 1", "the limit of 64 MiB"},
      {"IMAGE b DATA_TYPE float WIDTH 65536 HEIGHT 65536 DEPTH 65536 FILL 1",
       "the limit of 64 MiB"},
      {"BUFFER b DATA_TYPE float SIZE 1 FILE TEXT absent.txt", "absent.txt: cannot open"},
      {"\nEXPECT b IDX 0 EQ 1", "2:8: no buffer is named 'b'"},
      {"SHADER compute s GLSL\nvoid main(\nEND\nPIPELINE compute p\nATTACH s\nEND\nRUN p 1 1 1",
       "1: in shader 's': "},
      {"[compute shader]\n[test]\nssbo 0 subdata vec2 0 1 2 3", "no multiple of the type's 2"},
      {"[compute shader]\n[test]\nssbo 0 subdata int 4000000000 1", "the limit of 64 MiB"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_amber_result result = run_text(arena, "script", rows[i].text);
    assert_contains(result.reason, rows[i].reason);
    assert_int_equal(result.status, WR_EXIT_BAD_INPUT);
  }
}

WR_TEST(pixels_beyond_a_copy_of_smaller_texels_are_not_read) {
  wr_amber_result result = run_text(arena, "script",
                                    "IMAGE small FORMAT R8_UNORM WIDTH 1024 HEIGHT 1024 FILL 0\n"
                                    "BUFFER large FORMAT R64G64B64A64_SFLOAT\nCOPY small TO large\n"
                                    "EXPECT large IDX 1023 1023 SIZE 1 1 EQ_RGB 0 0 0\n");
  assert_int_equal(result.failures.count, 1);
  assert_contains(result.failures.items[0], "outside the image");
}

WR_TEST(a_long_repetition_stops_at_the_step_limit) {
  wr_amber_result result =
      run_text(arena, "script",
               "BUFFER b DATA_TYPE int8 DATA 1 END\nREPEAT 4000000000\nEXPECT b IDX 0 EQ 1\nEND\n");
  assert_int_equal(result.run_status, WR_RUN_STEP_LIMIT);
}

WR_TEST(a_script_cut_short_anywhere_is_parsed_or_refused_with_a_place) {
  static const char *const names[] = {"features.amber", "features.vkscript"};
  for (size_t i = 0; i < WR_COUNT_OF(names); i++) {
    const char *text = wr_test_read_text(arena, sample(arena, names[i]));
    for (size_t length = 0; text[length]; length++) {
      WR_SCOPED_ARENA(scratch);
      wr_error error;
      if (!wr_amber_parse(&scratch, "script", wr_arena_substring(&scratch, text, length), &error))
        assert_in_range(error.message[0], '1', '9');
    }
  }
}

WR_TEST(a_script_is_a_case_with_an_input_for_each_dispatch) {
  const char *path = sample(arena, "features.amber");
  bool has_passes = false;
  wr_case *first = wr_import_file(arena, path, &(wr_import_options){0}, &has_passes, NULL);
  assert_true(has_passes);
  assert_int_equal(first->n_inputs, 2);
  const wr_resource *numbers = wr_input_find(first->inputs[1], WR_RESOURCE(BUFFER), 0, 0, 0);
  assert_true(wr_words_equal(wr_field_words(numbers->data), WR_WORDS(13, 29, 42)));
  wr_case *second =
      wr_import_file(arena, path, &(wr_import_options){.entry_point = "scale"}, &has_passes, NULL);
  assert_false(has_passes);
  assert_non_null(wr_input_find(second->inputs[1], WR_RESOURCE(SPECIALIZATION), 0, 4, 0));
}

// A few scripts name a file that the set lacks, or a capability that the tools do not know. The
// newest validator also refuses those that leave their version of SPIR-V to the test harness.
static size_t count_passing(wr_arena *arena, const char *folder) {
  wr_test_rows rows = wr_test_read_table(arena, wr_path_join(arena, folder, "INDEX.tsv"));
  size_t passing = 0;
  WR_FOREACH(row, &rows) {
    WR_SCOPED_ARENA(scratch);
    const char *path = wr_path_join(&scratch, folder, row->items[0]);
    wr_amber_result result = run_text(&scratch, path, wr_test_read_text(&scratch, path));
    if (result.status == WR_EXIT_FINDING) fail_msg("%s:%s", path, result.failures.items[0]);
    if (result.status == WR_EXIT_BAD_INPUT && strcmp(row->items[2], "no-build") &&
        !strstr(result.reason, "requires SPIR-V version"))
      assert_contains(result.reason, "cannot open");
    passing += result.status == WR_EXIT_OK && result.met_count && !strcmp(row->items[2], "valid");
  }
  return passing;
}

WR_TEST(the_conformance_suites_scripts_pass_and_none_fails) {
  size_t least = wr_test_toolchain_is("2026.4") ? 196 : 200;
  assert_in_range(count_passing(arena, wr_test_shared_path(arena, "data/vk-gl-cts")), least, 209);
}

WR_TEST(ambers_own_scripts_pass_and_none_fails) {
  assert_in_range(count_passing(arena, wr_test_shared_path(arena, "data/amber")), 60, 76);
}
