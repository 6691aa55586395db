#include <spirv/unified1/spirv.h>

#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/profile.h"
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
  if (run->contest) WR_PUSH(arena, &words, "contested");
  return wr_strings_join(arena, words, " ");
}

static void check_rows(wr_arena *arena, const char *version, const row *rows, size_t count) {
  for (size_t i = 0; i < count; i++) {
    wr_case *source = wr_test_hlsl_main(arena, rows[i].globals, rows[i].body);
    wr_hlsl_state_profile(arena, source, version);
    const char *actual = outcome(arena, source);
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
      {"struct S { int a; int f(int x) { return a + x; } int f(float x) { return 9; } void g() { a "
       "= f(2); } };",
       "S s = {3}; s.g(); dst[0] = s.a; dst[1] = s.f(1.0);", "5 9"},
      {"int f(out int x) { x = 2; return 1; } void g(out int x, out int y) { x = 3; y = 4; }",
       "int2 v; v.x = f(v.y); dst[0] = v.x; dst[1] = v.y; int a[2]; g(a[1], a[0]); dst[2] = a[0];",
       "1 2 4"},
      {"uint first; uint2 second; [[vk::binding(3)]] Buffer<uint> unused;",
       "dst[0] = first; dst[1] = second.y;", "0 2"},
      {"struct S { uint a; uint64_t b; }; ByteAddressBuffer b : register(t2);",
       "S s = b.Load<S>(8); dst[0] = s.a; dst[1] = (uint)(s.b >> 32);", "2 5"},
      {"", "dst[0] = dot4add_i8packed(0x000002ffu, 0x00000305u, 10);", "11"},
      {"", "int a = 1; if (src[2]) int a = 2; else dst[0] = a;", "1"},
  };
  check_rows(arena, NULL, rows, WR_COUNT_OF(rows));
}

WR_TEST(hlsl_2021_has_short_circuits_templates_operators_and_bit_fields) {
  static const row rows[] = {
      {"",
       "int a = 0; dst[0] = src[2] && a++ == 0; dst[1] = src[0] ? 7 : src[99]; dst[2] = (a++ == 0 "
       "|| a++ == 5) ? a : 9;",
       "0 7 1"},
      {"",
       "int a = 0; dst[0] = select(bool2(true, false), int2(1, 2), int2(3, a++)).y; dst[1] = a;",
       "0 1"},
      {"#if __HLSL_VERSION >= 2021 && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE\n#define X "
       "4\n#endif",
       "dst[0] = X;", "4"},
      {"template <typename T> T half_of(T x) { return x / 2; }",
       "dst[0] = half_of(7) * 2; dst[1] = half_of(7.0) * 2; dst[2] = half_of<int>(7.0) * 2;",
       "6 7 6"},
      {"static int x = 5; template <typename T, int N> T last(vector<T, N> v) { return v[N - 1] + "
       "x; } int last(int2 v) { return 0; }",
       "int x = 100; dst[0] = last(int3(1, 2, 3)); dst[1] = last(int2(1, 2)); dst[2] = x;",
       "8 0 100"},
      {"template <typename T, uint N> struct Row { T items[N]; T sum() { T s = 0; for (uint i = 0; "
       "i < N; i++) s += items[i]; return s; } };",
       "Row<int, 3> a = {1, 2, 3}; Row<int, 3> b = a; Row<float, 2> c = {0.5, 1.5}; dst[0] = "
       "b.sum(); dst[1] = c.sum();",
       "6 2"},
      {"template <int N> int f() { return f<N + 1>(); }", "f<1>();", "unsupported:"},
      {"template <typename T> T f(T a, T b) { return a; }", "f(1, 1.0);", "unsupported:"},
      {"struct S { int a; S operator+(S o) { S s = {a * 10 + o.a}; return s; } int operator-() { "
       "return a + 1; } bool operator<(int b) { return a < b; } };",
       "S s = {1}, t = {2}; dst[0] = (s + t + s).a; dst[1] = -t; dst[2] = t < 3;", "121 3 1"},
      {"struct S { uint a : 3; int b : 4; void f() { a += 7; } };",
       "S s = {9, 9}; dst[0] = s.a; dst[1] = s.b; dst[2] = (s.a = 15); dst[3] = ++s.a; s.f(); "
       "s.f(); dst[4] = s.a;",
       "1 -7 7 0 6"},
      {"struct S { uint a : 3; };", "S s = (S)0; dst[0] = s.a - 1 < 0;", "0 contested"},
      {"", "dst[0] = firstbithigh(5); dst[1] = (int)firstbitlow(0) < 0;", "2 1"},
      {"", "dst[0] = firstbitlow(0) < 0;", "1 contested"},
      {"", "dst[0] = true + true;", "2 contested"},
      {"struct S { uint a : 3, b : 3; };", "S s = (S)1;", "unsupported:"},
  };
  check_rows(arena, "2021", rows, WR_COUNT_OF(rows));
}

static const char *outcome_of_lanes(wr_arena *arena, unsigned count, const char *body) {
  return outcome(
      arena,
      wr_test_hlsl(
          arena, wr_arena_format(arena,
                                 "[[vk::binding(1)]] RWStructuredBuffer<uint> dst;\n"
                                 "[numthreads(%u, 1, 1)] void main(uint i : SV_GroupIndex) { %s }",
                                 count, body)));
}

WR_TEST(wave_intrinsics_see_the_lanes_that_came_the_same_way) {
  static const char *const rows[][2] = {
      {"dst[i] = WaveActiveSum(i) * 10 + WavePrefixSum(i);", "60 60 61 63"},
      {"uint v = 9; if (i & 1) v = WaveActiveMin(i); else if (i) v = WaveActiveBallot(true).x; "
       "dst[i] = v * 10 + WaveActiveCountBits(v == 1);",
       "92 12 42 12"},
      {"uint v = 0; for (uint n = 0; n < 4; n++) { if (n == i) continue; if (n > i + 1) break; v = "
       "v * 10 + WaveActiveCountBits(true); } dst[i] = v;",
       "3 32 331 332"},
      {"if (i == 0) { dst[0] = 7; return; } dst[i] = WaveReadLaneFirst(i) + WaveIsFirstLane();",
       "7 2 1 1"},
      {"dst[i] = QuadReadAcrossDiagonal(i) + WaveReadLaneAt(i, i + 1);", "4 4 4 ?"},
      {"switch (i & 1) { default: dst[i] = WaveActiveSum(1); }", "2 2 2 2 contested"},
      {"dst[i] = i ? WaveActiveSum(1) : 0;", "0 4 4 4 contested"},
      {"dst[0] = 5;", "5 contested"},
      {"dst[0] = i;", "undefined: line 2: invocations race on dst"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_string_equal(outcome_of_lanes(arena, 4, rows[i][0]), rows[i][1]);
  assert_string_equal(outcome_of_lanes(arena, 10, "dst[i] = WaveActiveMax(i);"),
                      "7 7 7 7 7 7 7 7 9 9");
}

WR_TEST(the_input_gives_the_first_workgroup_and_the_size_of_a_wave) {
  wr_input *input = wr_input_create(arena);
  input->subgroup_size = 2;
  WR_FIELD_APPEND(arena, input, base_workgroup, 5);
  const wr_case *source = wr_test_hlsl(
      arena, "RWStructuredBuffer<uint> dst; [numthreads(4, 1, 1)]\n"
             "void main(uint3 id : SV_DispatchThreadID) { dst[id.x - 20] = WaveActiveSum(id.x); }");
  const wr_hlsl_run *run =
      wr_hlsl_evaluate(arena, wr_hlsl_load(arena, source), input, &(wr_hlsl_options){0});
  assert_int_equal(run->status, WR_HLSL_RUN_OK);
  assert_int_equal(wr_hlsl_memory_read(run->memories.items[0], 12, 32).bits, 22 + 23);
}

WR_TEST(an_image_of_unsigned_words_can_be_read_as_ints) {
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(IMAGE), 0, 2, wr_words_as_bytes(WR_WORDS(0, UINT32_MAX)))
      ->format = SpvImageFormatR32ui;
  const wr_case *source =
      wr_test_hlsl_main(arena, "Buffer<int> b : register(t2);", "dst[0] = b[1] < 0;");
  const wr_hlsl_run *run =
      wr_hlsl_evaluate(arena, wr_hlsl_load(arena, source), input, &(wr_hlsl_options){0});
  assert_int_equal(run->status, WR_HLSL_RUN_OK);
  assert_int_equal(wr_hlsl_memory_read(run->memories.items[1], 0, 32).bits, 1);
}

WR_TEST(what_compilers_differ_on_is_undefined) {
  static const row rows[] = {
      {"", "int a; dst[0] = a; dst[1] = a & 0;", "? 0"},
      {"",
       "dst[0] = -7 % 2; dst[1] = 1u << (src[0] + 32); dst[2] = 0x80000000 >> 4; dst[3] = "
       "0x80000000;",
       "? ? ? -2147483648"},
      {"", "int a = 3; a *= 1.5; dst[0] = a; min16int h = 1; dst[1] = h;", "? ? contested"},
      {"", "int a = 0; dst[0] = src[0] && a++ == 0; dst[1] = a;", "1 1"},
      {"", "int a = 0; dst[0] = src[2] && a++ == 0;", "undefined: line 6: compilers differ"},
      {"", "int a = 0; dst[0] = src[0] ? 1 : a++;", "undefined:"},
      {"", "int a = 0; dst[0] = max(a++, a);", "undefined:"},
      {"", "int a = 0; dst[a] = a++;", "undefined:"},
      {"void f(out int a, out int b) { a = 1; b = 2; }", "int a; f(a, a);", "undefined:"},
      {"int f(out int x) { x = 2; return 1; }", "int2 v; v.yx.x = f(v.y);", "undefined:"},
      {"int f(out int x) { x = 2; return 1; }", "int a[2]; a[0] = f(a[src[2]]);", "undefined:"},
      {"", "dst[0] = 1 / src[2];", "undefined:"},
      {"", "int a[2] = {1, 2}; dst[0] = a[src[0]];", "undefined:"},
      {"", "dst[0] = src[4];", "undefined: line 6: an access beyond the end of src"},
      {"", "static uint a = src[0];", "unsupported:"},
      {"", "uint64_t w = 1; dst[0] = 1u << (w << 32);", "unsupported:"},
  };
  check_rows(arena, NULL, rows, WR_COUNT_OF(rows));
}

WR_TEST(what_it_cannot_follow_is_said_where_it_is_reached) {
  static const row rows[] = {
      {"", "dst[0] = WaveMatch(1);", "unsupported: line 6: the function WaveMatch"},
      {"", "dst[0] = 1; if (src[2]) dst[0] = WaveMatch(1);", "1"},
      {"namespace N { int f(); }", "",
       "unsupported: line 3: a declaration that starts with namespace"},
      {"", "for (;;) {}", "step limit:"},
      {"int f(); int f() { return f(); }", "f();", "unsupported:"},
      {"", "float a[1000000];", "unsupported: line 6: the size of a"},
  };
  check_rows(arena, NULL, rows, WR_COUNT_OF(rows));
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
