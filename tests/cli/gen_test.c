#include "core/base/file.h"
#include "tests/support/test.h"

static wr_bytes written(wr_arena *arena, const char *name) {
  return wr_test_read(arena, wr_test_scratch_path(arena, name));
}

WR_TEST(the_same_seed_writes_the_same_files) {
  assert_exit(WR_RUN_WRINGER("gen", "--seed", "5", "--count", "3", "--out", "first"), 0);
  assert_exit(WR_RUN_WRINGER("gen", "--seed", "5", "--count", "3", "--out", "second"), 0);
  wr_bytes last = written(arena, "first/gen-5-0002.case");
  assert_true(wr_bytes_equal(last, written(arena, "second/gen-5-0002.case")));
  assert_false(wr_bytes_equal(last, written(arena, "first/gen-5-0001.case")));
}

WR_TEST(a_portable_shader_runs_as_assembly_without_its_inputs) {
  assert_exit(WR_RUN_WRINGER("gen", "--portable", "--format", "spvasm", "--out", "made"), 0);
  wr_process_result result = WR_RUN_WRINGER("run", "made/gen-1-0000.spvasm", "--json");
  assert_exit(result, 0);
  assert_contains(result.output, "\"0:1\"");
}

WR_TEST(a_case_has_exactly_the_passes_that_were_given) {
  assert_exit(WR_RUN_WRINGER("gen", "--passes", "--loop-peeling", "--out", "made"), 0);
  wr_case *made = wr_case_decode(arena, written(arena, "made/gen-1-0000.case"), NULL);
  assert_string_equal(wr_strings_join(arena, wr_case_passes(made), " "), "--loop-peeling");
}

WR_TEST(hlsl_is_written_as_source) {
  assert_exit(WR_RUN_WRINGER("gen", "--lang", "hlsl", "--format", "hlsl", "--out", "made"), 0);
  assert_contains(wr_string_from_bytes(arena, written(arena, "made/gen-1-0000.hlsl")), "main");
}

WR_TEST(bad_usage_writes_nothing) {
  assert_exit(WR_RUN_WRINGER("gen", "--lang", "spirv", "--format", "hlsl", "--out", "made"), 2);
  assert_exit(WR_RUN_WRINGER("gen", "--kernel", "--portable", "--out", "made"), 2);
  assert_exit(WR_RUN_WRINGER("gen", "--count", "0", "--out", "made"), 2);
  assert_false(wr_folder_exists(wr_test_scratch_path(arena, "made")));
}

WR_TEST(a_shader_has_the_stage_and_environment_that_were_given) {
  wr_process_result result = WR_RUN_WRINGER("gen", "--stage", "pixel", "--target-env", "vulkan1.0",
                                            "--format", "spv", "--out", "made", "--json");
  assert_exit(result, 0);
  assert_string_equal(result.output, "{\"files\":[\"made/gen-1-0000.spv\"]}\n");
  wr_words module = wr_words_from_bytes(arena, written(arena, "made/gen-1-0000.spv"));
  assert_null(wr_test_validate(arena, module, "vulkan1.0"));
  assert_contains(wr_test_disassemble(arena, module), "OpEntryPoint Fragment");
}
