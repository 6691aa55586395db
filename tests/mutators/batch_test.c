#include "mutators/batch.h"

#include "core/base/text.h"
#include "core/hlsl/evaluator.h"
#include "fuzzers/harness/risky_words.h"
#include "mutators/mutate.h"
#include "tests/support/test.h"

static wr_case *generate(wr_arena *arena, uint64_t seed, const wr_mutation_settings *settings) {
  wr_random random = wr_random_from_seed(seed);
  return wr_generate_case(arena, &random, settings, WR_TASK(OPTIMIZE), WR_LANGUAGE(HLSL));
}

static bool has_word(wr_arena *arena, const wr_case *test_case, const char *word) {
  return strstr(wr_string_from_bytes(arena, wr_case_shader(test_case)), word);
}

WR_TEST(batches_of_hlsl_keep_the_rules_and_run_to_their_end) {
  wr_mutation_settings settings = {.hlsl_profile = "2021 waves templates operator-overloads",
                                   .batch_size = 4};
  size_t batches = 0, defined = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_case *batch = generate(&scratch, seed, &settings);
    if (!has_word(&scratch, batch, WR_BATCH_PART "3()")) continue;
    const wr_hlsl_program *program = wr_hlsl_load(&scratch, batch);
    const char *doubt = wr_hlsl_doubt(&scratch, program);
    if (doubt) fail_msg("%s\n%s", doubt, wr_string_from_bytes(&scratch, wr_case_shader(batch)));
    wr_hlsl_options options = wr_hlsl_options_of(batch);
    batches++;
    defined +=
        wr_hlsl_evaluate(&scratch, program, batch->inputs[0], &options)->status == WR_HLSL_RUN_OK;
  }
  assert_in_range(batches, 80, 120);
  assert_true(defined * 10 >= batches * 9);
}

static bool has_switch(const void *history, const char *source) {
  (void)history;
  return strstr(source, "switch");
}

WR_TEST(what_often_fails_is_tested_alone_and_in_no_batch) {
  for (int is_opencl = 0; is_opencl < 2; is_opencl++) {
    wr_mutation_settings settings = {
        .opencl_only = is_opencl, .batch_size = 4, .often_fails = has_switch};
    size_t alone = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
      WR_SCOPED_ARENA(scratch);
      const wr_case *made = generate(&scratch, seed, &settings);
      if (!has_word(&scratch, made, "switch")) continue;
      assert_false(has_word(&scratch, made, WR_BATCH_PART));
      alone++;
    }
    assert_true(alone > 0);
  }
}

WR_TEST(a_word_is_risky_when_its_cases_fail_more_often_than_the_others) {
  wr_board *board = wr_board_open(wr_test_scratch_path(arena, "board"), NULL);
  const wr_verdict *passed = wr_verdict_create(arena, WR_OUTCOME(OK), "fine"),
                   *failed = wr_verdict_finding(arena, WR_KIND(MISCOMPILE), "", "wrong");
  for (int i = 0; i < 40; i++) {
    bool fails = i % 4 == 0;
    wr_count_risky_words(board, "a", WR_STRINGS("uint", fails ? "rotate" : "clamp"),
                         fails ? failed : passed);
    wr_count_risky_words(board, "a", WR_STRINGS(WR_BATCH_PART "0", "popcount"), failed);
  }
  assert_true(wr_has_risky_word(board, "a", "uint a = rotate(b, c);"));
  assert_false(wr_has_risky_word(board, "a", "uint a = clamp(popcount(b), unseen(c), d);"));
  assert_false(wr_has_risky_word(board, "b", "uint a = rotate(b, c);"));
  wr_board_close(board);
}

WR_TEST(reduction_finds_the_guilty_part) {
  wr_mutation_settings settings = {.opencl_only = true, .batch_size = 6};
  const wr_case *batch = generate(arena, 0, &settings);
  for (uint64_t seed = 1;
       !has_word(arena, batch, WR_BATCH_PART) || !has_word(arena, batch, "popcount"); seed++)
    batch = generate(arena, seed, &settings);
  wr_test_write(arena, "a.case", wr_case_encode(arena, batch));
  wr_test_write(arena, "a.compiler",
                wr_string_as_bytes("name: a\ntakes: opencl\n"
                                   "run: grep -vqz 'void.*popcount(.*}' {input}\nwrong: 1\n"));
  assert_exit(WR_RUN_WRINGER("reduce", "a.case", "--compiler", "a.compiler", "-o", "b.cl"), 0);
  const char *reduced = wr_test_read_text(arena, wr_test_scratch_path(arena, "b.cl"));
  assert_contains(reduced, "popcount");
  assert_in_range(strlen(reduced), 1, 100);
}
