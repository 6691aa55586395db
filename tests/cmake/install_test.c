// Installs the build, moves the installation, and uses it as a user would.
#include "tests/support/test.h"

// Returns the output. The script finds the installation in $PREFIX, and the build in $BUILD.
static const char *with_installation(wr_arena *arena, const char *script) {
  const char *set_up = "BUILD=$1 PREFIX=\"$PWD/moved\"\n"
                       "DESTDIR=$PWD/staged cmake --install \"$BUILD\" --prefix /first >/dev/null\n"
                       "mv staged/first \"$PREFIX\"\n";
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS("bash", "-ec", wr_arena_format(arena, "%s%s", set_up, script),
                                    "bash", wr_test_build_path(arena, ".")));
  assert_exit(result, 0);
  return result.output;
}

WR_TEST(the_installed_program_fuzzes_and_reports_on_its_own) {
  const char *output = with_installation(
      arena, "test -z \"$(find \"$PREFIX\" -type l -lname '/*')\"\n"
             "\"$PREFIX/bin/wringer\" fuzz --runs 20 --jobs 1 --seed 1 --out out || test $? = 1\n"
             "cat out/report.html");
  assert_contains(output, "cases judged");
}

WR_TEST(the_man_page_and_the_completion_know_the_flags) {
  const char *output = with_installation(
      arena, "groff -man -ww -Tascii -P-cbou \"$PREFIX/share/man/man1/wringer.1\" 2>warnings\n"
             "test ! -s warnings\n"
             ". \"$PREFIX/share/bash-completion/completions/wringer\"\n"
             "offer() { COMP_WORDS=(wringer \"$@\") COMP_CWORD=$#; _wringer; "
             "echo \"<${COMPREPLY[*]}>\"; }\n"
             "offer tri; offer triage --base; offer check --passes --cc; offer check sha");
  assert_contains(output, "--suppressions FILE");
  assert_contains(output, "<triage>\n<--baseline>\n<--ccp>\n<>\n");
}

WR_TEST(the_example_builds_through_cmake_and_pkg_config_without_the_tools) {
  if (*WRINGER_SANITIZERS) skip(); // Its users would need the same sanitizers.
  const char *output = with_installation(
      arena,
      "example=$PREFIX/share/doc/wringer/example\n"
      "CC=clang cmake -G Ninja -S \"$example\" -B example -DCMAKE_PREFIX_PATH=\"$PREFIX\"\n"
      "cmake --build example\n"
      "mkdir corpus && example/fuzz-translator -runs=50 -seed=1 -max_len=65536 corpus\n"
      "for module in corpus/*; do spirv-val \"$module\" && echo valid module; done\n"
      "export PKG_CONFIG_PATH=$(dirname \"$(find \"$PREFIX\" -name wringer.pc)\")\n"
      "ldd \"$PKG_CONFIG_PATH/../libwringer.so\" | grep -Ei 'spirv|glslang|stdc' && exit 1\n"
      "rm \"$PKG_CONFIG_PATH\"/../libwringer.so*\n"
      "clang -fsanitize=fuzzer \"$example\"/*.c $(pkg-config --static --cflags --libs wringer)\n"
      "./a.out -runs=5 -max_len=65536");
  assert_contains(output, "valid module");
}
