#include "core/hlsl/evaluator.h"
#include "tests/core/hlsl/source_case.h"

typedef struct {
  const char *globals, *body, *expected;
} row;

// The words written to binding 1, with ? for an undefined one; or why the run did not end well.
static const char *outcome(wr_arena *arena, const wr_case *source) {
  static const char *const statuses[] = {"", "undefined", "step limit", "unsupported", "uncertain"};
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, wr_words_as_bytes(WR_WORDS(3, 4, 0, 7)));
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 2,
               wr_words_as_bytes(WR_WORDS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)));
  wr_hlsl_options options = {source->stage, .step_limit = 100000};
  const wr_hlsl_run *run = wr_hlsl_evaluate(arena, wr_hlsl_load(arena, source), input, &options);
  if (run->status != WR_HLSL_RUN_OK)
    return wr_arena_format(arena, "%s: %s", statuses[run->status], run->reason);
  wr_strings words = {0};
  WR_FOREACH(memory, &run->memories) {
    wr_hlsl_scalar scalar;
    for (size_t offset = 0;
         (*memory)->binding == 1 && wr_hlsl_memory_stored(*memory, offset, &scalar); offset += 4) {
      wr_scalar word = wr_hlsl_memory_read(*memory, offset, 32);
      WR_PUSH(arena, &words, word.unknown ? "?" : wr_arena_format(arena, "%d", (int32_t)word.bits));
    }
  }
  return wr_strings_join(arena, words, " ");
}

static void check_rows(wr_arena *arena, const row *rows, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const char *actual = outcome(arena, wr_test_hlsl_main(arena, rows[i].globals, rows[i].body));
    bool is_reason = strchr(rows[i].expected, ':');
    if (is_reason ? !wr_string_starts_with(actual, rows[i].expected)
                  : strcmp(actual, rows[i].expected))
      fail_msg("%s\n%s\ngives \"%s\", not \"%s\"", rows[i].globals, rows[i].body, actual,
               rows[i].expected);
  }
}

WR_TEST(results_are_those_of_the_language_reference) {
  static const row rows[] = {
      {"", "dst[0] = -7 / 2; dst[1] = -1 < 1u; dst[2] = -8 >> 1; dst[3] = true + true;",
       "-3 0 -4 2"},
      {"", "float3 v = 1.5; v.zx = float2(4, 8); int2 w = v; dst[0] = w.x; dst[1] = w.y;", "8 1"},
      {"",
       "float2x2 m = {1, 2, 3, 4}; m = m * m; dst[0] = m._m01; dst[1] = mul(m, float2(1, 10)).x;"
       "dst[2] = mul(float2(1, 10), m).x; dst[3] = transpose(m)._12;",
       "4 41 91 9"},
      {"", "int2x2 m = (int2x2)int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9); dst[0] = m[1][0];", "4"},
      {"", "dst[0] = (int)fmod(-7.0, 4.0); dst[1] = sign(-2.5) / 2; dst[2] = round(2.5);",
       "-3 0 2"},
      {"struct S { int a; float b[2]; };", "S s = (S)2; s.b[1]++; int3 v = (int3)s; dst[0] = v.z;",
       "3"},
      {"static int g = 1; void f(inout int x) { x = 5; g += 1; dst[0] = g; }", "f(g); dst[1] = g;",
       "2 5"},
      {"int f(int x) { return 1; } int f(float x) { return 2; } int g(int x = 9) { return x; }",
       "dst[0] = f(1); dst[1] = f(1.0); dst[2] = g();", "1 2 9"},
      {"static int z; int f() { static int n = 5; return n++; }", "f(); dst[0] = f(); dst[1] = z;",
       "6 0"},
      {"",
       "int n = 0; switch (src[0]) { default: n = 9; case 3: n++; case 5: n += 2; break; case 6: n "
       "= 0; }"
       "do { if (n == 3) { n++; continue; } n *= 2; } while (n < 5); dst[0] = n;",
       "8"},
      {"", "uint old; InterlockedMax(src[0], 9u, old); dst[0] = old; dst[1] = src[0];", "3 9"},
      {"cbuffer B : register(b2) { uint a; uint3 b; uint c[2]; };", "dst[0] = b.x; dst[1] = c[1];",
       "1 8"},
      {"cbuffer B : register(b2) { uint2x2 c; row_major uint2x2 r; };",
       "dst[0] = c._m01; dst[1] = r._m01;", "4 9"},
      {"ByteAddressBuffer b : register(t2);",
       "uint n; b.GetDimensions(n); dst[0] = n; dst[1] = b.Load2(8).y;", "52 3"},
      {"#define TWICE(x) ((x) + (x))\nstatic const int N = 1 + 1;",
       "int a[N] = {1, 2}; dst[0] = TWICE(a[N - 1]);", "4"},
      {"struct S { int a; int twice() { return 2 * a; } void add(int b) { a += b; this.a++; } };",
       "S s = {3}; s.add(2); dst[0] = s.twice();", "12"},
      {"", "int a = 1; if (src[2]) int a = 2; else dst[0] = a;", "1"},
  };
  check_rows(arena, rows, WR_COUNT_OF(rows));
}

WR_TEST(what_compilers_differ_on_is_undefined) {
  static const row rows[] = {
      {"", "int a; dst[0] = a; dst[1] = a & 0;", "? 0"},
      {"",
       "dst[0] = -7 % 2; dst[1] = 1u << (src[0] + 32); dst[2] = 0x80000000 >> 4; dst[3] = "
       "0x80000000;",
       "? ? ? -2147483648"},
      {"", "int a = 3; a *= 1.5; dst[0] = a; min16int h = 1; dst[1] = h;", "? ?"},
      {"", "int a = 0; dst[0] = src[0] && a++ == 0; dst[1] = a;", "1 1"},
      {"", "int a = 0; dst[0] = src[2] && a++ == 0;", "undefined: line 6: compilers differ"},
      {"", "int a = 0; dst[0] = src[0] ? 1 : a++;", "undefined:"},
      {"", "int a = 0; dst[0] = max(a++, a);", "undefined:"},
      {"", "int a = 0; dst[a] = a++;", "undefined:"},
      {"void f(out int a, out int b) { a = 1; b = 2; }", "int a; f(a, a);", "undefined:"},
      {"", "dst[0] = 1 / src[2];", "undefined:"},
      {"", "int a[2] = {1, 2}; dst[0] = a[src[0]];", "undefined:"},
      {"", "dst[0] = src[4];", "undefined: line 6: an access beyond the end of src"},
      {"", "static uint a = src[0];", "unsupported:"},
      {"", "uint64_t w = 1; dst[0] = 1u << (w << 32);", "unsupported:"},
  };
  check_rows(arena, rows, WR_COUNT_OF(rows));
}

WR_TEST(what_it_cannot_follow_is_said_where_it_is_reached) {
  static const row rows[] = {
      {"", "dst[0] = WaveActiveSum(1);", "unsupported: line 6: the function WaveActiveSum"},
      {"", "dst[0] = 1; if (src[2]) dst[0] = WaveActiveSum(1);", "1"},
      {"namespace N { int f(); }", "",
       "unsupported: line 3: a declaration that starts with namespace"},
      {"", "for (;;) {}", "step limit:"},
      {"int f(); int f() { return f(); }", "f();", "unsupported:"},
      {"", "float a[1000000];", "unsupported: line 6: the size of a"},
  };
  check_rows(arena, rows, WR_COUNT_OF(rows));
}

WR_TEST(invocations_meet_at_barriers) {
  const char *source = "[[vk::binding(1)]] RWStructuredBuffer<uint> dst; groupshared uint s[3];\n"
                       "[numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { uint v = i + 1;\n"
                       "for (int round = 0; round < 2; round++) {\n"
                       "  s[i] = v; GroupMemoryBarrierWithGroupSync();\n"
                       "  v = 10 * s[(i + 1) % 3] + v; AllMemoryBarrierWithGroupSync(); }\n"
                       "dst[i] = v; }";
  assert_string_equal(outcome(arena, wr_test_hlsl(arena, source)), "341 162 223");
  const char *racy = wr_test_replace(arena, source, "AllMemoryBarrierWithGroupSync();", "");
  assert_contains(outcome(arena, wr_test_hlsl(arena, racy)), "invocations race on s");
  const char *divergent = wr_test_replace(arena, source, "AllMemory", "if (i) AllMemory");
  assert_contains(outcome(arena, wr_test_hlsl(arena, divergent)), "undefined: ");
}

WR_TEST(static_locals_give_the_same_from_source_and_module) {
  const char *path = wr_test_shared_path(arena, "data/glslang-hlsl/hlsl.staticFuncInit.frag");
  assert_contains(WR_RUN_WRINGER("run", path).output, "output 0: 60 60 60 60");
  assert_contains(WR_RUN_WRINGER("run", path, "--passes", "").output, "output 0: 60 60 60 60");
}
