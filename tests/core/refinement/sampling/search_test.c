// What ok needs, and the search for the inputs that give it, on small shaders in GLSL.
#include "tests/support/test.h"

#define COMPUTE(size) \
  "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\n" \
  "#extension GL_KHR_memory_scope_semantics : require\n" \
  "layout(local_size_x = " #size ") in;\n" \
  "layout(binding = 0) readonly buffer In { uint n, m; float f, g; uint data[]; };\n" \
  "layout(binding = 1) buffer Out { float real; uint words[]; };\n" \
  "layout(binding = 2, r32f) uniform image2DArray layers;\n" \
  "layout(binding = 3) coherent buffer Counts { uint count, flag; };\n" \
  "shared uint tally;\n" \
  "void main() { uint i = gl_GlobalInvocationID.x; BODY }\n"
#define FRAGMENT \
  "#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 0) out vec4 colour;\n" \
  "layout(binding = 0) uniform sampler2D image;\nvoid main() { BODY }\n"

typedef struct {
  const char *frame, *before;
  const char *old, *new; // The change that gives the second shader.
  wr_exit_status status;
  const char *says;
} pair;

static const char *write_shader(wr_arena *arena, const char *name, const char *frame,
                                const char *body) {
  return wr_test_write(
      arena, wr_arena_format(arena, "%s.%s", name, strstr(frame, "local_size") ? "comp" : "frag"),
      wr_string_as_bytes(wr_test_replace(arena, frame, "BODY", body)));
}

static void check_pairs(wr_arena *arena, const pair *pairs, size_t count) {
  for (const pair *row = pairs; row < pairs + count; row++) {
    const char *changed = wr_test_replace(arena, row->before, row->old, row->new);
    wr_process_result result =
        WR_RUN_WRINGER("check", write_shader(arena, "before", row->frame, row->before),
                       write_shader(arena, "after", row->frame, changed), "--prove-effort", "0");
    if (result.exit_status != (int)row->status || !strstr(result.output, row->says))
      fail_msg("%s\n%s\n%s%s", row->before, changed, result.output, result.errors);
  }
}

WR_TEST(what_went_unchecked_is_named) {
  static const pair pairs[] = {
      {COMPUTE(1), "words[0] = n; if (n * n == 3u) words[1] = 1u;", "= 1u", "= 2u",
       WR_EXIT_INCONCLUSIVE, "no input reached block"},
      {COMPUTE(1), "words[0] = n;", "= n;", "= n; if (n * n == 3u) words[0] = 1u;",
       WR_EXIT_INCONCLUSIVE, "of the output in main"},
      {COMPUTE(1), "words[0] = n; real = sqrt(-1.0 - abs(f));", "abs(f)", "abs(g)",
       WR_EXIT_INCONCLUSIVE, "writes to real in main gave no result"},
      {COMPUTE(1), "words[0] = n; if (m == 7u) words[1] = n / (m - 7u);", "n /", "m /",
       WR_EXIT_INCONCLUSIVE, "only where the original has undefined behaviour"},
      {COMPUTE(1), "words[0] = n; imageStore(layers, ivec3(-1), vec4(f));", "(f)", "(g)",
       WR_EXIT_INCONCLUSIVE, "writes to layers"},
      {FRAGMENT, "colour = vec4(v.xyz, fract(sin(v.w + 9.0) * 43758.5));", "9.0", "8.0",
       WR_EXIT_INCONCLUSIVE, "component 3 of what the original writes to colour"},
      {COMPUTE(1), "real = 1e-9 * sin(abs(g) + 9.0);", "1e-9", "2e-9", WR_EXIT_INCONCLUSIVE,
       "evaluated as written"},
      {COMPUTE(1), "real = f + 0.01 * fract(sin(abs(g) + 9.0) * 43758.5);", "9.0", "8.0",
       WR_EXIT_INCONCLUSIVE, "evaluated as written"},
      {COMPUTE(64), "words[0] = n + i;", "n + i", "m + i", WR_EXIT_INCONCLUSIVE, ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(what_needs_no_input_does_not_stand_in_the_way) {
  static const pair pairs[] = {
      {COMPUTE(1), "words[0] = n; if (false) words[1] = 1u;", "1u", "2u", WR_EXIT_OK, ""},
      {COMPUTE(1), "uint local = n; if (n * n == 3u) local++;", "++", "--", WR_EXIT_OK,
       "anything to write"},
      {FRAGMENT, "vec4 c; c.rgb = v.rgb; colour = c;", "c;", "c = vec4(1);", WR_EXIT_OK, ""},
      {FRAGMENT, "colour = vec4(fract(sin(v.w + 9.0) * 43758.5));", "v.w + 9.0", "9.0 + v.w",
       WR_EXIT_OK, ""},
      {COMPUTE(8), "words[1u + (atomicAdd(words[0], 1u) % 8u)] = i;", "% 8u", "& 7u", WR_EXIT_OK,
       ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(the_search_finds_rare_inputs) {
  static const pair pairs[] = {
      {COMPUTE(1), "words[0] = 0u; if (3u * n + m == 700001u && m > 50u) words[0] = 1u;", "] = 1u",
       "] = 2u", WR_EXIT_FINDING, "expected 1"},
      {COMPUTE(1), "real = 0.0; if (f * g > 900.0 && f * g < 901.0) real = 1.0;", "= 1.0", "= 2.0",
       WR_EXIT_FINDING, ""},
      {COMPUTE(1), "words[0] = data[n + 200000u];", "0u]", "1u]", WR_EXIT_FINDING, ""},
      {COMPUTE(1), "imageStore(layers, ivec3(0, 0, 40), vec4(f));", "(f)", "(g)", WR_EXIT_FINDING,
       ""},
      {COMPUTE(64), "words[i] = i == 3000u + (n & 1u) ? 1u : 0u;", "? 1u", "? 2u", WR_EXIT_FINDING,
       ""},
      {COMPUTE(64), "words[i] = min(subgroupAdd(1u), 32u);", "32u", "64u", WR_EXIT_FINDING, ""},
      {FRAGMENT, "colour = vec4(v.x >= 0.9 || v.y >= 0.9 || v.z >= 0.9);", "y >=", "y >",
       WR_EXIT_FINDING, ""},
      {FRAGMENT, "colour = min(texture(image, v.xy), 2.0);", "2.0", "3.0", WR_EXIT_FINDING, ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

#define TICKETS "uint a = atomicAdd(count, 1u), b = atomicAdd(count, 1u); "

WR_TEST(contended_atomics_are_compared_in_each_order) {
  static const pair pairs[] = {
      {COMPUTE(4), TICKETS "words[i] = 1u;", "= 1u;", "= b - a;", WR_EXIT_FINDING, "in one order"},
      {COMPUTE(4), TICKETS "words[i] = b - a > 1u ? 7u : 0u;", "7u", "8u", WR_EXIT_INCONCLUSIVE,
       "in one order"},
      {COMPUTE(4), TICKETS "words[i] = b - a;", "b - a", "-(a - b)", WR_EXIT_OK, ""},
      {COMPUTE(4), "if (atomicAdd(count, 1u) % 4u == 0u) memoryBarrier(); words[i] = n;",
       "memoryBarrier()", "", WR_EXIT_INCONCLUSIVE, "in one order"},
      // Few orders give invocation 5 this ticket, but then the original may store 1 too.
      {COMPUTE(16),
       "if (i == 0u) tally = 0u; barrier(); uint a = atomicAdd(tally, 1u);"
       "if (i == 5u) words[0] = a == 3u ? 1u : 0u;",
       "a == 3u ? 1u : 0u", "1u", WR_EXIT_INCONCLUSIVE, ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(a_barrier_must_order_what_it_did) {
  static const pair pairs[] = {
      {COMPUTE(1), "flag = n; memoryBarrierBuffer(); atomicOr(count, 1u);",
       "flag = n; memoryBarrierBuffer();", "memoryBarrierBuffer(); flag = n;", WR_EXIT_INCONCLUSIVE,
       "a store has moved"},
      {COMPUTE(1), "flag = m; flag = n; memoryBarrierBuffer(); atomicOr(count, 1u);", "flag = m;",
       "", WR_EXIT_OK, ""},
      {COMPUTE(1),
       "memoryBarrier(); atomicOr(count, 1u); memoryBarrierShared(); atomicOr(flag, 1u);",
       "Barrier(); atomicOr(count, 1u); memoryBarrierShared",
       "BarrierShared(); atomicOr(count, 1u); memoryBarrier", WR_EXIT_INCONCLUSIVE, "is weaker"},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(a_promise_that_only_some_instructions_lose_is_noticed) {
  static const pair pairs[] = {
      {COMPUTE(1), "precise float p = f * g + f; real = p * g + g;", "precise", "",
       WR_EXIT_INCONCLUSIVE, "NoContraction"},
      {COMPUTE(1), "precise float p = f * g + f; real = p * g + g;", "p * g + g", "g + g * p",
       WR_EXIT_OK, ""},
      {COMPUTE(1), "precise float p = f * g; real = p + f * g * 0.5;", "f * g * 0.5", "f * 0.5 * g",
       WR_EXIT_OK, ""},
      {FRAGMENT, "mediump float a = v.x; highp float b = v.y; colour = vec4(a * a, b * b, 0, 0);",
       "highp", "mediump", WR_EXIT_INCONCLUSIVE, "RelaxedPrecision"},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(invocations_with_different_selectors_may_run_a_case_apart) {
  static const pair pairs[] = {
      {COMPUTE(8), "switch (i & 1u) { case 0u: case 1u: words[i] = subgroupAdd(1u); }",
       "case 0u:", "case 0u: words[i] = subgroupAdd(1u); break;", WR_EXIT_INCONCLUSIVE, ""},
      {COMPUTE(8), "switch (i & 1u) { case 0u: words[i] = subgroupAdd(1u); }", "(1u);", "(2u);",
       WR_EXIT_FINDING, ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(the_centroid_is_another_place_than_the_centre) {
  static const pair pairs[] = {
      {FRAGMENT, "colour = interpolateAtCentroid(v);", "interpolateAtCentroid", "", WR_EXIT_FINDING,
       ""},
      {"#version 450\nlayout(location = 0) centroid in vec4 v;\n"
       "layout(location = 0) out vec4 colour;\nvoid main() { BODY }\n",
       "colour = interpolateAtCentroid(v);", "interpolateAtCentroid", "", WR_EXIT_OK, ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

WR_TEST(given_inputs_need_not_reach_every_block) {
  const char *path =
      write_shader(arena, "shader", COMPUTE(1), "words[0] = n; if (n > 5u) real = f;");
  wr_process_result result = WR_RUN_WRINGER("check", path, "--buffer", "0:0=u32:1,2,3,4,5");
  assert_exit(result, 0);
  assert_contains(result.output, "the 1 given input");
}

WR_TEST(what_only_the_second_shader_reads_gets_values_too) {
  static const pair pairs[] = {
      {"#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 1) in vec4 w;\n"
       "layout(location = 0) out vec4 colour;\nvoid main() { BODY }\n",
       "colour = v;", "= v", "= normalize(w)", WR_EXIT_FINDING, " w."},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}

// Its sum over hundreds of samples has a bound that hides the change on most inputs.
WR_TEST(a_difference_within_the_bound_is_pursued_beyond_it) {
  const char *path = wr_test_shared_path(arena, "data/dxc-samples/pbribl/irradiancecube.frag.spv");
  const char *text =
      wr_test_disassemble(arena, wr_words_from_bytes(arena, wr_test_read(arena, path)));
  text = wr_test_replace(arena, text, "%184 = OpFAdd", "%184 = OpFSub");
  const char *wrong = wr_test_write(arena, "wrong.spvasm", wr_string_as_bytes(text));
  assert_exit(WR_RUN_WRINGER("check", path, wrong, "--prove-effort", "0"), WR_EXIT_FINDING);
}

#define FRAGMENT_WITH(declarations) \
  "#version 460\n" declarations "layout(location = 0) in vec4 v;\n" \
  "layout(location = 0) out vec4 colour;\nvoid main() { BODY }\n"
#define SUBGROUPS FRAGMENT_WITH("#extension GL_KHR_shader_subgroup_arithmetic : require\n")
#define RAY_QUERY \
  FRAGMENT_WITH("#extension GL_EXT_ray_query : require\n" \
                "layout(binding = 0) uniform accelerationStructureEXT scene;\n" \
                "float hit(vec3 to) { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0u, 1u, " \
                "vec3(0), 0.0, to, 9.0);" \
                "rayQueryProceedEXT(q); return rayQueryGetIntersectionTEXT(q, true); }\n")

WR_TEST(what_one_fragment_cannot_show_is_not_ok) {
  static const pair pairs[] = {
      {SUBGROUPS, "colour = subgroupAdd(v);", "Add", "Max", WR_EXIT_INCONCLUSIVE,
       "rest of its subgroup"},
      {SUBGROUPS, "colour = subgroupAdd(v);", "Add", "InclusiveAdd", WR_EXIT_INCONCLUSIVE, "FAdd"},
      {SUBGROUPS, "colour = subgroupAdd(v);", "subgroupAdd", "", WR_EXIT_INCONCLUSIVE, "FAdd"},
      {SUBGROUPS, "vec4 unused = subgroupMax(v); colour = subgroupAdd(v);", "subgroupMax", "",
       WR_EXIT_OK, ""},
      {RAY_QUERY, "float a = hit(v.xyz), b = hit(v.zyx); colour = vec4(b);", "(b)", "(a)",
       WR_EXIT_FINDING, ""},
  };
  check_pairs(arena, pairs, WR_COUNT_OF(pairs));
}
