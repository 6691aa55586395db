#include "core/hlsl/evaluator.h"
#include "core/oracle/signature.h"
#include "reducer/families.h"
#include "reducer/reducer.h"
#include "tests/core/hlsl/source_case.h"

static wr_reduction reduce(wr_arena *arena, const wr_case *failure) {
  const wr_verdict *verdict = wr_judge_safely(arena, &(wr_worker_settings){0}, failure);
  assert_true(wr_verdict_is_finding(verdict));
  wr_reduction result = wr_reduce(arena, failure, verdict, &(wr_reduce_settings){0});
  assert_string_equal(result.verdict->key, verdict->key);
  return result;
}

WR_TEST(a_miscompile_shrinks_to_its_one_intrinsic) {
  wr_reduction result = reduce(
      arena, wr_test_import(arena, wr_test_source_path(arena, "tests/reducer/hlsl/buried.hlsl")));
  if (result.size > 50)
    fail_msg("%s", wr_string_from_bytes(arena, wr_case_shader(result.test_case)));
  assert_contains(wr_signature_of(arena, result.test_case, result.verdict),
                  "miscompile | glslang | in fmod(");
}

WR_TEST(a_refused_program_stays_valid_as_it_shrinks) {
  wr_case *refused = wr_test_hlsl_main(arena, "int twice(int x) { return x * 2; }",
                                       "int4 v = int4(src[0], 1, 2, 3);\n"
                                       "for (int i = 0; i < 2; i++) v.y += twice(v);\n"
                                       "dst[0] = v.y;");
  refused->valid_by_construction = true;
  wr_reduction result = reduce(arena, refused);
  assert_int_equal(result.verdict->kind, WR_KIND(REJECTS_VALID));
  assert_true(result.test_case->valid_by_construction);
  assert_true(wr_hlsl_is_fully_checked(wr_hlsl_load(arena, result.test_case)));
  assert_true(result.size * 2 < result.original_size);
}

// glslang refuses the valid `f(v)` and the invalid `g(v)` in the same words.
WR_TEST(a_refusal_does_not_slip_to_an_invalid_program) {
  wr_case *refused = wr_test_hlsl_main(arena, "void f(int x) { } void g(out int x) { x = 1; }",
                                       "int4 v = 1; g(v.x); if (src[0]) f(v);");
  refused->valid_by_construction = true;
  const wr_case *reduced = reduce(arena, refused).test_case;
  assert_null(strstr(wr_string_from_bytes(arena, wr_case_shader(reduced)), "out"));
}

// Tries each place of each pass, and returns how many changed the source.
static size_t assert_cuts_stay_valid(const wr_pass_family *family, const wr_case *valid) {
  const wr_verdict refusal = {.kind = WR_KIND(REJECTS_VALID)};
  size_t count = 0;
  for (size_t pass = 0; family->pass(pass); pass++) {
    for (size_t place = 0, offered = 1; place < offered; place++) {
      WR_SCOPED_ARENA(arena);
      wr_chooser chooser = {.first = place, .end = place + 1};
      wr_case candidate = *valid;
      family->run(&(wr_attempt){&arena, &candidate, &chooser, &refusal}, pass);
      offered = chooser.offered + (chooser.offered > place);
      const char *doubt = wr_hlsl_doubt(&arena, wr_hlsl_load(&arena, &candidate));
      if (doubt)
        fail_msg("%s\n%s", doubt, wr_string_from_bytes(&arena, wr_case_shader(&candidate)));
      count += candidate.shader.data != valid->shader.data;
    }
  }
  return count;
}

WR_TEST(no_cut_of_a_refused_program_breaks_a_rule) {
  wr_case *valid =
      wr_test_import(arena, wr_test_source_path(arena, "tests/reducer/hlsl/fragile.hlsl"));
  valid->valid_by_construction = true;
  size_t count = 0;
  for (size_t i = 0; i < wr_family_count; i++)
    if (wr_families[i].family->applies(valid))
      count += assert_cuts_stay_valid(wr_families[i].family, valid);
  assert_true(count > 50);
}

WR_TEST(a_wrong_result_of_another_stage_moves_to_a_compute_shader) {
  wr_case *fragment = wr_test_hlsl(
      arena, "float4 main(float2 at : TEXCOORD0) : SV_Target0 { return fmod(-0.75, 2.0); }");
  fragment->stage = "frag";
  wr_reduction result = reduce(arena, fragment);
  assert_string_equal(result.test_case->stage, "comp");
  assert_true(result.verdict->witness->in_buffer);
}
