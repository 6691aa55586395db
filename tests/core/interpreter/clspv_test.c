#include "tests/support/test.h"

static const char *sample(wr_arena *arena, const char *name) {
  return wr_test_source_path(arena,
                             wr_arena_format(arena, "tests/core/interpreter/clspv/%s", name));
}

static const char *changed(wr_arena *arena, const char *name, const char *old, const char *new) {
  const char *text =
      wr_test_replace(arena, wr_test_read_text(arena, sample(arena, name)), old, new);
  return wr_test_write(arena, name, wr_string_as_bytes(text));
}

static wr_process_result compare(wr_arena *arena, const char *before, const char *after) {
  return WR_RUN_WRINGER("check", before, after, "--entry", "mirror");
}

static const char *run_on_arguments(wr_arena *arena, const char *path) {
  wr_process_result result = WR_RUN_WRINGER(
      "run", path, "--entry", "mirror", "--buffer", "arg:0=zero:4", "--buffer",
      "arg:1=u32:7,8,9,10", "--buffer", "arg:2=u32:100", "--buffer", "arg:3=u32:5000", "--device");
  assert_exit(result, 0);
  return result.output;
}

WR_TEST(run_supplies_what_an_opencl_runtime_would) {
  assert_contains(run_on_arguments(arena, sample(arena, "uniform.spvasm")), "5711 0 0 0");
  assert_contains(run_on_arguments(arena, sample(arena, "pushed.spvasm")), "5711 0 0 0");
  const char *required = changed(
      arena, "pushed.spvasm", "%r0 =",
      "%r = OpExtInst %void %clspv PropertyRequiredWorkgroupSize %kernel %u4 %u1 %u1\n%r0 =");
  assert_contains(run_on_arguments(arena, required), "6044 5934 5824 5714");
}

WR_TEST(two_layouts_of_one_kernel_agree) {
  const char *uniform = sample(arena, "uniform.spvasm"), *pushed = sample(arena, "pushed.spvasm");
  assert_contains(WR_RUN_WRINGER("check", uniform, pushed).output, "an entry point is new");
  assert_exit(compare(arena, uniform, pushed), 0);
  assert_exit(compare(arena, pushed, uniform), 0);
  assert_exit(
      WR_RUN_WRINGER("check", uniform, pushed, "--entry", "mirror", "--buffer", "arg:2=u32:3"), 0);
  assert_exit(WR_RUN_WRINGER("check", uniform, "--passes", "-O"), 0);
}

WR_TEST(each_part_of_the_interface_can_show_a_difference) {
  static const char *const faults[][2] = {
      {"%u10 %u20 %u30 %u40", "%u10 %u30 %u20 %u40"},
      {"%bias_at = OpAccessChain %to_value %arguments %u1",
       "%bias_at = OpAccessChain %to_value %arguments %u2"},
      {"OpISub %uint %last %lane", "OpIAdd %uint %lane %u8"},
      {"OpLoad %uint %size_at", "OpCopyObject %uint %size_x"},
      {"%to_word %out %u0", "%to_word %in %u0"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(faults); i++) {
    wr_process_result result = compare(arena, sample(arena, "uniform.spvasm"),
                                       changed(arena, "pushed.spvasm", faults[i][0], faults[i][1]));
    assert_exit(result, 1);
    assert_contains(result.output, "miscompile");
  }
}

WR_TEST(a_device_confirms_a_difference_across_layouts) {
  const char *wrong = changed(arena, "uniform.spvasm", "0a000000", "0b000000");
  wr_process_result result =
      WR_RUN_WRINGER("check", sample(arena, "pushed.spvasm"), wrong, "--entry", "mirror",
                     "--device", "--buffer", "arg:1=zero:64", "--buffer", "arg:3=u32:500");
  assert_exit(result, 1);
  assert_contains(result.output, "gives 11 (0x0000000b) before, and 12 (0x0000000c) after");
}

WR_TEST(what_cannot_be_matched_is_inconclusive) {
  wr_process_result result =
      compare(arena, sample(arena, "uniform.spvasm"),
              changed(arena, "pushed.spvasm", "%u3 %u16 %u4", "%u3 %u16 %u2"));
  assert_exit(result, 3);
  assert_contains(result.output, "do not agree on what argument 3 is");
  result = WR_RUN_WRINGER("run", changed(arena, "uniform.spvasm", "0a000000", "0x000000"));
  assert_exit(result, 3);
  assert_contains(result.output, "ConstantDataStorageBuffer");
}

// clspv cannot be installed, so a script hands back a wrong module for as long as it sees `bias`.
WR_TEST(opencl_c_is_compared_and_reduced_by_tokens) {
  wr_test_write(arena, "right.spv",
                wr_words_as_bytes(wr_test_assemble(
                    arena, wr_test_read_text(arena, sample(arena, "uniform.spvasm")))));
  const char *wrong = changed(arena, "pushed.spvasm", "%mirrored %bias", "%mirrored %factor");
  wr_test_write(arena, "wrong.spv",
                wr_words_as_bytes(wr_test_assemble(arena, wr_test_read_text(arena, wrong))));
  wr_test_write(
      arena, "levels.compiler",
      wr_string_as_bytes(wr_arena_format(
          arena,
          "name: levels\ntakes: opencl\nemits: spirv\nreference: cp '%s' {output}\n"
          "run: grep -q bias {input}\nrefuses: 1\nrun: cp '%s' {output}\n",
          wr_test_scratch_path(arena, "right.spv"), wr_test_scratch_path(arena, "wrong.spv"))));
  assert_exit(WR_RUN_WRINGER("reduce", sample(arena, "mirror.cl"), "--compiler", "levels.compiler",
                             "--jobs", "1", "-o", "small.cl"),
              0);
  wr_strings tokens = wr_string_split(
      arena, wr_test_read_text(arena, wr_test_scratch_path(arena, "small.cl")), " \n");
  assert_string_equal(wr_strings_join(arena, tokens, " "), "bias");
}

// Instruction 42 of the set, written as words because older assemblers lack its name.
WR_TEST(the_size_of_a_workgroup_variable_is_only_information) {
  const char *path = changed(arena, "uniform.spvasm", "OpFunctionEnd",
                             "OpFunctionEnd\n!0x0007000c %void %size %clspv !42 %row %u4");
  assert_contains(run_on_arguments(arena, path), "5711 0 0 0");
}

WR_TEST(clspvs_own_output_runs) {
  const char *folder = wr_test_shared_path(
      arena, "data/vk-gl-cts/spirv_assembly/instruction/compute/vector_shuffle");
  const char *path = wr_arena_format(arena, "%s/vector_shuffle.amber", folder);
  assert_exit(WR_RUN_WRINGER("run", path), 0);
  assert_exit(WR_RUN_WRINGER("check", path, "--passes", "-O"), 0);
  // SPV_EXT_long_vector is beyond all but the newest assemblers.
  wr_process_result result =
      WR_RUN_WRINGER("run", wr_arena_format(arena, "%s/long_vector_shuffle.amber", folder));
  assert_exit(result, strstr(result.errors, "Invalid capability") ? 2 : 0);
}
