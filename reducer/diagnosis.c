// Tries a user's command before the search, so that a broken test is explained and not obeyed.
#include <regex.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/judge/worker.h"
#include "core/spirv/builder.h"
#include "reducer/command.h"

enum {
  FIRST_TIMEOUT_SECONDS = 300,
  SHORTEST_TIMEOUT_SECONDS = 5,
  TIMEOUT_FACTOR = 10,
  QUICK_REPEATS = 5, // For a command that takes less than a second.
  SLOW_REPEATS = 1,
};

static bool check_pattern(const char *pattern, wr_error *error) {
  regex_t compiled;
  char cause[128];
  int status = regcomp(&compiled, pattern, REG_EXTENDED);
  if (!status) {
    regfree(&compiled);
    return true;
  }
  regerror(status, &compiled, cause, sizeof cause);
  return WR_FAIL(error, "'%s' is no extended regular expression: %s", pattern, cause);
}

// A module that is valid only outside Vulkan is still worth keeping so.
static void choose_validation(wr_arena *arena, wr_command_test *test, const wr_case *test_case) {
  wr_words words = wr_case_words(test_case);
  if (test_case->language != WR_LANGUAGE(SPIRV) || words.count < WR_HEADER_WORDS) return;
  wr_toolchain toolchain = wr_worker_toolchain(&(wr_worker_settings){0});
  wr_tool_request request = wr_case_tool_request(test_case, &wr_validator);
  const char *choices[] = {request.target_env, wr_target_env_for_version(words.items[1], false)};
  for (size_t i = 0; i < WR_COUNT_OF(choices) && !test->validates; i++) {
    test->target_env = request.target_env = choices[i];
    test->validates = wr_toolchain_run(arena, &toolchain, &request).status == WR_ENDING(SUCCEEDED);
  }
}

// So that `sh test.sh` finds its script from another folder.
static void anchor_script(wr_arena *arena, wr_strings *arguments) {
  if (arguments->count < 2 || !wr_file_exists(arguments->items[1])) return;
  arguments->items = wr_arena_copy(arena, arguments->items, arguments->count * sizeof(char *));
  arguments->items[1] = wr_path_absolute(arena, arguments->items[1]);
}

static wr_words empty_module(wr_arena *arena) {
  wr_builder builder = wr_builder_create(wr_module_create(arena, WR_SPIRV_VERSION(1, 0)));
  wr_builder_capability(&builder, SpvCapabilityShader);
  wr_builder_declare(&builder, SpvOpMemoryModel, 0,
                     WR_WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
  uint32_t nothing = wr_builder_type_void(&builder);
  uint32_t signature = wr_builder_declare(&builder, SpvOpTypeFunction, 0, WR_WORDS(nothing));
  uint32_t function = wr_builder_emit(&builder, SpvOpFunction, nothing, WR_WORDS(0, signature));
  wr_builder_emit(&builder, SpvOpLabel, 0, WR_NO_WORDS);
  wr_builder_emit(&builder, SpvOpReturn, 0, WR_NO_WORDS);
  wr_builder_emit(&builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  wr_words entry_point = WR_WORDS(SpvExecutionModelGLCompute, function);
  wr_words_append_string(arena, &entry_point, "main");
  wr_builder_declare(&builder, SpvOpEntryPoint, 0, entry_point);
  wr_builder_declare(&builder, SpvOpExecutionMode, 0,
                     WR_WORDS(function, SpvExecutionModeLocalSize, 1, 1, 1));
  return wr_module_write(arena, builder.module);
}

static bool check_rejects_empty(wr_arena *arena, const wr_command_test *test,
                                const wr_case *test_case, wr_error *error) {
  wr_case empty = *test_case;
  wr_case_set_words(&empty,
                    empty.language == WR_LANGUAGE(SPIRV) ? empty_module(arena) : WR_NO_WORDS);
  wr_command_test unguarded = *test;
  unguarded.validates = false;
  wr_command_report report = wr_command_test_run(&unguarded, &empty);
  return !report.interesting ||
         WR_FAIL(error,
                 "the command finds even an empty shader interesting, so it does not test for a "
                 "bug in this one: it %s",
                 report.ending);
}

static bool check_repeats(const wr_command_test *test, const wr_case *test_case, int repeats,
                          wr_error *error) {
  for (int i = 0; i < repeats; i++) {
    wr_command_report report = wr_command_test_run(test, test_case);
    if (!report.interesting)
      return WR_FAIL(error,
                     "the command is flaky: it found the input interesting at first, but on run %d "
                     "it %s",
                     i + 2, report.ending);
  }
  return true;
}

static bool check_accepts(wr_command_test *test, const wr_case *test_case, wr_error *error) {
  wr_command_report report = wr_command_test_run(test, test_case);
  if (!report.started) return WR_FAIL(error, "%s", report.ending);
  if (!report.interesting && !report.timed_out) {
    // A script may name its tools and data by relative paths.
    test->needs_our_folder = true;
    report = wr_command_test_run(test, test_case);
  }
  test->crash_signal = report.crash_signal;
  return report.interesting ||
         WR_FAIL(error, "the command does not find the input interesting: it %s", report.ending);
}

// A script that needs our folder passes there only; one that passes elsewhere too is flaky.
static bool check_folder_matters(const wr_command_test *test, const wr_case *test_case,
                                 wr_error *error) {
  wr_command_test elsewhere = *test;
  elsewhere.needs_our_folder = false;
  return !test->needs_our_folder || !wr_command_test_run(&elsewhere, test_case).interesting ||
         WR_FAIL(error, "the command is flaky: it found the input interesting, but not at first");
}

bool wr_command_test_prepare(wr_arena *arena, wr_command_test *test, const wr_case *test_case,
                             wr_error *error) {
  if (test->pattern && !check_pattern(test->pattern, error)) return false;
  anchor_script(arena, &test->arguments);
  choose_validation(arena, test, test_case);
  bool chooses_timeout = test->timeout_seconds <= 0;
  if (chooses_timeout) test->timeout_seconds = FIRST_TIMEOUT_SECONDS;
  double start = wr_clock_seconds();
  if (!check_accepts(test, test_case, error)) return false;
  double seconds = wr_clock_seconds() - start;
  if (chooses_timeout)
    test->timeout_seconds = WR_MAX(SHORTEST_TIMEOUT_SECONDS, TIMEOUT_FACTOR * seconds);
  return check_repeats(test, test_case, seconds < 1 ? QUICK_REPEATS : SLOW_REPEATS, error) &&
         check_folder_matters(test, test_case, error) &&
         check_rejects_empty(arena, test, test_case, error);
}
