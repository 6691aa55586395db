// Inputs beyond the limits that the manual states must be refused without first using them up.
#include <unistd.h>

#include "tests/support/test.h"

#define MAIN(body) "\n[numthreads(1, 1, 1)] void main() {" body

static void expect_refusal(wr_arena *arena, wr_strings arguments, int status, const char *cause) {
  if (*WRINGER_SANITIZERS) skip(); // They reserve terabytes of addresses.
  wr_strings command = WR_STRINGS("sh", "-c", "ulimit -v 400000 && ulimit -t 10 && exec \"$@\"",
                                  "sh", wr_test_build_path(arena, "wringer"), "run");
  WR_APPEND(arena, &command, arguments.items, arguments.count);
  wr_process_result result = wr_test_run(arena, command);
  assert_exit(result, status);
  assert_contains(wr_arena_format(arena, "%s%s", result.output, result.errors), cause);
}

// Appends `piece` many times, with the count so far for each '@' and one more for each '^'.
static void repeat(wr_text *text, const char *piece, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    for (const char *rest = piece; *rest;) {
      size_t length = strcspn(rest, "@^");
      wr_text_append_span(text, rest, length);
      rest += length;
      if (*rest) wr_text_format(text, "%u", i + (*rest++ == '^'));
    }
  }
}

typedef struct {
  const char *cause;
  struct {
    const char *text;
    unsigned repetitions; // 0 is once.
  } pieces[5];
} oversized;

static void expect_all_refused(wr_arena *arena, const char *name, int status, const oversized *rows,
                               size_t count) {
  for (const oversized *row = rows; row < rows + count; row++) {
    wr_text text = {.arena = arena};
    for (size_t i = 0; i < WR_COUNT_OF(row->pieces) && row->pieces[i].text; i++)
      repeat(&text, row->pieces[i].text, WR_MAX(row->pieces[i].repetitions, 1));
    const char *path = wr_test_write(arena, name, wr_string_as_bytes(wr_text_string(&text)));
    expect_refusal(arena, WR_STRINGS(path), status, row->cause);
  }
}

static const char *doubler(wr_arena *arena) {
  return wr_test_source_path(arena, "tests/core/import/double.spvasm");
}

WR_TEST(a_huge_file_or_buffer_is_refused) {
  const char *path = wr_test_write(arena, "huge.spv", wr_string_as_bytes("\x03\x02\x23\x07"));
  assert_int_equal(truncate(path, 1 << 30), 0);
  expect_refusal(arena, WR_STRINGS(path), 2, "huge.spv: larger than the limit of 64 MiB");
  expect_refusal(arena, WR_STRINGS(doubler(arena), "--buffer", "0:0=@huge.spv"), 2, "64 MiB");
  expect_refusal(arena, WR_STRINGS(doubler(arena), "--buffer", "0:0=zero:4000000000"), 2,
                 "not a number of words from 1 to 16777216");
}

WR_TEST(a_dump_cannot_ask_for_a_huge_module) {
  static const oversized rows[] = {
      {"the id bound 4294967295 is above the limit",
       {{"0x07230203, 0x00010000, 0x00000000, 0xffffffff, 0x00000000\n"}}},
      {"beyond the size limit",
       {{"00000000: 0302 2307 0000 0100 0000 0000 0000 0000\n*\nfffffff0: 0000 0000\n"}}},
  };
  expect_all_refused(arena, "dump.hex", 2, rows, WR_COUNT_OF(rows));
}

WR_TEST(a_case_cannot_unpack_to_many_times_its_size) {
  static const oversized rows[] = {
      {"cut short or damaged", {{"\x89WRCASE\n\x08\x01"}, {"\x52\x02\x10\x01", 3000000}}}};
  expect_all_refused(arena, "many.case", 2, rows, WR_COUNT_OF(rows));
}

WR_TEST(spirv_types_that_are_too_deep_or_too_large_are_unsupported) {
  static const char start[] = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                              "OpEntryPoint GLCompute %main \"main\"\n"
                              "OpExecutionMode %main LocalSize 1 1 1\n"
                              "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n"
                              "%t0 = OpTypeInt 32 0\n%one = OpConstant %t0 1\n"
                              "%many = OpConstant %t0 2000000000\n";
  static const char end[] = "%pointer = OpTypePointer Function %t2\n"
                            "%main = OpFunction %void None %signature\n%entry = OpLabel\n"
                            "%x = OpVariable %pointer Function\n%y = OpLoad %t2 %x\n"
                            "OpReturn\nOpFunctionEnd\n";
  static const oversized rows[] = {
      {"types nest more than 64 deep", {{start}, {"%t^ = OpTypeArray %t@ %one\n", 1000}, {end}}},
      {"more than 1048576 scalars", {{start}, {"%t^ = OpTypeArray %t@ %many\n", 2}, {end}}},
  };
  expect_all_refused(arena, "types.spvasm", 3, rows, WR_COUNT_OF(rows));
}

WR_TEST(hlsl_that_is_too_deep_or_too_large_is_unsupported) {
  static const oversized rows[] = {
      {"more than 4 MiB of source", {{"                ", 300000}, {MAIN("}")}}},
      {"nested more than 400 deep", {{MAIN("uint a = ")}, {"(", 50000}}},
      {"nested more than 400 deep", {{MAIN("uint a = 1")}, {" + 1", 50000}, {";}"}}},
      {"nested more than 400 deep", {{MAIN("")}, {"{", 50000}}},
      {"more than 4096 functions", {{"void f@() {}", 4097}, {MAIN("}")}}},
      {"more than 4096 members", {{"struct S {"}, {"int a@;", 4097}, {"};" MAIN("S s;}")}}},
      {"includes nest more than 64 deep", {{"#include \"large.hlsl\"\n", 2}}},
  };
  expect_all_refused(arena, "large.hlsl", 3, rows, WR_COUNT_OF(rows));
}

WR_TEST(macros_cannot_make_endless_work) {
  static const char cause[] = "expand to more than 1048576 tokens";
  static const oversized rows[] = {
      {cause, {{"#define a^ a@ a@\n", 60}, {"a60"}}},
      {cause, {{"#define f(x)"}, {" x", 50000}, {"\n"}, {"f()", 50000}}},
      {cause, {{"#define f"}, {" ##", 100000}, {"\n"}, {"f ", 100000}}},
      {cause, {{"#define f "}, {"abcdefghij", 50000}, {"\n"}, {"f;", 100000}}},
      {"more than 256 parameters", {{"#define f("}, {"p@, ", 256}, {"q) q\n"}}},
  };
  expect_all_refused(arena, "macros.hlsl", 3, rows, WR_COUNT_OF(rows));
}

// Splitting the array into variables takes some hundred MiB.
static wr_process_result check_hungry_pass(wr_arena *arena, const char *limit, wr_strings flags) {
  if (*WRINGER_SANITIZERS) skip();
  wr_test_write(arena, "large.comp",
                wr_string_as_bytes(
                    "#version 450\nbuffer B { uint a; };\n"
                    "void main() { uint x[400000], y[400000]; x[0] = a; y = x; a = y[1]; }\n"));
  wr_strings command = WR_STRINGS("sh", "-c", "ulimit -v $0 && exec \"$@\"", limit,
                                  wr_test_build_path(arena, "wringer"), "check", "large.comp",
                                  "--passes=--scalar-replacement=0");
  WR_APPEND(arena, &command, flags.items, flags.count);
  return wr_test_run(arena, command);
}

WR_TEST(only_the_memory_limit_makes_a_tool_run_out_of_memory) {
  wr_strings toolchains = WR_STRINGS("--seed=0", "--toolchain=/usr");
  WR_FOREACH(toolchain, &toolchains) {
    wr_process_result result = check_hungry_pass(arena, "150000", WR_STRINGS(*toolchain));
    assert_exit(result, 4);
    assert_contains(result.errors, "raise ulimit -v");
    result = check_hungry_pass(arena, "1000000", WR_STRINGS(*toolchain, "--memory-limit=64"));
    assert_exit(result, 1);
    assert_contains(result.output, "out-of-memory in --scalar-replacement");
  }
}

WR_TEST(an_amber_script_that_declares_too_much_is_refused) {
  static const char cause[] = "the buffers pass the limit of 64 MiB";
  static const oversized rows[] = {
      {cause, {{"BUFFER b DATA_TYPE uint32 SIZE 4000000000 FILL 1\n"}}},
      {cause, {{"BUFFER b@ DATA_TYPE uint32 SIZE 1000000 FILL 0\n", 1000}}},
      {cause, {{"IMAGE i DATA_TYPE uint32 DIM_3D WIDTH 4194304 HEIGHT 4194304 DEPTH 4194304\n"}}},
      {"more than 1024 declarations", {{"BUFFER b@ DATA_TYPE uint32 DATA 1 END\n", 1025}}},
      {"longer than 255 characters", {{"BUFFER "}, {"b", 256}}},
  };
  expect_all_refused(arena, "large.amber", 2, rows, WR_COUNT_OF(rows));
}
