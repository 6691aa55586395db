// Generated OpenCL C, through Debian 12's clang and llvm-spirv.
#include "mutators/opencl/opencl.h"

#include "core/base/text.h"
#include "core/hlsl/kernel_constructs.h"
#include "core/hlsl/parser.h"
#include "tests/support/test.h"

static wr_case *generate(wr_arena *arena, uint64_t seed, unsigned batch_size) {
  wr_random random = wr_random_from_seed(seed);
  return wr_generate_opencl_case(arena, &random, &(wr_mutation_settings){.batch_size = batch_size});
}

// Unoptimised on both sides. `fault` is a script for sed, which edits the second side's source.
static void describe_compiler(wr_arena *arena, const char *reference, const char *fault) {
  const char *clang = "clang -target spir64 -cl-std=CL1.2 -O0 -w -c -emit-llvm -o a.bc";
  const char *text = wr_arena_format(arena,
                                     "name: a\ntakes: opencl\nemits: spirv\n"
                                     "%s: %s {input}\nrefuses: 1\n"
                                     "%s: llvm-spirv a.bc -o {output}\n"
                                     "run: sed -i '%s' {input}\nrun: %s {input}\nrefuses: 1\n"
                                     "run: llvm-spirv a.bc -o {output}\n",
                                     reference, clang, reference, fault, clang);
  wr_test_write(arena, "a.compiler", wr_string_as_bytes(text));
}

WR_TEST(the_reducers_parser_understands_every_kernel) {
  for (uint64_t seed = 0; seed < 300; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_bytes source = wr_case_shader(generate(&scratch, seed, 2));
    assert_true(wr_bytes_equal(source, wr_case_shader(generate(&scratch, seed, 2))));
    const wr_hlsl_tree *tree = wr_hlsl_parse_dialect(&scratch, WR_DIALECT_OPENCL, source, NULL);
    WR_FOREACH(node, &tree->nodes) {
      if ((*node)->kind == WR_HLSL_OPAQUE)
        fail_msg("line %u of\n%s", tree->tokens.items[(*node)->first].line,
                 wr_string_from_bytes(&scratch, source));
    }
  }
}

WR_TEST(kernels_compile_and_have_defined_results) {
  describe_compiler(arena, "reference", "");
  size_t compared = 0;
  for (uint64_t seed = 0; seed < 8; seed++) {
    wr_test_write(arena, "a.case", wr_case_encode(arena, generate(arena, seed, 1)));
    wr_process_result result = WR_RUN_WRINGER("check", "a.case", "--compiler", "a.compiler");
    // This translator compares pointers as numbers, in the loop that clears the rest of an array.
    if (result.exit_status) assert_contains(result.output, "unsupported: the address of");
    compared += !result.exit_status;
  }
  assert_true(compared >= 6);
}

WR_TEST(a_function_changes_only_its_own_copy_of_a_struct) {
  describe_compiler(arena, "reference", "s/change(v) + change(v)/2 * v.m[1] + 2/");
  wr_test_write(arena, "a.cl",
                wr_string_as_bytes("typedef struct { uint m[4]; } S;\n"
                                   "uint change(S r) { return ++r.m[1]; }\n"
                                   "kernel void test(global uint *w) {\n"
                                   "  S v = {{w[0], w[1], 2, 3}};\n"
                                   "  w[0] = change(v) + change(v);\n"
                                   "  w[1] = v.m[1];\n"
                                   "}\n"));
  assert_exit(WR_RUN_WRINGER("check", "a.cl", "--compiler", "a.compiler"), 0);
}

WR_TEST(a_wrong_built_in_function_is_named_and_reported) {
  describe_compiler(arena, "reference", "s/clz/popcount/");
  wr_test_write(arena, "a.cl",
                wr_string_as_bytes("kernel void test(global uint *w) { w[0] = clz(w[0]); }\n"));
  wr_process_result result = WR_RUN_WRINGER("triage", "a.cl", "--compiler", "a.compiler",
                                            "--reduce-time", "0.2", "--out", "out");
  assert_exit(result, 1);
  assert_contains(result.output, "a miscompiles clz");
  result = wr_test_run(arena, WR_STRINGS("sh", "-c", "cat out/findings/*/report.md"));
  assert_contains(result.output, "clz(");
  assert_contains(result.output, "clang -target spir64");
}

static wr_process_result check_statement(wr_arena *arena, const char *statement) {
  const char *source = wr_arena_format(arena, "kernel void test(global uint *w) { %s }", statement);
  wr_test_write(arena, "a.cl", wr_string_as_bytes(source));
  return WR_RUN_WRINGER("check", "a.cl", "--compiler", "a.compiler");
}

WR_TEST(a_peer_shares_the_blame_for_a_difference) {
  describe_compiler(arena, "peer", "s/clz/popcount/");
  assert_contains(check_statement(arena, "w[0] = clz(w[0]);").output,
                  "miscompile in a or llvm-spirv: ");
}

WR_TEST(other_instructions_for_one_function_are_no_miscompile) {
  describe_compiler(arena, "reference", "s/upsample(.*);/w[1] << 16 | (ushort)w[2];/; s/half_//");
  assert_exit(check_statement(arena, "w[0] = upsample((ushort)w[1], (ushort)w[2]);"), 0);
  assert_exit(check_statement(arena, "w[0] = as_uint(half_sqrt((float)(w[1] % 100)));"), 3);
}

WR_TEST(a_campaign_gives_a_compiler_of_opencl_c_kernels) {
  wr_test_write(arena, "a.compiler",
                wr_string_as_bytes("name: a\ntakes: opencl\nbatch: 2\n"
                                   "run: grep -q 'kernel void test' {input}\n"));
  assert_exit(WR_RUN_WRINGER("fuzz", "--compiler", "a.compiler", "--runs", "20", "--jobs", "1",
                             "--seed", "1", "--out", "out"),
              0);
}

static const char *constructs_of(wr_arena *arena, const char *body) {
  const char *source = wr_arena_format(
      arena, "int own(int a) { return a; } kernel void test(global int *w) { %s }", body);
  return wr_strings_join(arena, wr_kernel_constructs(arena, wr_string_as_bytes(source)), " ");
}

WR_TEST(built_in_functions_name_a_kernel_before_its_operators_do) {
  assert_string_equal(constructs_of(arena, "w[0] = own(clz(w[1] + 1));"), "clz()");
  assert_string_equal(constructs_of(arena, "w[0] = convert_char2_sat((int2)(w[1])).x;"),
                      "convert_sat(vector)");
  assert_string_equal(constructs_of(arena, "switch (w[1] >> 1) { case 1: w[0] = 2; }"),
                      ">>() switch");
}
