#include "cli/reduce_input.h"

#include <stdio.h>

#include "cli/inputs.h"
#include "cli/judging.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/export.h"
#include "core/tools/passes/flags.h"
#include "reducer/directives/directives.h"
#include "reducer/shortcuts.h"

// spirv-reduce lets the command follow the input without "--".
wr_strings wr_reduce_command_of(const wr_invocation *invocation) {
  wr_strings words = {0}, operands = invocation->operands;
  WR_APPEND(invocation->arena, &words, operands.items + 1, operands.count - 1);
  WR_APPEND(invocation->arena, &words, invocation->command.items, invocation->command.count);
  return words;
}

static wr_case *load_as_text(const wr_invocation *invocation, const char *path) {
  wr_user_file file;
  wr_error error;
  if (!wr_format_read_file(invocation->arena, path, "spvasm", &file, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  wr_case *test_case = wr_case_create(invocation->arena);
  test_case->language = WR_LANGUAGE(SPIRV_ASSEMBLY);
  test_case->task = WR_TASK(ASSEMBLE);
  wr_case_set_shader(test_case, wr_string_as_bytes(file.text));
  return test_case;
}

void wr_reduce_protect_input(const wr_invocation *invocation, const char *path) {
  wr_cli_protect_inputs(invocation, path);
  if (wr_file_exists(path) &&
      wr_file_is_same(wr_path_folder(invocation->arena, path), invocation->operands.items[0]))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: the output would overwrite the input", path);
}

// An argument may itself be a shell's command line.
static void add_include_folders(wr_invocation *invocation, wr_strings command) {
  wr_strings words = {0};
  WR_FOREACH(argument, &command) {
    bool is_script = argument > command.items && !strcmp(argument[-1], "-c");
    if (!is_script || !wr_string_split_quoted(invocation->arena, *argument, &words, NULL))
      WR_PUSH(invocation->arena, &words, *argument);
  }
  for (size_t i = 0; i < words.count; i++) {
    if (!wr_string_starts_with(words.items[i], "-I")) continue;
    const char *folder = words.items[i] + strlen("-I");
    if (!*folder && i + 1 < words.count) folder = words.items[i + 1];
    if (wr_folder_exists(folder)) WR_PUSH(invocation->arena, &invocation->flags, {"-I", folder});
  }
}

// Some compilers tell the stage from the extension, so source keeps its own.
static const char *candidate_name(wr_arena *arena, const wr_case *test_case, const char *path) {
  if (test_case->language == WR_LANGUAGE(SPIRV)) return "candidate.spv";
  const char *extension = wr_path_extension(path);
  bool keeps = *extension && !wr_folder_exists(path) &&
               wr_format_find(extension) != WR_FORMAT_STORED &&
               wr_format_find(extension) != WR_FORMAT_AMBER;
  return wr_arena_format(arena, "candidate.%s",
                         keeps ? extension : wr_export_text_extension(test_case));
}

// Then the command cannot lean on the project's own files, and each result stands alone.
static bool prepare_as_one_file(wr_arena *arena, wr_command_test *test, wr_case *test_case) {
  wr_case one_file = *test_case;
  wr_command_test prepared = *test;
  if (test_case->language == WR_LANGUAGE(SPIRV) || !wr_inline_includes(arena, &one_file) ||
      !wr_command_prepare(arena, &prepared, &one_file, NULL))
    return false;
  *test_case = one_file;
  *test = prepared;
  return true;
}

static void explain_command(const wr_command_test *test) {
  if (test->needs_our_folder)
    fputs(
        "wringer: the command depends on the current folder, so it runs there, one job at a time\n",
        stderr);
  if (test->retries)
    fprintf(stderr, "wringer: the command is flaky, so each candidate gets up to %u runs\n",
            test->retries + 1);
  if (test->wants_crash && !test->crash)
    fputs("wringer: the command crashes in different places, so only its signal is kept\n", stderr);
}

// NULL if the command does not show the bug on this case.
static const wr_command_test *try_command(const wr_invocation *invocation, wr_case *test_case,
                                          wr_error *error) {
  enum { HIGHEST_STATUS = 255 };
  const char *path = invocation->operands.items[0];
  wr_command_test *test = WR_NEW(invocation->arena, wr_command_test);
  *test = (wr_command_test){.arguments = wr_reduce_command_of(invocation),
                            .file_name = candidate_name(invocation->arena, test_case, path),
                            .wants_crash = wr_flag_given(invocation, "--crashes"),
                            .wants_status = wr_flag_given(invocation, "--exits"),
                            .exit_status =
                                (int)wr_flag_number(invocation, "--exits", 0, 0, HIGHEST_STATUS),
                            .pattern = wr_flag_text(invocation, "--prints", NULL),
                            .timeout_seconds = wr_flag_seconds(invocation, "--timeout", 0)};
  bool is_ready = prepare_as_one_file(invocation->arena, test, test_case) ||
                  wr_command_prepare(invocation->arena, test, test_case, error);
  return is_ready ? test : NULL;
}

const wr_command_test *wr_reduce_prepare_command(const wr_invocation *invocation,
                                                 wr_case *test_case) {
  wr_error error;
  const wr_command_test *test = try_command(invocation, test_case, &error);
  if (!test)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s", invocation->operands.items[0],
                error.message);
  explain_command(test);
  return test;
}

static bool shows_bug(const wr_invocation *invocation, wr_case *test_case) {
  if (wr_reduce_command_of(invocation).count)
    return try_command(invocation, test_case, &(wr_error){0});
  wr_worker_settings settings = wr_cli_worker_settings(invocation);
  return wr_verdict_is_finding(wr_judge_safely(invocation->arena, &settings, test_case));
}

wr_case *wr_reduce_load(const wr_invocation *invocation) {
  const char *path = invocation->operands.items[0];
  if (wr_flag_given(invocation, "--as-text")) return load_as_text(invocation, path);
  wr_invocation with_folders = *invocation;
  add_include_folders(&with_folders, wr_reduce_command_of(invocation));
  wr_cases shaders = wr_cli_load_shaders(&with_folders, path);
  size_t chosen = 0;
  while (chosen + 1 < shaders.count && !shows_bug(invocation, shaders.items[chosen])) chosen++;
  return shaders.items[chosen];
}

// A module that the optimiser may not be given can still break the tools that read it.
static wr_verdict *judge_as_invalid(wr_arena *arena, const wr_worker_settings *settings,
                                    wr_case *test_case) {
  const wr_task tasks[] = {WR_TASK(PARSE), WR_TASK(DISASSEMBLE)};
  for (size_t i = 0; i < WR_COUNT_OF(tasks); i++) {
    test_case->task = tasks[i];
    wr_verdict *verdict = wr_judge_safely(arena, settings, test_case);
    if (wr_verdict_is_finding(verdict)) return verdict;
  }
  return NULL;
}

const wr_verdict *wr_reduce_find_bug(const wr_invocation *invocation,
                                     const wr_worker_settings *settings, wr_case *test_case) {
  const char *path = invocation->operands.items[0];
  wr_strings shortcuts = WR_STRINGS("--crashes", "--prints", "--exits");
  WR_FOREACH(flag, &shortcuts) {
    if (wr_flag_given(invocation, *flag))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s needs a command after '--'", *flag);
  }
  // On a large case, the full search can take longer than all of the reduction.
  wr_worker_settings quick = wr_worker_quick(*settings);
  wr_verdict *verdict = wr_judge_safely(invocation->arena, &quick, test_case), *other = NULL;
  if (verdict->outcome == WR_OUTCOME(OK) || verdict->outcome == WR_OUTCOME(INCONCLUSIVE) ||
      wr_verdict_kind(verdict) == WR_KIND(INTRODUCED_UB))
    verdict = wr_judge_safely(invocation->arena, settings, test_case);
  if (wr_verdict_is_finding(verdict)) return verdict;
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT) && test_case->language == WR_LANGUAGE(SPIRV))
    other = judge_as_invalid(invocation->arena, settings, test_case);
  if (other) return other;
  // For a malformed file, the strict reader has the better message.
  if (wr_file_exists(path)) wr_cli_load_case(invocation, path);
  wr_cli_fail(invocation,
              verdict->outcome == WR_OUTCOME(INTERNAL_ERROR) ? WR_EXIT_INTERNAL : WR_EXIT_BAD_INPUT,
              "%s: there is no bug to keep: %s (with --passes \"%s\")", path, verdict->reason,
              wr_pass_flags_print(invocation->arena, wr_case_passes(test_case)));
}
