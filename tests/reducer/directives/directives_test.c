#include "reducer/directives/directives.h"

#include "tests/support/test.h"

static wr_case *source_of(wr_arena *arena, const char *text) {
  wr_case *source = wr_case_create(arena);
  source->language = WR_LANGUAGE(GLSL);
  wr_case_set_shader(source, wr_string_as_bytes(text));
  return source;
}

// On one line, with one blank between its words.
static const char *text_of(wr_arena *arena, const wr_case *source) {
  return wr_strings_join(
      arena, wr_string_split(arena, wr_string_from_bytes(arena, wr_case_shader(source)), " \n"),
      " ");
}

static const char *apply(wr_arena *arena, void (*pass)(const wr_attempt *attempt), wr_case *source,
                         size_t first, size_t end) {
  pass(&(wr_attempt){arena, source, &(wr_chooser){first, end}});
  return text_of(arena, source);
}

WR_TEST(conditionals_are_settled_by_the_macros_that_count) {
  static const char *const rows[][2] = {
      {"#if 0\n#define A\n#endif\n#ifdef A\nx\n#elif 1 + 1 == 2\ny\n#else\nz\n#endif", "y"},
      {"#define A 2\n#if A > 1\n#ifndef A\nx\n#endif\ny\n#endif", "#define A 2 y"},
      {"#define A\n#undef A\n#if defined(A) || defined GL_ES\nx\n#endif\ny",
       "#define A #undef A y"},
      {"#endif\n#if 1\nx", "#endif #if 1 x"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_string_equal(
        apply(arena, wr_settle_conditionals, source_of(arena, rows[i][0]), 0, SIZE_MAX),
        rows[i][1]);
}

WR_TEST(each_branch_is_offered_and_so_is_none) {
  const char *results[] = {"w", "z w", "x w"};
  for (size_t i = 0; i < WR_COUNT_OF(results); i++)
    assert_string_equal(apply(arena, wr_choose_branches,
                              source_of(arena, "#ifdef VULKAN\nx\n#else\nz\n#endif\nw"), i, i + 1),
                        results[i]);
}

WR_TEST(a_macro_goes_unless_a_directive_still_needs_it) {
  const char *text = "#define ONE 1\n#define ADD(a) a + ONE\nx = ADD( y ) ; z = ONE ;";
  assert_string_equal(apply(arena, wr_expand_macros, source_of(arena, text), 0, 2),
                      "x = y + 1 ; z = 1 ;");
  assert_string_equal(apply(arena, wr_expand_macros, source_of(arena, text), 1, 2),
                      "#define ONE 1 #define ADD(a) a + ONE x = ADD( y ) ; z = 1 ;");
}

WR_TEST(a_guarded_file_is_inlined_again_only_after_a_conditional_copy) {
  wr_case *source = source_of(arena, "#if 0\n#include \"once\"\n#endif\n#include \"once\"\n"
                                     "#include \"once\"\n#include \"plain\"\n#include \"plain\"\n");
  wr_case_attach(arena, source, "once", wr_string_as_bytes("#pragma once\n#include \"once\"\na\n"));
  wr_case_attach(arena, source, "plain", wr_string_as_bytes("b\r\n"));
  assert_true(wr_inline_includes(arena, source));
  assert_int_equal(source->n_attachments, 0);
  assert_string_equal(apply(arena, wr_settle_conditionals, source, 0, SIZE_MAX),
                      "#define INCLUDED_1_ONCE a b b");
}

WR_TEST(a_file_that_includes_itself_for_ever_is_left_alone) {
  wr_case *source = source_of(arena, "#include \"loop\"\n");
  wr_case_attach(arena, source, "loop", wr_string_as_bytes("#include \"loop\"\n"));
  assert_false(wr_inline_includes(arena, source));
  assert_int_equal(source->n_attachments, 1);
}
