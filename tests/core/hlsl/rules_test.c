#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "mutators/hlsl/hlsl.h"
#include "tests/core/hlsl/source_case.h"

static void assert_doubt(wr_arena *arena, const wr_case *source, const char *expected) {
  const char *doubt = wr_hlsl_doubt(arena, wr_hlsl_load(arena, source));
  if (!doubt || !strstr(doubt, expected))
    fail_msg("expected '%s', got '%s'", expected, doubt ? doubt : "no doubt");
}

WR_TEST(what_only_glslang_takes_is_doubted) {
  static const char *const rows[][3] = {
      {"", "float4 v = float4(1);", "too few values"},
      {"void f(int3 a) { } void f(float3 p) { f(p); }", "", "recursive"},
      {"", "int v; v | 1.0;", "do not fit"},
      {"", "int v; InterlockedAdd(v, 1);", "not shared"},
      {"", "dst[-2] = 1;", "out of range"},
      {"", "dst[-1.0] = 1;", "out of range"},
      {"", "float2 v; dst[v] = 1;", "another shape"},
      {"", "uniform int v;", "qualifier"},
      {"", "int v; int v;", "twice"},
      {"", "break;", "jump"},
      {"", "ddx(1.0);", "another stage"},
      {"", "switch (1) { case 0: case 0: break; }", "twice"},
      {"static const sample int g = 1;", "", "qualifier"},
      {"cbuffer { int u; }", "", "without a name"},
      {"RWBuffer<int> b : register(t3);", "", "wrong class"},
      {"int f() { }", "", "returning"},
      {"void f(bool) { }", "", "without a name"},
      {"", "int2 v; v[4294967295u];", "out of range"},
      {"", "int2 v; v[(uint)2.0];", "out of range"},
      {"", "int2 v; v[(uint)2.0 % 3u];", "out of range"},
      {"void f(out int a) { a = 1; }", "int4 v; f(v);", "another size"},
      {"void f(int a = 1, int b) { }", "", "default"},
      {"static int g; void f(int a = g) { }", "", "default"},
      {"", "switch (1) { case 0: int a = 1; case 1: break; }", "past a declaration"},
      {"", "int a; float(a);", "reads as a declaration"},
      {"", "bool b; b += 1;", "on a bool"},
      {"", "double d; d % 4.0;", "of doubles"},
      {"", "int2 v; v /= (int2)0;", "by zero"},
      {"RWTexture1D<float> t; SamplerState s;", "t.SampleLevel(s, 0.0, 0.0);", "a sample"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_doubt(arena, wr_test_hlsl_main(arena, rows[i][0], rows[i][1]), rows[i][2]);
}

WR_TEST(a_plain_mistake_is_found_also_in_what_is_not_understood) {
  static const char *const rows[][2] = {
      {"struct S { int a; int a; };", "declared twice"},
      {"cbuffer B { float2x2 a : packoffset(c0); float b : packoffset(c1.y); };", "overlap"},
      {"[[vk::input_attachment_index(0)]] Texture2D t;", "no SubpassInput"},
      {"struct S { [[vk::builtin(\"PointSize\")]] uint a; };", "point size"},
      {"struct S { float4 p : SV_Position; }; void main(S s[2]) { }", "several positions"},
      {"Texture2D<int> t; void f() { t.SampleCmp(unknown, 0, 0); }", "no floats"},
      {"cbuffer B { float2x2 a : packoffset(c0); float b : packoffset(c1.z); }; Texture2D<float> "
       "t; void main(float g) { t.SampleCmp(unknown, float2(1), 0); }",
       NULL},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_case *source = wr_test_hlsl(arena, rows[i][0]);
    source->stage = "frag";
    const char *mistake = wr_hlsl_mistake(arena, wr_hlsl_load(arena, source));
    if (rows[i][1] ? !mistake || !strstr(mistake, rows[i][1]) : mistake != NULL)
      fail_msg("%s: %s", rows[i][0], mistake ? mistake : "no mistake");
  }
}

WR_TEST(wrong_output_from_a_file_with_a_plain_mistake_is_no_finding) {
  const char *path = wr_test_shared_path(arena, "data/glslang-hlsl/hlsl.samplecmp.basic.dx10.frag");
  wr_process_result result = WR_RUN_WRINGER("check", path);
  assert_int_equal(result.exit_status, WR_EXIT_INCONCLUSIVE);
  assert_contains(result.output, "texels that are no floats");
}

WR_TEST(an_entry_point_needs_what_its_stage_demands) {
  static const char *const rows[][3] = {
      {"comp", "void main() { }", "numthreads"},
      {"frag", "void main(float4 g) { }", "semantics"},
      {"frag", "void main(int a : SV_IsFrontFace) { }", "semantics"},
      {"vert", "void main(float a : A, float b : a0) { }", "semantics"},
      {"vert", "int main() : SV_Position { return 1; }", "semantics"},
      {"vert", "void other() { }", "no entry point"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_case *source = wr_test_hlsl(arena, rows[i][1]);
    source->stage = (char *)rows[i][0];
    assert_doubt(arena, source, rows[i][2]);
  }
}

WR_TEST(generated_programs_break_no_rule) {
  for (uint64_t seed = 0; seed < 1000; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    const wr_case *source = wr_generate_hlsl_case(&scratch, &random, &(wr_mutation_settings){0});
    const char *doubt = wr_hlsl_doubt(&scratch, wr_hlsl_load(&scratch, source));
    if (doubt) fail_msg("%s\n%s", doubt, wr_string_from_bytes(arena, wr_case_shader(source)));
  }
}

WR_TEST(any_mutant_can_be_inspected_and_one_that_claims_to_be_valid_breaks_no_rule) {
  for (uint64_t seed = 0; seed < 500; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    wr_case *mutant = wr_generate_hlsl_case(&scratch, &random, &(wr_mutation_settings){0});
    for (int step = 0;
         step < 6 && wr_mutate_hlsl_source(&scratch, &random, &(wr_mutation_settings){0}, mutant);
         step++) {
      const wr_hlsl_program *program = wr_hlsl_load(&scratch, mutant);
      const char *doubt = wr_hlsl_doubt(&scratch, program);
      if (doubt && !mutant->may_be_ill_formed)
        fail_msg("%s\n%s", doubt, wr_string_from_bytes(arena, wr_case_shader(mutant)));
      assert_true(wr_hlsl_constructs(&scratch, program, WR_HLSL_AT_ANY_DEPTH).count || doubt);
    }
  }
}

WR_TEST(an_empty_cbuffer_may_have_a_register) {
  assert_true(wr_hlsl_is_fully_checked(
      wr_hlsl_load(arena, wr_test_hlsl_main(arena, "cbuffer B : register(b4) { };", ""))));
}
