// The search is tested on bugs that a worker's job makes up, which every toolchain has, and on real
// ones where the toolchain has them.
#include "reducer/reducer.h"

#include "core/case/message.h"
#include "core/spirv/module.h"
#include "tests/reducer/fixtures.h"
#include "tests/support/fake.h"

#define JOB(name) \
  static wr_verdict *name(wr_arena *arena, const wr_judge *judge __attribute__((unused)), \
                          const wr_case *test_case, void *context __attribute__((unused)))

static wr_verdict *finding_if(wr_arena *arena, bool shows) {
  return shows ? wr_test_finding(arena, WR_KIND(CRASH), "--ccp", "")
               : wr_verdict_create(arena, WR_OUTCOME(OK), "fine");
}

static bool has_opcode(wr_arena *arena, wr_words words, uint32_t opcode) {
  const wr_module *module = wr_module_parse(arena, words, NULL);
  return module && wr_module_find(module, opcode);
}

JOB(dislikes_bit_count) {
  wr_words words = wr_case_words(test_case);
  return finding_if(arena, has_opcode(arena, words, SpvOpBitCount) &&
                               wr_strings_contain(wr_case_passes(test_case), "--ccp") &&
                               !wr_test_validate(arena, words, WR_DEFAULT_TARGET_ENV));
}

static wr_reduction reduce_busy(wr_arena *arena, wr_reduce_settings settings) {
  wr_case *test_case = busy_case(arena);
  wr_case_set_passes(test_case, wr_string_split(arena, "--strip-debug --ccp --vector-dce", " "));
  wr_case_set_options(test_case, wr_string_split(arena, "--scalar-block-layout", " "));
  settings.worker.job = dislikes_bit_count;
  return wr_reduce(arena, test_case, finding_if(arena, true), &settings);
}

WR_TEST(leaves_one_instruction_of_code_and_one_pass) {
  wr_reduction result = reduce_busy(arena, (wr_reduce_settings){0});
  // An empty compute shader has ten, and this needs a type and a constant.
  assert_int_equal(result.size, 13);
  assert_true(has_opcode(arena, wr_case_words(result.test_case), SpvOpBitCount));
  assert_string_equal(wr_strings_join(arena, wr_case_passes(result.test_case), " "), "--ccp");
  assert_int_equal(result.test_case->n_options, 0);
  assert_true(result.finished);
}

WR_TEST(jobs_change_neither_the_result_nor_the_budget) {
  for (size_t limit = 0; limit <= 20; limit += 20) {
    wr_reduction one = reduce_busy(arena, (wr_reduce_settings){.candidate_limit = limit});
    wr_reduction three =
        reduce_busy(arena, (wr_reduce_settings){.jobs = 3, .candidate_limit = limit});
    assert_true(wr_bytes_equal(wr_case_encode(arena, one.test_case),
                               wr_case_encode(arena, three.test_case)));
    assert_int_equal(one.candidates, three.candidates);
    assert_int_equal(one.finished, !limit);
    if (limit) assert_int_equal(one.candidates, limit);
  }
}

WR_TEST(a_target_function_leaves_the_others_alone) {
  const wr_module *before = wr_module_parse(arena, wr_case_words(busy_case(arena)), NULL);
  uint32_t entry = wr_module_entry_point(before, "")->operands[1];
  wr_reduction result = reduce_busy(arena, (wr_reduce_settings){.target_function = entry});
  const wr_module *after = wr_module_parse(arena, wr_case_words(result.test_case), NULL);
  assert_null(wr_module_find(after, SpvOpLoopMerge));
  bool in_entry = false;
  WR_FOREACH_INSTRUCTION(each, before) {
    if (each->opcode == SpvOpFunction) in_entry = each->result == entry;
    if (!in_entry && each->result)
      assert_true(
          wr_words_equal(wr_instruction_operands(each),
                         wr_instruction_operands(wr_module_definition(after, each->result))));
  }
}

JOB(errs_with_shortcuts) {
  return finding_if(arena, judge->ignores_meaning ||
                               has_opcode(arena, wr_case_words(test_case), SpvOpBitCount));
}

JOB(weakens_without_bit_count) {
  wr_verdict *verdict = finding_if(arena, true);
  verdict->witness = wr_witness_create(arena);
  verdict->witness->in_buffer = true;
  verdict->witness->needs_undefined_value =
      !has_opcode(arena, wr_case_words(test_case), SpvOpBitCount);
  return verdict;
}

WR_TEST(neither_a_verdict_from_shortcuts_nor_a_weaker_witness_stands) {
  wr_worker_job *jobs[] = {errs_with_shortcuts, weakens_without_bit_count};
  const wr_case *test_case = busy_case(arena);
  for (size_t i = 0; i < WR_COUNT_OF(jobs); i++) {
    wr_reduction result =
        wr_reduce(arena, test_case, jobs[i](arena, &(wr_judge){0}, test_case, NULL),
                  &(wr_reduce_settings){.worker.job = jobs[i]});
    assert_true(has_opcode(arena, wr_case_words(result.test_case), SpvOpBitCount));
    assert_in_range(result.size, 1, 13);
  }
}

// It hangs under a short limit on any module, and under the full one only with its opcode.
JOB(is_slow_without_bit_count) {
  bool hangs = judge->toolchain.limits.processor_seconds < 0.1 ||
               has_opcode(arena, wr_case_words(test_case), SpvOpBitCount);
  return hangs ? wr_test_finding(arena, WR_KIND(HANG), "--ccp", "") : finding_if(arena, false);
}

WR_TEST(a_hang_gets_a_small_budget_and_a_larger_one_if_that_misleads) {
  const wr_case *test_case = busy_case(arena);
  wr_reduction result =
      wr_reduce(arena, test_case, wr_test_finding(arena, WR_KIND(HANG), "--ccp", ""),
                &(wr_reduce_settings){.worker.job = is_slow_without_bit_count});
  assert_true(has_opcode(arena, wr_case_words(result.test_case), SpvOpBitCount));
  assert_in_range(result.size, 1, 13);
}

WR_TEST(a_real_hang_ends_small) {
  wr_case *test_case = busy_case(arena);
  wr_case_set_passes(test_case, wr_string_split(arena, "--ccp", " "));
  wr_reduce_settings settings = {wr_fake_worker("--ccp hangs OpBitCount")};
  settings.worker.timeout_seconds = 0.5;
  wr_reduction result =
      wr_reduce(arena, test_case, wr_judge_safely(arena, &settings.worker, test_case), &settings);
  assert_int_equal(wr_verdict_kind(result.verdict), WR_KIND(HANG));
  assert_int_equal(result.size, 13);
}

// Its witness is the module's length, so each cut needs a new one, which only a full effort finds.
JOB(needs_the_solver) {
  wr_words words = wr_case_words(test_case);
  bool has_witness = test_case->n_inputs
                         ? test_case->inputs[0]->n_resources &&
                               test_case->inputs[0]->resources[0]->set == words.count
                         : !judge->effort.is_quick;
  wr_verdict *verdict = finding_if(arena, has_witness && has_opcode(arena, words, SpvOpBitCount));
  if (!wr_verdict_is_finding(verdict)) return verdict;
  verdict->witness = wr_witness_create(arena);
  verdict->witness->from_solver = !test_case->n_inputs;
  verdict->witness->input = wr_input_create(arena);
  wr_input_add(arena, verdict->witness->input, WR_RESOURCE(BUFFER), (uint32_t)words.count, 9,
               (wr_bytes){0});
  return verdict;
}

WR_TEST(a_witness_from_the_solver_is_found_again_after_each_cut) {
  const wr_case *test_case = busy_case(arena);
  wr_reduction result =
      wr_reduce(arena, test_case, needs_the_solver(arena, &(wr_judge){0}, test_case, NULL),
                &(wr_reduce_settings){.worker.job = needs_the_solver});
  assert_in_range(result.size, 1, 13);
  assert_int_equal(result.test_case->n_inputs, 1);
  assert_int_equal(result.test_case->inputs[0]->resources[0]->set,
                   wr_case_words(result.test_case).count);
}

JOB(needs_a_large_subgroup) {
  bool shows = test_case->n_inputs && test_case->inputs[0]->subgroup_size == 64;
  wr_verdict *verdict = finding_if(arena, shows);
  if (shows) (verdict->witness = wr_witness_create(arena))->input = test_case->inputs[0];
  return verdict;
}

WR_TEST(the_dispatch_keeps_only_what_the_bug_needs) {
  wr_case *test_case = busy_case(arena);
  wr_input *input = wr_input_create(arena);
  input->subgroup_size = 64;
  input->quad_index = 3;
  input->quad_scale = -2;
  WR_FIELD_APPEND(arena, input, base_workgroup, 5);
  wr_case_add_input(arena, test_case, input);
  input = wr_reduce(arena, test_case, needs_a_large_subgroup(arena, NULL, test_case, NULL),
                    &(wr_reduce_settings){.worker.job = needs_a_large_subgroup})
              .test_case->inputs[0];
  assert_int_equal(input->subgroup_size, 64);
  assert_true(!input->quad_index && !input->quad_scale && !input->n_base_workgroup);
}

static bool has_word(wr_words words, uint32_t wanted) {
  WR_FOREACH(word, &words) {
    if (*word == wanted) return true;
  }
  return false;
}

JOB(dislikes_two_words) {
  bool in_attachment = false;
  for (size_t i = 0; i < test_case->n_attachments; i++)
    in_attachment |= has_word(wr_field_words(test_case->attachments[i]->data), 1000);
  return finding_if(arena, in_attachment && has_word(wr_case_words(test_case), 0xdeadbeef));
}

WR_TEST(shrinks_malformed_modules_and_attachments) {
  wr_case *test_case = busy_case(arena);
  test_case->task = WR_TASK(LINK);
  for (int i = 0; i < 3; i++) wr_case_attach(arena, test_case, "other", wr_case_shader(test_case));
  wr_words words = wr_words_from_bytes(arena, wr_case_shader(test_case));
  words.items[words.count / 2] = 0xdeadbeef;
  words.items[WR_HEADER_WORDS] = 0;
  wr_case_set_words(test_case, words);
  wr_reduction result = wr_reduce(arena, test_case, finding_if(arena, true),
                                  &(wr_reduce_settings){.worker.job = dislikes_two_words});
  assert_int_equal(wr_case_words(result.test_case).count, WR_HEADER_WORDS + 1);
  assert_int_equal(result.test_case->n_attachments, 1);
  assert_int_equal(wr_field_words(result.test_case->attachments[0]->data).count,
                   WR_HEADER_WORDS + 1);
}

JOB(dislikes_percent_flags) {
  return finding_if(arena, strstr(wr_strings_join(arena, wr_case_passes(test_case), " "), "=%"));
}

WR_TEST(shrinks_flags_by_character) {
  wr_case *test_case = wr_case_create(arena);
  test_case->task = WR_TASK(PARSE_FLAGS);
  wr_case_set_passes(test_case, wr_string_split(arena, "-O --loop-fusion=%12 --ccp", " "));
  wr_reduction result = wr_reduce(arena, test_case, finding_if(arena, true),
                                  &(wr_reduce_settings){.worker.job = dislikes_percent_flags});
  assert_string_equal(wr_strings_join(arena, wr_case_passes(result.test_case), " "), "=%");
}

// Returns the case with its verdict, or skips where the toolchain does not have the bug.
static wr_case *shared_bug(wr_arena *arena, const char *name, const char *passes,
                           wr_verdict **verdict) {
  wr_case *test_case =
      wr_import_file(arena, wr_test_shared_path(arena, name), &(wr_import_options){0}, NULL, NULL);
  wr_case_set_passes(test_case, wr_string_split(arena, passes, " "));
  *verdict = wr_judge_safely(arena, &(wr_worker_settings){0}, test_case);
  if (wr_test_toolchain_is("2023.1")) assert_true(wr_verdict_is_finding(*verdict));
  if (!wr_verdict_is_finding(*verdict)) skip();
  return test_case;
}

WR_TEST(a_real_miscompile_keeps_its_key_and_a_small_witness) {
  wr_verdict *verdict = NULL;
  wr_case *test_case =
      shared_bug(arena, "known-bugs/copyprop_aliased.spvasm",
                 "--strip-debug --eliminate-dead-const --copy-propagate-arrays -O", &verdict);
  wr_reduction result = wr_reduce(arena, test_case, verdict, &(wr_reduce_settings){0});
  wr_verdict *again = wr_judge_safely(arena, &(wr_worker_settings){0}, result.test_case);
  assert_string_equal(wr_verdict_key(arena, again), wr_verdict_key(arena, verdict));
  assert_int_equal(wr_verdict_kind(again), WR_KIND(MISCOMPILE));
  assert_int_equal(result.test_case->n_passes, 1);
  assert_int_equal(result.test_case->n_inputs, 1);
  const wr_input *input = result.test_case->inputs[0];
  for (size_t i = 0; i < input->n_resources; i++)
    assert_in_range(input->resources[i]->data.len, 4, 32);
  assert_true(result.size < result.original_size);
}

WR_TEST(a_real_invalid_output_ends_on_one_screen_with_one_pass) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  wr_verdict *verdict = NULL;
  wr_case *test_case = shared_bug(
      arena, "reduce-cases/shared-merge.spv",
      "--ssa-rewrite --if-conversion --scalar-replacement --loop-unroll-partial=2", &verdict);
  wr_reduction result = wr_reduce(arena, test_case, verdict, &(wr_reduce_settings){0});
  assert_string_equal(
      wr_verdict_key(arena, wr_judge_safely(arena, &(wr_worker_settings){0}, result.test_case)),
      wr_verdict_key(arena, verdict));
  assert_int_equal(result.test_case->n_passes, 1);
  assert_in_range(result.size, 11, 45);
}
