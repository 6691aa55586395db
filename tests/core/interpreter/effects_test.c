#include "tests/core/interpreter/running.h"

static const wr_run *run_body(wr_arena *arena, const char *body) {
  const char *source =
      wr_arena_format(arena,
                      "#version 450\n"
                      "#extension GL_KHR_memory_scope_semantics : require\n"
                      "layout(binding = 0) volatile buffer Watched { uint y, z; };\n"
                      "layout(binding = 1) buffer Plain { uint a, b; };\n"
                      "void main() { %s }\n",
                      body);
  const char *path =
      wr_test_write(arena, "shader.comp", (wr_bytes){(const uint8_t *)source, strlen(source)});
  return run_ok(arena, load_path(arena, path, NULL), NULL, NULL);
}

static const char *trace_of(wr_arena *arena, const char *body) {
  const wr_run *run = run_body(arena, body);
  wr_text text = {.arena = arena};
  WR_FOREACH(effect, &run->effects) {
    wr_text_format(&text, "%s at %lu scope %u semantics %x:", wr_opcode_name(effect->opcode),
                   effect->place, effect->memory_scope, effect->semantics);
    WR_FOREACH(value, &effect->values) wr_text_format(&text, " %lu", value->scalar.bits);
    wr_text_format(&text, "\n");
  }
  return wr_text_string(&text);
}

#define assert_alike(first, second) \
  assert_string_equal(trace_of(arena, first), trace_of(arena, second))
#define assert_unlike(first, second) \
  assert_string_not_equal(trace_of(arena, first), trace_of(arena, second))

WR_TEST(volatile_loads_have_no_order_but_each_counts) {
  assert_alike("a = y; b = z;", "b = z; a = y;");
  assert_unlike("a = y; b = y;", "a = y; b = a;");
  assert_unlike("a = y; z = 1;", "z = 1; a = y;");
  assert_unlike("y = 1; y = 1;", "y = 1;");
}

WR_TEST(barriers_in_a_row_are_one) {
  assert_alike("barrier(); barrier();", "barrier();");
  assert_unlike("barrier();", "");
  assert_unlike("memoryBarrierBuffer(); barrier();", "barrier();");
  assert_unlike("barrier(); y = 1; barrier();", "barrier(); y = 1;");
}

WR_TEST(relaxed_atomics_merge) {
  assert_alike("atomicAdd(a, 1); atomicOr(b, 4); atomicAdd(a, 2);",
               "atomicAdd(a, 3); atomicOr(b, 4);");
  assert_unlike("atomicAdd(a, 1); atomicAdd(a, 2);", "atomicAdd(a, 2);");
  assert_unlike("atomicAdd(a, 1); memoryBarrier(); atomicAdd(a, 2);",
                "memoryBarrier(); atomicAdd(a, 3);");
  assert_unlike("atomicAdd(y, 1); atomicAdd(y, 2);", "atomicAdd(y, 3);");
}

WR_TEST(an_effect_has_its_scope_and_semantics) {
  const wr_effect *wide = run_body(arena, "memoryBarrier();")->effects.items;
  const wr_effect *narrow = run_body(arena, "groupMemoryBarrier();")->effects.items;
  const wr_effect *partial = run_body(arena, "memoryBarrierBuffer();")->effects.items;
  assert_true(wr_effect_orders_all_of(wide, narrow) && wr_effect_orders_all_of(wide, partial));
  assert_false(wr_effect_orders_all_of(narrow, wide) || wr_effect_orders_all_of(partial, wide));
}
