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

// The tools refuse the capability and the unused type, and the second module is invalid as it is.
static const char TEST_SOURCE[] =
    "const std::string &Preamble() {\n"
    "  static const std::string text = R\"x(OpCapability Shader\n"
    "OpCapability OfTheFuture\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 1 1 1\n"
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%int = OpTypeInt 32 1\n"
    "%later = OpTypeOfTheFuture %int\n"
    "%ptr = OpTypePointer Function %int\n%three = OpConstant %int 3\n"
    "%main = OpFunction %void None %fn\n%entry = OpLabel\n)x\";\n"
    "  return text;\n"
    "}\n"
    "TEST(Reduction, Triples) { // A \"comment.\n"
    "  std::string body = \"%n = OpVariable %ptr Function\\n\" \"%x = OpLoad %int %n\\n\";\n"
    "  std::string end = \"OpReturn\\nOpFunctionEnd\";\n"
    "  Run<StrengthReductionPass>(Preamble() + body + \"%y = OpIMul %int %x %three\\n\" + end);\n"
    "  Run<CCPPass>(Preamble() + \"%y = OpIMul %int %three %missing\\n\" + end);\n"
    "}\n";

WR_TEST(a_test_becomes_a_seed_with_its_pass_an_input_and_an_output) {
  const char *source = wr_test_write(arena, "some_test.cpp", wr_string_as_bytes(TEST_SOURCE));
  wr_process_result made = WR_RUN_WRINGER("gen", "--from-tests", source, "--out", "seeds");
  assert_exit(made, 0);
  assert_contains(made.errors, "Left out 1 of 2");
  wr_process_result shown = WR_RUN_WRINGER("show", "seeds/some_test-0000.case");
  assert_contains(shown.output, "--strength-reduction");
  wr_process_result ran =
      WR_RUN_WRINGER("run", "seeds/some_test-0000.case", "--buffer", "0:0=i32:1234");
  assert_exit(ran, 0);
  assert_contains(ran.output, "3702");
}

WR_TEST(source_that_is_cut_short_or_doubles_its_strings_gives_no_seed) {
  wr_text doubling = {.arena = arena};
  wr_text_append(&doubling, "a = \"OpMemoryModel OpFunctionEnd\";");
  for (int i = 0; i < 100; i++) wr_text_append(&doubling, "a = a + a;");
  wr_strings sources = WR_STRINGS("f(R\"x(OpMemoryModel", "f(R\"", "f(\"\\", "/* ", "return",
                                  wr_text_string(&doubling));
  WR_FOREACH(source, &sources) {
    const char *path = wr_test_write(arena, "odd.cpp", wr_string_as_bytes(*source));
    wr_process_result made = WR_RUN_WRINGER("gen", "--from-tests", path, "--out", "seeds");
    assert_exit(made, 2);
    assert_contains(made.errors, "odd.cpp: no C++ source there holds a valid module");
  }
}

WR_TEST(a_bare_module_is_valid_without_options) {
  assert_exit(WR_RUN_WRINGER("gen", "--passes", "--legalize-hlsl", "--format", "spv", "--count",
                             "40", "--out", "made"),
              0);
  for (int i = 0; i < 40; i++) {
    wr_bytes module = written(arena, wr_arena_format(arena, "made/gen-1-%04d.spv", i));
    const char *complaint = wr_test_validate(arena, wr_words_from_bytes(arena, module), "spv1.6");
    if (complaint) fail_msg("module %d: %s", i, complaint);
  }
}
