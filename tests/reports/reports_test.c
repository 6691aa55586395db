// The reports, from findings folders that are written here.
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/test.h"

#define HOSTILE "</pre></script><img src=x> ``` $(touch hacked) '; touch hacked; @all"
#define MODULE(value) \
  "OpName %main \"" HOSTILE "\"\n%main = OpFunction %void None %fn\n%a = OpLabel\n" \
  "OpBranchConditional %true %b %c\n%b = OpLabel\nOpStore %out " value "\nOpBranch %c\n" \
  "%c = OpLabel\nOpReturn\nOpFunctionEnd\n"

// In these, '^' stands for a double quote.
static void write_json(wr_arena *arena, const char *path, const char *text) {
  char *json = wr_arena_string(arena, text);
  for (char *c = strchr(json, '^'); c; c = strchr(c, '^')) *c = '"';
  wr_test_write(arena, path, wr_string_as_bytes(json));
}

static void write_hostile_finding(wr_arena *arena) {
  write_json(arena, "out/findings/hostile/finding.json",
             "{^kind^: ^miscompile^, ^signature^: ^miscompile | x | " HOSTILE "^, ^size^: 30,"
             " ^culprit^: ^" HOSTILE "^, ^reason^: ^" HOSTILE "^, ^log^: ^" HOSTILE "^,"
             " ^frames^: [^" HOSTILE "^], ^toolchain^: ^" HOSTILE "^, ^memory_unsafe^: true,"
             " ^title^: ^" HOSTILE "^, ^known_as^: ^" HOSTILE "^, ^url^: ^" HOSTILE "^,"
             " ^sources^: [^" HOSTILE "^], ^suspects^: [{^function^: ^" HOSTILE "^}],"
             " ^files^: [{^name^: ^a $(touch hacked)^, ^text^: ^EOF\\n`touch hacked`\\n```\\n^},"
             "           {^name^: ^deep/binary^, ^hex^: ^00ff0a^}],"
             " ^commands^: [{^arguments^: [^echo^, ^" HOSTILE
             "^], ^remark^: ^a\\ntouch hacked^}]}");
  wr_test_write(arena, "out/findings/hostile/before.spvasm", wr_string_as_bytes(MODULE("%one")));
  wr_test_write(arena, "out/findings/hostile/after.spvasm", wr_string_as_bytes(MODULE("%two")));
}

static const char *read_output(wr_arena *arena, const char *path) {
  return wr_test_read_text(arena, wr_test_scratch_path(arena, path));
}

WR_TEST(hostile_text_stays_text_in_markdown_and_in_the_shell) {
  write_hostile_finding(arena);
  assert_exit(WR_RUN_WRINGER("report", "out"), 0);
  const char *report = read_output(arena, "out/findings/hostile/report.md");
  assert_contains(report, "Report this privately");
  assert_contains(report, "\n```` " HOSTILE " ````\n");
  assert_contains(report, "````text\n" HOSTILE "\n````\n");
  assert_contains(report, "````sh\n");

  const char *start = strstr(report, "````sh\n") + strlen("````sh\n");
  const char *script = wr_arena_substring(arena, start, (size_t)(strstr(start, "\n````") - start));
  assert_string_equal(wr_test_run(arena, WR_STRINGS("sh", "-ec", script)).output, HOSTILE "\n");
  assert_false(wr_file_exists(wr_test_scratch_path(arena, "hacked")));
  assert_string_equal(read_output(arena, "a $(touch hacked)"), "EOF\n`touch hacked`\n```\n");
  assert_memory_equal(read_output(arena, "deep/binary"), "\0\xff\n", 4);
}

static void write_crash(wr_arena *arena, const char *id, const char *members) {
  write_json(arena, wr_arena_format(arena, "out/findings/%s/finding.json", id),
             wr_arena_format(arena, "{^kind^: ^crash^, ^signature^: ^crash^, %s}", members));
}

static void assert_in_order(const char *text, wr_strings parts) {
  WR_FOREACH(part, &parts) {
    assert_contains(text, *part);
    text = strstr(text, *part);
  }
}

WR_TEST(each_report_takes_the_form_of_its_project_and_memory_errors_stay_private) {
  write_hostile_finding(arena);
  write_crash(arena, "later",
              "^culprit^: ^naga or x^, ^rank^: 2, ^reason^: ^r^, ^log^: ^l^,"
              " ^compiler^: ^naga^, ^compiler_release^: ^27.0^");
  write_crash(arena, "sooner", "^culprit^: ^--ccp^, ^rank^: 1");
  write_crash(arena, "unsafe", "^culprit^: ^spirv-val^, ^memory_unsafe^: true");
  write_crash(arena, "old", "^culprit^: ^glslang^, ^language^: ^hlsl^");
  write_crash(arena, "gone", "^culprit^: ^--ccp^, ^status^: ^fixed^");
  assert_exit(WR_RUN_WRINGER("report", "out"), 0);
  const char *list = read_output(arena, "out/upstream.md");
  assert_in_order(list,
                  WR_STRINGS("## To file\n\n1. [`sooner`]", "SPIRV-Tools/issues).\n2. [`later`]",
                             "wgpu/issues).\n\n## Memory errors", "`unsafe`",
                             "SPIRV-Tools/security/advisories/new", "## Already filed",
                             ("```` " HOSTILE " ````"), "takes no reports", "`old`"));
  assert_null(strstr(list, "gone"));
  assert_in_order(read_output(arena, "out/findings/later/report.md"),
                  WR_STRINGS("\n## Description\n", "\n## Repro steps\n",
                             "\n## Expected vs observed behavior\n", "\n## Platform\n",
                             "- naga: 27.0."));
  const char *private = read_output(arena, "out/findings/unsafe/report.md");
  assert_contains(private, "SPIRV-Tools/security/advisories/new");
  assert_null(strstr(private, "/issues"));
}

WR_TEST(damaged_parts_are_named_and_the_rest_is_shown) {
  write_hostile_finding(arena);
  write_json(arena, "out/findings/cut/finding.json", "{^kind^: ");
  write_json(
      arena, "out/stats.json",
      "{^runs^: ^many^, ^timeline^: [{}, 3], ^passes^: {^--ccp^: {}}, ^outcomes^: {^ok^: 0}}");
  assert_exit(WR_RUN_WRINGER("report", "out"), 0);
  assert_contains(read_output(arena, "out/report.html"), "cut/finding.json: missing or damaged");
  assert_contains(read_output(arena, "out/report.html"), "id=\"hostile\"");
}

WR_TEST(without_the_libraries_of_the_page_the_markdown_is_written_and_the_package_is_named) {
  write_hostile_finding(arena);
  wr_test_write(arena, "hidden/pygments.py",
                wr_string_as_bytes("raise ModuleNotFoundError(name='pygments')\n"));
  const char *hidden = wr_test_scratch_path(arena, "hidden");
  static const char *const rows[][2] = {{"PYTHONPATH", "has no pygments: install"},
                                        {"PATH", "install graphviz"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_strings command = WR_STRINGS("env", wr_arena_format(arena, "%s=%s", rows[i][0], hidden),
                                    wr_test_build_path(arena, "wringer"), "report", "out");
    assert_contains(wr_test_run(arena, command).errors, rows[i][1]);
    assert_int_equal(unlink(wr_test_scratch_path(arena, "out/findings/hostile/report.md")), 0);
  }
}

WR_TEST(source_is_coloured_as_its_language_and_stays_text) {
  static const char *const rows[][2] = {
      {"hlsl", "float4"}, {"glsl", "vec4"}, {"opencl-c", "unsigned"}, {"spirv", "OpNop"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    write_json(arena, "out/findings/one/finding.json",
               wr_arena_format(arena,
                               "{^kind^: ^crash^, ^signature^: ^crash^, ^language^: ^%s^,"
                               " ^shader_file^: ^shader^}",
                               rows[i][0]));
    const char *shader = wr_arena_format(arena, "%s x; /* <img>\n<img> */ <img>\n", rows[i][1]);
    wr_test_write(arena, "out/findings/one/shader", wr_string_as_bytes(shader));
    assert_exit(WR_RUN_WRINGER("report", "out"), 0);
    const char *page = read_output(arena, "out/report.html");
    const char *listing = strstr(page, "Reduced shader");
    assert_contains(listing, "<pre><span class=\"k");
    assert_contains(listing, wr_arena_format(arena, "\">%s</span>", rows[i][1]));
    assert_null(strstr(page, "<img"));
  }
}

WR_TEST(only_the_back_edge_of_a_loop_is_drawn_as_one) {
  write_json(arena, "out/findings/one/finding.json", "{^kind^: ^crash^, ^signature^: ^crash^}");
  wr_test_write(arena, "out/findings/one/before.spvasm",
                wr_string_as_bytes("%main = OpFunction %void None %fn\n%a = OpLabel\nOpBranch %b\n"
                                   "%b = OpLabel\nOpLoopMerge %d %c None\n"
                                   "OpBranchConditional %true %c %d\n%c = OpLabel\nOpBranch %b\n"
                                   "%d = OpLabel\nOpReturn\nOpFunctionEnd\n"));
  assert_exit(WR_RUN_WRINGER("report", "out"), 0);
  const char *back = strstr(read_output(arena, "out/report.html"), "class=\"back\"");
  assert_non_null(back);
  assert_null(strstr(back + 1, "class=\"back\""));
}

static const char *drive_chromium(wr_arena *arena) {
  const char *chromium = wr_process_find_program(arena, "chromium");
  if (!chromium) skip();
  wr_test_write(arena, "driver.html",
                wr_test_read(arena, wr_test_source_path(arena, "tests/reports/driver.html")));
  wr_strings command =
      WR_STRINGS(chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-background-networking", "--disable-component-update", "--disable-sync",
                 "--user-data-dir=profile", "--allow-file-access-from-files", "--dump-dom",
                 wr_arena_format(arena, "file://%s", wr_test_scratch_path(arena, "driver.html")));
  if (!geteuid()) WR_PUSH(arena, &command, "--no-sandbox");
  return wr_test_run(arena, command).output;
}

WR_TEST(the_page_sorts_filters_and_opens_findings_in_a_browser) {
  write_hostile_finding(arena);
  write_json(arena, "out/findings/large/finding.json",
             "{^kind^: ^crash^, ^signature^: ^crash | --ccp | Fold^, ^size^: 100, ^rank^: 1,"
             " ^culprit^: ^--ccp^, ^reach^: [^-O^, ^-Os^]}");
  write_json(arena, "out/findings/suppressed/finding.json",
             "{^kind^: ^crash^, ^signature^: ^crash^, ^excuse^: ^a line^}");
  write_json(arena, "out/findings/a-small/finding.json",
             "{^kind^: ^introduced-ub^, ^signature^: ^introduced-ub | --ccp^, ^size^: 9,"
             " ^culprit^: ^--ccp^, ^status^: ^known^}");
  write_json(arena, "out/stats.json",
             "{^engine^: ^" HOSTILE "^, ^keys^: {^" HOSTILE "^: 1},"
             " ^passes^: {^--ccp^: {^ran^: 9, ^fired^: 3, ^failed^: 1}, ^" HOSTILE "^: {^ran^: 0}},"
             " ^timeline^: [{^seconds^: 0, ^coverage^: 0, ^findings^: 0},"
             "              {^seconds^: 9, ^coverage^: 70, ^findings^: 3}]}");
  assert_exit(WR_RUN_WRINGER("report", "out"), 0);
  assert_contains(drive_chromium(arena), "at first: hostile large a-small\n"
                                         "by size: a-small hostile large\n"
                                         "reversed: large hostile a-small\n"
                                         "searched: large\n"
                                         "status known: a-small\n"
                                         "reach -Os: large\n"
                                         "reach none: hostile a-small\n"
                                         "pass --ccp: large a-small\n"
                                         "filtered: hostile\n"
                                         "open before: 0\n"
                                         "open after: 1\n"
                                         "changed rows: 1\n"
                                         "blocks: 6\n"
                                         "downwards: %a %b %c\n"
                                         "edges: 6, 0 back\n"
                                         "charts: 2\n"
                                         "passes: 2\n"
                                         "scripts and images: 1\n"
                                         "name is text: true\n");
}
