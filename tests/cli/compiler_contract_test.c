// What a description says that its compiler takes and does on purpose, and who is blamed.
#include "core/base/text.h"
#include "tests/support/test.h"

static const char *write_text(wr_arena *arena, const char *name, const char *text) {
  return wr_test_write(arena, name, wr_string_as_bytes(text));
}

// Returns the module's absolute path.
static const char *compile(wr_arena *arena, const char *name, const char *glsl) {
  write_text(arena, "a.comp", wr_arena_format(arena, "#version 450\n%s\n", glsl));
  assert_exit(wr_test_run(arena, WR_STRINGS("glslangValidator", "-V", "a.comp", "-o", name)), 0);
  return wr_test_scratch_path(arena, name);
}

static wr_process_result check_with(wr_arena *arena, const char *path, const char *lines) {
  write_text(arena, "a.compiler", wr_arena_format(arena, "name: a\n%s\n", lines));
  return WR_RUN_WRINGER("check", path, "--compiler", "a.compiler", "--prove-effort", "0");
}

static const char *gives(wr_arena *arena, const char *module, const char *lines) {
  return wr_arena_format(arena, "emits: spirv\nrun: cp '%s' {output}\n%s", module, lines);
}

#define WORDS "layout(binding = 0) buffer B { uint words[4]; };"

WR_TEST(a_refusal_is_a_finding_only_for_what_is_claimed) {
  const char *shader =
      compile(arena, "a.spv", WORDS "void main() { words[0] = uint(double(words[1]) * 3.0); }");
  const char *refuses =
      "run: sh -c 'echo a.spv:3:4: error: no such thing as int2x3; exit 1'\nrejects: 1\n";
  wr_process_result result = check_with(arena, shader, refuses);
  assert_exit(result, 1);
  assert_contains(result.output, "rejects-valid in a");
  assert_contains(WR_RUN_WRINGER("check", shader, "--compiler", "a.compiler", "--json").output,
                  "rejects-valid | a | error: no such thing as int#x#\"");
  const char *limits[][2] = {{"capabilities: Shader", "does not take the capability Float64"},
                             {"lacks: OpFMul.float64", "does not take OpFMul.float64"},
                             {"stages: frag", "does not take the stage comp"},
                             {"declines: 'such thing'", "a declined"}};
  for (size_t i = 0; i < WR_COUNT_OF(limits); i++) {
    result = check_with(arena, shader, wr_arena_format(arena, "%s%s", refuses, limits[i][0]));
    assert_exit(result, 3);
    assert_contains(result.output, limits[i][1]);
  }
  result = check_with(arena, shader, wr_arena_format(arena, "%slacks: OpFMul.float32", refuses));
  assert_exit(result, 1);
  assert_contains(check_with(arena, shader, "lacks: OpMul").errors, "line 2: 'OpMul' is no");
}

WR_TEST(an_internal_error_is_no_refusal_although_the_status_is_the_same) {
  const char *shader = wr_test_shader_path(arena, "double");
  const char *fails = "run: sh -c 'echo aborted: bad phi; exit 1'\nrefuses: 1\n";
  assert_exit(check_with(arena, shader, fails), 3);
  assert_contains(
      check_with(arena, shader, wr_arena_format(arena, "%scrashes: aborted", fails)).output,
      "crash in a: exit status 1: aborted: bad phi");
  assert_contains(
      check_with(arena, shader,
                 "run: sh -c 'echo thread panicked at src/a.rs:1:2:; echo no block; exit 101'")
          .output,
      "panic in a.rs: no block");
}

// The first output is excused by the clause alone, and the second is wrong in spite of it.
static void assert_clause(wr_arena *arena, const char *input, const char *clause, const char *right,
                          const char *wrong) {
  const char *takes = wr_string_ends_with(input, ".hlsl") ? "takes: hlsl\n" : "";
  const char *contract = wr_arena_format(arena, "%scontract: %s", takes, clause);
  const char *module = compile(arena, "right.spv", right);
  assert_int_not_equal(check_with(arena, input, gives(arena, module, takes)).exit_status, 0);
  assert_exit(check_with(arena, input, gives(arena, module, contract)), 0);
  assert_contains(
      check_with(arena, input, gives(arena, compile(arena, "wrong.spv", wrong), contract)).output,
      "miscompile in a");
}

WR_TEST(constants_may_be_fixed_at_their_defaults) {
  assert_clause(arena,
                compile(arena, "a.spv",
                        WORDS "layout(constant_id = 0) const uint k = 7;"
                              "void main() { words[0] = k; }"),
                "fixes-constants", WORDS "void main() { words[0] = 7; }",
                WORDS "void main() { words[0] = 8; }");
}

#define ROW WORDS "layout(binding = 1) uniform U { uvec4 row; };"

WR_TEST(a_uniform_buffer_may_be_read_in_whole_rows) {
  assert_clause(arena,
                compile(arena, "a.spv",
                        WORDS "layout(binding = 1) uniform U { uint k; };"
                              "void main() { words[0] = k; }"),
                "pads-uniforms", ROW "void main() { uvec4 all = row; words[0] = all.x; }",
                ROW "void main() { uvec4 all = row; words[0] = all.y; }");
}

#define SHARED WORDS "shared uint cell;"

WR_TEST(workgroup_memory_may_be_zeroed_first) {
  assert_clause(arena,
                compile(arena, "a.spv", SHARED "void main() { cell = words[1]; words[0] = cell; }"),
                "zeroes-workgroup",
                SHARED "void main() { cell = 0; barrier(); cell = words[1]; words[0] = cell; }",
                SHARED "void main() { cell = words[1]; barrier(); cell = 0; words[0] = cell; }");
}

#define REGISTERS \
  "layout(binding = 0) buffer B { uint words[]; } u3;" \
  "layout(binding = 1) uniform utextureBuffer t5;"

WR_TEST(resources_may_be_renumbered_and_read_as_words) {
  assert_clause(arena,
                write_text(arena, "a.hlsl",
                           "RWStructuredBuffer<uint> sums : register(u3);\n"
                           "StructuredBuffer<uint3> triples : register(t5);\n"
                           "[numthreads(1, 1, 1)] void main() { sums[0] = triples[1].y; }\n"),
                "names-registers direct3d-layout",
                REGISTERS "void main() { u3.words[0] = texelFetch(t5, 4).x; }",
                REGISTERS "void main() { u3.words[0] = texelFetch(t5, 5).x; }");
}

// Tightly packed triples, and bytes between the members of a uniform buffer.
#define PADDED \
  "#extension GL_EXT_scalar_block_layout : enable\n" \
  "#extension GL_EXT_shader_explicit_arithmetic_types_int8 : enable\n" \
  "layout(binding = 0, scalar) buffer B { uvec3 triples[]; };" \
  "layout(binding = 1, scalar) uniform U { uint first; uint8_t padding[12]; uvec4 row; };"

WR_TEST(direct3ds_offsets_need_no_contract) {
  const char *source = write_text(arena, "a.hlsl",
                                  "RWStructuredBuffer<uint3> triples : register(u0);\n"
                                  "cbuffer U : register(b1) { uint first; uint4 row; };\n"
                                  "[numthreads(1, 1, 1)] void main() { triples[1].y = row.x; }\n");
  const char *right = compile(arena, "a.spv", PADDED "void main() { triples[1].y = row.x; }");
  assert_exit(check_with(arena, source, gives(arena, right, "takes: hlsl")), 0);
  const char *wrong = compile(arena, "a.spv", PADDED "void main() { triples[1].z = row.x; }");
  assert_contains(check_with(arena, source, gives(arena, wrong, "takes: hlsl")).output,
                  "miscompile in a");
}

static const char *with_stride_repeated(wr_arena *arena, const char *glsl) {
  const char *path = compile(arena, "b.spv", glsl);
  const char *text =
      wr_test_disassemble(arena, wr_words_from_bytes(arena, wr_test_read(arena, path)));
  const char *stride = strstr(text, " ArrayStride");
  while (stride[-1] != '\n') stride--;
  const char *line = wr_string_first_line(arena, stride);
  text = wr_test_replace(arena, text, line, wr_arena_format(arena, "%s\n%s", line, line));
  return wr_test_write(arena, "b.spv", wr_words_as_bytes(wr_test_assemble(arena, text)));
}

WR_TEST(a_repeated_decoration_hides_no_wrong_code) {
  const char *right = WORDS "void main() { words[0] = 7; }";
  const char *shader = compile(arena, "a.spv", right);
  const char *output =
      check_with(arena, shader, gives(arena, with_stride_repeated(arena, right), "")).output;
  assert_contains(output, "invalid-output in a");
  assert_contains(output, "Apart from that, every defined result agrees");
  const char *wrong = with_stride_repeated(arena, WORDS "void main() { words[0] = 8; }");
  assert_contains(check_with(arena, shader, gives(arena, wrong, "")).output, "miscompile in a");
}

WR_TEST(a_null_may_select_a_structs_first_member) {
  const char *shader = compile(arena, "a.spv", WORDS "void main() { words[1] = 7; }");
  const char *text =
      wr_test_disassemble(arena, wr_words_from_bytes(arena, wr_test_read(arena, shader)));
  text = wr_test_replace(arena, text, "OpConstant %int 0", "OpConstantNull %int");
  wr_test_write(arena, "b.spv", wr_words_as_bytes(wr_test_assemble(arena, text)));
  assert_exit(check_with(arena, shader, gives(arena, wr_test_scratch_path(arena, "b.spv"), "")), 0);
}

// The real chain, with a fault put in by sed before or after the GLSL is final.
static wr_process_result through_glsl(wr_arena *arena, const char *translation,
                                      const char *way_back, const char *second) {
  return check_with(
      arena, compile(arena, "a.spv", WORDS "void main() { words[0] = 71; }"),
      wr_arena_format(arena,
                      "takes: compute\nemits: spirv\nvia: a.comp\n"
                      "run: spirv-cross {input} -V --output a.comp\nrun: sed -i '%s' a.comp\n"
                      "back: cp a.comp b.comp\nback: sed -i '%s' b.comp\n"
                      "back: glslangValidator -V b.comp -o {output}\ninvalid: 2\n"
                      "second-back: %s -V a.comp -o {output}",
                      translation, way_back, second));
}

WR_TEST(a_translator_is_named_only_when_a_second_way_back_agrees) {
  const char *fault = "s/71u/72u/";
  assert_contains(through_glsl(arena, fault, "", "glslangValidator").output, "miscompile in a: ");
  wr_process_result result = through_glsl(arena, "", fault, "glslangValidator");
  assert_exit(result, 3);
  assert_contains(result.output, "a second way back is right");
  assert_contains(through_glsl(arena, fault, "s/72u/73u/", "glslangValidator").output,
                  "miscompile in a or glslangValidator: ");
  assert_contains(through_glsl(arena, fault, "", "false").output,
                  "miscompile in a or glslangValidator: ");
  assert_contains(through_glsl(arena, "s/71u/+/", "", "false").output, "invalid-output in a or ");
  assert_contains(through_glsl(arena, "", fault, "no-such-program").output, "miscompile in a or ");
  write_text(arena, "known", "miscompile | a\n");
  assert_exit(WR_RUN_WRINGER("triage", "a.spv", "--compiler", "a.compiler", "--suppressions",
                             "known", "--reduce-time", "1", "--out", "out"),
              0);
}

WR_TEST(a_module_from_glsl_for_es_goes_through_spirv_cross_and_back) {
  const char *shader = compile(arena, "a.spv", WORDS "void main() { words[0] = 7; }");
  const char *text =
      wr_test_disassemble(arena, wr_words_from_bytes(arena, wr_test_read(arena, shader)));
  write_text(arena, "es.spvasm", wr_test_replace(arena, text, "GLSL 450", "ESSL 310"));
  assert_exit(WR_RUN_WRINGER("check", "es.spvasm", "--compiler", "spirv-cross-glsl"), 0);
}

static wr_process_result through_hlsl_and_no_further(wr_arena *arena, const char *fault) {
  return check_with(
      arena, compile(arena, "a.spv", WORDS "void main() { words[0] = 71; }"),
      wr_arena_format(arena,
                      "takes: compute\nemits: spirv\nvia: a.hlsl\n"
                      "run: spirv-cross {input} --hlsl --shader-model 60 --output a.hlsl\n"
                      "run: sed -i '%s' a.hlsl\nback: false\nrefuses: 1",
                      fault));
}

WR_TEST(the_evaluator_judges_hlsl_that_the_way_back_declines) {
  assert_exit(through_hlsl_and_no_further(arena, ""), 0);
  assert_contains(through_hlsl_and_no_further(arena, "s/71u/72u/").output, "miscompile in a: ");
  assert_exit(through_hlsl_and_no_further(arena, "s/71u/unknown()/"), 3);
}

WR_TEST(a_campaign_switches_off_what_is_always_refused) {
  write_text(arena, "a.compiler",
             "name: a\ntakes: compute\nrun: sh -c '! spirv-dis {input} | grep -q OpSwitch'\n"
             "refuses: 1\n");
  wr_process_result result = WR_RUN_WRINGER("fuzz", "--compiler", "a.compiler", "--runs", "150",
                                            "--jobs", "1", "--seed", "1", "--out", "out");
  assert_exit(result, 0);
  assert_contains(result.errors, "because a failed on every case that had it: ");
  assert_contains(result.errors, "OpSwitch");
  assert_null(strstr(result.errors, "OpStore"));
  assert_contains(wr_test_read_text(arena, wr_test_scratch_path(arena, "out/stats.json")),
                  "\"OpSwitch\"");
}
