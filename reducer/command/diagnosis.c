// Tries a user's command before the search, so that a broken test is explained and not obeyed.
#include <regex.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/judge/worker.h"
#include "core/spirv/builder.h"
#include "reducer/command/command.h"

enum {
  FIRST_TIMEOUT_SECONDS = 300,
  SHORTEST_TIMEOUT_SECONDS = 5,
  TIMEOUT_FACTOR = 10,
  FIRST_TRIES = 4,
  QUICK_RUNS = 5, // After the first, for a command that takes less than a second.
  SLOW_RUNS = 1,
  FLAKY_RUNS = 12,
  MOST_RETRIES = 15,
  MOST_REPEATS = 3,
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

static wr_command_report run_on(const wr_command_test *test, const wr_case *test_case) {
  wr_command_test unguarded = *test;
  unguarded.validates = false;
  return wr_command_finish(wr_command_start(&unguarded, NULL, test_case), NULL);
}

static bool check_rejects_empty(wr_arena *arena, const wr_command_test *test,
                                const wr_case *test_case, wr_error *error) {
  wr_case empty = *test_case;
  wr_case_set_words(&empty,
                    empty.language == WR_LANGUAGE(SPIRV) ? empty_module(arena) : WR_NO_WORDS);
  wr_command_report report = run_on(test, &empty);
  return !report.interesting ||
         WR_FAIL(error,
                 "the command finds even an empty shader interesting, so it does not test for a "
                 "bug in this one: it %s",
                 report.ending);
}

// Whether a word of an argument is the relative path of something that is there. The command may
// well run without it elsewhere, but not as its user knows it.
static bool names_relative_path(wr_arena *arena, wr_strings arguments) {
  for (size_t i = 1; i < arguments.count; i++) {
    wr_strings words = wr_string_split(arena, arguments.items[i], " \t\n'\";|&<>()=,@");
    WR_FOREACH(word, &words) {
      const char *path = *word + (wr_string_starts_with(*word, "-I") ? 2 : 0);
      if (*path != '/' && (wr_file_exists(path) || wr_folder_exists(path))) return true;
    }
  }
  return false;
}

// Enough that a candidate with the bug is missed about once in fifty times.
static unsigned retries_for(unsigned misses, unsigned runs) {
  double rate = (misses + 1.0) / (runs + 2.0), missed = rate;
  unsigned retries = 0;
  for (; misses && missed > 0.02 && retries < MOST_RETRIES; retries++) missed *= rate;
  return retries;
}

// The input was found interesting once, after `misses` runs in which it was not.
static bool check_repeats(wr_command_test *test, const wr_case *test_case, unsigned wanted,
                          unsigned misses, wr_error *error) {
  unsigned hits = 0, runs = 0;
  wr_command_report report = {0};
  for (; runs < (misses ? FLAKY_RUNS : wanted); runs++) {
    report = run_on(test, test_case);
    // Broken memory may give way in another place each time.
    bool moved = report.crashes_elsewhere && report.crash_signal == test->crash_signal;
    if (moved) test->crash = NULL;
    hits += report.interesting || moved;
    misses += !report.interesting && !moved;
  }
  test->retries = retries_for(misses, hits + misses + 1);
  return hits || WR_FAIL(error,
                         "the command is too flaky: it found the input interesting once, and then "
                         "not in %u runs. The last one %s",
                         runs, report.ending);
}

static bool check_accepts(wr_arena *arena, wr_command_test *test, const wr_case *test_case,
                          unsigned *misses, wr_error *error) {
  wr_command_report report = run_on(test, test_case);
  if (!report.started) return WR_FAIL(error, "%s", report.ending);
  for (; !report.interesting && !report.timed_out && *misses + 1 < FIRST_TRIES; ++*misses)
    report = run_on(test, test_case);
  test->crash_signal = report.interesting ? report.crash_signal : 0;
  test->crash =
      report.interesting && test->wants_crash ? wr_arena_string(arena, report.crash) : NULL;
  return report.interesting ||
         WR_FAIL(error, "the command does not find the input interesting: it %s", report.ending);
}

static bool try_in_folder(wr_arena *arena, wr_command_test *test, const wr_case *test_case,
                          wr_error *error) {
  bool chooses_timeout = test->timeout_seconds <= 0;
  if (chooses_timeout) test->timeout_seconds = FIRST_TIMEOUT_SECONDS;
  double start = wr_clock_seconds();
  unsigned misses = 0;
  if (!check_accepts(arena, test, test_case, &misses, error)) return false;
  double seconds = (wr_clock_seconds() - start) / (misses + 1);
  if (chooses_timeout)
    test->timeout_seconds = WR_MAX(SHORTEST_TIMEOUT_SECONDS, TIMEOUT_FACTOR * seconds);
  return check_repeats(test, test_case, seconds < 1 ? QUICK_RUNS : SLOW_RUNS, misses, error) &&
         check_rejects_empty(arena, test, test_case, error);
}

bool wr_command_prepare(wr_arena *arena, wr_command_test *test, const wr_case *test_case,
                        wr_error *error) {
  if (test->pattern && !check_pattern(test->pattern, error)) return false;
  anchor_script(arena, &test->arguments);
  choose_validation(arena, test, test_case);
  wr_command_test here = *test;
  here.needs_our_folder = true;
  if (names_relative_path(arena, test->arguments)) {
    *test = here;
    return try_in_folder(arena, test, test_case, error);
  }
  if (try_in_folder(arena, test, test_case, error)) return true;
  // A script may name its tools and data by relative paths.
  if (!try_in_folder(arena, &here, test_case, NULL)) return false;
  *test = here;
  return true;
}

bool wr_command_confirm(const wr_command_test *test, const wr_case *result) {
  wr_command_test patient = *test;
  patient.retries = 2 * test->retries + 2;
  patient.repeats = 1;
  return run_on(&patient, result).interesting;
}

bool wr_command_distrust(wr_command_test *test) {
  test->repeats = 2 * test->repeats + 1;
  return test->repeats <= MOST_REPEATS;
}
