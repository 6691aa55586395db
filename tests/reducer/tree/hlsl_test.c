#include "core/hlsl/evaluator.h"
#include "core/hlsl/profile.h"
#include "reducer/families.h"
#include "reducer/reducer.h"
#include "tests/core/hlsl/source_case.h"
#include "triage/causes/signature.h"

static wr_reduction reduce(wr_arena *arena, const wr_case *failure) {
  const wr_verdict *verdict = wr_judge_safely(arena, &(wr_worker_settings){0}, failure);
  assert_true(wr_verdict_is_finding(verdict));
  wr_reduction result = wr_reduce(arena, failure, verdict, &(wr_reduce_settings){0});
  assert_string_equal(wr_verdict_key(arena, result.verdict), wr_verdict_key(arena, verdict));
  return result;
}

WR_TEST(a_miscompile_shrinks_to_its_one_intrinsic) {
  wr_reduction result = reduce(
      arena, wr_test_import(arena, wr_test_source_path(arena, "tests/reducer/tree/buried.hlsl")));
  if (result.size > 50)
    fail_msg("%s", wr_string_from_bytes(arena, wr_case_shader(result.test_case)));
  assert_contains(
      wr_signature_text(arena, wr_signature_of(arena, result.test_case, result.verdict)),
      "miscompile | glslang | in fmod(");
}

WR_TEST(a_wrong_product_brings_in_no_other_construct_even_where_nobody_tells_causes) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  wr_reduction result = reduce(
      arena,
      wr_test_import(arena, wr_test_source_path(arena, "tests/cli/reduce/matrix_product.hlsl")));
  assert_contains(wr_string_from_bytes(arena, wr_case_shader(result.test_case)), "*=");
}

WR_TEST(a_refused_program_stays_valid_as_it_shrinks) {
  wr_case *refused = wr_test_hlsl_main(arena, "int twice(int x) { return x * 2; }",
                                       "int4 v = int4(src[0], 1, 2, 3);\n"
                                       "for (int i = 0; i < 2; i++) v.y += twice(v);\n"
                                       "dst[0] = v.y;");
  refused->valid_by_construction = true;
  wr_reduction result = reduce(arena, refused);
  assert_int_equal(wr_verdict_kind(result.verdict), WR_KIND(REJECTS_VALID));
  assert_true(result.test_case->valid_by_construction);
  assert_true(wr_hlsl_is_fully_checked(wr_hlsl_load(arena, result.test_case)));
  assert_true(result.size * 2 < result.original_size);
}

// What each place of each pass makes of a program that was refused.
static wr_strings all_cuts(wr_arena *arena, const wr_case *original) {
  const wr_pass_family *families[] = {&wr_tree_family, &wr_text_family};
  wr_strings sources = {0};
  for (size_t i = 0; i < WR_COUNT_OF(families); i++) {
    for (size_t pass = 0; families[i]->pass(pass); pass++) {
      for (size_t place = 0;; place++) {
        WR_SCOPED_ARENA(scratch);
        wr_chooser chooser = {.first = place, .end = place + 1};
        wr_case candidate = *original;
        families[i]->run(
            &(wr_attempt){&scratch, &candidate, &chooser,
                          wr_test_finding(arena, WR_KIND(REJECTS_VALID), "glslang", "")},
            pass);
        if (chooser.offered <= place) break;
        if (candidate.shader.data != original->shader.data)
          WR_PUSH(arena, &sources, wr_string_from_bytes(arena, wr_case_shader(&candidate)));
      }
    }
  }
  return sources;
}

WR_TEST(a_template_becomes_a_plain_function) {
  wr_case *source = wr_test_hlsl_main(
      arena, "template <int N, typename T> T f(T a) { return a * N; }", "dst[0] = f<3>(src[0]);");
  wr_hlsl_state_profile(arena, source, "2021");
  source->valid_by_construction = true;
  wr_strings cuts = all_cuts(arena, source);
  size_t found = 0;
  WR_FOREACH(cut, &cuts)
    found += strstr(*cut, "\nuint f(uint a) { return a * 3; }") && strstr(*cut, "= f(src[0])");
  assert_int_equal(found, 1);
}

WR_TEST(no_cut_makes_a_refused_program_invalid) {
  static const char *const mistakes[] = {
      "halve(x)",                       // Recursion.
      "pair[2]",                        // An index out of range,
      "pair[(uint)7.0]",                // and one that the checker cannot fold.
      "split(pair[last], pair)",        // A truncated out argument.
      "= wide % 4.0",                   // A remainder of doubles.
      "8 / 0u",                         // A division by zero.
      "  float(last);",                 // A second declaration.
      "case 1: int first",              // A jump past a declaration.
      "case 1: { int first = halve(2)", // A label used twice.
  };
  const wr_case *valid =
      wr_test_import(arena, wr_test_source_path(arena, "tests/reducer/tree/fragile.hlsl"));
  wr_strings sources = all_cuts(arena, valid);
  assert_true(sources.count > 50);
  WR_FOREACH(source, &sources) {
    for (size_t i = 0; i < WR_COUNT_OF(mistakes); i++)
      if (strstr(*source, mistakes[i])) fail_msg("%s in\n%s", mistakes[i], *source);
  }
}

WR_TEST(a_refused_program_that_breaks_a_rule_is_cut_only_to_one_that_breaks_none) {
  const wr_case *doubted = wr_test_hlsl_main(arena, "", "break; dst[0] = 1;");
  wr_strings sources = all_cuts(arena, doubted);
  assert_true(sources.count);
  WR_FOREACH(source, &sources) assert_null(strstr(*source, "break"));
}

WR_TEST(a_wrong_result_of_another_stage_moves_to_a_compute_shader) {
  wr_case *fragment = wr_test_hlsl(
      arena, "float4 main(float2 at : TEXCOORD0) : SV_Target0 { return fmod(-0.75, 2.0); }");
  fragment->stage = "frag";
  wr_reduction result = reduce(arena, fragment);
  assert_string_equal(result.test_case->stage, "comp");
  assert_true(result.verdict->witness->in_buffer);
}
