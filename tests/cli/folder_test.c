// `check` on many files.
#include <cjson/cJSON.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/test.h"

static const char GLSL[] = "#version 450\nlayout(binding = 0) buffer B { uint x; };\n"
                           "void main() { x *= 2u; }\n";

static void put(wr_arena *arena, const char *name, const char *text) {
  assert_true(wr_folder_create(wr_path_folder(arena, wr_test_scratch_path(arena, name)), NULL));
  wr_test_write(arena, name, wr_string_as_bytes(text));
}

static const char *doubling(wr_arena *arena) {
  return wr_test_read_text(arena, wr_test_shader_path(arena, "double"));
}

static const char *tripling(wr_arena *arena) {
  return wr_test_replace(arena, doubling(arena), "OpConstant %uint 2", "OpConstant %uint 3");
}

static const char *undefined(wr_arena *arena) {
  return wr_test_replace(arena, doubling(arena), "OpReturn", "OpUnreachable");
}

// "NAME=VALUE " for each object of an array in the output.
static const char *listed(wr_arena *arena, const char *json, const char *array, const char *field) {
  cJSON *object = cJSON_Parse(json), *file = NULL;
  assert_non_null(object);
  wr_text text = {.arena = arena};
  cJSON_ArrayForEach(file, cJSON_GetObjectItem(object, array)) {
    wr_text_format(&text, "%s=%s ", cJSON_GetStringValue(cJSON_GetObjectItem(file, "file")),
                   cJSON_GetStringValue(cJSON_GetObjectItem(file, field)));
  }
  cJSON_Delete(object);
  return wr_text_string(&text);
}

WR_TEST(a_damaged_file_is_named_and_the_rest_are_judged) {
  put(arena, "in/a.spv", "\x03\x02\x23\x07\x01");
  put(arena, "in/b/good.comp", GLSL);
  put(arena, "in/c.spvasm", undefined(arena));
  wr_process_result result = WR_RUN_WRINGER("check", "in");
  assert_exit(result, 2);
  wr_strings lines = wr_string_split(arena, result.output, "\n");
  assert_int_equal(lines.count, 3);
  assert_contains(lines.items[0], "in/a.spv: bad-input: ");
  assert_contains(lines.items[1], "in/c.spvasm: inconclusive: ");
  assert_string_equal(lines.items[2], "3 shaders: 1 ok, 1 inconclusive, 1 bad input");
  assert_string_equal(result.errors, "");
}

WR_TEST(the_status_is_the_first_that_applies) {
  put(arena, "ok.spvasm", doubling(arena));
  put(arena, "open.spvasm", undefined(arena));
  const char *crash = wr_test_shader_path(arena, "unroll_no_preheader");
  assert_exit(WR_RUN_WRINGER("check", "--each", "ok.spvasm", "ok.spvasm"), 0);
  assert_exit(WR_RUN_WRINGER("check", "--each", "ok.spvasm", "open.spvasm"), 3);
  assert_exit(WR_RUN_WRINGER("check", "--each", "ok.spvasm", "open.spvasm", "--allow-inconclusive"),
              0);
  assert_exit(WR_RUN_WRINGER("check", "open.spvasm", "--allow-inconclusive"), 0);
  assert_exit(WR_RUN_WRINGER("check", "--each", "open.spvasm", "absent", "--allow-inconclusive"),
              2);
  assert_exit(WR_RUN_WRINGER("check", "--each", "absent", crash, "--passes=--loop-unroll"), 1);
  assert_exit(
      WR_RUN_WRINGER("check", "--each", crash, "--passes=--loop-unroll", "--junit", "/dev/full"),
      4);
}

WR_TEST(the_output_does_not_depend_on_the_jobs) {
  for (int i = 0; i < 12; i++)
    put(arena, wr_arena_format(arena, "in/%d.spvasm", i),
        i % 3 ? doubling(arena) : undefined(arena));
  put(arena, "in/0.comp", GLSL);
  wr_process_result one = WR_RUN_WRINGER("check", "in", "--json", "--jobs", "1");
  assert_contains(one.output, "\"counts\":{\"ok\":9,\"inconclusive\":4,");
  assert_string_equal(one.output, WR_RUN_WRINGER("check", "in", "--json", "--jobs", "5").output);
}

WR_TEST(headers_and_other_files_are_passed_over) {
  put(arena, "in/a.comp",
      "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
      "#include \"body.comp\"\n");
  put(arena, "in/body.comp", strchr(GLSL, '\n'));
  put(arena, "in/unused.glsl", "float blur(float kernel) { return kernel / 2.0; }\n");
  put(arena, "in/Program.cs", "class P { static void Main() {} }\n");
  put(arena, "in/host.cpp", "int main() { vec4 v; }\n");
  put(arena, "in/notes.tex", "% A comment\n");
  put(arena, "in/.git/x.comp", "junk");
  assert_int_equal(mkfifo(wr_test_scratch_path(arena, "in/pipe.spv"), 0600), 0);
  assert_int_equal(symlink("..", wr_test_scratch_path(arena, "in/up")), 0);
  wr_process_result result = WR_RUN_WRINGER("check", "in", "--json");
  assert_exit(result, 0);
  assert_string_equal(listed(arena, result.output, "files", "verdict"), "in/a.comp=ok ");
  assert_contains(listed(arena, result.output, "passed_over", "reason"), "in/body.comp=a header ");
  assert_contains(result.output, "\"passed-over\":8");
}

WR_TEST(a_shader_with_a_mistake_is_not_passed_over) {
  wr_strings names = WR_STRINGS("a.comp", "b.glsl", "c.hlsl", "d.frag", "e.spv", "f.txt", "g.hlsl",
                                "i.hlsl", "j.glsl", "k.hlsl");
  const char *texts[] = {wr_test_replace(arena, GLSL, "main", "mian"),
                         wr_test_replace(arena, GLSL, "main", "mian"),
                         "float4 mian() : SV_Target { return nothing; }",
                         "",
                         "version https://git-lfs\n",
                         wr_test_replace(arena, GLSL, ";", ""),
                         "// \xe9\n[numthreads(1, 1, 1)] void main() {}",
                         "struct A { float x; };\nfloat f(A a) { ret",
                         "404: Not Found",
                         "#include \"out.hlsli\"\nOut mian() { Out o; return o; }"};
  put(arena, "in/out.hlsli", "struct Out { float4 c : SV_Target; };");
  for (size_t i = 0; i < names.count; i++)
    put(arena, wr_path_join(arena, "in", names.items[i]), texts[i]);
  assert_int_equal(symlink("nowhere", wr_test_scratch_path(arena, "in/h.vert")), 0);
  assert_contains(WR_RUN_WRINGER("check", "in").output,
                  "11 shaders: 0 ok, 11 bad inputs; 1 other file passed over\n");
}

WR_TEST(a_folder_without_shaders_is_no_success) {
  put(arena, "in/README.md", "Shaders go here.\n");
  wr_process_result result =
      WR_RUN_WRINGER("check", "in", "--allow-inconclusive", "--junit", "r.xml");
  assert_exit(result, 2);
  assert_contains(result.errors, "in: found no shader");
  assert_contains(wr_test_read_text(arena, wr_test_scratch_path(arena, "r.xml")), "errors=\"1\"");
}

WR_TEST(two_folders_are_paired_by_relative_path) {
  put(arena, "old/x/same.spvasm", doubling(arena));
  put(arena, "new/x/same.spvasm", doubling(arena));
  put(arena, "old/changed.spvasm", doubling(arena));
  put(arena, "new/changed.spvasm", tripling(arena));
  put(arena, "old/gone.comp", GLSL);
  put(arena, "new/x.comp", GLSL);
  put(arena, "new/README", "Text.");
  wr_process_result result = WR_RUN_WRINGER("check", "old", "new/", "--json");
  assert_exit(result, 1);
  assert_string_equal(
      listed(arena, result.output, "files", "verdict"),
      "changed.spvasm=finding gone.comp=bad-input x.comp=bad-input x/same.spvasm=ok ");
  assert_contains(result.output, "new/gone.comp is missing");
  assert_exit(WR_RUN_WRINGER("check", "old", "new/x.comp"), 2);
}

WR_TEST(each_side_of_a_pair_includes_the_headers_of_its_own_tree) {
  const char *shader =
      wr_test_replace(arena, GLSL, "void main() { x *= 2u; }",
                      "#include <k.glsl>\n#include <v.glsl>\nvoid main() { x *= K + V; }");
  put(arena, "base/shaders/a.comp", shader);
  put(arena, "shaders/a.comp", shader);
  put(arena, "base/include/k.glsl", "#define K 2u\n");
  put(arena, "include/k.glsl", "#define K 3u\n");
  put(arena, "vendor/v.glsl", "#define V 1u\n");
  static const char *const rows[][3] = {{"base/shaders", "shaders", "-Iinclude"},
                                        {"base/shaders/", "./shaders", "-Ibase/include/"},
                                        {"shaders/a.comp", "base/shaders/a.comp", "-Iinclude"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_exit(WR_RUN_WRINGER("check", rows[i][0], rows[i][1], rows[i][2], "-Ivendor"), 1);
  put(arena, "include/k.glsl", "#define K (1u + 1u)\n");
  assert_exit(WR_RUN_WRINGER("check", "base/shaders", "shaders", "-Iinclude", "-Ivendor"), 0);
}

WR_TEST(effects_that_are_too_many_to_compare_are_not_ok) {
  const char *shader =
      "#version 450\nlayout(binding = 0) buffer B { uint x; volatile uint v; };\n"
      "void main() { for (int i = 0; i < 12501; i++) x = v^v^v^v^v^v^v^v; LAST }\n";
  put(arena, "before.comp", wr_test_replace(arena, shader, "LAST", "v += 0u;"));
  put(arena, "after.comp", wr_test_replace(arena, shader, "LAST", ""));
  wr_process_result result =
      WR_RUN_WRINGER("check", "before.comp", "after.comp", "--buffer", "0:0=u32:1,2");
  assert_exit(result, 3);
  assert_contains(result.output, "too many effects");
}

WR_TEST(junit_is_well_formed_whatever_a_name_holds) {
  put(arena, "in/<a&\"\n\x01\xff\xef\xbf\xbf.spv", "]]>");
  put(arena, "in/open.spvasm", undefined(arena));
  put(arena, "in/ok.spvasm", doubling(arena));
  put(arena, "in/unroll.spvasm",
      wr_test_read_text(arena, wr_test_shader_path(arena, "unroll_no_preheader")));
  assert_exit(WR_RUN_WRINGER("check", "in", "--passes=--loop-unroll", "--junit", "out/r.xml"), 1);
  const char *script = "import xml.etree.ElementTree as tree\n"
                       "for case in tree.parse('out/r.xml').iter('testcase'):\n"
                       "  print(repr(case.get('name')), *[part.tag for part in case])";
  assert_string_equal(wr_test_run(arena, WR_STRINGS("python3", "-c", script)).output,
                      "'in/<a&\"\\n???.spv' error\n'in/ok.spvasm'\n'in/open.spvasm' skipped\n"
                      "'in/unroll.spvasm' failure\n");
  assert_exit(WR_RUN_WRINGER("check", "absent.spv", "--junit", "out/r.xml"), 2);
  assert_contains(wr_test_read_text(arena, wr_test_scratch_path(arena, "out/r.xml")),
                  "tests=\"1\" failures=\"0\" errors=\"1\"");
}

WR_TEST(junit_never_replaces_an_input) {
  put(arena, "in/a.comp", GLSL);
  assert_int_equal(symlink("in/a.comp", wr_test_scratch_path(arena, "link.xml")), 0);
  assert_exit(WR_RUN_WRINGER("check", "in", "--junit", "in/a.comp"), 2);
  assert_exit(WR_RUN_WRINGER("check", "in", "--junit", "link.xml"), 2);
  assert_string_equal(wr_test_read_text(arena, wr_test_scratch_path(arena, "in/a.comp")), GLSL);
  for (int run = 0; run < 2; run++)
    assert_exit(WR_RUN_WRINGER("check", "in", "--junit", "in/r.xml"), 0);
}

WR_TEST(assurance_is_on_ok_only) {
  put(arena, "ok.spvasm", doubling(arena));
  put(arena, "open.spvasm", undefined(arena));
  const char *ok = WR_RUN_WRINGER("check", "ok.spvasm", "--json").output;
  assert_contains(ok, "\"assurance\":\"");
  assert_contains(ok, "\"unchecked\":[]");
  assert_null(strstr(WR_RUN_WRINGER("check", "open.spvasm", "--json").output, "\"assurance\""));
}
