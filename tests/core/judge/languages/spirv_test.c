// What the judge makes of optional features, and of breaches that the validator passes.
#include "core/case/message.h"
#include "core/judge/judge.h"
#include "tests/support/test.h"

#define FETCH "%texel = OpImageFetch %uvec4 %image %origin"
#define COUNT "%count = OpBitCount %uint %word"
#define NEW_BLOCK "OpBranch %next\n%next = OpLabel\n"

static const char *shader(wr_arena *arena, const char *old, const char *new) {
  const char *path = wr_test_source_path(arena, "tests/core/judge/languages/fetch.spvasm");
  return wr_test_replace(arena, wr_test_read_text(arena, path), old, new);
}

// `after` stands for what the passes made of `before`. Without it, they are run.
static wr_verdict *judge(wr_arena *arena, wr_judge how, const char *before, const char *after,
                         const char *passes) {
  wr_case *test_case = wr_case_create(arena);
  test_case->target_env = "vulkan1.1";
  wr_case_set_words(test_case, wr_test_assemble(arena, before));
  wr_case_set_passes(test_case, wr_string_split(arena, passes, " "));
  if (after) test_case->given_output = wr_field_of_words(wr_test_assemble(arena, after));
  return wr_judge_case(arena, &how, test_case);
}

static wr_verdict *validity(wr_arena *arena, const char *before, const char *after,
                            const char *passes) {
  return judge(arena, (wr_judge){.ignores_meaning = true}, before, after, passes);
}

static void assert_accepted(const wr_verdict *verdict) {
  if (verdict->doubt != WR_DOUBT(NOT_RUN)) fail_msg("%s", verdict->reason);
}

static void assert_invalid(const wr_verdict *verdict, const char *words) {
  assert_contains(verdict->reason, words);
  assert_int_equal(wr_verdict_kind(verdict), WR_KIND(INVALID_OUTPUT));
}

WR_TEST(an_input_may_need_a_feature_and_an_output_may_not_begin_to) {
  static const char *const rows[][3] = {
      {COUNT, "%count = OpBitCount %uint %wide", "32-bit int type"},
      {FETCH, "%step = OpCompositeConstruct %uvec2 %word %word\n" FETCH " Lod|Offset %0 %step",
       "Offset can only"},
      {"1 Offset 16", "1 Offset 4", "layout rules"}};
  const char *plain = shader(arena, COUNT, COUNT);
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    const char *needy = shader(arena, rows[i][0], rows[i][1]);
    assert_accepted(validity(arena, needy, NULL, "--compact-ids"));
    assert_invalid(validity(arena, plain, needy, "--ccp"), rows[i][2]);
  }
}

WR_TEST(a_feature_excuses_nothing_else_in_its_instruction) {
  const char *wrong = shader(arena, COUNT,
                             "%count = OpBitCount %uint %wide\n"
                             "%reversed = OpBitReverse %uint %wide");
  assert_int_equal(validity(arena, wrong, NULL, "-O")->outcome, WR_OUTCOME(BAD_INPUT));
}

WR_TEST(a_stock_validator_needs_no_option_for_a_feature) {
  wr_judge stock = {{wr_toolchain_prefix(&(wr_toolchain){0})}, .ignores_meaning = true};
  assert_accepted(judge(arena, stock, shader(arena, COUNT, "%count = OpBitCount %uint %wide"), NULL,
                        "--vector-dce"));
}

WR_TEST(a_breach_in_the_input_excuses_the_validators_complaint_of_that_rule_alone) {
  const char *right = shader(arena, FETCH, FETCH), *wrong = shader(arena, FETCH, NEW_BLOCK FETCH);
  const char *plainly_wrong =
      wr_test_replace(arena,
                      shader(arena, FETCH,
                             "%both = OpSampledImage %combined %image %no_sampler\n" NEW_BLOCK
                             "%part = OpImage %image_type %both\n" FETCH),
                      "%image_type = OpTypeImage %uint 2D 0 0 0 1 Unknown",
                      "%image_type = OpTypeImage %uint 2D 0 0 0 1 Unknown\n%combined = "
                      "OpTypeSampledImage %image_type\n"
                      "%sampler = OpTypeSampler\n%no_sampler = OpUndef %sampler");
  assert_invalid(validity(arena, right, plainly_wrong, "--ccp"), "same block");
  assert_int_equal(validity(arena, wrong, plainly_wrong, "--ccp")->doubt, WR_DOUBT(BREAKS_RULE));
  assert_invalid(
      validity(arena, wrong, shader(arena, COUNT, "%count = OpBitCount %uint %wide"), "--ccp"),
      "32-bit int type");
}

WR_TEST(of_a_rule_that_front_ends_break_only_a_new_breach_counts) {
  const char *right = shader(arena, FETCH, FETCH), *wrong = shader(arena, FETCH, NEW_BLOCK FETCH);
  assert_accepted(validity(arena, wrong, NULL, "--compact-ids"));
  assert_invalid(validity(arena, right, wrong, "--ccp"), "outside the block");
  assert_accepted(validity(arena, right, wrong, ""));
}

WR_TEST(a_breach_hides_no_wrong_value) {
  const char *wrong =
      wr_test_replace(arena, shader(arena, FETCH, NEW_BLOCK FETCH), "OpIAdd", "OpISub");
  const wr_verdict *verdict =
      judge(arena, (wr_judge){0}, shader(arena, FETCH, FETCH), wrong, "--ccp");
  assert_int_equal(wr_verdict_kind(verdict), WR_KIND(MISCOMPILE));
}

WR_TEST(legalisation_must_leave_no_image_in_a_variable) {
  const char *raw = shader(arena, "%image = OpLoad %image_type %texture",
                           "%loaded = OpLoad %image_type %texture\n"
                           "OpStore %copy %loaded\n%image = OpLoad %image_type %copy");
  raw = wr_test_replace(arena, raw, "%start = OpLabel",
                        "%start = OpLabel\n%copy = OpVariable %to_local Function");
  raw = wr_test_replace(arena, raw,
                        "%to_uint =", "%to_local = OpTypePointer Function %image_type\n%to_uint =");
  assert_accepted(validity(arena, raw, NULL, "--legalize-hlsl"));
  assert_int_equal(validity(arena, raw, raw, "--legalize-hlsl")->doubt, WR_DOUBT(NOT_LEGALIZED));
}

WR_TEST(debug_information_may_say_less_but_nothing_else) {
  const char *plain = shader(arena, COUNT, COUNT), *line = "OpLine %file 7 1";
  assert_accepted(validity(arena, plain, shader(arena, line, ""), "--ccp"));
  assert_accepted(validity(arena, plain, shader(arena, line, "OpLine %file 8 1"), ""));
  assert_invalid(validity(arena, plain, shader(arena, line, "OpLine %file 8 1"), "--ccp"),
                 "OpLine");
  assert_invalid(validity(arena, plain, shader(arena, "0 \"total\"", "1 \"total\""), "--ccp"),
                 "another offset");
}
