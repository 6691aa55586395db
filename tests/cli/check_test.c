#include <cjson/cJSON.h>

#include "tests/support/test.h"

static const char *json_text(wr_arena *arena, const char *json, const char *name) {
  cJSON *object = cJSON_Parse(json);
  const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
  value = wr_arena_string(arena, value ? value : "");
  cJSON_Delete(object);
  return value;
}

static const char *edited_copy(wr_arena *arena, const char *old, const char *new) {
  const char *text = wr_test_read_text(arena, wr_test_shader_path(arena, "double"));
  return wr_test_write(arena, "edited.spvasm",
                       wr_string_as_bytes(wr_test_replace(arena, text, old, new)));
}

WR_TEST(no_bug_is_status_0) {
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--json", "--twice");
  assert_exit(result, 0);
  assert_string_equal(json_text(arena, result.output, "verdict"), "ok");
  assert_exit(WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--passes", ""), 0);
}

WR_TEST(a_finding_is_status_1_with_its_kind_and_signature) {
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_shader_path(arena, "unroll_no_preheader"),
                     "--passes=--loop-unroll", "--json");
  assert_exit(result, 1);
  assert_string_equal(json_text(arena, result.output, "verdict"), "finding");
  assert_string_equal(json_text(arena, result.output, "kind"), "crash");
  assert_contains(json_text(arena, result.output, "signature"), "crash | --loop-unroll | ");
}

WR_TEST(two_modules_that_differ_give_a_witness) {
  const char *after = edited_copy(arena, "%two = OpConstant %uint 2", "%two = OpConstant %uint 3");
  wr_process_result result = WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), after,
                                            "--buffer", "0:0=u32:21");
  assert_exit(result, 1);
  assert_contains(result.output, "expected  42");
  assert_contains(result.output, "actual    63");
  assert_contains(result.output, "buffer 0:0=u32:21");
  assert_exit(WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"),
                             edited_copy(arena, "OpIMul %uint %x %two", "OpIAdd %uint %x %x")),
              0);
}

WR_TEST(modules_of_different_stages_are_not_compared) {
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"),
                     wr_test_source_path(arena, "tests/reducer/vertex.spvasm"));
  assert_exit(result, 2);
  assert_contains(result.errors, "different stages: comp and vert");
}

WR_TEST(a_shader_that_proves_nothing_is_status_3) {
  wr_process_result result =
      WR_RUN_WRINGER("check", edited_copy(arena, "OpReturn", "OpUnreachable"), "--json");
  assert_exit(result, 3);
  assert_string_equal(json_text(arena, result.output, "verdict"), "inconclusive");
  assert_contains(json_text(arena, result.output, "reason"), "OpUnreachable");
}

WR_TEST(a_subgroup_operation_that_never_runs_changes_nothing) {
  const char *path = wr_test_shader_path(arena, "unused_subgroup_operation");
  assert_contains(WR_RUN_WRINGER("run", path, "--json").output, "[3]");
  assert_exit(WR_RUN_WRINGER("check", path, "--passes", "--eliminate-dead-functions"), 0);
}

WR_TEST(an_ill_typed_specialisation_proves_nothing_although_it_validates) {
  const char *path = edited_copy(
      arena, "%words =", "%odd = OpSpecConstantOp %uint CompositeInsert %two %two 1\n%words =");
  wr_process_result result = WR_RUN_WRINGER("check", path, "--passes", "--eliminate-dead-members");
  bool is_refused = wr_test_toolchain_is("2026.4"); // Its validator has learnt the rule.
  assert_exit(result, is_refused ? 2 : 3);
  if (!is_refused) assert_contains(result.output, "an OpSpecConstantOp is invalid");
  assert_exit(WR_RUN_WRINGER("check",
                             edited_copy(arena, "%words =",
                                         "%sum = OpSpecConstantOp %uint IAdd %two %two\n%words =")),
              0);
}

static const char *refusal(wr_process_result result) {
  assert_exit(result, 2);
  return result.errors;
}

WR_TEST(bad_usage_and_input_are_status_2_with_the_cause) {
  const char *good = wr_test_shader_path(arena, "double");
  assert_contains(refusal(WR_RUN_WRINGER("frob")), "unknown command 'frob'");
  assert_contains(refusal(WR_RUN_WRINGER("check")), "needs an input");
  assert_contains(refusal(WR_RUN_WRINGER("check", "missing.spv")), "missing.spv: cannot open");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--frob")), "unknown flag '--frob'");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "-O")), "go in --passes \"-O\"");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--passes")), "--passes needs");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--passes", "--frob")),
                  "Unknown flag '--frob'");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--timeout", "soon")),
                  "'soon' is not a positive number");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--target-env", "vulkan1.1x")),
                  "unknown environment");
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--toolchain", ".")), "no bin/spirv-opt");
  assert_contains(refusal(WR_RUN_WRINGER("check", edited_copy(arena, "OpIMul", "OpFMul"))),
                  "edited.spvasm: the module is not valid");
}

WR_TEST(every_command_has_help) {
  const char *overview = WR_RUN_WRINGER("--help").output;
  wr_strings commands =
      WR_STRINGS("fuzz", "check", "run", "reduce", "triage", "report", "gen", "mutate", "show");
  WR_FOREACH(command, &commands) {
    assert_contains(overview, wr_arena_format(arena, "\n  %s ", *command));
    wr_process_result help = WR_RUN_WRINGER(*command, "--help");
    assert_exit(help, 0);
    assert_contains(help.output, wr_arena_format(arena, "usage: wringer %s ", *command));
  }
  assert_contains(WR_RUN_WRINGER("--version").output, "(SPIRV-Tools ");
}

WR_TEST(a_shown_case_has_its_passes_and_is_itself_a_shader) {
  const char *path = wr_test_write(
      arena, "a.case",
      wr_case_encode(arena, wr_test_case(arena, wr_test_shader_path(arena, "double"), "--ccp")));
  const char *text = WR_RUN_WRINGER("show", path).output;
  assert_contains(text, "; passes: --ccp\n");
  assert_exit(
      WR_RUN_WRINGER("check", path, wr_test_write(arena, "shown.spvasm", wr_string_as_bytes(text))),
      0);
}

static const char *glsl(wr_arena *arena, const char *name, const char *body) {
  const char *text =
      wr_arena_format(arena,
                      "#version 450\n"
                      "layout(binding = 0) buffer In { uint a, b; float x, y, z; };\n"
                      "layout(binding = 1) buffer Out { uint result; float number; };\n"
                      "void main() { %s }\n",
                      body);
  return wr_test_write(arena, name, wr_string_as_bytes(text));
}

static wr_process_result check_bodies(wr_arena *arena, const char *before, const char *after) {
  return WR_RUN_WRINGER("check", glsl(arena, "before.comp", before),
                        glsl(arena, "after.comp", after));
}

WR_TEST(inputs_meet_the_conditions_of_both_modules) {
  assert_exit(check_bodies(arena, "result = a;", "result = a == 12345 ? 1 : a;"), 1);
  assert_exit(check_bodies(arena, "result = uint(a > 1000);", "result = uint(a > 1001);"), 1);
  assert_exit(check_bodies(arena, "result = uint((a * 3 ^ 85) + 5 == 3058);", "result = 0;"), 1);
  assert_exit(check_bodies(arena, "result = uint(a == 1234 && b == 777);", "result = 0;"), 1);
}

WR_TEST(only_precise_floats_may_not_be_regrouped) {
  assert_exit(check_bodies(arena, "number = x + y + z;", "number = x + (y + z);"), 0);
  assert_exit(check_bodies(arena, "precise float sum = x + y + z; number = sum;",
                           "precise float sum = x + (y + z); number = sum;"),
              1);
}

WR_TEST(a_race_that_the_original_has_too_is_no_finding) {
  assert_exit(check_bodies(arena, "result = a > 1 ? 7 : 0;", "result = 0; if (a > 1) result = 7;"),
              0);
  assert_exit(
      check_bodies(arena, "if (gl_WorkGroupID.x == 0) result = 7;", "result = 0; result = 7;"), 1);
}

WR_TEST(a_trace_shows_both_modules_on_the_witness) {
  wr_process_result result = WR_RUN_WRINGER("check", glsl(arena, "before.comp", "result = a + 2;"),
                                            glsl(arena, "after.comp", "result = a * 2;"),
                                            "--buffer", "0:0=u32:21,0,0,0,0", "--trace");
  assert_exit(result, 1);
  assert_contains(result.output, "OpIAdd -> 23");
  assert_contains(result.output, "OpIMul -> 42");
}

WR_TEST(a_missing_hlsl_entry_point_is_bad_input) {
  const char *path = wr_test_write(arena, "pixel.hlsl",
                                   wr_string_as_bytes("float4 Pixel() : SV_Target { return 1; }"));
  assert_exit(WR_RUN_WRINGER("check", path, "--entry", "Pixel"), 0);
  assert_contains(refusal(WR_RUN_WRINGER("check", path)), "pixel.hlsl: there is no function main");
  assert_contains(refusal(WR_RUN_WRINGER("run", path, "--entry", "Other")), "no function Other");
  assert_contains(refusal(WR_RUN_WRINGER("check", path, path)), "no function main");
}

WR_TEST(an_option_takes_its_number_in_either_way) {
  const char *good = wr_test_shader_path(arena, "double");
  assert_exit(WR_RUN_WRINGER("check", good, "--max-id-bound", "5000"), 0);
  assert_contains(refusal(WR_RUN_WRINGER("check", good, "--max-id-bound=many")), "'many' is not");
}

WR_TEST(show_has_a_json_form) {
  wr_process_result result = WR_RUN_WRINGER("show", wr_test_shader_path(arena, "double"), "--json");
  assert_string_equal(json_text(arena, result.output, "language"), "spirv");
  assert_contains(json_text(arena, result.output, "shader"), "OpIMul");
}
