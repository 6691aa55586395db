// What every test file needs. A test is `WR_TEST(says_what_holds) { ... }`, in which `arena` is a
// fresh arena. `wringer-tests core/base/map [PATTERN]` runs the tests of core/base/map_test.c.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/process.h"
#include "core/base/text.h"
#include "core/case/verdict.h"

typedef struct wr_test {
  const char *file, *name;
  void (*run)(wr_arena *arena);
  struct wr_test *next;
} wr_test;

void wr_test_register(wr_test *test);

#define WR_TEST(name) \
  static void name(wr_arena *arena); \
  __attribute__((constructor)) static void register_##name(void) { \
    static wr_test test = {__FILE__, #name, name, NULL}; \
    wr_test_register(&test); \
  } \
  static void name(wr_arena *arena __attribute__((unused)))

#define assert_contains(text, part) \
  do { \
    const char *text_ = (text), *part_ = (part); \
    if (!strstr(text_, part_)) fail_msg("\"%s\" is not in:\n%s", part_, text_); \
  } while (0)

// A path in the checkout, in the build folder, and in the test's own folder, which is removed after
// it.
const char *wr_test_source_path(wr_arena *arena, const char *name);
const char *wr_test_build_path(wr_arena *arena, const char *name);
const char *wr_test_scratch_path(wr_arena *arena, const char *name);
// The path of tests/shaders/NAME.spvasm.
const char *wr_test_shader_path(wr_arena *arena, const char *name);
// A path in the shared folder beside the checkout. Skips the test, saying so, where that is absent.
const char *wr_test_shared_path(wr_arena *arena, const char *name);
// The prefix of the newest stock tools. Skips the test where they are not installed.
const char *wr_test_newest_toolchain(wr_arena *arena);

// These fail the test when they fail.
wr_bytes wr_test_read(wr_arena *arena, const char *path);
const char *wr_test_read_text(wr_arena *arena, const char *path);
// The text with the first `old` replaced.
const char *wr_test_replace(wr_arena *arena, const char *text, const char *old, const char *new);
// Writes into the scratch folder, and returns the path.
const char *wr_test_write(wr_arena *arena, const char *name, wr_bytes contents);
// The rows of a tab-separated file, without its heading; no field may be lost for being empty.
typedef WR_VECTOR(wr_strings) wr_test_rows;
wr_test_rows wr_test_read_table(wr_arena *arena, const char *path);

// With the linked tools, for WR_DEFAULT_TARGET_ENV.
wr_words wr_test_assemble(wr_arena *arena, const char *text);
const char *wr_test_disassemble(wr_arena *arena, wr_words module);
// The validator's message, or NULL for a valid module.
const char *wr_test_validate(wr_arena *arena, wr_words module, const char *target_env);
// A case from an assembly file, with passes separated by spaces.
wr_case *wr_test_case(wr_arena *arena, const char *path, const char *passes);
// The verdict on `after` as the output of an unnamed tool, reached in this process.
wr_verdict *wr_test_judge_pair(wr_arena *arena, const wr_case *before, wr_words after);
// A finding that blames a pass or a tool.
wr_verdict *wr_test_finding(wr_arena *arena, wr_kind kind, const char *culprit,
                            const char *complaint);
// Whether the linked SPIRV-Tools is that release: "2023.1".
bool wr_test_toolchain_is(const char *release);

// Runs a program in the scratch folder.
wr_process_result wr_test_run(wr_arena *arena, wr_strings arguments);
#define WR_RUN_WRINGER(...) \
  wr_test_run(arena, WR_STRINGS(wr_test_build_path(arena, "wringer"), __VA_ARGS__))
#define assert_exit(result, status) \
  do { \
    wr_process_result result_ = (result); \
    if (result_.exit_status != (status)) \
      fail_msg("exit status %d, not %d:\n%s%s", result_.exit_status, (status), result_.output, \
               result_.errors); \
  } while (0)
