#include "mutators/spirv/generator/generator.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/stage.h"
#include "core/interpreter/interpreter.h"
#include "core/judge/judge.h"
#include "core/judge/worker.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "tests/support/test.h"

static const wr_mutation_settings DEFAULTS;

static wr_case *generate(wr_arena *arena, uint64_t seed, const wr_mutation_settings *settings) {
  wr_random random = wr_random_from_seed(seed);
  return wr_generate_spirv_case(arena, &random, settings);
}

static wr_module *module_of(wr_arena *arena, const wr_case *test_case) {
  return wr_module_parse(arena, wr_case_words(test_case), NULL);
}

static void assert_valid(wr_arena *arena, const wr_case *test_case, uint64_t seed) {
  wr_tool_request request = wr_case_tool_request(test_case, &wr_validator);
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  if (result.status != WR_ENDING(SUCCEEDED)) fail_msg("seed %d: %s", (int)seed, result.log);
}

static void assert_runs(wr_arena *arena, wr_program *program, const wr_input *input,
                        uint64_t seed) {
  wr_run *run = wr_program_run(arena, program, input, &(wr_run_options){.step_limit = 50000});
  if (run->status != WR_RUN_OK)
    fail_msg("seed %d: %s: %s", (int)seed, wr_run_status_name(run->status), run->reason);
}

WR_TEST(modules_are_valid) {
  for (uint64_t seed = 0; seed < 400; seed++) {
    WR_SCOPED_ARENA(scratch);
    assert_valid(&scratch, generate(&scratch, seed, &DEFAULTS), seed);
  }
}

static void scramble(wr_input *input, wr_random *random) {
  for (size_t i = 0; i < input->n_resources; i++) {
    for (size_t byte = 0; byte < input->resources[i]->data.len; byte++)
      input->resources[i]->data.data[byte] = (uint8_t)wr_random_bits(random);
  }
}

WR_TEST(modules_end_without_undefined_behaviour_on_their_inputs_and_on_noise) {
  for (uint64_t seed = 0; seed < 1000; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_case *made = generate(&scratch, seed, &DEFAULTS);
    wr_program *program = wr_program_load(&scratch, module_of(&scratch, made), "");
    wr_random random = wr_random_from_seed(seed);
    assert_in_range(made->n_inputs, 2, 3);
    scramble(made->inputs[0], &random);
    for (size_t i = 0; i < made->n_inputs; i++)
      assert_runs(&scratch, program, made->inputs[i], seed);
  }
}

WR_TEST(modules_for_control_flow_passes_are_valid_and_end) {
  wr_strings passes = WR_STRINGS("--loop-unroll", "--loop-unswitch", "--loop-fusion",
                                 "--merge-return", "--wrap-opkill", "--eliminate-dead-branches");
  for (uint64_t seed = 0; seed < 600; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_mutation_settings settings = {.aimed_passes = WR_STRINGS(passes.items[seed % passes.count])};
    wr_case *made = generate(&scratch, seed, &settings);
    assert_valid(&scratch, made, seed);
    assert_runs(&scratch, wr_program_load(&scratch, module_of(&scratch, made), ""), made->inputs[0],
                seed);
  }
}

WR_TEST(a_thousand_modules_are_varied_and_small) {
  wr_map opcodes = {0};
  size_t below_500 = 0, above_1000 = 0, compute = 0;
  for (uint64_t seed = 0; seed < 1000; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_case *made = generate(&scratch, seed, &DEFAULTS);
    wr_module *module = module_of(&scratch, made);
    WR_FOREACH_INSTRUCTION(each, module) wr_map_insert(arena, &opcodes, each->opcode);
    below_500 += wr_case_words(made).count < 500;
    above_1000 += wr_case_words(made).count > 1000;
    compute += wr_string_starts_with(made->target_env, "vulkan") &&
               wr_module_entry_point(module, "")->operands[0] == SpvExecutionModelGLCompute;
  }
  assert_in_range(opcodes.count, 220, 1000);
  assert_in_range(below_500, 0, 499);
  assert_in_range(above_1000, 0, 499);
  assert_in_range(compute, 600, 950);
}

WR_TEST(the_same_seed_gives_the_same_case) {
  wr_bytes first = wr_case_encode(arena, generate(arena, 7, &DEFAULTS));
  assert_false(wr_bytes_equal(first, wr_case_encode(arena, generate(arena, 8, &DEFAULTS))));
  assert_true(wr_bytes_equal(first, wr_case_encode(arena, generate(arena, 7, &DEFAULTS))));
}

WR_TEST(any_bytes_serve_as_choices) {
  for (int byte = 0; byte < 256; byte += 15) {
    WR_SCOPED_ARENA(scratch);
    uint8_t script[600];
    memset(script, byte, sizeof script);
    wr_random random = wr_random_from_bytes((wr_bytes){script, sizeof script});
    assert_valid(&scratch, wr_generate_spirv_case(&scratch, &random, &DEFAULTS), (uint64_t)byte);
  }
}

WR_TEST(a_size_limit_is_kept) {
  for (uint64_t seed = 0; seed < 100; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_case *made = generate(&scratch, seed, &(wr_mutation_settings){.size_limit = 2048});
    assert_in_range(wr_case_encode(&scratch, made).size, 1, 2048);
  }
}

WR_TEST(the_stage_can_be_fixed) {
  for (uint64_t seed = 0; seed < 100; seed++) {
    WR_SCOPED_ARENA(scratch);
    bool is_kernel = seed % 2;
    wr_mutation_settings settings = {.compute_only = !is_kernel, .kernel_only = is_kernel};
    wr_case *made = generate(&scratch, seed, &settings);
    assert_int_equal(wr_module_entry_point(module_of(&scratch, made), "")->operands[0],
                     is_kernel ? SpvExecutionModelKernel : SpvExecutionModelGLCompute);
    assert_true(is_kernel || wr_string_starts_with(made->target_env, "vulkan"));
    assert_valid(&scratch, made, seed);
  }
}

WR_TEST(every_stage_can_be_asked_for) {
  wr_strings stages = WR_STRINGS("comp", "vert", "frag", "geom", "tesc", "tese", "task", "mesh",
                                 "rgen", "rint", "rahit", "rchit", "rmiss", "rcall");
  for (uint64_t seed = 0; seed < 10 * stages.count; seed++) {
    WR_SCOPED_ARENA(scratch);
    const char *stage = stages.items[seed % stages.count];
    wr_case *made = generate(&scratch, seed, &(wr_mutation_settings){.stage = stage});
    uint32_t model = wr_module_entry_point(module_of(&scratch, made), "")->operands[0];
    assert_string_equal(wr_stage_of_model(model), stage);
    assert_valid(&scratch, made, seed);
  }
}

WR_TEST(rare_features_turn_up) {
  wr_words missing = WR_WORDS(SpvOpTraceRayKHR, SpvOpRayQueryProceedKHR, SpvOpSetMeshOutputsEXT,
                              SpvOpEmitMeshTasksEXT, SpvOpConvertUToPtr, SpvOpTypeForwardPointer,
                              SpvOpBeginInvocationInterlockEXT, SpvOpImageTexelPointer,
                              SpvOpTypeCooperativeMatrixNV, SpvOpExecutionModeId);
  for (uint64_t seed = 0; seed < 5000 && missing.count; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_module *module = module_of(&scratch, generate(&scratch, seed, &DEFAULTS));
    for (size_t i = missing.count; i--;) {
      if (wr_module_find(module, missing.items[i])) WR_REMOVE_AT(&missing, i);
    }
  }
  if (missing.count) fail_msg("no module has %s", wr_opcode_name(missing.items[0]));
}

static bool declares(const wr_module *module, uint32_t opcode, size_t operand, uint32_t word) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == opcode && each->operands[operand] == word) return true;
  }
  return false;
}

WR_TEST(some_modules_promise_not_to_wrap_and_some_have_types_only_for_storage) {
  int signed_promises = 0, unsigned_promises = 0, storage_only = 0;
  for (uint64_t seed = 0; seed < 1000; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_module *module = module_of(&scratch, generate(&scratch, seed, &DEFAULTS));
    signed_promises += declares(module, SpvOpDecorate, 1, SpvDecorationNoSignedWrap);
    unsigned_promises += declares(module, SpvOpDecorate, 1, SpvDecorationNoUnsignedWrap);
    storage_only += declares(module, SpvOpTypeInt, 0, 16) &&
                    !declares(module, SpvOpCapability, 0, SpvCapabilityInt16);
  }
  assert_in_range(signed_promises, 10, 300);
  assert_in_range(unsigned_promises, 10, 300);
  assert_in_range(storage_only, 2, 100);
}

// Whether the load's pointer is stored to, and its value first used in a later block.
static bool outlives_its_place(const wr_module *module, wr_instruction *load) {
  bool is_overwritten = false, is_later = false;
  for (wr_instruction *each = load->next; each; each = each->next) {
    is_overwritten |= each->opcode == SpvOpStore && each->operands[0] == load->operands[0];
    is_later |= is_overwritten && each->opcode == SpvOpLabel;
    WR_FOREACH_ID_OPERAND(operand, module, each) {
      if (*operand->words == load->result) return is_later;
    }
  }
  return false;
}

WR_TEST(old_values_are_used_after_a_store_in_every_storage_class) {
  wr_words missing =
      WR_WORDS(SpvStorageClassFunction, SpvStorageClassPrivate, SpvStorageClassWorkgroup,
               SpvStorageClassUniform, SpvStorageClassStorageBuffer);
  for (uint64_t seed = 0; seed < 5000 && missing.count; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_module *module = module_of(&scratch, generate(&scratch, seed, &DEFAULTS));
    WR_FOREACH_INSTRUCTION(each, module) {
      if (each->opcode != SpvOpLoad || !outlives_its_place(module, each)) continue;
      uint32_t storage = wr_type_storage_class(module, wr_type_of(module, each->operands[0]));
      for (size_t i = missing.count; i--;) {
        if (missing.items[i] == storage) WR_REMOVE_AT(&missing, i);
      }
    }
  }
  if (missing.count) fail_msg("none in the storage class %u", missing.items[0]);
}

static bool has_several_invocations(const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationBuiltIn &&
        each->operands[2] == SpvBuiltInLocalInvocationIndex)
      return true;
  }
  return false;
}

// More than its own index and one word would be general code, which may have effects that race.
WR_TEST(invocations_read_two_words_before_they_first_meet) {
  for (uint64_t seed = 0, left = 60; left; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_module *module = module_of(&scratch, generate(&scratch, seed, &DEFAULTS));
    if (!has_several_invocations(module)) continue;
    int loads = 0;
    for (const wr_instruction *each = wr_module_find(module, SpvOpFunction);
         each->opcode != SpvOpControlBarrier; each = each->next)
      loads += each->opcode == SpvOpLoad;
    assert_int_equal(loads, 2);
    left--;
  }
}

static int count_with_opcode(const char *flag, uint32_t opcode) {
  int count = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_case *made =
        generate(&scratch, seed, &(wr_mutation_settings){.aimed_passes = WR_STRINGS(flag)});
    assert_true(wr_strings_contain(wr_case_passes(made), flag));
    count += wr_module_find(module_of(&scratch, made), opcode) != NULL;
  }
  return count;
}

WR_TEST(modules_have_what_the_aimed_pass_works_on) {
  assert_in_range(count_with_opcode("--loop-unroll", SpvOpLoopMerge), 80, 100);
  assert_in_range(count_with_opcode("--compact-ids", SpvOpLoopMerge), 0, 45);
  assert_in_range(count_with_opcode("--inline-entry-points-exhaustive", SpvOpFunctionCall), 80,
                  100);
}

// Whether some result changes once the optimiser is free to regroup what was precise.
static bool rounding_shows(wr_arena *arena, const wr_case *made) {
  wr_module *loose = module_of(arena, made);
  WR_FOREACH_INSTRUCTION(each, loose) {
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationNoContraction)
      wr_instruction_remove(each);
  }
  wr_tool_request request = wr_case_tool_request(made, &wr_optimizer);
  request.passes = WR_STRINGS("--simplify-instructions");
  if (wr_module_write(arena, loose).count == request.module.count) return false;
  wr_toolchain toolchain = wr_worker_toolchain(&(wr_worker_settings){0});
  wr_tool_result kept = wr_toolchain_run(arena, &toolchain, &request);
  request.module = wr_module_write(arena, loose);
  wr_tool_result freed = wr_toolchain_run(arena, &toolchain, &request);
  return kept.status == WR_ENDING(SUCCEEDED) && freed.status == WR_ENDING(SUCCEEDED) &&
         wr_test_judge_pair(arena, made, kept.module)->outcome == WR_OUTCOME(OK) &&
         wr_verdict_kind(wr_test_judge_pair(arena, made, freed.module)) == WR_KIND(MISCOMPILE);
}

WR_TEST(a_lost_no_contraction_can_change_a_result) {
  wr_mutation_settings settings = {.aimed_passes = WR_STRINGS("--loop-unroll")};
  int shown = 0;
  // About one in a hundred does.
  for (uint64_t seed = 0; seed < 2000 && shown < 12; seed++) {
    WR_SCOPED_ARENA(scratch);
    shown += rounding_shows(&scratch, generate(&scratch, seed, &settings));
  }
  assert_int_equal(shown, 12);
}

// Grows the case's module, if it has a place for that, and checks the result.
static bool grow(wr_arena *arena, wr_case *test_case, uint64_t seed) {
  wr_module *module = module_of(arena, test_case);
  wr_random random = wr_random_from_seed(seed);
  wr_words before = wr_case_words(test_case);
  bool grew = wr_generate_into_module(module, &random, &DEFAULTS);
  wr_case_set_words(test_case, wr_module_write(arena, module));
  assert_true(grew ? wr_case_words(test_case).count > before.count
                   : wr_words_equal(wr_case_words(test_case), before));
  assert_valid(arena, test_case, seed);
  return grew;
}

WR_TEST(a_grown_module_is_valid) {
  int grown = 0;
  for (uint64_t seed = 0; seed < 150; seed++) {
    WR_SCOPED_ARENA(scratch);
    grown += grow(&scratch, generate(&scratch, seed, &DEFAULTS), seed);
  }
  assert_in_range(grown, 100, 150);
}

static wr_strings files_in(wr_arena *arena, const char *folder) {
  wr_strings paths = {0};
  assert_true(wr_folder_collect_files(arena, folder, &paths, NULL));
  return paths;
}

WR_TEST(a_real_shader_can_be_grown) {
  wr_strings paths = files_in(arena, wr_test_shared_path(arena, "data/dxc-samples"));
  int grown = 0;
  for (size_t i = 0; i < paths.count; i += 3) {
    WR_SCOPED_ARENA(scratch);
    if (!wr_string_ends_with(paths.items[i], ".spv")) continue;
    wr_case *real = wr_case_create(&scratch);
    wr_case_set_shader(real, wr_test_read(&scratch, paths.items[i]));
    real->target_env = "spv1.6";
    if (wr_case_words(real).count < 3000 &&
        !wr_test_validate(&scratch, wr_case_words(real), real->target_env))
      grown += grow(&scratch, real, i);
  }
  assert_in_range(grown, 20, paths.count);
}

WR_TEST(the_seeds_pass_the_judge) {
  wr_strings paths = files_in(arena, wr_test_source_path(arena, "corpus/spirv"));
  assert_in_range(paths.count, 10, 1000);
  WR_FOREACH(path, &paths) {
    wr_verdict *verdict =
        wr_judge_safely(arena, &(wr_worker_settings){0}, wr_test_case(arena, *path, "-O"));
    if (verdict->outcome != WR_OUTCOME(OK)) fail_msg("%s: %s", *path, verdict->reason);
  }
}
