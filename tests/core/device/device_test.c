#include "core/device/device.h"

#include <cjson/cJSON.h>

#include "core/case/message.h"
#include "core/case/verdict.h"
#include "core/device/compare.h"
#include "core/device/opinion.h"
#include "mutators/spirv/generator/generator.h"
#include "tests/support/test.h"

static wr_device *open_device(const char *name, double timeout_seconds) {
  wr_device *device = wr_device_create(name, timeout_seconds);
  wr_error error;
  if (wr_device_open(device, &error)) return device;
  wr_device_destroy(device);
  print_message("skipped: %s\n", error.message);
  skip();
  return NULL;
}

static wr_device *open_lavapipe(double timeout_seconds) {
  return open_device("lavapipe", timeout_seconds);
}

// It doubles word 0 of binding 0 into binding 1.
static wr_words module_with(wr_arena *arena, const char *old, const char *new) {
  const char *path = wr_test_source_path(arena, "tests/core/import/double.spvasm");
  return wr_test_assemble(arena, wr_test_replace(arena, wr_test_read_text(arena, path), old, new));
}

static wr_input *input_of(wr_arena *arena, uint32_t word) {
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, wr_words_as_bytes(WR_WORDS(word)));
  return input;
}

static void assert_doubles(wr_arena *arena, wr_device *device) {
  wr_device_result result =
      wr_device_run(arena, device, module_with(arena, "", ""), "", input_of(arena, 21));
  assert_string_equal(result.reason, "");
  const wr_resource *output = wr_input_find(result.after, WR_RESOURCE(BUFFER), 0, 1, 0);
  assert_int_equal(wr_field_words(output->data).items[0], 42);
}

WR_TEST(an_unknown_name_is_refused) {
  wr_device_destroy(open_lavapipe(0));
  wr_device *device = wr_device_create("no such thing", 0);
  wr_device_result result = wr_device_run(arena, device, module_with(arena, "", ""), "", NULL);
  wr_device_destroy(device);
  assert_int_equal(result.status, WR_DEVICE_UNAVAILABLE);
  assert_contains(result.reason, "llvmpipe");
}

WR_TEST(it_keeps_to_the_devices_features_and_limits) {
  static const struct {
    const char *old, *new, *reason;
  } rows[] = {
      {"OpCapability Shader", "OpCapability Shader\nOpCapability Tessellation",
       "capability Tessellation"},
      {"LocalSize 1 1 1", "LocalSize 1000 1000 1", "too large"},
      {"%out DescriptorSet 0", "%out DescriptorSet 1000", "no descriptor set 1000"},
  };
  wr_device *device = open_lavapipe(0);
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_device_result result =
        wr_device_run(arena, device, module_with(arena, rows[i].old, rows[i].new), "", NULL);
    assert_int_equal(result.status, WR_DEVICE_UNSUPPORTED);
    assert_contains(result.reason, rows[i].reason);
  }
  assert_doubles(arena, device);
  wr_device_destroy(device);
}

WR_TEST(it_goes_on_after_the_driver_fails) {
  wr_device *device = open_lavapipe(0);
  wr_words broken = module_with(arena, "OpStore %first %700", "OpStore %first %signature");
  wr_device_result result = wr_device_run(arena, device, broken, "", NULL);
  assert_true(wr_device_is_at_fault(&result));
  assert_doubles(arena, device);
  wr_device_destroy(device);
}

WR_TEST(a_dispatch_that_takes_too_long_is_given_up) {
  wr_device *device = open_lavapipe(0.2);
  wr_input *input = input_of(arena, 1);
  for (size_t axis = 0; axis < 2; axis++) WR_FIELD_APPEND(arena, input, workgroups, 40000);
  wr_device_result result = wr_device_run(arena, device, module_with(arena, "", ""), "", input);
  assert_int_equal(result.status, WR_DEVICE_FAILED);
  assert_contains(result.reason, "in time");
  assert_true(wr_device_open(device, NULL));
  wr_device_destroy(device);
}

WR_TEST(only_defined_results_can_differ) {
  wr_module *module = wr_module_parse(arena, module_with(arena, "", ""), NULL);
  const wr_run *run = wr_program_run(arena, wr_program_load(arena, module, ""), input_of(arena, 21),
                                     &(wr_run_options){.for_device = true});
  wr_input *after = input_of(arena, 21);
  wr_resource *output =
      wr_input_add(arena, after, WR_RESOURCE(BUFFER), 0, 1, wr_words_as_bytes(WR_WORDS(42, 7, 0)));
  wr_device_result result = {.after = after};
  wr_run_comparison comparison = wr_device_compare(arena, run, &result);
  assert_null(comparison.difference);
  assert_int_equal(comparison.compared_bytes, 4);
  wr_field_words(output->data).items[2] = 1;
  assert_contains(wr_device_compare(arena, run, &result).difference->place, "buffer 0:1, word 2");
}

WR_TEST(a_miscompile_is_confirmed_only_where_the_device_shows_it) {
  wr_verdict *verdict = wr_test_finding(arena, WR_KIND(MISCOMPILE), "--pass", "");
  verdict->before = wr_field_of_words(module_with(arena, "", ""));
  verdict->after = wr_field_of_words(module_with(arena, "OpIAdd", "OpIMul"));
  verdict->witness = wr_witness_create(arena);
  wr_device *device = open_lavapipe(0);
  // The sum and the product are the same for 2.
  verdict->witness->input = input_of(arena, 2);
  assert_int_equal(wr_device_confirm(arena, device, wr_case_create(arena), verdict).status,
                   WR_DEVICE_NOT_CONFIRMED);
  verdict->witness->input = input_of(arena, 3);
  assert_int_equal(wr_device_confirm(arena, device, wr_case_create(arena), verdict).status,
                   WR_DEVICE_CONFIRMED);
  verdict->symptom->kind = WR_KIND(CRASH);
  assert_int_equal(wr_device_confirm(arena, device, wr_case_create(arena), verdict).status,
                   WR_DEVICE_COULD_NOT_RUN);
  wr_device_destroy(device);
}

WR_TEST(the_original_stands_in_for_a_module_that_the_driver_already_gets_wrong) {
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, module_with(arena, "", ""));
  wr_verdict *verdict = wr_test_finding(arena, WR_KIND(MISCOMPILE), "--ccp", "");
  verdict->before = verdict->after = wr_field_of_words(module_with(arena, "OpIAdd", "OpIMul"));
  verdict->witness = wr_witness_create(arena);
  *verdict->witness = (wr_witness){verdict->witness->base,
                                   .input = input_of(arena, 3),
                                   .in_buffer = true,
                                   .binding = 1,
                                   .byte_size = 4,
                                   .expected_bits = 6,
                                   .defined_mask = UINT32_MAX,
                                   .entry_point = ""};
  verdict->reference = test_case->shader;
  wr_device *device = open_lavapipe(0);
  assert_int_equal(wr_device_confirm(arena, device, test_case, verdict).status,
                   WR_DEVICE_CONFIRMED);
  verdict->symptom->pass = "--switch-descriptorset";
  assert_int_equal(wr_device_confirm(arena, device, test_case, verdict).status,
                   WR_DEVICE_COULD_NOT_RUN);
  wr_device_destroy(device);
}

static wr_case *compiled(wr_arena *arena, const char *path, const char *target_env) {
  assert_exit(wr_test_run(arena, WR_STRINGS("glslangValidator", "--target-env", target_env, path,
                                            "-o", "a.spv")),
              0);
  wr_case *shader = wr_case_create(arena);
  wr_case_set_shader(shader, wr_test_read(arena, wr_test_scratch_path(arena, "a.spv")));
  return shader;
}

static wr_case *of_stage(wr_arena *arena, const char *name, const char *target_env) {
  return compiled(arena,
                  wr_test_source_path(arena, wr_arena_format(arena, "tests/core/device/%s", name)),
                  target_env);
}

static void assert_stages_agree(wr_arena *arena, wr_device *device) {
  static const char *const rows[][3] = {{"stages.vert", "vulkan1.0", "32 written"},
                                        {"stages.vert", "vulkan1.3", "32 written"},
                                        {"stages.frag", "vulkan1.1", "32 written"},
                                        {"stages.frag", "vulkan1.3", "32 written"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_case *shader = of_stage(arena, rows[i][0], rows[i][1]);
    wr_case_add_input(arena, shader, wr_input_create(arena));
    wr_input_add(arena, shader->inputs[0], WR_RESOURCE(LOCATION), 0, 6,
                 wr_words_as_bytes(WR_WORDS(5)));
    wr_device_opinion opinion = wr_device_test(arena, device, shader);
    assert_contains(opinion.detail, rows[i][2]);
  }
  wr_input *input = input_of(arena, 10);
  wr_input_add(arena, input, WR_RESOURCE(LOCATION), 0, 6, wr_words_as_bytes(WR_WORDS(7)));
  wr_device_result result = wr_device_run(
      arena, device, wr_case_words(of_stage(arena, "stages.frag", "vulkan1.1")), "", input);
  assert_true(result.discarded);
  assert_int_equal(
      wr_field_words(wr_input_find(result.after, WR_RESOURCE(BUFFER), 0, 0, 0)->data).items[0], 11);
  wr_device_destroy(device);
}

WR_TEST(vertex_and_fragment_shaders_run_once_on_lavapipe) {
  assert_stages_agree(arena, open_lavapipe(0));
}

WR_TEST(vertex_and_fragment_shaders_run_once_on_swiftshader) {
  assert_stages_agree(arena, open_device(WR_SWIFTSHADER, 0));
}

WR_TEST(a_fragment_miscompile_of_spirv_opt_is_confirmed) {
  wr_device_destroy(open_lavapipe(0));
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_source_path(arena, "tests/core/device/minimum.spvasm"),
                     "--passes=--ccp", "--device=lavapipe");
  assert_exit(result, 1);
  assert_contains(result.output, "device    confirmed: llvmpipe");
  assert_contains(result.output, "output location 0");
}

static wr_verdict *between(wr_arena *arena, const char *before, const char *after) {
  wr_verdict *verdict = wr_test_finding(arena, WR_KIND(MISCOMPILE), "--pass", "");
  for (size_t i = 0; i < 2; i++) {
    const char *source = wr_arena_format(
        arena,
        "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n"
        "layout(binding = 0) buffer B { uint word; };\nvoid main() { word = %s; }\n",
        i ? after : before);
    const char *path = wr_test_write(arena, "a.comp", wr_string_as_bytes(source));
    *(i ? &verdict->after : &verdict->before) = compiled(arena, path, "vulkan1.1")->shader;
  }
  verdict->witness = wr_witness_create(arena);
  verdict->witness->input = input_of(arena, 0);
  return verdict;
}

WR_TEST(a_confirmation_honours_the_first_workgroup_and_the_subgroup_size) {
  wr_device *device = open_lavapipe(0);
  wr_case *test_case = wr_case_create(arena);
  wr_verdict *verdict = between(arena, "gl_WorkGroupID.x", "gl_WorkGroupID.x & 3");
  assert_int_equal(wr_device_confirm(arena, device, test_case, verdict).status,
                   WR_DEVICE_NOT_CONFIRMED);
  WR_FIELD_APPEND(arena, verdict->witness->input, base_workgroup, 5);
  assert_int_equal(wr_device_confirm(arena, device, test_case, verdict).status,
                   WR_DEVICE_CONFIRMED);
  verdict = between(arena, "gl_SubgroupSize", "gl_SubgroupSize & 127");
  verdict->witness->input->subgroup_size = 128;
  assert_contains(wr_device_confirm(arena, device, test_case, verdict).summary,
                  "needs subgroups of 128");
  verdict = between(arena, "gl_SubgroupSize", "gl_SubgroupSize + 1");
  verdict->witness->input->subgroup_size = 128;
  assert_int_equal(wr_device_confirm(arena, device, test_case, verdict).status,
                   WR_DEVICE_CONFIRMED);
  wr_device_destroy(device);
}

WR_TEST(a_built_in_that_the_device_decides_is_no_difference) {
  wr_device *device = open_lavapipe(0);
  const char *source =
      "#version 450\n#extension GL_EXT_device_group : require\n"
      "layout(binding = 0) buffer B { int word; };\nvoid main() { word = gl_DeviceIndex; }\n";
  wr_case *shader =
      compiled(arena, wr_test_write(arena, "a.comp", wr_string_as_bytes(source)), "vulkan1.1");
  wr_input *input = input_of(arena, 0);
  wr_input_add(arena, input, WR_RESOURCE(BUILT_IN), 0, SpvBuiltInDeviceIndex,
               wr_words_as_bytes(WR_WORDS(2)));
  wr_case_add_input(arena, shader, input);
  assert_contains(wr_device_run(arena, device, wr_case_words(shader), "", input).reason,
                  "sets DeviceIndex");
  assert_string_equal(wr_device_test(arena, device, shader).outcome, "agrees");
  wr_device_destroy(device);
}

// The run of another module stands for an interpreter that is wrong.
WR_TEST(an_interpreter_that_two_devices_contradict_is_the_odd_one_out) {
  wr_device_destroy(open_device(WR_SWIFTSHADER, 0));
  wr_device *device = open_lavapipe(0);
  wr_module *other = wr_module_parse(arena, module_with(arena, "OpIAdd", "OpIMul"), NULL);
  const wr_run *run =
      wr_program_run(arena, wr_program_load(arena, other, ""), input_of(arena, 3), NULL);
  wr_case *shader = wr_case_create(arena);
  wr_case_set_words(shader, module_with(arena, "", ""));
  wr_device_opinion opinion = wr_device_ask(arena, device, shader, input_of(arena, 3), run);
  wr_device_destroy(device);
  assert_int_equal(opinion.status, WR_EXIT_INCONCLUSIVE);
  assert_contains(opinion.detail, "the interpreter is the odd one out");
}

WR_TEST(the_generator_keeps_to_what_the_device_says_that_it_takes) {
  wr_device *device = open_device(WR_SWIFTSHADER, 0);
  wr_profile profile = {0};
  assert_true(wr_device_ask_profile(arena, WR_SWIFTSHADER, &profile, NULL));
  assert_false(wr_profile_takes_capability(&profile, SpvCapabilityInt64));
  wr_random random = wr_random_from_seed(1);
  size_t fitting = 0, drawing = 0;
  for (int i = 0; i < 40; i++) {
    const wr_case *shader = wr_generate_spirv_case(
        arena, &random, &(wr_mutation_settings){.compute_only = true, .profile = &profile});
    wr_words words = wr_case_words(shader);
    fitting += wr_device_compile(arena, device, words, "").status != WR_DEVICE_UNSUPPORTED;
    drawing += wr_module_entry_point(wr_module_parse(arena, words, NULL), "")->operands[0] !=
               SpvExecutionModelGLCompute;
  }
  wr_device_destroy(device);
  assert_in_range(fitting, 36, 40);
  assert_true(drawing > 0);
}

static double count_in(const cJSON *counts, const char *name) {
  return cJSON_GetNumberValue(cJSON_GetObjectItem(counts, name));
}

// lavapipe has bugs of its own, which about one program in a thousand meets.
WR_TEST(generated_programs_agree_and_changes_to_them_are_caught) {
  wr_device_destroy(open_lavapipe(0));
  wr_process_result result = wr_test_run(
      arena, WR_STRINGS(wr_test_build_path(arena, "bench-device"), "changes", "1", "25"));
  assert_exit(result, 0);
  cJSON *counts = cJSON_Parse(strrchr(result.output, '{'));
  bool holds = count_in(counts, "agreed") >= 20 && count_in(counts, "differed") == 0 &&
               count_in(counts, "not_interpreted") == 0 && count_in(counts, "exact") >= 10 &&
               count_in(counts, "exact_caught") == count_in(counts, "exact");
  cJSON_Delete(counts);
  if (!holds) fail_msg("%s", result.output);
}
