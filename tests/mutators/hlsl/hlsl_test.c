#include "core/hlsl/evaluator.h"
#include "core/hlsl/profile.h"
#include "core/judge/worker.h"
#include "mutators/hlsl/hlsl.h"
#include "tests/core/hlsl/source_case.h"

static wr_case *generate(wr_arena *arena, uint64_t seed) {
  wr_random random = wr_random_from_seed(seed);
  return wr_generate_hlsl_case(arena, &random, &(wr_mutation_settings){0});
}

static const char *source_of(wr_arena *arena, const wr_case *test_case) {
  return wr_string_from_bytes(arena, wr_case_shader(test_case));
}

static void assert_checked(wr_arena *arena, const wr_case *test_case, bool minds_order) {
  const wr_hlsl_tree *tree = wr_hlsl_load(arena, test_case)->tree;
  WR_FOREACH(node, &tree->nodes) {
    if ((*node)->problem || (minds_order && (*node)->depends_on_order))
      fail_msg("%s\n%s", (*node)->problem ? (*node)->problem : "effects out of order",
               source_of(arena, test_case));
  }
}

WR_TEST(programs_are_well_typed_and_end_without_undefined_behaviour) {
  enum { COUNT = 1000 };
  size_t well_behaved = 0;
  for (uint64_t seed = 0; seed < COUNT; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_case *program = generate(&scratch, seed);
    assert_checked(&scratch, program, true);
    wr_hlsl_options options = wr_hlsl_options_of(program);
    options.has_16_bit_types = true;
    const wr_hlsl_run *run =
        wr_hlsl_evaluate(&scratch, wr_hlsl_load(&scratch, program), program->inputs[1], &options);
    well_behaved += run->status == WR_HLSL_RUN_OK;
    // A derivative has no single value, and a float may be out of any range that can be proved.
    bool is_excused =
        run->status != WR_HLSL_RUN_UNDEFINED_BEHAVIOR || strstr(run->reason, "defined");
    if (run->status == WR_HLSL_RUN_STEP_LIMIT || run->status == WR_HLSL_RUN_UNSUPPORTED ||
        !is_excused)
      fail_msg("seed %llu: %s\n%s", (unsigned long long)seed, run->reason,
               source_of(&scratch, program));
  }
  print_message("%zu of %d run to their end\n", well_behaved, COUNT);
  assert_true(well_behaved * 100 >= COUNT * 95);
}

static wr_verdict *compile(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                           void *context) {
  (void)context;
  wr_tool_request request = wr_case_tool_request(test_case, &wr_glslang);
  bool compiled =
      wr_toolchain_run(arena, &judge->toolchain, &request).status == WR_ENDING(SUCCEEDED);
  return wr_verdict_create(arena, compiled ? WR_OUTCOME(OK) : WR_OUTCOME(BAD_INPUT), "compiled");
}

// With assertions the compiler stops on more of them, and those are findings too.
WR_TEST(glslang_compiles_nine_programs_in_ten) {
  enum { COUNT = 300 };
  wr_worker *worker = wr_worker_create(&(wr_worker_settings){.job = compile});
  size_t compiled = 0, refused = 0;
  for (uint64_t seed = 0; seed < COUNT; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_outcome outcome = wr_worker_judge(&scratch, worker, generate(&scratch, seed))->outcome;
    compiled += outcome == WR_OUTCOME(OK);
    refused += outcome == WR_OUTCOME(BAD_INPUT);
  }
  wr_worker_destroy(worker);
  print_message("of %d, %zu compile and %zu are refused\n", COUNT, compiled, refused);
  assert_true((wr_test_toolchain_is("2025.1") ? COUNT - refused : compiled) * 10 >= COUNT * 9);
}

WR_TEST(a_seed_gives_one_program) {
  assert_string_equal(source_of(arena, generate(arena, 5)), source_of(arena, generate(arena, 5)));
  assert_string_not_equal(source_of(arena, generate(arena, 5)),
                          source_of(arena, generate(arena, 6)));
}

WR_TEST(a_mutant_that_claims_to_be_valid_is_and_any_other_can_be_evaluated) {
  size_t valid = 0, other = 0;
  for (uint64_t seed = 0; seed < 300; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    wr_case *mutant = generate(&scratch, seed);
    for (int step = 0; step < 6; step++) {
      if (step == 4)
        wr_splice_hlsl_sources(&scratch, &random, &(wr_mutation_settings){0}, mutant,
                               generate(&scratch, seed + 1));
      if (!wr_mutate_hlsl_source(&scratch, &random, &(wr_mutation_settings){0}, mutant)) continue;
      if (mutant->valid_by_construction) assert_checked(&scratch, mutant, false);
      ++*(mutant->valid_by_construction ? &valid : &other);
      wr_hlsl_options options = {mutant->stage, .step_limit = 20000};
      const wr_hlsl_run *run =
          wr_hlsl_evaluate(&scratch, wr_hlsl_load(&scratch, mutant), mutant->inputs[0], &options);
      assert_true(run->status == WR_HLSL_RUN_OK || *run->reason);
    }
  }
  assert_true(valid > 100 && other > 100);
}

WR_TEST(programs_keep_to_a_profile_and_state_its_version) {
  wr_mutation_settings settings = {.hlsl_profile = "2021 no-loops no-frag no-sincos no-Texture2D "
                                                   "no-register"};
  wr_strings absent = WR_STRINGS("while", "sincos", "SV_Target", " Texture2D<", "register");
  bool selects = false;
  for (uint64_t seed = 0; seed < 300; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    const wr_case *program = wr_generate_hlsl_case(&scratch, &random, &settings);
    const char *source = source_of(&scratch, program);
    assert_int_equal(wr_hlsl_stated_version(wr_case_options(program)), 2021);
    WR_FOREACH(word, &absent)
      if (strstr(source, *word)) fail_msg("%s in\n%s", *word, source);
    selects |= !!strstr(source, "select(");
  }
  assert_true(selects);
}

#define MODERN \
  "2021 16-bit-types 64-bit-types waves typed-loads packed-dots templates operator-overloads " \
  "bit-fields"

WR_TEST(modern_programs_and_their_valid_mutants_keep_the_rules_and_have_one_meaning) {
  wr_mutation_settings settings = {.hlsl_profile = MODERN};
  wr_strings wanted = WR_STRINGS("int16_t", "int64_t2", "Wave", "Load<", "dot4add", "template",
                                 "operator", "a : 3");
  unsigned seen = 0, defined = 0;
  enum { COUNT = 600 };
  for (uint64_t seed = 0; seed < COUNT; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    wr_case *program = wr_generate_hlsl_case(&scratch, &random, &settings);
    const char *source = source_of(&scratch, program);
    for (size_t i = 0; i < wanted.count; i++)
      seen |= (unsigned)!!strstr(source, wanted.items[i]) << i;
    wr_hlsl_options options = wr_hlsl_options_of(program);
    const wr_hlsl_run *run =
        wr_hlsl_evaluate(&scratch, wr_hlsl_load(&scratch, program), program->inputs[0], &options);
    defined += run->status == WR_HLSL_RUN_OK && !run->contest;
    for (int step = 0; step < 2 && program->valid_by_construction; step++) {
      const char *doubt = wr_hlsl_doubt(&scratch, wr_hlsl_load(&scratch, program));
      if (doubt) fail_msg("%s\n%s", doubt, source_of(&scratch, program));
      wr_mutate_hlsl_source(&scratch, &random, &settings, program);
    }
  }
  assert_int_equal(seen, (1U << wanted.count) - 1);
  assert_true(defined >= COUNT * 96 / 100);
}

WR_TEST(any_mutant_of_a_modern_program_can_be_inspected_and_evaluated) {
  wr_mutation_settings modern = {.hlsl_profile = MODERN}, any = {0};
  size_t understood = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    wr_case *mutant = wr_generate_hlsl_case(&scratch, &random, &modern);
    for (int step = 0; step < 8; step++) {
      if (step % 4 == 3)
        wr_splice_hlsl_sources(&scratch, &random, &any, mutant,
                               wr_generate_hlsl_case(&scratch, &random, &modern));
      wr_mutate_hlsl_source(&scratch, &random, &any, mutant);
      const wr_hlsl_program *program = wr_hlsl_load(&scratch, mutant);
      understood += !wr_hlsl_doubt(&scratch, program);
      wr_hlsl_options options = {mutant->stage, .step_limit = 20000, .has_16_bit_types = true};
      const wr_hlsl_run *run = wr_hlsl_evaluate(&scratch, program, mutant->inputs[0], &options);
      assert_true(run->status == WR_HLSL_RUN_OK || run->reason);
    }
  }
  assert_true(understood > 100);
}

WR_TEST(a_profile_with_an_unknown_word_is_refused) {
  wr_hlsl_profile profile;
  wr_error error;
  assert_true(wr_hlsl_profile_parse(arena, "2021 no-matrix-casts", &profile, &error));
  assert_true(profile.percents[WR_HLSL_HAS_LOOPS]);
  assert_false(profile.percents[WR_HLSL_HAS_MATRIX_CASTS]);
  assert_false(wr_hlsl_profile_parse(arena, "2018 no-loop-hints", &profile, &error));
  assert_non_null(strstr(error.message, "'no-loop-hints'"));
  assert_false(wr_hlsl_profile_parse(arena, "2018 templates", &profile, &error));
}
