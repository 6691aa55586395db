// Installs the build, moves the installation, and uses it as a user would.
#include "tests/support/test.h"

// Returns the output. The script finds the build in $BUILD. `hunt ENGINE` must find and report a
// bug with the installation in $PREFIX, from a folder of its own.
static const char *run_script(wr_arena *arena, const char *set_up, const char *script) {
  const char *hunt =
      "BUILD=$1\n"
      "hunt() (\n"
      "  cd \"$(mktemp -dp .)\"\n"
      "  \"$PREFIX/bin/wringer\" fuzz --engine $1 --passes --loop-unroll-partial=2 --runs 100 \\\n"
      "    --jobs 1 --seed 1 --out out >&2 || test $? = 1\n"
      "  cat out/report.html out/findings/*/report.md\n"
      ")\n";
  const char *whole = wr_arena_format(arena, "%s%s%s", hunt, set_up, script);
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS("bash", "-ec", whole, "bash", wr_test_build_path(arena, ".")));
  assert_exit(result, 0);
  return result.output;
}

static const char *with_installation(wr_arena *arena, const char *script) {
  return run_script(arena,
                    "PREFIX=$PWD/moved\n"
                    "DESTDIR=$PWD/staged cmake --install \"$BUILD\" --prefix /first >/dev/null\n"
                    "mv staged/first \"$PREFIX\"\n",
                    script);
}

WR_TEST(the_installed_program_finds_and_reports_on_its_own) {
  const char *output = with_installation(
      arena, "test -z \"$(find \"$PREFIX\" -type l -lname '/*')\"\nhunt libfuzzer");
  assert_contains(output, "cases judged");
  assert_contains(output, "spirv-opt ");
}

// A driver is tested through `wringer run`.
WR_TEST(an_installed_engine_finds_the_program_that_it_belongs_with) {
  const char *output = with_installation(
      arena, "printf 'name: a\\nrun: wringer --version\\n' >a.compiler\n"
             "\"$PREFIX/bin/wringer\" fuzz --compiler a.compiler --runs 10 --jobs 1 --out out");
  assert_contains(output, "0 findings");
}

WR_TEST(the_script_that_gets_a_compiler_is_installed_where_the_program_says) {
  const char *output = with_installation(
      arena, "advice=$(WRINGER_CACHE=$PWD/none \"$PREFIX/bin/wringer\" tools --json |\n"
             "         grep -o '[^\"]*install-compiler tint')\n"
             "test -x \"${advice% tint}\" && echo \"${advice#\"$PREFIX\"}\"");
  assert_contains(output, "share/wringer/scripts/install-compiler tint\n");
}

WR_TEST(the_error_for_a_missing_compiler_names_the_installed_script) {
  const char *output = with_installation(
      arena,
      "printf 'name: a\\nget: scripts/install-compiler a\\nrun: absent-compiler\\n' >a.compiler\n"
      "\"$PREFIX/bin/wringer\" fuzz --compiler a.compiler --out out 2>&1 || true");
  assert_contains(output, "share/wringer/scripts/install-compiler");
}

WR_TEST(both_packages_hold_the_same_working_installation) {
  // Only Debian's own tools can be named as a package's dependencies.
  if (!wr_test_toolchain_is("2023.1")) skip();
  const char *output =
      run_script(arena,
                 "cpack --config \"$BUILD/CPackConfig.cmake\" -B \"$PWD\" >&2\n"
                 "mkdir tar && tar -xf wringer-*.tar.gz -C tar --strip-components=1\n"
                 "dpkg-deb --extract wringer_*.deb deb && PREFIX=$PWD/deb/usr\n",
                 "diff -r tar deb/usr >&2\n"
                 "dpkg-deb --field wringer_*.deb Depends\n"
                 "hunt afl");
  assert_contains(output, "libprotobuf-c1");
  assert_contains(output, "libicu");
  assert_contains(output, "graphviz, python3-jinja2, python3-matplotlib, python3-pygments");
  assert_contains(output, "spirv-opt ");
}

WR_TEST(the_man_page_and_the_completion_know_the_flags) {
  const char *output = with_installation(
      arena, "groff -man -ww -Tascii -P-cbou \"$PREFIX/share/man/man1/wringer.1\" 2>warnings\n"
             "test ! -s warnings\n"
             ". \"$PREFIX/share/bash-completion/completions/wringer\"\n"
             "offer() { COMP_WORDS=(wringer \"$@\") COMP_CWORD=$#; _wringer; "
             "echo \"<${COMPREPLY[*]}>\"; }\n"
             "offer tri; offer triage --base; offer check --passes --cc; offer check sha\n"
             "offer fuzz --engine ''; offer fuzz --target l; offer gen --format sp");
  assert_contains(output, "--suppressions FILE");
  assert_contains(strstr(output, "EXAMPLES"), "wringer check before.comp after.comp\n");
  assert_contains(output, "<triage>\n<--baseline>\n<--ccp>\n<>\n");
  assert_contains(output, "<libfuzzer afl>\n<legalization linker>\n<spv spvasm>\n");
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
      "ldd \"$PKG_CONFIG_PATH/../libwringer.so\" | grep -Ei 'spirv|glslang|stdc|icu' && exit 1\n"
      "clang -fsanitize=fuzzer \"$example\"/*.c $(pkg-config --cflags --libs wringer)\n"
      "./a.out -runs=5 -max_len=65536\n"
      "rm \"$PKG_CONFIG_PATH\"/../libwringer.so*\n"
      "clang -fsanitize=fuzzer \"$example\"/*.c $(pkg-config --static --cflags --libs wringer)\n"
      "./a.out -runs=5 -max_len=65536");
  assert_contains(output, "valid module");
}
