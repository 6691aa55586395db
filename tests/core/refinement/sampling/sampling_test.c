// The sampler on pairs of small modules.
#include "core/refinement/sampling/sampling.h"

#include "core/judge/judge.h"
#include "core/spirv/module.h"
#include "core/tools/passes/passes.h"
#include "tests/support/test.h"

// `body` has its instructions separated by semicolons.
static wr_words shader(wr_arena *arena, const char *frame, const char *body) {
  const char *path = wr_arena_format(arena, "tests/core/refinement/sampling/%s.spvasm", frame);
  const char *text = wr_test_read_text(arena, wr_test_source_path(arena, path));
  const char *gap = strstr(text, "BODY");
  const char *lines = wr_strings_join(arena, wr_string_split(arena, body, ";"), "\n");
  wr_words words = wr_test_assemble(
      arena, wr_arena_format(arena, "%.*s%s%s", (int)(gap - text), text, lines, gap + 4));
  const char *complaint = wr_test_validate(arena, words, WR_DEFAULT_TARGET_ENV);
  if (complaint) fail_msg("%s", complaint);
  return words;
}

static wr_case *case_of(wr_arena *arena, const char *frame, const char *body) {
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, shader(arena, frame, body));
  return test_case;
}

static wr_verdict *compare(wr_arena *arena, const wr_case *before, const wr_case *after,
                           const char *passes) {
  wr_contract contract = wr_passes_contract(wr_string_split(arena, passes, " "));
  return wr_refinement_check(arena, &(wr_question){before, after, contract});
}

static wr_verdict *judge_in(wr_arena *arena, const char *frame, const char *before,
                            const char *after, const char *passes) {
  return compare(arena, case_of(arena, frame, before), case_of(arena, frame, after), passes);
}

static wr_verdict *judge(wr_arena *arena, const char *before, const char *after) {
  return judge_in(arena, "compute", before, after, "");
}

static wr_verdict *optimize(wr_arena *arena, const char *body, const char *passes) {
  wr_case *test_case = case_of(arena, "compute", body);
  wr_case_set_passes(test_case, wr_string_split(arena, passes, " "));
  return wr_judge_case(arena, &(wr_judge){0}, test_case);
}

#define assert_verdict(verdict, expected_outcome, expected_kind, part) \
  do { \
    const wr_verdict *verdict_ = (verdict); \
    if (verdict_->outcome != WR_OUTCOME(expected_outcome) || \
        wr_verdict_kind(verdict_) != WR_KIND(expected_kind)) \
      fail_msg("%s: %s", wr_outcome_name(arena, verdict_->outcome), verdict_->reason); \
    assert_contains(verdict_->reason, part); \
  } while (0)
#define assert_ok(verdict) assert_verdict(verdict, OK, NONE, "")
#define assert_miscompile(verdict, part) assert_verdict(verdict, FINDING, MISCOMPILE, part)
#define assert_inconclusive(verdict, part) assert_verdict(verdict, INCONCLUSIVE, NONE, part)

#define COPY "%result = OpCopyObject %uint %x"
#define AS_WORD "; %result = OpBitcast %uint %r"

WR_TEST(a_witness_has_the_input_the_place_and_both_values) {
  wr_verdict *verdict =
      judge(arena, "%result = OpIAdd %uint %x %u1", "%result = OpIAdd %uint %x %u2");
  assert_miscompile(verdict, "buffer 0:1, word 2");
  const wr_witness *witness = verdict->witness;
  uint32_t x;
  memcpy(&x, wr_input_find(witness->input, WR_RESOURCE(BUFFER), 0, 0, 0)->data.data, sizeof x);
  assert_true(witness->in_buffer && witness->byte_offset == 8 && witness->byte_size == 4);
  assert_int_equal(witness->expected_bits, x + 1);
  assert_int_equal(witness->actual_bits, x + 2);
}

WR_TEST(a_store_that_is_added_or_lost_shows) {
  assert_miscompile(judge(arena, COPY, COPY "; OpStore %y_pointer %u7"), "buffer 0:0, word 1");
  assert_miscompile(judge(arena, COPY "; OpStore %y_pointer %u7", COPY), "buffer 0:0, word 1");
}

WR_TEST(inputs_find_the_modules_constants_and_reach_far_elements) {
  const char *guarded = "%hit = OpIEqual %bool %x %magic; OpSelectionMerge %end None;"
                        "OpBranchConditional %hit %rare %end; %rare = OpLabel; OpBranch %end;"
                        "%end = OpLabel; %result = OpPhi %uint %x %entry %u7 %rare";
  assert_true(judge(arena, guarded, guarded)->reached_share == 1);
  assert_miscompile(judge(arena, guarded, COPY), "expected 7");
  const char *far = "%p = OpAccessChain %pointer %in %u0 %u5000; %result = OpLoad %uint %p";
  assert_miscompile(judge(arena, far, COPY), "");
}

WR_TEST(a_given_input_is_used_alone_and_completed) {
  wr_case *test_case = case_of(arena, "compute", "%result = OpIMul %uint %x %y");
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, wr_words_as_bytes(WR_WORDS(2, 2)));
  wr_case_add_input(arena, test_case, input);
  const wr_case *sum = case_of(arena, "compute", "%result = OpIAdd %uint %x %y");
  assert_verdict(compare(arena, test_case, sum, ""), OK, NONE, "the 1 given input");
  wr_verdict *verdict = compare(arena, test_case, case_of(arena, "compute", COPY), "");
  assert_miscompile(verdict, "expected 4");
  assert_non_null(wr_input_find(verdict->witness->input, WR_RESOURCE(BUFFER), 0, 1, 0));
}

WR_TEST(undefined_values_may_become_anything_but_not_the_reverse) {
  const char *masked = "%result = OpBitwiseAnd %uint %undefined %u7";
  assert_ok(judge(arena, masked, "%result = OpCopyObject %uint %u2"));
  assert_miscompile(judge(arena, masked, "%result = OpCopyObject %uint %u5000"), "");
  assert_miscompile(judge(arena, COPY, "%result = OpIAdd %uint %x %undefined"), "undefined values");
  assert_inconclusive(judge(arena, "%result = OpCopyObject %uint %undefined", COPY), "no result");
}

WR_TEST(undefined_behaviour_counts_only_where_the_original_has_none) {
  assert_inconclusive(judge(arena, "%result = OpUDiv %uint %x %u0", COPY), "undefined behaviour");
  assert_ok(judge(arena, "%result = OpUDiv %uint %x %x", "%result = OpCopyObject %uint %u1"));
  wr_verdict *verdict = judge(arena, COPY, "%unused = OpUDiv %uint %u7 %x;" COPY);
  assert_verdict(verdict, FINDING, INTRODUCED_UB, "division by zero");
  assert_contains(wr_verdict_key(arena, verdict), "OpUDiv");
  assert_miscompile(judge(arena, COPY,
                          "%one = OpSDiv %uint %x %x; %big = OpSLessThan %bool %x %u5000;"
                          "%result = OpSelect %uint %big %x %one"),
                    "");
}

WR_TEST(undefined_behavior_does_not_hide_a_wrong_result) {
  assert_miscompile(
      judge(arena, COPY, "%unused = OpUDiv %uint %u7 %u0; %result = OpIAdd %uint %x %u1"),
      "word 2");
}

WR_TEST(a_run_that_no_longer_ends_is_a_miscompile) {
  assert_miscompile(judge(arena, COPY,
                          "OpBranch %loop; %loop = OpLabel; %again = OpIEqual %bool %x %x;"
                          "OpLoopMerge %end %loop None; OpBranchConditional %again %loop %end;"
                          "%end = OpLabel;" COPY),
                    "none after");
}

WR_TEST(floats_may_be_regrouped_but_not_changed) {
  const char *quotient = "%r = OpFDiv %float %f %three" AS_WORD;
  assert_ok(judge(arena, quotient, "%r = OpFMul %float %f %third" AS_WORD));
  assert_miscompile(judge(arena, quotient, "%r = OpFMul %float %f %half" AS_WORD), "+/-");
  assert_ok(
      judge(arena, "%s = OpFAdd %float %f %three; %r = OpFSub %float %s %three" AS_WORD, COPY));
  assert_miscompile(
      judge(arena, "%r = OpFSub %float %f %g" AS_WORD, "%r = OpFSub %float %g %f" AS_WORD), "");
}

WR_TEST(only_relaxed_atomics_may_change_their_order) {
#define ATOMIC(name, pointer, semantics) \
  "%" name " = OpAtomicIAdd %uint %" pointer " %u1 %" semantics " %u1;"
#define BOTH(first, second, semantics) \
  ATOMIC("a", first, semantics) ATOMIC("b", second, semantics) COPY
  const char *relaxed = BOTH("x_pointer", "y_pointer", "u0");
  assert_ok(judge(arena, relaxed, BOTH("y_pointer", "x_pointer", "u0")));
  assert_miscompile(judge(arena, relaxed, BOTH("x_pointer", "x_pointer", "u0")), "");
  assert_miscompile(judge(arena, BOTH("x_pointer", "y_pointer", "ordered"),
                          BOTH("y_pointer", "x_pointer", "ordered")),
                    "effect 0");
}

WR_TEST(fragments_are_compared_by_outputs_samples_and_discard) {
#define SAMPLE(at) \
  "%t = OpImageSampleImplicitLod %vec4 %source %" at "; %result = OpCompositeExtract %float %t 0"
  assert_ok(
      judge_in(arena, "fragment", SAMPLE("uv"), "%c = OpCopyObject %vec2 %uv;" SAMPLE("c"), ""));
  assert_miscompile(judge_in(arena, "fragment", SAMPLE("uv"), SAMPLE("vu"), ""),
                    "output location 3");
  assert_miscompile(judge_in(arena, "fragment", "%result = OpCopyObject %float %u",
                             "%less = OpFOrdLessThan %bool %u %v; OpSelectionMerge %end None;"
                             "OpBranchConditional %less %kill %end; %kill = OpLabel; OpKill;"
                             "%end = OpLabel; %result = OpCopyObject %float %u",
                             ""),
                    "discarded");
}

WR_TEST(variables_that_overlap_unannounced_prove_nothing) {
#define TWIN "%p = OpAccessChain %pointer %twin %u0 %u1;"
  assert_inconclusive(judge(arena, TWIN "OpStore %p %u1;" COPY, TWIN "OpStore %p %u2;" COPY),
                      "Aliased");
}

WR_TEST(only_the_passes_that_say_so_may_fix_specialisation_constants) {
  const char *special = "%result = OpIAdd %uint %special %u0",
             *seven = "%result = OpCopyObject %uint %u7";
  const char *nine = "%result = OpIAdd %uint %u7 %u2";
  assert_miscompile(judge(arena, special, nine), "");
  assert_ok(judge_in(arena, "compute", special, nine, "--freeze-spec-const"));
  assert_ok(judge_in(arena, "compute", special, seven,
                     "--set-spec-const-default-value=0:7 --freeze-spec-const"));
  assert_miscompile(judge_in(arena, "compute", special, seven,
                             "--freeze-spec-const --set-spec-const-default-value=0:7"),
                    "");
  assert_ok(optimize(arena, special, "--set-spec-const-default-value=0:7"));
}

WR_TEST(a_specialisation_constant_meets_the_number_that_it_is_compared_with) {
  assert_miscompile(
      judge(arena, "%is = OpIEqual %bool %special %magic; %result = OpSelect %uint %is %u1 %x",
            COPY),
      "");
}

WR_TEST(workgroups_are_dispatched_along_each_axis) {
  const char *zero = "%result = OpCopyObject %uint %u0";
  assert_miscompile(judge_in(arena, "dispatch", "%result = OpCopyObject %uint %y", zero, ""), "");
  assert_miscompile(judge_in(arena, "dispatch", "%result = OpCopyObject %uint %z", zero, ""), "");
}

WR_TEST(a_volatile_load_may_move_from_a_copy_to_its_source_but_not_appear) {
  const char *direct = "%result = OpLoad %uint %x_pointer Volatile";
  assert_inconclusive(judge(arena, "OpStore %own %x; %result = OpLoad %uint %own Volatile", direct),
                      "may have moved");
  assert_miscompile(judge(arena, COPY, direct), "effect 0");
}

WR_TEST(split_descriptors_are_followed_to_their_new_bindings) {
  const char *body = "%p = OpAccessChain %pointer %array %u1 %u0 %u2; %result = OpLoad %uint %p; "
                     "OpStore %p %magic";
  assert_ok(optimize(arena, body, "--descriptor-scalar-replacement"));
}

WR_TEST(robust_access_must_bound_every_access) {
  const char *body = "%p = OpAccessChain %pointer %in %u0 %x; %result = OpLoad %uint %p";
  assert_ok(optimize(arena, body, "--graphics-robust-access"));
  assert_verdict(judge_in(arena, "compute", body, body, "--graphics-robust-access"), FINDING,
                 INTRODUCED_UB, "clamped");
}

WR_TEST(what_only_the_validator_allows_proves_nothing) {
  wr_case *test_case = case_of(arena, "fragment",
                               "%colour = OpImageSampleExplicitLod %vec4 %source %uv None;"
                               "%result = OpCompositeExtract %float %colour 0");
  assert_inconclusive(wr_judge_case(arena, &(wr_judge){0}, test_case), "neither Lod nor Grad");
}

WR_TEST(a_sampler_filters_alike_in_another_set) {
  wr_case *test_case =
      wr_test_case(arena, wr_test_source_path(arena, "tests/shaders/separate_sampler.spvasm"),
                   "--switch-descriptorset=0:5");
  wr_verdict *verdict = wr_judge_case(arena, &(wr_judge){0}, test_case);
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT)) skip(); // 2023.1 lacks the pass.
  assert_ok(verdict);
}

WR_TEST(an_instruction_that_writes_volatile_memory_may_become_a_store) {
  const wr_case *test_case =
      wr_test_case(arena, wr_test_shader_path(arena, "volatile_modf"), "--upgrade-memory-model");
  assert_ok(wr_judge_case(arena, &(wr_judge){0}, test_case));
}

WR_TEST(a_new_memory_model_may_make_a_plain_access_volatile) {
  const wr_case *test_case = wr_test_case(arena, wr_test_shader_path(arena, "volatile_or_plain"),
                                          "--upgrade-memory-model");
  const wr_verdict *verdict = wr_judge_case(arena, &(wr_judge){0}, test_case);
  assert_false(wr_verdict_is_finding(verdict));
  assert_contains(verdict->reason, "more accesses are volatile");
}

WR_TEST(a_projected_comparison_is_the_same_with_a_narrow_coordinate) {
  const wr_case *test_case = wr_test_case(arena, wr_test_shader_path(arena, "relaxed_projection"),
                                          "--convert-relaxed-to-half");
  assert_int_not_equal(wr_verdict_kind(wr_judge_case(arena, &(wr_judge){0}, test_case)),
                       WR_KIND(MISCOMPILE));
}

static wr_case *with_entry_points(wr_arena *arena, const char *second_body) {
  const char *text = wr_test_replace(
      arena,
      wr_test_read_text(arena,
                        wr_test_source_path(arena, "tests/core/refinement/sampling/stages.spvasm")),
      "BODY", second_body);
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, wr_test_assemble(arena, text));
  return test_case;
}

WR_TEST(entry_points_of_one_name_are_told_apart_by_stage_and_a_witness_replays) {
  wr_case *before = with_entry_points(arena, "OpStore %out %one");
  const wr_case *after = with_entry_points(arena, "OpStore %out %two");
  const wr_verdict *verdict = compare(arena, before, after, "");
  assert_miscompile(verdict, "location 0");
  assert_int_equal(verdict->witness->execution_model, SpvExecutionModelFragment);
  const wr_instruction *writer = wr_module_parse(arena, wr_case_words(before), NULL)->first;
  for (uint32_t i = 1; i < verdict->witness->writer; i++) writer = writer->next;
  assert_true(writer->opcode == SpvOpStore && !writer->next->next->next);
  wr_case_add_input(arena, before, verdict->witness->input);
  assert_miscompile(compare(arena, before, after, ""), "location 0");
}

// No search follows this hash, but whoever knows the key can bring it.
#define GUARDED(value) \
  "%key = OpIMul %uint %magic %magic; %want = OpIMul %uint %key %magic;" \
  "%scaled = OpIMul %uint %x %magic; %a = OpBitReverse %uint %scaled; %b = OpBitReverse %uint " \
  "%want;" \
  "%hit = OpIEqual %bool %a %b; OpSelectionMerge %end None;" \
  "OpBranchConditional %hit %rare %end; %rare = OpLabel; OpBranch %end;" \
  "%end = OpLabel; %result = OpPhi %uint %y %entry " value " %rare"

WR_TEST(a_later_checker_can_add_an_input_or_strike_a_block) {
  wr_input *key = wr_input_create(arena);
  wr_input_add(arena, key, WR_RESOURCE(BUFFER), 0, 0,
               wr_words_as_bytes(WR_WORDS(123456789U * 123456789U, 0)));
  wr_question question = {case_of(arena, "compute", GUARDED("%u1")),
                          case_of(arena, "compute", GUARDED("%u2")), .memo = &(wr_memo){arena}};
  const wr_verdict *verdict = wr_sampling_checker.check(arena, &question, NULL);
  assert_int_equal(verdict->doubt, WR_DOUBT(UNREACHED));
  assert_true(verdict->n_unchecked == 2 && verdict->unchecked[1]->in_output);
  assert_int_equal(wr_sampling_strike(arena, &question, verdict->unchecked[0])->n_unchecked, 1);
  assert_ok(wr_sampling_strike(arena, &question, verdict->unchecked[1]));
  assert_miscompile(
      wr_sampling_add_input(arena, &question, "main", SpvExecutionModelGLCompute, key),
      "expected 1");
  question.hint = key;
  assert_miscompile(wr_sampling_checker.check(arena, &question, NULL), "expected 1");
}

WR_TEST(the_full_effort_finds_what_the_quick_one_does) {
  wr_question question = {case_of(arena, "compute", "%result = OpSDiv %uint %x %u2"),
                          case_of(arena, "compute", "%result = OpUDiv %uint %x %u2")};
  const wr_verdict *full = wr_refinement_check(arena, &question);
  question.effort.is_quick = true;
  assert_miscompile(wr_refinement_check(arena, &question), full->reason);
}

WR_TEST(a_payload_that_the_original_leaves_alone_must_stay_as_it_came) {
  assert_miscompile(judge_in(arena, "miss", "OpStore %first %one",
                             "OpStore %first %one; OpStore %second %one", ""),
                    "component 1");
  assert_ok(judge_in(arena, "miss", "%old = OpLoad %float %first; OpStore %first %old", "", ""));
}
