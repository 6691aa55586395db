#include "core/interpreter/interpreter.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/case/message.h"
#include "core/spirv/newer_names.h"
#include "tests/core/interpreter/running.h"

// The shaders in compute/ read the buffer 0:0 and write 0:1. Their comments say what to expect:
//   given WORDS gives WORDS       `?` is undefined, `*` uncertain, and `~` marks a float with a
//   tight bound given WORDS stops STATUS: PART OF THE REASON
// and, for the lines that follow: `workgroups N`, `subgroup_size N`, `specialize ID VALUE`, `alias
// BYTE_OFFSET`.

static uint32_t parse_word(const char *text) {
  return strchr(text, '.') ? bits_of(strtod(text, NULL)) : (uint32_t)strtoul(text, NULL, 0);
}

static bool matches(wr_scalar actual, const char *expected) {
  if (*expected == '?') return wr_scalar_is_undefined(actual);
  if (*expected == '*') return wr_scalar_is_uncertain(actual);
  if (*expected != '~') return !actual.unknown && actual.bits == parse_word(expected);
  double error = wr_scalar_error(actual, 32);
  return error < 1e-3 &&
         fabs(wr_float_decode(actual.bits, 32) - strtod(expected + 1, NULL)) <= error + 1e-7;
}

static void check_words(const wr_run *run, const char *place, const char **expected, size_t count) {
  if (run->status) fail_msg("%s: %s", place, run->reason);
  for (size_t i = 0; i < count; i++) {
    wr_scalar actual = word_at(run, 0, 1, i);
    if (!matches(actual, expected[i]))
      fail_msg("%s: word %zu is %#lx with the unknown bits %#lx, not %s", place, i, actual.bits,
               actual.unknown, expected[i]);
  }
}

static void check_line(wr_arena *arena, wr_program *program, const wr_input *settings,
                       const char *path, const char *line) {
  wr_strings words = wr_string_split(arena, line, " ");
  wr_words given = {0};
  size_t next = 2;
  for (; strcmp(words.items[next], "gives") && strcmp(words.items[next], "stops"); next++)
    WR_PUSH(arena, &given, parse_word(words.items[next]));
  wr_input *input = wr_input_clone(arena, settings);
  input->resources[0]->data = wr_field_of_words(given);
  const wr_run *run = wr_program_run(arena, program, input, &(wr_run_options){.step_limit = 50000});
  const char *place = wr_arena_format(arena, "%s: %s", path, line);
  if (!strcmp(words.items[next], "gives"))
    check_words(run, place, words.items + next + 1, words.count - next - 1);
  else if (!wr_string_starts_with(words.items[next + 1], wr_run_status_name(run->status)) ||
           !strstr(run->reason, strstr(line, ": ") + 2))
    fail_msg("%s: it is %s: %s", place, wr_run_status_name(run->status), run->reason);
}

static void apply_setting(wr_arena *arena, wr_input *input, wr_strings words) {
  if (!strcmp(words.items[1], "workgroups")) {
    WR_FIELD_APPEND(arena, input, workgroups, parse_word(words.items[2]));
  } else if (!strcmp(words.items[1], "subgroup_size")) {
    input->subgroup_size = parse_word(words.items[2]);
  } else if (!strcmp(words.items[1], "specialize")) {
    wr_input_add(arena, input, WR_RESOURCE(SPECIALIZATION), 0, parse_word(words.items[2]),
                 wr_words_as_bytes(WR_WORDS(parse_word(words.items[3]))));
  } else if (!strcmp(words.items[1], "alias")) {
    wr_resource *view = wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 1, (wr_bytes){0});
    view->memory = input->resources[0]->memory = 1;
    view->offset = parse_word(words.items[2]);
  }
}

static void check_script(wr_arena *arena, const char *name, const char *target_env) {
  const char *path = wr_test_source_path(arena, wr_arena_format(arena, FOLDER "compute/%s", name));
  wr_program *program = load_path(arena, path, target_env);
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, (wr_bytes){0});
  wr_strings lines = wr_string_split(arena, wr_test_read_text(arena, path), "\n");
  size_t checked = 0;
  WR_FOREACH(line, &lines) {
    wr_strings words = wr_string_split(arena, *line, " ");
    if (words.count < 3 || !strchr("/;", **line)) continue;
    apply_setting(arena, input, words);
    if (strcmp(words.items[1], "given")) continue;
    check_line(arena, program, input, name, *line);
    checked++;
  }
  assert_true(checked);
}

#define SCRIPT(name, file) \
  WR_TEST(name) { check_script(arena, file, NULL); }
// For a shader that needs an opcode which older tools and grammars lack.
#define NEWER_SCRIPT(name, file, opcode) \
  WR_TEST(name) { \
    if (!wr_opcode_find(opcode)) skip(); \
    check_script(arena, file, "vulkan1.3"); \
  }

SCRIPT(computes_with_integers_of_every_width, "integers.comp")
SCRIPT(computes_with_floats_vectors_and_matrices, "floats.comp")
SCRIPT(follows_explicit_layouts, "layouts.comp")
SCRIPT(runs_loops_switches_and_calls, "control.comp")
SCRIPT(tells_undefined_values_from_undefined_behavior, "undefined.comp")
SCRIPT(holds_arithmetic_to_its_promise_not_to_wrap, "wrapping.spvasm")
SCRIPT(specializes_constants_lengths_and_workgroups, "specialization.comp")
SCRIPT(aliased_bindings_share_their_memory, "aliases.comp")
SCRIPT(barriers_order_accesses_and_races_are_found, "workgroups.comp")
SCRIPT(only_what_no_order_changes_is_defined, "atomics.comp")
SCRIPT(subgroups_stay_converged_in_loops, "subgroups.comp")
SCRIPT(a_subgroup_has_the_size_that_the_input_gives, "subgroup_sizes.comp")
SCRIPT(compute_shaders_may_have_quads, "derivatives.comp")
SCRIPT(invocations_may_meet_before_the_end_of_a_loop, "early_meeting.comp")
SCRIPT(reads_and_writes_images, "images.comp")
SCRIPT(follows_physical_addresses, "addresses.comp")
SCRIPT(knows_the_amd_instructions, "amd.comp")
SCRIPT(float_controls_bind_the_instructions_that_vulkan_lists, "float_controls.spvasm")
NEWER_SCRIPT(fast_math_flags_and_their_defaults_decide_what_is_exact, "fast_math.spvasm",
             SpvOpFmaKHR)
NEWER_SCRIPT(converts_bfloat16_and_the_8_bit_floats, "small_floats.comp", SpvOpFmaKHR)
NEWER_SCRIPT(computes_with_cooperative_matrices, "cooperative.comp", SpvOpTypeCooperativeMatrixKHR)
NEWER_SCRIPT(follows_untyped_pointers, "untyped.spvasm", SpvOpFmaKHR)
NEWER_SCRIPT(maximal_reconvergence_keeps_iterations_apart, "maximal_reconvergence.comp",
             SpvOpGroupNonUniformQuadAllKHR)
SCRIPT(keeps_what_it_can_of_a_doubtful_choice_or_texel, "doubtful.comp")
NEWER_SCRIPT(a_mixed_dot_product_has_the_range_of_its_accumulator, "mixed_dot.comp",
             SpvOpFDot2MixAcc32VALVE)
SCRIPT(phis_read_before_they_write, "phis_and_pointers.spvasm")

WR_TEST(stage_variables_go_by_location_and_built_in) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(LOCATION), 2, WR_WORDS(bits_of(3), bits_of(4)));
  add_words(arena, input, WR_RESOURCE(LOCATION), 3, WR_WORDS(bits_of(2)))->array_element = 2;
  add_words(arena, input, WR_RESOURCE(BUILT_IN), SpvBuiltInVertexIndex, WR_WORDS(9));
  wr_run *run = run_ok(arena, load(arena, "outputs.vert"), input, NULL);
  assert_known(LOCATION(&run->outputs, 0, 1), bits_of(8));
  assert_known(LOCATION(&run->outputs, 1), 9);
  assert_true(wr_scalar_is_undefined(LOCATION(&run->outputs, 2)));
  assert_known(output_at(&run->outputs, (wr_output){WR_OUTPUT_BUILT_IN, SpvBuiltInPosition, 2}),
               bits_of(3));
}

WR_TEST(sampling_depends_on_the_image_and_carries_the_bound_of_its_coordinate) {
  wr_program *program = load(arena, "sampling.frag");
  wr_input *input = wr_input_create(arena);
  wr_resource *place =
      add_words(arena, input, WR_RESOURCE(LOCATION), 0, WR_WORDS(bits_of(1), bits_of(2)));
  wr_run *run = run_ok(arena, program, input, NULL);
  wr_scalar plain = LOCATION(&run->outputs, 0, 0), inexact = LOCATION(&run->outputs, 0, 3);
  assert_true(run->used_made_up_values);
  assert_known(LOCATION(&run->outputs, 0, 1), plain.bits);
  assert_int_not_equal(LOCATION(&run->outputs, 0, 2).bits, plain.bits);
  assert_true(wr_scalar_is_bounded(inexact));
  assert_int_equal(wr_scalar_compare(inexact, plain, 32), WR_COMPARISON_DIFFERS);

  run = run_ok(arena, program, input, &(wr_run_options){.relax_floats = true});
  assert_true(wr_scalar_error(LOCATION(&run->outputs, 0, 3), 32) >
              100 * wr_scalar_error(inexact, 32));

  place->data = wr_field_of_words(WR_WORDS(bits_of(-1), 0));
  run = run_ok(arena, program, input, NULL);
  assert_true(run->discarded);
  assert_int_equal(run->outputs.count, 0);
}

WR_TEST(an_emitted_vertex_takes_the_outputs_with_it) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(LOCATION), 0, WR_WORDS(bits_of(1), bits_of(2)));
  wr_run *run = run_ok(arena, load(arena, "strip.geom"), input, NULL);
  assert_int_equal(run->effects.count, 3);
  assert_known(LOCATION(&run->effects.items[0].outputs, 0), bits_of(2));
  assert_true(wr_scalar_is_undefined(LOCATION(&run->effects.items[1].outputs, 0)));
  assert_int_equal(run->effects.items[2].opcode, SpvOpEndPrimitive);
}

WR_TEST(the_invocations_of_a_patch_share_their_outputs) {
  wr_run *run = run_ok(arena, load(arena, "patch.tesc"), NULL, NULL);
  assert_known(LOCATION(&run->outputs, 0, 0, 1), 11);
  assert_known(LOCATION(&run->outputs, 1), 21);
}

WR_TEST(a_ray_takes_its_payload_along_and_brings_another_back) {
  wr_run *run = run_ok(arena, load(arena, "query.rgen"), NULL, NULL);
  const wr_effect *trace = &run->effects.items[run->effects.count - 1];
  assert_int_equal(trace->opcode, SpvOpTraceRayKHR);
  assert_known(trace->values.items[trace->values.count - 1].scalar, bits_of(42));
  for (size_t i = 0; i < 2; i++) {
    assert_false(word_at(run, 0, 1, i).unknown);
    assert_in_range(word_at(run, 0, 1, i).bits, bits_of(0.01), bits_of(1));
  }
}

WR_TEST(a_kernel_takes_arguments_and_casts_pointers) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(ARGUMENT), 0, WR_WORDS(1, 2, 3, 0xffff0000));
  add_words(arena, input, WR_RESOURCE(ARGUMENT), 1, WR_WORDS(0x12000000));
  wr_run *run = run_ok(arena, load(arena, "kernel.spvasm"), input, NULL);
  const uint32_t expected[] = {0x12, 2, 0x12000003, 0xffffffff};
  assert_memory_equal(wr_run_memory(run, WR_RESOURCE(ARGUMENT), 0, 0, 0)->data, expected,
                      sizeof expected);
}

static const wr_port *port_of(const wr_interface *interface, wr_resource_kind kind) {
  WR_FOREACH(port, &interface->ports) {
    if (port->kind == kind) return port;
  }
  fail_msg("no port of kind %d", kind);
  return NULL;
}

WR_TEST(the_interface_describes_every_resource) {
  const wr_interface *interface = wr_program_interface(load(arena, "interface.comp"));
  assert_int_equal(interface->workgroup_size[0], 4);
  const wr_port *buffer = port_of(interface, WR_RESOURCE(BUFFER));
  assert_true(buffer->set == 1 && buffer->binding == 2 && buffer->is_used && buffer->is_writable);
  assert_true(buffer->fixed_size == 8 && buffer->stride == 16 && buffer->fields.count == 1);
  const wr_field fields[] = {
      {0, WR_FIELD_SIGNED, 32}, {8, WR_FIELD_FLOAT, 32}, {12, WR_FIELD_FLOAT, 32}};
  assert_int_equal(buffer->element_fields.count, WR_COUNT_OF(fields));
  assert_memory_equal(buffer->element_fields.items, fields, sizeof fields);
  const wr_port *image = port_of(interface, WR_RESOURCE(IMAGE));
  assert_true(image->array_length == 3 && image->stride == 4 && image->image.axis_count == 3);
  assert_false(image->is_used || image->is_writable);
  assert_int_equal(port_of(interface, WR_RESOURCE(SPECIALIZATION))->default_bits, 5);
  assert_true(port_of(interface, WR_RESOURCE(BUILT_IN))->is_automatic);
}

WR_TEST(an_integer_that_becomes_a_pointer_is_an_address) {
  const wr_interface *interface = wr_program_interface(load(arena, "integer_addresses.comp"));
  const wr_fields *fields = &port_of(interface, WR_RESOURCE(PUSH_CONSTANTS))->fields;
  const wr_field expected[] = {{0, WR_FIELD_UNSIGNED, 64},
                               {8, WR_FIELD_ADDRESS, 64, .pointee = 1},
                               {16, WR_FIELD_ADDRESS, 64, .pointee = 1}};
  assert_int_equal(fields->count, WR_COUNT_OF(expected));
  assert_memory_equal(fields->items, expected, sizeof expected);
  assert_true(interface->pointees.count == 1 && interface->pointees.items[0].stride == 4);
}

WR_TEST(undefined_bits_can_be_filled) {
  wr_program *program = load(arena, "interface.comp");
  assert_true(wr_scalar_is_undefined(word_at(run_ok(arena, program, NULL, NULL), 1, 2, 6)));
  wr_run_options options = {.fill_undefined = true, .fill_pattern = UINT64_MAX};
  assert_known(word_at(run_ok(arena, program, NULL, &options), 1, 2, 6), 7);
}

WR_TEST(effects_are_listed_by_invocation) {
  wr_run *run = run_ok(arena, load(arena, "interface.comp"), NULL, NULL);
  assert_int_equal(run->effects.count, 5);
  assert_true(run->effects.items[0].opcode == SpvOpStore && run->effects.items[0].place == 24);
  for (uint32_t i = 0; i < 4; i++) {
    assert_int_equal(run->effects.items[1 + i].opcode, SpvOpControlBarrier);
    assert_int_equal(run->effects.items[1 + i].invocation, i);
  }
}

WR_TEST(a_pointer_stays_volatile_wherever_it_goes) {
  wr_run *run = run_ok(arena, load(arena, "volatile.spvasm"), NULL, NULL);
  assert_int_equal(run->effects.count, 1);
  assert_int_equal(run->effects.items[0].place, 4);
}

WR_TEST(a_volatile_image_has_volatile_texels) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(IMAGE), 0, WR_WORDS(7));
  wr_run *run = run_ok(arena, load(arena, "volatile_image.spvasm"), input, NULL);
  assert_int_equal(run->effects.count, 1);
  assert_int_equal(run->effects.items[0].opcode, SpvOpImageRead);
}

WR_TEST(too_many_effects_are_omitted_and_the_run_goes_on) {
  wr_input *input = wr_input_create(arena);
  WR_FIELD_APPEND(arena, input, workgroups, WR_INTERPRETER_EFFECT_LIMIT / 4);
  wr_run_options options = {.step_limit = 10 * (uint64_t)WR_DEFAULT_STEP_LIMIT,
                            .fill_undefined = true};
  wr_run *run = run_ok(arena, load(arena, "interface.comp"), input, &options);
  assert_true(run->effects_omitted);
  assert_int_equal(run->effects.count, 0);
}

WR_TEST(an_uncertain_branch_is_followed_on_request) {
  const char *path = wr_test_source_path(arena, FOLDER "compute/undefined.comp");
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(BUFFER), 0, WR_WORDS(7, bits_of(41)));
  wr_run *run = run_ok(arena, load_path(arena, path, NULL), input,
                       &(wr_run_options){.follow_uncertain = true});
  assert_true(run->followed_uncertain);
  assert_known(word_at(run, 0, 1, 0), 1);
}

static void trace_phis(void *text, uint32_t invocation, const wr_instruction *instruction,
                       wr_typed_scalars result) {
  assert_int_equal(invocation, 0);
  if (instruction->opcode == SpvOpPhi && result.items[0].kind == WR_FIELD_UNSIGNED)
    wr_text_format(text, "%lu", result.items[0].scalar.bits);
}

WR_TEST(the_trace_has_each_result_once) {
  const char *path = wr_test_source_path(arena, FOLDER "compute/phis_and_pointers.spvasm");
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(BUFFER), 0, WR_WORDS(1));
  wr_text text = {.arena = arena};
  wr_run_options options = {.trace = trace_phis, .trace_context = &text};
  run_ok(arena, load_path(arena, path, NULL), input, &options);
  assert_string_equal(wr_text_string(&text), "012121");
}

WR_TEST(only_the_blocks_that_ran_are_reached) {
  const char *path = wr_test_source_path(arena, FOLDER "compute/phis_and_pointers.spvasm");
  wr_run *run = run_ok(arena, load_path(arena, path, NULL), NULL, NULL);
  assert_int_equal(run->block_count, 4);
  assert_memory_equal(run->reached, "\1\1\0\1", 4);
}

static wr_run *run_guidance(wr_arena *arena, wr_words given, uint32_t base, uint32_t count) {
  wr_input *input = wr_input_create(arena);
  add_words(arena, input, WR_RESOURCE(BUFFER), 0, given);
  WR_FIELD_APPEND(arena, input, base_workgroup, base);
  WR_FIELD_APPEND(arena, input, workgroups, count);
  wr_run_options options = {.measure_branches = true, .track_writers = true};
  return wr_program_run(arena, load(arena, "guidance.comp"), input, &options);
}

WR_TEST(a_missed_block_has_the_distance_of_its_condition) {
  wr_run *run = run_guidance(arena, WR_WORDS(990, bits_of(2.5), 0), 0, 1);
  assert_true(run->distances[0] == 0 && run->distances[1] == 12.5);
  assert_true(run_guidance(arena, WR_WORDS(1003, bits_of(6), 0), 0, 1)->distances[1] == 3);
}

WR_TEST(each_written_scalar_has_its_last_writer) {
  const wr_interface *interface = wr_program_interface(load(arena, "guidance.comp"));
  assert_true(interface->sees_workgroup && !interface->sees_subgroup_size);
  assert_int_equal(interface->write_sites.count, 5);
  assert_int_equal(interface->write_sites.items[1].component_count, 2);
  wr_run *run = run_guidance(arena, WR_WORDS(0, 0, 0, 9), 1, 1);
  assert_memory_equal(run->sites_run, "\0\1\1\1\0", 5);
  assert_int_equal(run->written.count, 2);
  assert_true(run->written.items[0].writer.site == 2 && run->written.items[1].writer.site == 3);
}

WR_TEST(an_overrun_says_what_would_have_been_enough) {
  const wr_overrun *overrun = run_guidance(arena, WR_WORDS(0, 0, 5), 1, 1)->overruns.items;
  assert_true(overrun->cause == WR_OVERRUN_END && !overrun->memory->binding);
  assert_int_equal(overrun->needed_size, 36);
  overrun = run_guidance(arena, WR_WORDS(0, 0, 0, 9), 1, 1)->overruns.items;
  assert_true(overrun->memory->binding == 2 && overrun->needed_extent[0] == 21);
  overrun = run_guidance(arena, WR_WORDS(1000, bits_of(6), 2), 0, 1)->overruns.items;
  assert_int_equal(overrun->cause, WR_OVERRUN_FIXED_ARRAY);
}

WR_TEST(another_dispatch_can_avoid_a_failure) {
  wr_run *run = run_guidance(arena, WR_WORDS(7, 0, 0, 0, 0), 0, 2);
  assert_int_equal(run->status, WR_RUN_UNDEFINED_BEHAVIOR);
  assert_int_equal(run->overruns.items[0].cause, WR_OVERRUN_NEGATIVE);
  assert_int_equal(run_guidance(arena, WR_WORDS(7, 0, 0, 0, 0), 1, 1)->status, WR_RUN_OK);
}

static void assert_unsupported(wr_arena *arena, const char *globals, const char *body,
                               const char *reason) {
  const char *text = wr_arena_format(
      arena,
      "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %%main \"main\"\n"
      "OpExecutionMode %%main LocalSize 1 1 1\n%%void = OpTypeVoid\n%%type = OpTypeFunction "
      "%%void\n"
      "%%t0 = OpTypeInt 32 0\n%%huge = OpConstant %%t0 2000000000\n%s\n"
      "%%main = OpFunction %%void None %%type\n%%entry = OpLabel\n%s\nOpReturn\nOpFunctionEnd\n",
      globals, body);
  wr_words words = wr_test_assemble(arena, text);
  assert_null(wr_test_validate(arena, words, "spv1.3"));
  wr_program *program = load_words(arena, words);
  wr_program_interface(program);
  wr_run *run = wr_program_run(arena, program, NULL, NULL);
  assert_int_equal(run->status, WR_RUN_UNSUPPORTED);
  assert_contains(run->reason, reason);
}

WR_TEST(what_passes_a_limit_is_unsupported) {
  const char *arrays = "%row = OpTypeArray %t0 %huge\n%grid = OpTypeArray %row %huge\n";
  assert_unsupported(arena, arrays, "%value = OpUndef %grid", "scalars");
  assert_unsupported(arena, wr_arena_format(arena, "%s%%p = OpTypePointer Function %%grid", arrays),
                     "%local = OpVariable %p Function", "scalars");
  assert_unsupported(
      arena,
      wr_arena_format(
          arena, "%s%%p = OpTypePointer Workgroup %%grid\n%%v = OpVariable %%p Workgroup", arrays),
      "", "MiB");
  wr_text nested = {.arena = arena};
  for (int i = 0; i <= WR_INTERPRETER_NESTING_LIMIT; i++)
    wr_text_format(&nested, "%%t%d = OpTypeStruct %%t%d\n", i + 1, i);
  assert_unsupported(arena, wr_text_string(&nested), "", "nest");
  assert_unsupported(arena,
                     "%helper = OpFunction %void None %type\n%start = OpLabel\n"
                     "%again = OpFunctionCall %void %helper\nOpReturn\nOpFunctionEnd",
                     "%call = OpFunctionCall %void %helper", "recursion");
}

WR_TEST(real_shaders_of_every_stage_are_supported) {
  wr_strings paths = {0};
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/dxc-samples"), &paths, NULL));
  size_t count = 0;
  WR_FOREACH(path, &paths) {
    if (!wr_string_ends_with(*path, ".spv")) continue;
    WR_SCOPED_ARENA(scratch);
    wr_words words = wr_words_from_bytes(&scratch, wr_test_read(&scratch, *path));
    wr_run *run = wr_program_run(&scratch, load_words(&scratch, words), NULL, NULL);
    if (run->status == WR_RUN_UNSUPPORTED) fail_msg("%s: %s", *path, run->reason);
    count++;
  }
  assert_true(count > 300);
}

WR_TEST(a_store_through_a_non_writable_variable_is_undefined) {
  const char *text = wr_test_read_text(arena, wr_test_shader_path(arena, "read_only_store"));
  wr_run *run = wr_program_run(arena, load_words(arena, wr_test_assemble(arena, text)), NULL,
                               &(wr_run_options){0});
  assert_int_equal(run->status, WR_RUN_UNDEFINED_BEHAVIOR);
  text = wr_test_replace(arena, text, "NonWritable", "Restrict");
  run_ok(arena, load_words(arena, wr_test_assemble(arena, text)), NULL, &(wr_run_options){0});
}
