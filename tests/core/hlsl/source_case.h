#pragma once

#include "core/import/import.h"
#include "tests/support/test.h"

static inline wr_case *wr_test_hlsl(wr_arena *arena, const char *source) {
  wr_case *test_case = wr_case_create(arena);
  test_case->language = WR_LANGUAGE(HLSL);
  test_case->stage = "comp";
  wr_case_set_shader(test_case, wr_string_as_bytes(source));
  return test_case;
}

// A compute shader with the buffers `src` and `dst`.
static inline wr_case *wr_test_hlsl_main(wr_arena *arena, const char *globals, const char *body) {
  return wr_test_hlsl(arena, wr_arena_format(arena,
                                             "[[vk::binding(0)]] RWStructuredBuffer<uint> src;\n"
                                             "[[vk::binding(1)]] RWStructuredBuffer<uint> dst;\n"
                                             "%s\n[numthreads(1, 1, 1)]\nvoid main() {\n%s\n}\n",
                                             globals, body));
}

static inline wr_case *wr_test_import(wr_arena *arena, const char *path) {
  wr_error error;
  wr_case *test_case = wr_import_file(arena, path, &(wr_import_options){0}, NULL, &error);
  if (!test_case) fail_msg("%s", error.message);
  return test_case;
}
