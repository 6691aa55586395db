// Drivers as compilers under test, and the Amber scripts of what only a device can run.
#include "core/base/file.h"
#include "core/device/device.h"
#include "tests/support/test.h"
#include "triage/store.h"

#define QUICKLY "--out", "out", "--jobs", "1", "--reduce-time", "0.01"

static void need_device(const char *name) {
  wr_device *device = wr_device_create(name, 0);
  wr_error error;
  bool is_there = wr_device_open(device, &error);
  wr_device_destroy(device);
  if (is_there) return;
  print_message("skipped: %s\n", error.message);
  skip();
}

static const char *only_finding_file(wr_arena *arena, const char *name) {
  wr_store_entries findings = wr_store_list(arena, wr_test_scratch_path(arena, "out"));
  assert_int_equal(findings.count, 1);
  return wr_test_read_text(arena, wr_path_join(arena, findings.items[0].folder, name));
}

static const char *write_shader(wr_arena *arena, const char *statements) {
  const char *source = wr_arena_format(
      arena,
      "#version 450\nlayout(binding = 0) buffer B { uint word; vec4 v; };\nvoid main() { %s }\n",
      statements);
  wr_test_write(arena, "a.comp", wr_string_as_bytes(source));
  assert_exit(wr_test_run(arena, WR_STRINGS("glslangValidator", "-V", "a.comp", "-o", "a.spv")), 0);
  return "a.spv";
}

WR_TEST(a_driver_is_named_like_a_compiler_and_a_missing_one_is_an_error) {
  need_device(WR_SWIFTSHADER);
  const char *shader = wr_test_shader_path(arena, "double");
  assert_contains(WR_RUN_WRINGER("check", shader, "--compiler", "swiftshader").output,
                  "ok: swiftshader agrees: on 4 inputs");
  assert_exit(WR_RUN_WRINGER("check", shader, "--compiler", "device:SwiftShader"), 0);
  wr_process_result result = WR_RUN_WRINGER("fuzz", "--compiler", "device:nothing", "--out", "out");
  assert_exit(result, 2);
  assert_contains(result.errors, "no device is named 'nothing'");
  result = wr_test_run(arena, WR_STRINGS("env", "VK_ICD_FILENAMES=none.json",
                                         wr_test_build_path(arena, "wringer"), "check", shader,
                                         "--compiler", "swiftshader"));
  assert_exit(result, 2);
  assert_contains(result.errors, "chromium-common");
}

WR_TEST(a_driver_that_takes_too_long_has_a_hang) {
  need_device("lavapipe");
  // LLVM needs seconds for what the interpreter does at once.
  const char *shader = write_shader(
      arena, "\n#define A v = v.x > 0 ? tan(v.yzwx) : pow(abs(v), v);\n#define B A A A A A A A A\n"
             "#define C B B B B B B B B\n if (word == 12345) { C C C C } word = 1;");
  wr_process_result result =
      WR_RUN_WRINGER("check", shader, "--compiler", "lavapipe", "--timeout", "0.5");
  assert_exit(result, 1);
  assert_contains(result.output, "hang");
}

// SwiftShader folds this SClamp as if it were unsigned. The test needs a driver with a bug.
WR_TEST(a_drivers_miscompile_is_confirmed_by_another_device_and_has_an_amber_script) {
  need_device("lavapipe");
  need_device(WR_SWIFTSHADER);
  const char *shader = wr_test_source_path(arena, "tests/core/device/clamp.spvasm");
  wr_process_result result = WR_RUN_WRINGER("check", shader, "--compiler", "swiftshader");
  if (!result.exit_status) skip();
  assert_contains(result.output, "the device is the odd one out, for llvmpipe");
  assert_exit(WR_RUN_WRINGER("triage", shader, "--compiler", "device:SwiftShader", QUICKLY), 1);
  assert_contains(only_finding_file(arena, "finding.json"), "\"confirmed_by\":\t\"llvmpipe");
  wr_test_write(arena, "a.amber", wr_string_as_bytes(only_finding_file(arena, "reproduce.amber")));
  assert_exit(WR_RUN_WRINGER("run", "a.amber", "--device=lavapipe"), 0);
  assert_exit(WR_RUN_WRINGER("run", "a.amber", "--device=swiftshader"), 1);
}

// Mesa 22 does not take a branch from one arm of a selection into the other.
WR_TEST(a_refused_pipeline_is_a_finding_with_the_drivers_reason) {
  need_device("lavapipe");
  const char *text = wr_test_replace(
      arena, wr_test_read_text(arena, wr_test_source_path(arena, "tests/core/device/clamp.spvasm")),
      "OpReturn",
      "OpSelectionMerge %end None\nOpBranchConditional %no %first %second\n%first = "
      "OpLabel\nOpBranch %second\n"
      "%second = OpLabel\nOpBranch %end\n%end = OpLabel\nOpReturn");
  text = wr_test_replace(arena, text,
                         "%void =", "%bool = OpTypeBool\n%no = OpConstantFalse %bool\n%void =");
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_write(arena, "a.spvasm", wr_string_as_bytes(text)),
                     "--compiler", "lavapipe");
  if (!result.exit_status) skip();
  assert_contains(result.output, "rejects-valid in lavapipe");
  assert_contains(result.output, "says: Invalid back or cross-edge");
}

// RADV can be told to pretend that a GPU is there.
WR_TEST(a_driver_that_only_compiles_is_not_blamed_for_results) {
  wr_strings start =
      WR_STRINGS("env", "RADV_FORCE_FAMILY=navi21", wr_test_build_path(arena, "wringer"));
  const char *shader = wr_test_shader_path(arena, "double");
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS(start.items[0], start.items[1], start.items[2], "run", shader,
                                    "--device=RADV", "--test-device"));
  if (result.exit_status == 2) skip();
  assert_exit(result, 0);
  assert_contains(result.output, "compiled: the device runs nothing");
}

WR_TEST(a_fragment_miscompile_gets_a_script_that_draws) {
  need_device("lavapipe");
  const char *shader = wr_test_source_path(arena, "tests/core/device/minimum.spvasm");
  assert_exit(WR_RUN_WRINGER("triage", shader, "--passes=--ccp", QUICKLY), 1);
  assert_contains(only_finding_file(arena, "finding.json"), "\"confirmed_by\":\t\"llvmpipe");
  const char *script = only_finding_file(arena, "reproduce.amber");
  assert_contains(script, "SHADER fragment shader");
  assert_contains(script, "SHADER_OPTIMIZATION");
  assert_contains(script, "DRAW_RECT");
}
