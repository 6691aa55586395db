#include "core/tools/described/compiler.h"
#include "core/tools/toolchain.h"
#include "tests/support/fake.h"

// The stock optimiser, described as any other compiler would be.
static void describe_unroller(wr_arena *arena) {
  const char *optimizer =
      wr_arena_format(arena, "%s/bin/spirv-opt", wr_toolchain_prefix(&(wr_toolchain){0}));
  wr_test_write(arena, "unroller.compiler",
                wr_string_as_bytes(wr_arena_format(
                    arena,
                    "# Saved on Windows.\r\nname: unroller\r\ntakes: spirv\r\nemits: spirv\r\n"
                    "run: '%s' --loop-unroll {input} -o {output}\r\nrefuses: 1\r\n",
                    optimizer)));
}

static const char *verdict_of(wr_arena *arena, const char *name, int status) {
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_shader_path(arena, name), "--compiler", "unroller.compiler");
  assert_exit(result, status);
  return result.output;
}

WR_TEST(a_users_compiler_gets_the_whole_oracle) {
  describe_unroller(arena);
  assert_contains(verdict_of(arena, "double", 0), "ok");
  assert_contains(verdict_of(arena, "unroll_header_store", 1), "miscompile in unroller");
  assert_contains(verdict_of(arena, "unroll_no_preheader", 1), "crash in unroller");
  assert_contains(verdict_of(arena, "unroll_phi_in_body", 1), " in unroller");
}

WR_TEST(triage_reduces_and_reports_through_it) {
  describe_unroller(arena);
  wr_process_result result =
      WR_RUN_WRINGER("triage", wr_test_shader_path(arena, "unroll_no_preheader"), "--compiler",
                     "unroller.compiler", "--reduce-time", "2", "--out", "out");
  assert_exit(result, 1);
  assert_contains(wr_test_run(arena, WR_STRINGS("sh", "-c", "cat out/findings/*/report.md")).output,
                  "--loop-unroll shader.spv -o output.spv");
  // The stored case names the compiler, but holds no command.
  wr_process_result without =
      wr_test_run(arena, WR_STRINGS("sh", "-c", "\"$0\" check out/findings/*/reduced.case",
                                    wr_test_build_path(arena, "wringer")));
  assert_exit(without, 2);
  assert_contains(without.errors, "unknown compiler 'unroller'");
}

WR_TEST(the_shipped_descriptions_run_on_the_real_programs) {
  wr_strings names = WR_STRINGS("spirv-cross-glsl", "spirv-cross-hlsl", "lavapipe");
  WR_FOREACH(name, &names)
    assert_exit(WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--compiler", *name),
                0);
  wr_test_write(arena, "a.hlsl",
                wr_string_as_bytes("RWStructuredBuffer<uint> b : register(u0);\n"
                                   "[numthreads(1, 1, 1)] void main() { b[1] = b[0] * 3; }\n"));
  assert_exit(WR_RUN_WRINGER("check", "a.hlsl", "--compiler", "glslc"), 0);
  wr_test_write(arena, "b.hlsl", wr_string_as_bytes("[numthreads(1, 1, 1)] void main() { x; }\n"));
  assert_contains(WR_RUN_WRINGER("check", "b.hlsl", "--compiler", "glslc").errors,
                  "glslc refuses it");
}

WR_TEST(a_compiler_is_given_only_what_it_takes) {
  wr_test_write(arena, "k.compiler", wr_string_as_bytes("name: k\ntakes: kernel\nrun: false\n"));
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--compiler", "k.compiler");
  assert_exit(result, 2);
  assert_contains(result.errors, "takes only Kernel modules");
}

static const char *mistake(wr_arena *arena, const char *text) {
  wr_error error;
  const wr_compiler *compiler = wr_compiler_parse(arena, text, &error);
  assert_false(compiler && wr_compiler_check(compiler, &error));
  return wr_arena_string(arena, error.message);
}

WR_TEST(mistakes_in_a_description_are_named) {
  assert_contains(mistake(arena, "name: a\n\ntakes: rust\n"),
                  "line 3: the value must be one of spirv,");
  assert_contains(mistake(arena, "emits: SPIR-V\n"), "nothing, spirv, and not 'SPIR-V'");
  assert_contains(mistake(arena, "name:\u00a0x\n"), "with a plain space");
  assert_contains(mistake(arena, "name: a\nrefuses: 1\n"), "line 2: exit statuses must follow");
  assert_contains(mistake(arena, "name: a\nrun: true\nrefuses: 256\n"),
                  "'256' is not an exit status");
  assert_contains(mistake(arena, "name = a\n"), "line 1: expected 'key: value'");
  assert_contains(mistake(arena, "name: a\n"), "no 'run:' line");
  assert_contains(mistake(arena, "name: a\nemits: spirv\nback: true\n"), "no 'run:' line");
  assert_contains(mistake(arena, "name: a\nvia: ../a.hlsl\n"), "line 2: 'via' takes the name");
  assert_contains(mistake(arena, "name: a\ntakes: hlsl\nrun: cat {case}\n"), "that take SPIR-V");
  assert_contains(mistake(arena, "name: a\nrun: no-such-program\n"),
                  "no-such-program, which is not installed");
}

static wr_process_result check_with(wr_arena *arena, const char *path, const char *lines) {
  wr_test_write(arena, "a.compiler",
                wr_string_as_bytes(wr_arena_format(arena, "name: a\n%s\n", lines)));
  return WR_RUN_WRINGER("check", path, "--compiler", "a.compiler", "--json");
}

static const char *crash_of(wr_arena *arena, const char *command) {
  wr_process_result result = check_with(arena, wr_test_shader_path(arena, "double"),
                                        wr_arena_format(arena, "run: %s", command));
  assert_exit(result, 1);
  return result.output;
}

WR_TEST(crashes_are_told_apart_by_their_frames) {
  wr_test_write(
      arena, "faulty.c",
      wr_string_as_bytes(
          "#include <signal.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
          "void hide(int signal) { abort(); }\n"
          "void lower(int *p) { *p = 1; }\nvoid fold(int *p) { *p = 2; }\n"
          "void descend(void) { descend(); }\n"
          "int main(int count, char **words) {\n"
          "  if (*words[1] == 'c' && fork()) return wait(0), 9;\n"
          "  if (*words[1] == 'd') descend();\n"
          "  signal(SIGSEGV, hide);\n"
          "  *words[1] == 'l' ? lower(0) : fold(0);\n}\n"));
  assert_exit(wr_test_run(arena, WR_STRINGS("clang", "-w", "faulty.c", "-o", "faulty")), 0);
  assert_contains(crash_of(arena, "./faulty lower"), "crash | a | lower < main\"");
  assert_contains(crash_of(arena, "./faulty fold"), "SIGSEGV in fold < main\"");
  assert_contains(crash_of(arena, "./faulty child"), "crash | a | fold < main\"");
  assert_contains(crash_of(arena, "./faulty descend"), "crash | a | endless recursion in descend");
}

WR_TEST(a_fatal_message_names_a_crash_without_numbers_and_paths) {
  assert_contains(
      crash_of(arena, "sh -c 'echo LLVM ERROR: no register 12 in /tmp/x1; kill -ABRT $$'"),
      "crash | a | LLVM ERROR: no register # in #\"");
  assert_contains(crash_of(arena, "sh -c 'echo error: bad phi 7; exit 9'"),
                  "crash | a | exit status 9: error: bad phi #\"");
}

// The real chain, with a fault put in by sed before or after the HLSL is final.
static wr_process_result through_hlsl(wr_arena *arena, const char *translation,
                                      const char *way_back) {
  return check_with(
      arena, wr_test_shader_path(arena, "double"),
      wr_arena_format(arena,
                      "takes: compute\nemits: spirv\nvia: a.hlsl\n"
                      "run: spirv-cross {input} --hlsl --shader-model 60 --output a.hlsl\nrun: sed "
                      "-i '%s' a.hlsl\n"
                      "back: cp a.hlsl b.hlsl\nback: sed -i '%s' b.hlsl\n"
                      "back: glslangValidator -D -V -S comp -e main b.hlsl -o {output}",
                      translation, way_back));
}

WR_TEST(a_translator_is_not_blamed_for_the_way_back) {
  const char *fault = "s/Store(0, /&1 + /";
  wr_process_result result = through_hlsl(arena, fault, "");
  assert_exit(result, 1);
  assert_contains(result.output, "the HLSL itself gives");
  // The evaluator clears the translator, but passes would need a module that is right.
  const char *ways_back[][2] = {{fault, "the way back may be at fault"},
                                {"s/main/+/", "glslangValidator, which is not under test"}};
  for (size_t i = 0; i < WR_COUNT_OF(ways_back); i++) {
    assert_exit(through_hlsl(arena, "", ways_back[i][0]), 0);
    result = WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--compiler",
                            "a.compiler", "--passes", "--ccp");
    assert_exit(result, 3);
    assert_contains(result.output, ways_back[i][1]);
  }
}

// The index is out of bounds for the given input alone, and then the driver is not asked.
WR_TEST(lavapipe_gets_the_cases_inputs) {
  wr_test_write(
      arena, "a.comp",
      wr_string_as_bytes("#version 450\nlayout(binding = 0) buffer B { uint at; uint words[2]; };\n"
                         "void main() { words[at] = 1; }\n"));
  assert_exit(wr_test_run(arena, WR_STRINGS("glslangValidator", "-V", "a.comp", "-o", "a.spv")), 0);
  assert_exit(
      WR_RUN_WRINGER("check", "a.spv", "--compiler", "lavapipe", "--buffer", "0:0=u32:1,0,0"), 0);
  assert_exit(
      WR_RUN_WRINGER("check", "a.spv", "--compiler", "lavapipe", "--buffer", "0:0=u32:2,0,0"), 3);
}

WR_TEST(a_wrong_result_without_a_module_is_named_by_its_operations) {
  assert_contains(
      check_with(arena, wr_test_shader_path(arena, "double"), "run: false\nwrong: 1").output,
      "miscompile | a | OpIMul");
}

static wr_process_result check_with_passes(wr_arena *arena, const char *lines, const char *bugs) {
  wr_test_write(arena, "a.compiler",
                wr_string_as_bytes(wr_arena_format(arena, "name: a\n%s\n", lines)));
  const char *prefix = wr_fake_toolchain(
      arena, wr_arena_format(arena, "fake%zu-%zu", strlen(lines), strlen(bugs)), bugs);
  return WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--compiler", "a.compiler",
                        "--passes", "--merge-blocks --ccp", "--toolchain", prefix);
}

WR_TEST(passes_follow_a_compiler_that_gives_a_module) {
  const char *copies = "emits: spirv\nrun: cp {input} {output}";
  assert_exit(check_with_passes(arena, copies, ""), 0);
  assert_contains(check_with_passes(arena, copies, "--ccp miscompiles").output,
                  "miscompile in --ccp");
  wr_process_result result = check_with_passes(arena, "run: true", "");
  assert_exit(result, 2);
  assert_contains(result.errors, "a gives no module for the passes");
}

WR_TEST(a_compiler_and_the_passes_after_it_answer_each_for_itself) {
  const char *wrong = wr_arena_format(
      arena, "emits: spirv\nrun: %s '-O miscompiles' -O {input} -o {output}",
      wr_string_shell_quote(arena, wr_test_build_path(arena, "wringer-fake-optimizer")));
  assert_contains(check_with_passes(arena, wrong, "--ccp repairs OpISub").output,
                  "miscompile in a:");
}

WR_TEST(the_real_unroller_is_blamed_after_a_compiler_and_before_a_lenient_pass) {
  const char *shader = wr_test_shader_path(arena, "unroll_header_store");
  const char *newest = wr_test_newest_toolchain(arena);
  wr_test_write(arena, "a.compiler",
                wr_string_as_bytes("name: a\nemits: spirv\nrun: cp {input} {output}\n"));
  assert_contains(WR_RUN_WRINGER("check", shader, "--compiler", "a.compiler", "--passes",
                                 "--loop-unroll", "--toolchain", newest)
                      .output,
                  "miscompile in --loop-unroll");
  assert_contains(WR_RUN_WRINGER("check", shader, "--passes",
                                 "--loop-unroll --resolve-binding-conflicts", "--toolchain", newest)
                      .output,
                  "miscompile in --loop-unroll");
}

WR_TEST(a_reference_is_compared_with_wherever_it_stands) {
  const char *fake =
      wr_string_shell_quote(arena, wr_test_build_path(arena, "wringer-fake-optimizer"));
  const char *wrong = wr_arena_format(arena, "%s '-O miscompiles' -O {input} -o {output}", fake);
  const char *shader = wr_test_shader_path(arena, "double");
  assert_exit(
      check_with(arena, shader,
                 wr_arena_format(arena, "emits: spirv\nreference: %s\nrun: %s", wrong, wrong)),
      0);
  assert_exit(
      check_with(
          arena, shader,
          wr_arena_format(arena, "emits: spirv\nrun: cp {input} {output}\nreference: %s", wrong)),
      1);
}

WR_TEST(a_linked_tool_is_a_compiler_by_its_name) {
  assert_exit(
      WR_RUN_WRINGER("check", wr_test_shader_path(arena, "double"), "--compiler", "spirv-opt"), 0);
}
