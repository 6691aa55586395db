// GLSL and OpenCL C, with a real compiler to say which candidates are programs.
#include "core/base/file.h"
#include "core/hlsl/parser.h"
#include "core/import/import.h"
#include "reducer/reducer.h"
#include "tests/support/test.h"

static size_t count_opaque(wr_arena *arena, wr_dialect dialect, const char *path) {
  const wr_hlsl_tree *tree = wr_hlsl_parse_dialect(arena, dialect, wr_test_read(arena, path), NULL);
  size_t count = 0;
  WR_FOREACH(node, &tree->nodes) count += (*node)->kind == WR_HLSL_OPAQUE;
  return count;
}

static const char *fixture(wr_arena *arena, const char *name) {
  return wr_test_source_path(arena, wr_path_join(arena, "tests/reducer/tree", name));
}

WR_TEST(the_parser_reads_all_of_both_languages) {
  assert_int_equal(count_opaque(arena, WR_DIALECT_GLSL, fixture(arena, "lights.frag")), 0);
  assert_int_equal(count_opaque(arena, WR_DIALECT_OPENCL, fixture(arena, "kernel.cl")), 0);
  assert_true(count_opaque(arena, WR_DIALECT_HLSL, fixture(arena, "lights.frag")));
}

WR_TEST(the_parser_reads_real_glsl) {
  wr_strings paths = {0};
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/spirv-cross"), &paths, NULL));
  size_t files = 0, whole = 0;
  WR_FOREACH(path, &paths) {
    WR_SCOPED_ARENA(scratch);
    if (!wr_string_starts_with((const char *)wr_test_read(&scratch, *path).data, "#version"))
      continue;
    files++;
    whole += !count_opaque(&scratch, WR_DIALECT_GLSL, *path);
  }
  print_message("%zu files, %zu without opaque tokens\n", files, whole);
  assert_true(files > 100 && whole * 100 >= files * 95);
}

static const char *without_blanks(wr_arena *arena, const char *text) {
  return wr_strings_join(arena, wr_string_split(arena, text, " \n"), "");
}

static wr_verdict *dislikes_smoothstep(wr_arena *arena, const wr_judge *judge,
                                       const wr_case *test_case, void *context) {
  (void)context;
  wr_tool_request request = wr_case_tool_request(test_case, &wr_glslang);
  bool shows = strstr(wr_string_from_bytes(arena, request.source), "smoothstep(") &&
               wr_toolchain_run(arena, &judge->toolchain, &request).status == WR_ENDING(SUCCEEDED);
  return shows ? wr_test_finding(arena, WR_KIND(CRASH), "glslang", "")
               : wr_verdict_create(arena, WR_OUTCOME(OK), "fine");
}

WR_TEST(glsl_shrinks_to_one_call_in_main) {
  const wr_case *source =
      wr_import_file(arena, fixture(arena, "lights.frag"), &(wr_import_options){0}, NULL, NULL);
  wr_reduction result =
      wr_reduce(arena, source, wr_test_finding(arena, WR_KIND(CRASH), "glslang", ""),
                &(wr_reduce_settings){.worker.job = dislikes_smoothstep});
  assert_string_equal(
      without_blanks(arena, wr_string_from_bytes(arena, wr_case_shader(result.test_case))),
      "#version450voidmain(){smoothstep(1,1,1);}");
}

WR_TEST(opencl_shrinks_to_one_call_in_one_function) {
  if (!wr_process_find_program(arena, "clang")) skip();
  const char *script =
      "grep -q 'rotate(' \"$1\" && grep -q void \"$1\" && clang -fsyntax-only \"$1\"";
  assert_exit(WR_RUN_WRINGER("reduce", fixture(arena, "kernel.cl"), "-o", "s.cl", "--", "sh", "-c",
                             script, "sh"),
              WR_EXIT_OK);
  const char *text =
      without_blanks(arena, wr_test_read_text(arena, wr_test_scratch_path(arena, "s.cl")));
  if (strlen(text) > strlen("voids(){rotate(1u,1u);}")) fail_msg("%s", text);
}
