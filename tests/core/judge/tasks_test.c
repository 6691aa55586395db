#include "core/judge/worker.h"
#include "core/spirv/module.h"
#include "tests/support/test.h"

static wr_case *load(wr_arena *arena, wr_task task) {
  wr_case *loaded =
      wr_test_case(arena, wr_test_source_path(arena, "tests/core/judge/literals.spvasm"), "");
  loaded->task = task;
  return loaded;
}

// The module, with one operand of the first instruction of an opcode replaced.
static wr_words with_operand(wr_arena *arena, uint32_t opcode, size_t index, uint32_t word) {
  wr_module *module = wr_module_parse(arena, wr_case_words(load(arena, WR_TASK(PARSE))), NULL);
  wr_module_find(module, opcode)->operands[index] = word;
  return wr_module_write(arena, module);
}

static const wr_verdict *compare_with(wr_arena *arena, wr_words after) {
  wr_case *before = load(arena, WR_TASK(PARSE)), again = *before;
  wr_case_set_words(&again, after);
  return wr_refinement_check(arena, &(wr_question){before, &again, {WR_CLAUSE_KEEPS_INSTRUCTIONS}});
}

WR_TEST(the_round_trip_forgives_what_text_does_not_carry) {
  wr_words other_header = with_operand(arena, SpvOpName, 1, 'a' | 0x55550000);
  other_header.items[2]++;
  other_header.items[3] += 9;
  assert_int_equal(compare_with(arena, other_header)->outcome, WR_OUTCOME(OK));
  assert_int_equal(compare_with(arena, with_operand(arena, SpvOpConstant, 0, 0x7fc00000))->outcome,
                   WR_OUTCOME(OK));
}

WR_TEST(the_round_trip_notices_numbers_strings_and_ids) {
  assert_contains(
      wr_verdict_key(arena, compare_with(arena, with_operand(arena, SpvOpConstant, 0, 0x7f800000))),
      "a LiteralContextDependentNumber of OpConstant");
  assert_contains(
      wr_verdict_key(arena, compare_with(arena, with_operand(arena, SpvOpName, 1, 'b'))),
      "LiteralString");
  assert_contains(wr_verdict_key(arena, compare_with(arena, with_operand(arena, SpvOpFAdd, 0, 1))),
                  "IdRef of OpFAdd");
  wr_words shorter = wr_case_words(load(arena, WR_TASK(PARSE)));
  shorter.count--;
  assert_contains(wr_verdict_key(arena, compare_with(arena, shorter)), "which instructions");
}

WR_TEST(the_real_tools_pass_the_round_trip_with_any_option) {
  wr_strings options = WR_STRINGS("--raw-id", "--no-indent", "--no-header", "--offsets",
                                  "--comment", "--nested-indent", "--reorder-blocks");
  WR_FOREACH(option, &options) {
    wr_case *test_case = load(arena, WR_TASK(DISASSEMBLE));
    wr_case_set_options(test_case, (wr_strings){option, 1, 0});
    assert_contains(wr_judge_case(arena, &(wr_judge){0}, test_case)->reason, "unchanged");
  }
}

WR_TEST(a_refusal_is_no_finding_in_linked_or_stock_tools) {
  wr_judge judges[] = {{{0}}, {{.prefix = wr_toolchain_prefix(&(wr_toolchain){0})}}};
  for (size_t i = 0; i < WR_COUNT_OF(judges); i++) {
    wr_case *test_case = load(arena, WR_TASK(VALIDATE));
    assert_contains(wr_judge_case(arena, &judges[i], test_case)->reason, "spirv-val accepted");
    wr_case_set_words(test_case, with_operand(arena, SpvOpFAdd, 0, 1));
    const wr_verdict *verdict = wr_judge_case(arena, &judges[i], test_case);
    assert_int_equal(verdict->outcome, WR_OUTCOME(OK));
    assert_contains(verdict->reason, "spirv-val declined");
    test_case->task = WR_TASK(PARSE_FLAGS);
    wr_case_set_passes(test_case, WR_STRINGS("--loop-fission=x"));
    assert_contains(wr_judge_case(arena, &judges[i], test_case)->reason, "declined");
  }
}

WR_TEST(only_valid_modules_are_linked) {
  wr_case *test_case = load(arena, WR_TASK(LINK));
  assert_contains(wr_judge_case(arena, &(wr_judge){0}, test_case)->reason, "its output is valid");
  wr_case_attach(arena, test_case, "bad", wr_words_as_bytes(with_operand(arena, SpvOpFAdd, 0, 1)));
  const wr_verdict *verdict = wr_judge_case(arena, &(wr_judge){0}, test_case);
  assert_int_equal(verdict->outcome, WR_OUTCOME(BAD_INPUT));
  assert_contains(verdict->reason, "module 2");
}

static const wr_verdict *review_linked(wr_arena *arena, uint32_t first_operand) {
  wr_tool_request request = wr_case_tool_request(load(arena, WR_TASK(LINK)), &wr_linker);
  return wr_linker.review(arena, &request,
                          first_operand ? with_operand(arena, SpvOpFAdd, 0, first_operand)
                                        : request.module,
                          wr_test_finding(arena, WR_KIND(INVALID_OUTPUT), "spirv-link", "bad"));
}

WR_TEST(the_linker_is_blamed_for_ids_that_lost_their_meaning) {
  assert_int_equal(review_linked(arena, 0)->outcome, WR_OUTCOME(INCONCLUSIVE));
  assert_contains(review_linked(arena, 99)->symptom->complaint, "OpFAdd uses an undefined id");
  assert_contains(review_linked(arena, 1)->symptom->complaint, "OpFAdd refers to another kind");
}
