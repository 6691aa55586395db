// wringer tools, and the shipped compilers by their names.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/described/compiler.h"
#include "tests/support/test.h"

static wr_process_result without_compilers(wr_arena *arena, const char *arguments) {
  return wr_test_run(
      arena, WR_STRINGS("sh", "-c",
                        wr_arena_format(arena, "PATH=$PWD WRINGER_CACHE=$PWD \"$0\" %s", arguments),
                        wr_test_build_path(arena, "wringer")));
}

WR_TEST(it_lists_what_is_there_and_how_to_get_the_rest) {
  wr_process_result result = without_compilers(arena, "tools");
  assert_exit(result, 0);
  assert_contains(result.output, "tint              missing  to get it: scripts/install-compiler");
  assert_contains(result.output, "spirv-opt         found    SPIRV-Tools v20");
  assert_contains(strstr(result.output, "Vulkan devices"), "llvmpipe");
  result = WR_RUN_WRINGER("tools", "--json");
  assert_exit(result, 0);
  const char *row = strstr(result.output, "\"llvm-spirv\"");
  assert_non_null(row);
  assert_contains(wr_arena_substring(arena, row, strcspn(row, "}")), "true");
}

WR_TEST(a_missing_compiler_is_a_clear_error) {
  wr_process_result result = without_compilers(arena, "fuzz --compiler naga --out out");
  assert_exit(result, 2);
  assert_contains(result.errors,
                  "naga needs the program naga, which is not installed. To get it: cargo install");
}

WR_TEST(a_program_is_found_in_the_cache_or_with_debians_number) {
  const char *places[] = {"compilers/bin/naga", "naga-19"};
  assert_true(wr_folder_create(wr_test_scratch_path(arena, "compilers/bin"), NULL));
  for (size_t i = 0; i < WR_COUNT_OF(places); i++) {
    wr_test_write(arena, places[i], wr_string_as_bytes("#!/bin/sh\necho naga 7.7\n"));
    assert_exit(wr_test_run(arena, WR_STRINGS("chmod", "+x", places[i])), 0);
    assert_contains(without_compilers(arena, "tools").output, "found    naga 7.7");
    assert_exit(wr_test_run(arena, WR_STRINGS("rm", places[i])), 0);
  }
}

WR_TEST(a_limit_that_a_compiler_admits_is_no_bug) {
  const char *rows[][3] = {
      {"tint", wr_test_shader_path(arena, "double"),
       "echo error: barrier must only be called from uniform control flow; exit 1"},
      {"llvm-spirv", wr_test_source_path(arena, "tests/cli/triple_kernel.spvasm"),
       "[ $1 = -r ] && exit; echo Feature requires the following SPIR-V extension; exit 18"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_test_write(arena, rows[i][0],
                  wr_string_as_bytes(wr_arena_format(arena, "#!/bin/sh\n%s\n", rows[i][2])));
    assert_exit(wr_test_run(arena, WR_STRINGS("chmod", "+x", rows[i][0])), 0);
    wr_process_result result = without_compilers(
        arena, wr_arena_format(arena, "check '%s' --compiler %s", rows[i][1], rows[i][0]));
    assert_exit(result, 3);
    assert_contains(result.output, " declined");
  }
}

WR_TEST(a_kernel_goes_through_llvm_spirv_and_back) {
  const char *shader = wr_test_source_path(arena, "tests/cli/triple_kernel.spvasm");
  wr_process_result result = WR_RUN_WRINGER("check", shader, "--compiler", "llvm-spirv");
  assert_exit(result, 0);
  assert_contains(result.output, "100% of the results");
}

// Debian 12 has none of these, so each runs only where scripts/install-compiler has installed it.
WR_TEST(the_shared_samples_get_their_verdicts) {
  static const char *const samples[][3] = {
      {"clang", "clang_converts_by_bitcast.hlsl", "miscompile in clang"},
      {"naga", "naga_conversion_signedness.spvasm", "miscompile in naga"},
      {"naga", "naga_workgroup_size.spvasm", "miscompile in naga"},
      {"tint", "false_tint_fixes_constants.spvasm", "ok: every defined result agrees"},
      {"tint", "false_tint_renumbers_bindings.spvasm", "ok: "},
      {"tint", "tint_unreachable_predecessor.spvasm", "crash in tint"},
      {"vkd3d", "false_vkd3d_read_only_buffer.hlsl", "every defined result agrees"},
      // Its two writable buffers share an array type, whose ArrayStride vkd3d really repeats.
      {"vkd3d", "false_vkd3d_read_only_buffer.hlsl", "with ArrayStride multiple times"},
      {"vkd3d", "vkd3d_repeats_stride.hlsl", "invalid-output in vkd3d"}};
  const char *folder = wr_test_shared_path(arena, "other-compilers");
  size_t count = 0;
  for (size_t i = 0; i < WR_COUNT_OF(samples); i++) {
    if (!wr_compiler_check(wr_compiler_find(arena, samples[i][0], NULL), NULL)) continue;
    const char *path = wr_path_join(arena, folder, samples[i][1]);
    assert_contains(WR_RUN_WRINGER("check", path, "--compiler", samples[i][0]).output,
                    samples[i][2]);
    count++;
  }
  if (count) return;
  print_message("none of clang, naga, tint and vkd3d is installed\n");
  skip();
}
