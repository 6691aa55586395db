// On a checkout that has the names of SPIRV-Tools' targets, and a line of code.
#include "core/base/file.h"
#include "tests/support/fake.h"

static const char PROJECT[] = "cmake_minimum_required(VERSION 3.20)\n"
                              "set(CMAKE_CXX_COMPILER_WORKS ON)\n"
                              "project(tools CXX)\n"
                              "add_custom_target(spirv-opt\n"
                              "  COMMAND mkdir -p tools source/opt source/link\n"
                              "  COMMAND tee tools/spirv-opt tools/spirv-val tools/spirv-as "
                              "tools/spirv-dis tools/spirv-link\n"
                              "    source/libSPIRV-Tools.a source/opt/libSPIRV-Tools-opt.a "
                              "source/link/libSPIRV-Tools-link.a\n"
                              "    < ${CMAKE_SOURCE_DIR}/source/pass.cpp)\n"
                              "foreach(name val as dis link)\n"
                              "  add_custom_target(spirv-${name})\n"
                              "endforeach()\n";

static void write_file(wr_arena *arena, const char *name, const char *text) {
  wr_test_write(arena, wr_path_join(arena, "my tools", name), wr_string_as_bytes(text));
}

static void make_checkout(wr_arena *arena) {
  if (!wr_process_find_program(arena, "git") || !wr_process_find_program(arena, "ninja")) skip();
  write_file(arena, "CMakeLists.txt", PROJECT);
  write_file(arena, ".gitignore", "external\n");
  write_file(arena, "include/spirv-tools/libspirv.h", "");
  write_file(arena, "external/spirv-headers/include/spirv/unified1/spirv.core.grammar.json", "");
  write_file(arena, "source/pass.cpp", "before\n");
  assert_exit(
      wr_test_run(arena, WR_STRINGS("sh", "-c",
                                    "cd 'my tools' && git init -q && git add . && git -c "
                                    "user.name=a -c user.email=a@example.org commit -qm a")),
      0);
}

static wr_process_result build(wr_arena *arena, const char *checkout, const char *revision) {
  return wr_test_run(arena, WR_STRINGS(wr_test_source_path(arena, "scripts/build-revisions"),
                                       checkout, revision, "out"));
}

static const char *made(wr_arena *arena, const char *name) {
  return wr_test_read_text(arena, wr_test_scratch_path(arena, wr_path_join(arena, "out", name)));
}

WR_TEST(each_revision_is_built_once_and_new_files_are_part_of_the_patch) {
  make_checkout(arena);
  write_file(arena, "source/pass.cpp", "after\n");
  write_file(arena, "test/new_test.cpp", "test\n");
  assert_exit(build(arena, "my tools", "HEAD"), 0);
  assert_string_equal(made(arena, "baseline/bin/spirv-opt"), "before\n");
  assert_string_equal(made(arena, "patched/bin/spirv-opt"), "after\n");
  assert_contains(made(arena, "change.diff"), "-before\n+after\n");
  assert_contains(made(arena, "change.diff"), "+++ b/test/new_test.cpp");
  assert_string_equal(build(arena, "my tools", "HEAD").errors, "");

  write_file(arena, "source/pass.cpp", "later\n");
  assert_null(strstr(build(arena, "my tools", "HEAD").errors, "Building the revision"));
  assert_string_equal(made(arena, "patched/bin/spirv-opt"), "later\n");
  assert_string_equal(
      wr_test_run(arena, WR_STRINGS("git", "-C", "my tools", "status", "-s")).output,
      " M source/pass.cpp\n?? test/\n");
}

WR_TEST(nothing_is_built_for_a_mistake_or_for_a_change_outside_the_libraries) {
  make_checkout(arena);
  wr_process_result result = build(arena, "my tools", "v9");
  assert_exit(result, 2);
  assert_contains(result.errors, "has no revision 'v9'");
  assert_contains(build(arena, ".", "HEAD").errors, "not a checkout of SPIRV-Tools");
  write_file(arena, "README.md", "news\n");
  assert_exit(build(arena, "my tools", "HEAD"), 0);
  assert_string_equal(made(arena, "change.diff"), "");
  assert_false(wr_folder_exists(wr_test_scratch_path(arena, "out/objects")));
}

// A copy of ./dev that installs nothing, and whose build is this one with two fake optimisers.
static void make_project(wr_arena *arena, const char *new_bugs) {
  const char *program = wr_arena_format(
      arena,
      "#!/bin/sh\nexec %s \"$@\" --baseline %s --toolchain %s --passes --ccp --runs 2 --jobs 1 "
      "--seed 1 --prove-effort 0 %s\n",
      wr_string_shell_quote(arena, wr_test_build_path(arena, "wringer")),
      wr_string_shell_quote(arena, wr_fake_toolchain(arena, "old", "")),
      wr_string_shell_quote(arena, wr_fake_toolchain(arena, "new", new_bugs)),
      wr_fake_case_file(arena, "seed", "OpUMod", ""));
  wr_test_write(arena, "build-patch/wringer", wr_string_as_bytes(program));
  wr_test_write(arena, "scripts/install-packages", wr_string_as_bytes("#!/bin/sh\n"));
  wr_test_write(
      arena, "CMakeLists.txt",
      wr_string_as_bytes("cmake_minimum_required(VERSION 3.20)\nproject(stand_in NONE)\n"
                         "add_custom_target(wringer)\nadd_custom_target(wringer-fuzz)\n"));
  const char *script =
      "cp \"$0/dev\" . && ln -s \"$0/scripts/build-revisions\" scripts && "
      "ln -s 'my tools' SPIRV-Tools && chmod +x build-patch/wringer scripts/install-packages";
  assert_exit(wr_test_run(arena, WR_STRINGS("sh", "-c", script, wr_test_source_path(arena, "."))),
              0);
}

static wr_process_result run_command_of_manual(wr_arena *arena, const char *more) {
  const char *page = wr_test_read_text(arena, wr_test_source_path(arena, "docs/patch.md"));
  const char *line = strstr(page, "$ ./dev") + strlen("$ ");
  const char *script = wr_arena_format(arena, "export HOME=$PWD WRINGER_CACHE=cache; %.*s %s",
                                       (int)strcspn(line, "\n"), line, more);
  return wr_test_run(arena, WR_STRINGS("bash", "-c", script));
}

WR_TEST(the_command_of_the_manual_has_the_statuses_that_its_page_lists) {
  make_checkout(arena);
  make_project(arena, "--ccp miscompiles OpUMod");
  wr_process_result result = run_command_of_manual(arena, "");
  assert_exit(result, 0);
  assert_contains(result.errors, "nothing to test");
  assert_exit(run_command_of_manual(arena, "--since v9"), 2);

  write_file(arena, "source/pass.cpp", "after\n");
  result = run_command_of_manual(arena, "");
  assert_exit(result, 1);
  assert_contains(result.output, "The patch is reached through --ccp");
  assert_contains(result.output, "1 finding: 1 new");

  wr_test_write(arena, "CMakeLists.txt", wr_string_as_bytes("broken(\n"));
  assert_exit(run_command_of_manual(arena, ""), 4);
}
