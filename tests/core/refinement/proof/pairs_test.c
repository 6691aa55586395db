// Pairs that differ in one way, for each thing that the prover abstracts. OR(a, b) is `a` in the
// first of a pair and `b` in the second.
#include "core/import/import.h"
#include "core/refinement/proof/prover.h"
#include "core/tools/toolchain.h"
#include "tests/support/test.h"

typedef struct {
  const char *body, *declarations;
} pair;

static const char *const COMMON =
    "#version 460\n"
    "#extension GL_KHR_shader_subgroup_arithmetic : enable\n"
    "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
    "#extension GL_EXT_demote_to_helper_invocation : enable\n"
    "#extension GL_EXT_nonuniform_qualifier : enable\n"
    "#extension GL_EXT_buffer_reference : enable\n"
    "layout(binding = 0) buffer A { uint a[]; };\n"
    "layout(binding = 1) buffer O { uint o[]; };\n"
    "layout(binding = 2) buffer F { float r, s; };\n"
    "layout(push_constant) uniform P { uint m, n; float x, y, z; };\n";
static const char *const COMPUTE = "layout(local_size_x = 8) in;\n"
                                   "#define id gl_LocalInvocationIndex\n";
static const char *const FRAGMENT = "layout(location = 0) in vec2 uv;\n"
                                    "layout(location = 0) out vec4 c;\n"
                                    "layout(binding = 3) uniform sampler2D t;\n";

static wr_case *compile(wr_arena *arena, const char *stage, pair source, bool is_second) {
  const char *text =
      wr_arena_format(arena, "%s%s#define OR(a, b) %s\n%s\nvoid main() { %s }\n", COMMON,
                      strcmp(stage, "frag") ? COMPUTE : FRAGMENT, is_second ? "b" : "a",
                      source.declarations ? source.declarations : "", source.body);
  const char *path =
      wr_test_write(arena, wr_arena_format(arena, "shader.%s", stage), wr_string_as_bytes(text));
  wr_error error;
  wr_case *compiled =
      wr_import_file(arena, path, &(wr_import_options){.target_env = "vulkan1.2"}, NULL, &error);
  if (!compiled) fail_msg("%s: %s", source.body, error.message);
  wr_tool_request request = wr_case_tool_request(compiled, &wr_glslang);
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  if (result.status != WR_ENDING(SUCCEEDED)) fail_msg("%s: %s", source.body, result.log);
  compiled->language = WR_LANGUAGE(SPIRV);
  wr_case_set_words(compiled, result.module);
  return compiled;
}

static wr_case *optimize(wr_arena *arena, const wr_case *original) {
  wr_case *optimized = wr_case_clone(arena, original);
  wr_tool_request request = wr_case_tool_request(original, &wr_optimizer);
  request.passes = WR_STRINGS("-O");
  wr_case_set_words(optimized, wr_toolchain_run(arena, &(wr_toolchain){0}, &request).module);
  return optimized;
}

static bool is_as_expected(wr_arena *arena, const wr_case *before, const wr_case *after,
                           bool should_hold, const char *body) {
  const char *reason;
  wr_question question = {before, after, .effort.prove_effort = WR_DEFAULT_PROVE_EFFORT / 2};
  bool holds = wr_prove(arena, &question, &reason) == WR_ASSURANCE(PROVED);
  if (holds != should_hold) print_error("%s\n  %s\n", body, holds ? "is proved" : reason);
  return holds == should_hold;
}

// The first is always proved to be itself, so that no pair passes by being beyond the prover.
static void try_pairs(wr_arena *arena, const char *stage, const pair *pairs, size_t count,
                      bool should_hold) {
  size_t wrong = 0;
  for (const pair *each = pairs; each < pairs + count; each++) {
    const wr_case *first = compile(arena, stage, *each, false),
                  *second = compile(arena, stage, *each, true);
    wrong += !is_as_expected(arena, first, first, true, each->body);
    wrong += !is_as_expected(arena, first, second, should_hold, each->body);
    if (should_hold)
      wrong += !is_as_expected(arena, first, optimize(arena, first), true, each->body);
  }
  assert_int_equal(wrong, 0);
}

#define TRY_PAIRS(stage, should_hold, ...) \
  try_pairs(arena, stage, (pair[]){__VA_ARGS__}, sizeof((pair[]){__VA_ARGS__}) / sizeof(pair), \
            should_hold)
#define DIFFER(stage, ...) TRY_PAIRS(stage, false, __VA_ARGS__)
#define REFINE(stage, ...) TRY_PAIRS(stage, true, __VA_ARGS__)

WR_TEST(integers_and_control_flow) {
  REFINE(
      "comp", {"o[0] = OR(m * 8u, m << 3);"}, {"o[0] = OR((m | n) - (m & n), m ^ n);"},
      {"OR(if (m < n) o[0] = m; else o[0] = n, o[0] = min(m, n));"},
      {"OR(switch (m) { case 1: o[0] = 1; case 2: o[1] = 2; break; default: o[2] = 3; },"
       "   if (m == 1) o[0] = 1; if (m - 1u < 2u) o[1] = 2; else o[2] = 3;)"},
      {"r = f(x) * y + f(z);",
       "float f(float v) { if (v < 0) return -v; if (m == 2) return y; return v * v; }"},
      {"uint v[4] = uint[](1, 2, 3, 4); v[m & 3u] = n; o[0] = OR(v[1], (m & 3u) == 1 ? n : 2);"});
  DIFFER("comp", {"o[0] = OR(m / 2u, uint(int(m) / 2));"}, {"o[0] = uint(OR(m + 1u > m, true));"},
         {"o[0] = OR(uint(uint8_t(m)), uint(int8_t(m)));"},
         {"o[0] = uint(OR(uint64_t(m) * n, uint64_t(m * n)) >> 32);"},
         {"if (m == 77) OR(return, ); o[0] = 1;"});
}

WR_TEST(undefined_values_and_behaviour) {
  REFINE("comp", {"uint v; if (m > 0) v = n; o[0] = OR(v, n);"}, {"o[0] = OR(m / m, 1);"},
         {"o[0] = 1u << OR(m, (m & 31u));"});
  DIFFER("comp", {"uint v; if (m > 0) v = n; o[0] = OR(n, v);"}, {"o[0] = OR(1, m / m);"},
         {"o[0] = 1u << OR((m & 31u), m);"}, {"uint v; o[0] = OR(v & 1u, 2);"},
         {"uint v; o[0] = OR(0, v ^ v);"}, {"uint q = OR(0, m / n); o[0] = 1;"},
         {"uint q = OR(0, a[m]); o[0] = 1;"}, {"int q = OR(0, int(x)); o[0] = 1;"},
         {"uint v[2] = uint[](3, 3); o[0] = OR(3, v[m]);"}, {"bool b; OR(, if (b) {}) o[0] = 1;"},
         {"uint q = far; o[0] = near;",
          "layout(binding = 5) buffer B { uint near; layout(offset = OR(4, 4096)) uint far; };"});
}

WR_TEST(floats) {
  REFINE("comp", {"r = OR((x + y) + z, x + (z + y));"}, {"r = OR(x * y + z, fma(x, y, z));"},
         {"r = OR(x * y + x * z, x * (y + z));"}, {"r = OR(x / 4.0, x * 0.25);"},
         {"r = OR((x * 2.0) * 3.0, x * 6.0);"}, {"r = OR(-(x - y), y - x);"},
         {"r = OR((x + y) - y, x);"}, {"o[0] = uint(OR(x < y, y > x));"},
         {"float v = 0.5; r = OR(v * 3.0 + x, 1.5 + x);"},
         {"precise float v = OR(x + y, y + x); r = v;"});
  DIFFER("comp", {"r = OR(x, (x + 16777216.0) - 16777216.0);"}, {"r = OR(x, (x + y) - y);"},
         {"r = OR(x, x * y / y);"}, {"r = OR(0.0, x * 0.0);"}, {"r = OR(x, -(-x));"},
         {"r = OR(x - y, y - x);"}, {"r = OR(x / y, y / x);"}, {"r = OR(x / (y * z), x / y * z);"},
         {"r = OR(x * 0.1, x * 0.100001);"}, {"r = OR(x + x, x);"}, {"r = OR(x * x, x);"},
         {"r = OR(x * y, (x * 1e30) * (y * 1e-30));"}, {"r = OR(-(x + y) * z, (-x + y) * z);"},
         {"r = OR(mix(x, y, z), mix(y, x, z));"}, {"r = OR(x, sqrt(x * x));"},
         {"float v = 3.0; r = OR(0.33333334, 1.0 / v);"}, {"r = OR(x, x + 0.0 * sqrt(y));"},
         {"float v = 1.0; r = OR(0.84147096, sin(v));"}, {"o[0] = uint(OR(x < y, !(x >= y)));"},
         {"o[0] = uint(OR(x == y, floatBitsToUint(x) == floatBitsToUint(y)));"},
         {"precise float v = OR((x + y) + z, x + (y + z)); r = v;"},
         {"OR(precise, ) float v = x * y + z; r = v;"}, {"r = OR(x, float(float16_t(x)));"},
         {"r = OR(float(m), float(int(m)));"},
         {"mat2 v = mat2(x, y, z, s); r = (OR(v * vec2(x, y), vec2(x, y) * v)).x;"});
}

WR_TEST(buffers) {
  REFINE("comp", {"OR(o[0] = 1; o[1] = 2, o[1] = 2; o[0] = 1);"}, {"OR(o[m] = 1, ); o[m] = 2;"},
         {"o[m] = n; o[0] = OR(o[m], n);"}, {"o[0] = OR(a[0] + a[0], 2 * a[0]);"});
  DIFFER(
      "comp", {"OR(o[m] = 1; o[n] = 2, o[n] = 2; o[m] = 1);"},
      {"uint v = o[n]; o[m] = 1; a[0] = OR(v, o[n]);"},
      {"uint v = o[1]; OR(, o[1] = v); o[0] = v;"},
      {"o[id] = 1; a[id] = OR(0, o[id ^ 1u] & 0u) + uint(o.length() < 0);"},
      {"o[0] = OR(a.length(), o.length());"},
      {"r = v[0][1];", "layout(binding = 4, OR(row_major, column_major)) uniform U { mat2 v; };"},
      {"r = v[1];", "layout(binding = 4, OR(std140, std430)) buffer U { float v[2]; };"},
      {"o[0] = v;", "layout(binding = OR(4, 5)) buffer U { uint v; };"},
      {"o[0] = v;", "layout(binding = 4) OR(buffer, uniform) U { uint v; };"},
      {"v = 1;", "layout(binding = 4) OR(coherent, ) buffer U { uint v; };"},
      {"uint q = v; o[0] = OR(v, q);", "layout(binding = 4) volatile buffer U { uint v; };"},
      {"OR(v = 1, ); v = 2;", "layout(binding = 4) volatile buffer U { uint v; };"},
      {"uint q = a[0]; v[1] = uint8_t(1); o[0] = OR(a[0], q);",
       "layout(binding = 0) buffer U { uint8_t v[4]; };"},
      {"OR(u[m].v = 1; u[n].v = 2, u[n].v = 2; u[m].v = 1);",
       "layout(binding = 4) buffer U { uint v; } u[2];"},
      {"uint q = second.v; first.v = 1; o[0] = OR(second.v, q);",
       "layout(buffer_reference) buffer R { uint v; }; layout(binding = 4) uniform U { R first, "
       "second; };"},
      {"o[0] = K;", "layout(constant_id = 1) const uint K = OR(3, 4);"},
      {"o[0] = OR(K, 3);", "layout(constant_id = 1) const uint K = 3;"});
}

WR_TEST(loops) {
  REFINE(
      "comp",
      {"uint v = 0; OR(for (uint i = 0; i < 3; i++) v += a[i], v = a[0] + a[1] + a[2]); o[0] = v;"},
      {"uint v = 0; uint w = 0; for (uint i = 0; i < n; i++) { v += a[i]; w += OR(i * 2, i + i); } "
       "o[0] = v; o[1] = w;"},
      {"float v = 0; for (uint i = 0; i < n; i++) for (uint k = 0; k < i; k++) { if (a[k] == m) "
       "break; v += x; } r = v;"},
      {"uint v = 1; for (uint i = 0; i < 100000; i++) v = v * 3 + a[i]; o[0] = v;"},
      {"o[0] = f();", "uint f() { for (uint i = 0; i < n; i++) { if (a[i] == m) return i; if (a[i] "
                      "== 1) continue; o[i] = 2; } return 0; }"});
  DIFFER("comp", {"for (uint i = 0; i < n; i++) o[i] = OR(i, i + uint(i == 900));"},
         {"uint v = 0; for (uint i = 0; i < n OR(, && i < 900); i++) v += a[i]; o[0] = v;"},
         {"uint v = 0; uint w = 0; for (uint i = 0; i < n; i++) { if (i == 50) v++; if (i == 60) "
          "w++; } o[0] = OR(v, w);"},
         {"uint v = 0; uint w = 0; for (uint i = 0; i < n; i++) { w = v; v = i / 16; } o[0] = "
          "OR(v, w);"},
         {"uint v = m > 5000 ? OR(1, 2) : 0; for (uint i = 0; i < m; i++) v *= 3; o[0] = v;"},
         {"uint v = o[20]; uint w = 0; for (uint i = 0; i < n; i++) { w += OR(o[20], v); o[i] = 1; "
          "} a[0] = w;"},
         {"uint v = 0; for (uint i = 0; i < OR(100000, 100001); i++) v += m; o[0] = v;"},
         {"uint i = m; OR(, while (i == 7) {}) o[0] = 1;"},
         {"uint v = 0; for (uint i = 0; i < n; i++) { OR(v = 0, ); for (uint k = 0; k < m; k++) v "
          "+= k / 9; } o[0] = v;"});
}

WR_TEST(invocations_that_communicate) {
  const char *shared = "shared uint w[8]; shared uint u[8];";
  REFINE("comp", {"w[id] = a[id]; barrier(); o[id] = OR(w[7 - id] * 2, w[7 - id] << 1);", shared},
         {"w[id] = a[id]; for (uint i = n; i > 0; i /= 2) { barrier(); if (id < i) w[id] += w[id + "
          "i]; } o[id] = w[id];",
          shared},
         {"o[atomicAdd(a[0], OR(m + m, 2 * m))] = 1;"},
         {"o[id] = subgroupAdd(OR(id + id, 2 * id));"}, {"o[id] = OR(id < 8 ? 1 : 2, 1);"});
  DIFFER("comp", {"w[id] = 1; uint v = w[0]; barrier(); o[id] = OR(w[0], v);", shared},
         {"OR(w[id] = m; barrier(), barrier(); w[id] = m); o[id] = w[7 - id];", shared},
         {"OR(w[id] = m, ); barrier(); o[id] = w[7 - id]; barrier(); w[id] = n;", shared},
         {"w[id] = 1; u[id] = 2; barrier(); o[id] = OR(w[0], u[0]);", shared},
         {"OR(barrier(), if (id < 4) barrier(); else barrier()); o[id] = 1;"},
         {"OR(memoryBarrierBuffer(), memoryBarrierShared()); o[id] = 1;"},
         {"OR(o[id] = 1; atomicAdd(a[0], 1), atomicAdd(a[0], 1); o[id] = 1);"},
         {"uint v = atomicAdd(a[0], 1); uint q = atomicAdd(a[0], 1); o[id] = OR(v, q);"},
         {"uint v = subgroupAdd(id); if (id < 4) o[id] = OR(v, subgroupAdd(id));"},
         {"uint v = subgroupAdd(id); if (id < 4) o[id] = OR(subgroupAdd(id), v);"},
         {"uint v = subgroupAdd(OR(id, 3)); if (id == 3) o[0] = v;"},
         {"OR(if (id == 1 || id == 2) o[id] = subgroupAdd(id);,"
          "   switch (id) { case 1: case 2: o[id] = subgroupAdd(id); })"},
         {"o[id] = OR(gl_SubgroupSize, 8);"},
         {"uint v = imageLoad(g, 0).x; imageStore(g, int(m), uvec4(1)); o[0] = OR(imageLoad(g, "
          "0).x, v);",
          "layout(binding = 4, r32ui) uniform uimage1D g;"});
}

WR_TEST(fragments) {
  REFINE(
      "frag", {"c = texture(t, OR(uv + uv.yx, uv.yx + uv));"},
      {"vec4 v = OR(vec4(0), texture(t, uv)); c = vec4(0); if (m > 0) c = OR(texture(t, uv), v);"},
      {"vec4 v = texture(t, uv); c = v; if (uv.x < 0) c += OR(texture(t, uv), v);"},
      {"if (OR(uv.x < 0, 0 > uv.x)) discard; c = vec4(dFdx(uv.y));"},
      {"c = vec4(0); for (uint i = 0; i < n; i++) c += texture(t, uv * float(i));"},
      {"mediump vec2 v = uv; mediump vec2 w = v * v + v; c = vec4(f(w), 0, 1);",
       "mediump vec2 f(mediump vec2 v) { return m > 0 ? v : -v; }"});
  DIFFER(
      "frag", {"vec4 v = texture(t, uv); c = vec4(0); if (uv.x < 0) c = OR(v, texture(t, uv));"},
      {"float v = dFdx(uv.x); c = vec4(0); if (uv.y < 0) { c.x = dFdx(uv.x); c.y = OR(v, c.x); }"},
      {"OR(c = texture(t, uv); if (uv.x < 0) discard, if (uv.x < 0) discard; c = texture(t, uv));"},
      {"if (uv.x < 0) OR(demote, discard); c = vec4(dFdx(uv.y));"},
      {"float v = dFdx(OR(uv.x < 0 ? uv.y : x, uv.y)); c = vec4(uv.x < 0 ? v : 0);"},
      {"c = vec4(0); for (uint i = 0;; i++) if (float(i) > uv.x) { OR(, c = texture(t, uv)); "
       "break; } OR(c = texture(t, uv), );"},
      {"c = OR(texture(t, uv), textureLod(t, uv, 0));"}, {"c = vec4(OR(dFdx, dFdxFine)(uv.x));"},
      {"c = textureOffset(t, uv, ivec2(OR(0, 1)));"}, {"OR(o[0] = 1; discard, discard);"},
      {"c = vec4(1); OR(, gl_FragDepth = 0.5);"},
      {"c = vec4(v);", "layout(location = 1) OR(flat, ) in float v;"},
      {"c = vec4(v);", "layout(location = 1, component = OR(0, 1)) in float v;"},
      {"v = c = vec4(1);", "layout(location = OR(1, 2)) out vec4 v;"},
      {"c = vec4(1);", "OR(layout(early_fragment_tests) in;, )"},
      {"c = texture(v[OR(nonuniformEXT(k), k)], uv);",
       "layout(location = 1) flat in int k; layout(binding = 4) uniform sampler2D v[4];"},
      {"OR(highp, mediump) float v = uv.x; c = vec4(v);"},
      {"mediump float v = uv.x; c = vec4(v, OR(uv.x, v), 0, 0);"},
      {"bool was = helperInvocationEXT(); if (uv.x < 0) demote; c = "
       "vec4(dFdx(float(OR(helperInvocationEXT(), was))));"});
}

static wr_module_list one_module(wr_arena *arena, void *context) {
  wr_module_list modules = {0};
  WR_PUSH(arena, &modules, wr_case_words(context));
  return modules;
}

WR_TEST(what_is_too_hard_as_a_whole_is_proved_pass_by_pass) {
  pair ends = {"r = OR(x * y * s + x * z * s + y * s, (x * (y + z) + y) * s);"};
  pair middle = {"r = (x * y + x * z + OR(y, z)) * s;"};
  const char *reason;
  wr_question question = {compile(arena, "comp", ends, false), compile(arena, "comp", ends, true),
                          .effort.prove_effort = WR_DEFAULT_PROVE_EFFORT};
  assert_int_equal(wr_prove(arena, &question, &reason), WR_ASSURANCE(TESTED));
  question.modules_between = one_module;
  question.context = compile(arena, "comp", middle, false);
  assert_int_equal(wr_prove(arena, &question, &reason), WR_ASSURANCE(PROVED));
  question.context = compile(arena, "comp", middle, true);
  assert_int_equal(wr_prove(arena, &question, &reason), WR_ASSURANCE(TESTED));
}

// The same module with one piece of its assembly replaced.
static void assert_edit_is_not_proved(wr_arena *arena, const char *assembly, const char *old,
                                      const char *new) {
  wr_case *before = wr_case_create(arena), *after = wr_case_create(arena);
  wr_case_set_words(before, wr_test_assemble(arena, assembly));
  wr_case_set_words(after, wr_test_assemble(arena, wr_test_replace(arena, assembly, old, new)));
  assert_true(is_as_expected(arena, before, before, true, old));
  assert_true(is_as_expected(arena, before, after, false, new));
}

WR_TEST(what_only_assembly_can_say) {
  const char *assembly = wr_test_read_text(
      arena, wr_test_source_path(arena, "tests/core/refinement/proof/decorated.spvasm"));
  const char *edits[][2] = {
      {"%stored = OpIAdd %uint %late", "%stored = OpIAdd %uint %early"},
      {"OpDecorate %first Aliased", ""},
      {"; more decorations", "OpDecorate %stored NoSignedWrap"},
      {"; more decorations", "OpDecorate %stored RelaxedPrecision"},
      {"; more decorations", "OpDecorate %early Uniform"},
      {"OpFAdd %float %real %partial", "OpFAdd %float %other %twice"},
      {"RoundingModeRTZ 32", "RoundingModeRTE 32"},
      {"LocalSize 1 1 1", "LocalSize 2 1 1"},
      {"OpStore %result %total", "OpStore %result %total Volatile"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(edits); i++)
    assert_edit_is_not_proved(arena, assembly, edits[i][0], edits[i][1]);
}
