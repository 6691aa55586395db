#include "core/base/file.h"
#include "core/hlsl/parser.h"
#include "core/hlsl/preprocessor.h"
#include "core/hlsl/printer.h"
#include "core/judge/worker.h"
#include "tests/core/hlsl/source_case.h"

static const wr_hlsl_tree *parse(wr_arena *arena, const char *source) {
  wr_error error;
  const wr_hlsl_tree *tree = wr_hlsl_parse(arena, wr_string_as_bytes(source), &error);
  if (!tree) fail_msg("%s", error.message);
  return tree;
}

static const char *spaced(wr_arena *arena, wr_hlsl_tokens tokens) {
  wr_strings texts = {0};
  WR_FOREACH(token, &tokens) WR_PUSH(arena, &texts, token->text);
  return wr_strings_join(arena, texts, " ");
}

static const wr_hlsl_node *first_of(const wr_hlsl_tree *tree, wr_hlsl_kind kind) {
  WR_FOREACH(node, &tree->nodes)
    if ((*node)->kind == kind) return *node;
  return NULL;
}

static const char *bracketed(wr_arena *arena, const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_LIST || node->kind == WR_HLSL_EMPTY) return "_";
  if (!node->children.count) return node->text;
  wr_strings parts = {0};
  if (*node->text) WR_PUSH(arena, &parts, node->text);
  WR_FOREACH(child, &node->children) WR_PUSH(arena, &parts, bracketed(arena, *child));
  return wr_arena_format(arena, "[%s]", wr_strings_join(arena, parts, " "));
}

WR_TEST(operators_bind_as_in_c) {
  static const char *const rows[][2] = {
      {"a + b * c << d", "[<< [+ a [* b c]] d]"},
      {"a - b - c", "[- [- a b] c]"},
      {"a = b += c ? d : e", "[= a [+= b [? c d e]]]"},
      {"a | b ^ c & d == e", "[| a [^ b [& c [== d e]]]]"},
      {"-a[1].x++", "[- [++ [x [a 1]]]]"},
      {"(float)-a", "[float _ [- a]]"},
      {"(b)-a", "[- [b] a]"},
      {"1.xx", "[xx 1]"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    const wr_hlsl_node *node =
        wr_hlsl_parse_lone_expression(arena, wr_hlsl_lex_fragment(arena, rows[i][0]));
    assert_non_null(node);
    assert_string_equal(bracketed(arena, node), rows[i][1]);
  }
}

WR_TEST(what_it_does_not_understand_stays_as_tokens) {
  const wr_hlsl_tree *tree = parse(arena, "void f() { int a; FOR_EACH(x) { a @ 1; } a++; }\n"
                                          "Buffer<vector<int, 2>> b;");
  assert_string_equal(wr_hlsl_print_node(arena, tree, first_of(tree, WR_HLSL_OPAQUE)),
                      "FOR_EACH(x) { a @ 1; }");
  assert_non_null(first_of(tree, WR_HLSL_STEP));
  assert_int_equal(wr_hlsl_child(tree->root, 1)->kind, WR_HLSL_DECLARATION);
}

WR_TEST(windows_line_ends_and_continued_lines_are_read) {
  const wr_hlsl_tree *tree =
      parse(arena, "\xef\xbb\xbf#define A 1 \\\r\n + 2 // two\r\nint /* \r\n */ b;\r\n");
  assert_string_equal(wr_hlsl_print(arena, tree, (wr_hlsl_edits){0}), "#define A 1  + 2\nint b;\n");
  assert_int_equal(tree->tokens.items[2].line, 4);
}

WR_TEST(an_edit_never_joins_tokens) {
  const wr_hlsl_tree *tree = parse(arena, "int a = -(b);");
  wr_hlsl_edit edit = wr_hlsl_replacing(first_of(tree, WR_HLSL_GROUP), "-c");
  assert_string_equal(wr_hlsl_print(arena, tree, (wr_hlsl_edits){&edit, 1}), "int a = - -c;\n");
}

WR_TEST(deep_nesting_is_refused) {
  static const char *const pieces[] = {"(",  "{", "-",  "1+",      "if(1)",
                                       "a=", "[", "f(", "struct{", "(int)"};
  for (size_t i = 0; i < WR_COUNT_OF(pieces); i++) {
    wr_text text = {.arena = arena};
    wr_text_append(&text, *pieces[i] == '[' ? "void f() { a" : "void f() { ");
    for (int count = 0; count < 20000; count++)
      wr_text_append(&text, *pieces[i] == '[' ? "[a" : pieces[i]);
    wr_error error;
    assert_null(wr_hlsl_parse(arena, wr_string_as_bytes(wr_text_string(&text)), &error));
    assert_contains(error.message, "line 1: nested more than");
  }
}

WR_TEST(unclosed_blocks_are_not_read_again_and_again) {
  wr_text text = {.arena = arena};
  wr_text_append(&text, "void f() {");
  for (int count = 0; count < 60; count++) wr_text_append(&text, " while (a) { b );");
  wr_text_append(&text, "\n");
  const char *source = wr_text_string(&text);
  assert_string_equal(wr_hlsl_print(arena, parse(arena, source), (wr_hlsl_edits){0}), source);
}

static const char *preprocess(wr_arena *arena, const char *source) {
  wr_hlsl_file files[] = {{"once.h", wr_string_as_bytes("#pragma once\n#define N 4\nonce")},
                          {"self.h", wr_string_as_bytes("#include \"self.h\"")}};
  wr_hlsl_tokens tokens;
  wr_error error;
  bool succeeded = wr_hlsl_preprocess(arena, "", wr_string_as_bytes(source),
                                      (wr_hlsl_files){files, 2}, &tokens, &error);
  return succeeded ? spaced(arena, tokens) : wr_arena_string(arena, error.message);
}

WR_TEST(the_preprocessor_expands_as_in_c) {
  static const char *const rows[][2] = {
      {"#define A A + B\n#define B A\nA", "A + A"},
      {"#define A A + 1\n#define F(x) x\nF(A)", "A + 1"},
      {"#define F(x, y) x * y\n#define G F\nG((1, 2), F(3, 4)) F", "( 1 , 2 ) * 3 * 4 F"},
      {"#define N 1\n#define CAT(a, b) a##b\nCAT(x, N) CAT(, N)", "xN 1"},
      {"#define V(a, ...) a(__VA_ARGS__)\nV(f, 1, 2)", "f ( 1 , 2 )"},
      {"#if 0\n#if 1\na\n#endif\n#elif defined(Q) || 2 > 1\nb\n#else\nc\n#endif", "b"},
      {"#include \"once.h\"\n#include \"once.h\"\nN\n#undef N\nN", "once 4 N"},
      {"\n#include \"gone.h\"", "line 2: the included file gone.h is missing"},
      {"#if 1\n", "an #if has no #endif"},
      {"#ifdef __spirv__\n#pragma quiet\n#else\n#endif\nx", "x"},
      {"#ifdef __spirv__\n#else\n#if 1\nx\n#endif\n#endif",
       "line 4: whether __spirv__ is defined depends on the compiler"},
      {"#ifdef __spirv__\n#define X\n#endif",
       "line 2: whether __spirv__ is defined depends on the compiler"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_string_equal(preprocess(arena, rows[i][0]), rows[i][1]);
  assert_contains(preprocess(arena, "#include \"self.h\""), "includes nest more than");
  assert_contains(
      preprocess(arena, "#define D(x) x x x x x x x x\nD(D(D(D(D(D(D(D(D(D(a))))))))))"),
      "macros expand to more than");
}

// Ok if the printed source gives the same module, and inconclusive if the original gives none.
static wr_verdict *compile_both(wr_arena *arena, const wr_judge *judge, const wr_case *original,
                                void *context) {
  (void)context;
  wr_tool_request request = wr_case_tool_request(original, &wr_glslang);
  wr_tool_result before = wr_toolchain_run(arena, &judge->toolchain, &request);
  if (before.status != WR_ENDING(SUCCEEDED))
    return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE), "refused");
  const wr_hlsl_tree *tree = wr_hlsl_parse(arena, request.source, NULL);
  request.source = wr_string_as_bytes(wr_hlsl_print(arena, tree, (wr_hlsl_edits){0}));
  wr_tool_result after = wr_toolchain_run(arena, &judge->toolchain, &request);
  return wr_verdict_create(
      arena, wr_words_equal(before.module, after.module) ? WR_OUTCOME(OK) : WR_OUTCOME(BAD_INPUT),
      "%s", after.log);
}

WR_TEST(real_shaders_survive_parsing_and_printing) {
  wr_strings paths = {0};
  assert_true(wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/glslang-hlsl"),
                                      &paths, NULL));
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/dxc-samples"), &paths, NULL));
  wr_worker *worker = wr_worker_create(&(wr_worker_settings){.job = compile_both});
  size_t count = 0, understood = 0, compiled = 0;
  WR_FOREACH(path, &paths) {
    if (wr_hlsl_word_in(wr_path_extension(*path), "spv txt upstream")) continue;
    WR_SCOPED_ARENA(scratch);
    wr_case *original = wr_import_file(&scratch, *path, &(wr_import_options){"hlsl"}, NULL, NULL);
    assert_non_null(original);
    const wr_hlsl_tree *tree =
        parse(&scratch, wr_string_from_bytes(&scratch, wr_case_shader(original)));
    const wr_hlsl_tree *again = parse(&scratch, wr_hlsl_print(&scratch, tree, (wr_hlsl_edits){0}));
    assert_string_equal(spaced(&scratch, again->tokens), spaced(&scratch, tree->tokens));
    if (strstr(spaced(&scratch, tree->tokens), "PixelShaderFunction ("))
      original->entry_point = "PixelShaderFunction";
    const wr_verdict *verdict = wr_worker_judge(&scratch, worker, original);
    if (verdict->outcome == WR_OUTCOME(BAD_INPUT))
      fail_msg("%s compiles differently: %s", *path, verdict->reason);
    count++;
    understood += !first_of(tree, WR_HLSL_OPAQUE);
    compiled += verdict->outcome == WR_OUTCOME(OK);
  }
  wr_worker_destroy(worker);
  print_message("%zu files: %zu without opaque tokens, %zu compile to the same module\n", count,
                understood, compiled);
  assert_true(understood * 10 >= count * 9 && compiled * 10 >= count * 8);
}
