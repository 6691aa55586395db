#include "core/base/file.h"
#include "core/judge/worker.h"
#include "tests/core/hlsl/source_case.h"
#include "triage/causes/cause.h"
#include "triage/causes/kinship.h"
#include "triage/causes/suppressions.h"

static wr_verdict *judge(wr_arena *arena, const wr_case *test_case) {
  return wr_judge_safely(arena, &(wr_worker_settings){0}, test_case);
}

WR_TEST(each_known_bug_has_its_kind_and_a_signature_of_its_own) {
  wr_test_rows rows = wr_test_read_table(arena, wr_test_shared_path(arena, "known-bugs/index.tsv"));
  wr_strings signatures = {0};
  WR_FOREACH(row, &rows) {
    if (!wr_string_ends_with(row->items[0], ".hlsl")) continue;
    const wr_case *bug = wr_test_import(
        arena, wr_path_join(arena, wr_test_shared_path(arena, "known-bugs"), row->items[0]));
    const wr_verdict *verdict = judge(arena, bug);
    // The index has no kinds for the sanitized release, which asserts or reads other garbage.
    bool has_kind = wr_test_toolchain_is("2025.1")
                        ? wr_verdict_is_finding(verdict)
                        : !strcmp(wr_kind_name(arena, wr_verdict_kind(verdict)), row->items[1]);
    if (!has_kind)
      fail_msg("%s: %s: %s", row->items[0], wr_verdict_key(arena, verdict), verdict->reason);
    assert_string_equal(wr_verdict_culprit(verdict), "glslang");
    const char *signature = wr_signature_text(arena, wr_signature_of(arena, bug, verdict));
    assert_false(wr_strings_contain(signatures, signature));
    WR_PUSH(arena, &signatures, signature);
  }
  assert_true(signatures.count >= 9);
}

WR_TEST(the_seeds_are_ok_from_the_source_on) {
  wr_strings paths = {0};
  assert_true(wr_folder_list(arena, wr_test_source_path(arena, "corpus/hlsl"), &paths, NULL));
  assert_true(paths.count > 0);
  WR_FOREACH(path, &paths) {
    const wr_verdict *verdict = judge(arena, wr_test_import(arena, *path));
    // The evaluator leaves a filtered sample undefined.
    if (strstr(wr_test_read_text(arena, *path), ".Sample"))
      assert_int_equal(verdict->doubt, WR_DOUBT(NO_RESULT));
    else if (verdict->outcome != WR_OUTCOME(OK) || !strstr(verdict->reason, "from the source on"))
      fail_msg("%s: %s", *path, verdict->reason);
  }
}

WR_TEST(where_compilers_may_differ_there_is_no_finding) {
  static const char *const bodies[] = {
      "uint n = 0; if (src[0] > 2 && n++ == 0) n += 5; dst[0] = n;",
      "uint n = src[0]; dst[0] = max(n++, n);",
      "uint n = src[0]; dst[0] = n + n++;",
      "dst[0] = -(int)src[0] % 3;",
      "int n = src[0] & 7; n *= 1.5; dst[0] = n;",
      "uint n = 9; n += -(float)(src[0] & 7); dst[0] = n;",
      "min16uint n; dst[0] = n; dst[1] = (n >> 8) < 256;",
      "dst[0] = 0x80000000 >> (src[0] & 7);",
      "dst[0] = asuint(16777216.0 + 1.0 + 1.0);",
  };
  for (size_t i = 0; i < WR_COUNT_OF(bodies); i++) {
    const wr_verdict *verdict = judge(arena, wr_test_hlsl_main(arena, "", bodies[i]));
    if (verdict->outcome != WR_OUTCOME(OK) && verdict->outcome != WR_OUTCOME(INCONCLUSIVE))
      fail_msg("%s: %s", bodies[i], verdict->reason);
  }
}

WR_TEST(an_unchecked_front_end_is_not_called_ok) {
  const wr_verdict *verdict =
      judge(arena,
            wr_test_hlsl_main(arena, "namespace N { uint f() { return 1; } }", "dst[0] = N::f();"));
  assert_int_equal(verdict->outcome, WR_OUTCOME(INCONCLUSIVE));
  assert_contains(verdict->reason, "is unsupported: line 3");
}

WR_TEST(a_refusal_is_a_finding_only_for_a_program_known_to_be_valid) {
  wr_case *source = wr_test_hlsl_main(arena, "", "float v = float1x1(0.0);");
  const wr_verdict *verdict = judge(arena, source);
  assert_int_equal(verdict->outcome, WR_OUTCOME(BAD_INPUT));
  assert_contains(verdict->reason, "cannot construct this type");
  source->valid_by_construction = true;
  assert_string_equal(wr_verdict_key(arena, judge(arena, source)),
                      "rejects-valid | glslang | cannot construct this type");
}

WR_TEST(a_claim_to_be_valid_counts_for_nothing_against_the_rules) {
  wr_case *source = wr_test_hlsl_main(arena, "uint f() { return f(); }", "dst[0] = f();");
  source->valid_by_construction = true;
  const wr_verdict *verdict = judge(arena, source);
  assert_int_equal(verdict->outcome, WR_OUTCOME(INCONCLUSIVE));
  assert_contains(verdict->reason, "refuses it, but the source may not be HLSL");
}

WR_TEST(a_conversion_that_the_source_may_overflow_too_is_not_the_compilers_fault) {
  wr_strings bodies = WR_STRINGS("int v = (half)(src[0] | 0xc0000000u); dst[0] = 1;",
                                 "int v = float2(1, src[0] | 0xc0000000u); dst[0] = v;");
  WR_FOREACH(body, &bodies) {
    const wr_verdict *verdict = judge(arena, wr_test_hlsl_main(arena, "", *body));
    if (wr_verdict_is_finding(verdict)) fail_msg("%s: %s", *body, verdict->reason);
  }
}

WR_TEST(includes_reach_both_the_compiler_and_the_evaluator) {
  wr_case *source = wr_test_hlsl_main(arena, "#include \"scale.h\"", "dst[0] = SCALE(src[0]);");
  wr_case_attach(arena, source, "scale.h", wr_string_as_bytes("#define SCALE(x) ((x) * 3)\n"));
  assert_contains(judge(arena, source)->reason, "from the source on");
}

WR_TEST(glsl_is_judged_from_the_module_on) {
  wr_case *source =
      wr_test_hlsl(arena, "#version 450\nlayout(binding = 0) buffer B { uint b[]; };\n"
                          "void main() { b[0] = b[1] * 3; }\n");
  source->language = WR_LANGUAGE(GLSL);
  wr_case_set_passes(source, WR_STRINGS("-O"));
  const wr_verdict *verdict = judge(arena, source);
  assert_int_equal(verdict->outcome, WR_OUTCOME(OK));
  assert_contains(verdict->reason, "no reference evaluator for GLSL");
}

static const wr_signature *signature_of_body(wr_arena *arena, const char *body) {
  const wr_case *source = wr_test_hlsl_main(arena, "", body);
  const wr_verdict *verdict = judge(arena, source);
  if (!wr_verdict_is_finding(verdict)) fail_msg("%s: %s", body, verdict->reason);
  return wr_signature_of(arena, source, verdict);
}

static bool are_akin(const wr_signature *earlier, const wr_signature *later) {
  return wr_kinship_of(earlier, &(wr_finding){.signature = (wr_signature *)later}) != WR_UNRELATED;
}

WR_TEST(one_cause_is_one_finding_whatever_uses_its_result) {
  static const char *const bodies[] = {"float2x2 m; abs(m._11_22);", "float2x2 m; 1 * m._11_22;",
                                       "float2x2 m; length(m._11_22);"};
  const wr_signature *first = signature_of_body(arena, bodies[0]);
  for (size_t i = 1; i < WR_COUNT_OF(bodies); i++) {
    const wr_signature *other = signature_of_body(arena, bodies[i]);
    assert_true(are_akin(first, other));
  }
}

WR_TEST(two_causes_with_one_message_are_two_findings) {
  const wr_signature *integer = signature_of_body(arena, "int i; mad(i, i, i);");
  const wr_signature *matrix = signature_of_body(arena, "float2x2 m; mad(m, m, m);");
  assert_string_not_equal(wr_cause_of(arena, integer), wr_cause_of(arena, matrix));
  assert_false(are_akin(integer, matrix));
  assert_false(
      are_akin(wr_suppression_parse(arena, "invalid-output | glslang | bad | in sign(uint)"),
               wr_suppression_parse(arena, "miscompile | glslang | in sign(uint)")));
  assert_false(
      are_akin(wr_suppression_parse(arena, "invalid-output | glslang | bad | in thin-matrix"),
               wr_suppression_parse(arena, "rejects-valid | glslang | no | in thin-matrix")));
}

WR_TEST(wrong_output_from_a_mutant_that_is_not_hlsl_is_no_finding) {
  wr_case *source =
      wr_test_hlsl_main(arena, "", "float4 v = float4(1); dst[0] = fmod(-v.x, 4) + 2;");
  assert_int_equal(wr_verdict_kind(judge(arena, source)), WR_KIND(MISCOMPILE));
  source->may_be_ill_formed = true;
  const wr_verdict *verdict = judge(arena, source);
  assert_int_equal(verdict->outcome, WR_OUTCOME(INCONCLUSIVE));
  assert_contains(verdict->reason, "too few values");
}

WR_TEST(a_limit_that_the_compiler_states_is_no_finding) {
  wr_case *source = wr_test_hlsl_main(arena, "", "asdouble((uint2)0, (uint2)0);");
  source->valid_by_construction = true;
  assert_int_equal(judge(arena, source)->outcome, WR_OUTCOME(INCONCLUSIVE));
}
