#include <stdio.h>
#include <unistd.h>

#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/import/format.h"
#include "core/spirv/module.h"
#include "core/tools/passes/flags.h"
#include "reducer/command.h"
#include "reducer/reducer.h"

typedef struct {
  const wr_invocation *invocation;
  const char *path;
  wr_toolchain toolchain;
  bool on_terminal;
  double next_line_seconds;
} output;

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal) { interrupted = signal; }

// A second Ctrl-C does not wait for the test that is running.
static void stop_on_interruption(void) {
  struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESETHAND};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

static void save(const output *out, const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  wr_error error;
  if (!wr_export_case(&arena, &out->toolchain, test_case, NULL, out->path, &error))
    wr_cli_fail(out->invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
}

static void show_progress(void *context, const wr_reduction *state, bool improved) {
  output *out = context;
  if (improved) save(out, state->test_case);
  if (state->seconds < out->next_line_seconds) return;
  out->next_line_seconds = state->seconds + (out->on_terminal ? 0.1 : 5);
  fprintf(stderr, "%s%zu of %zu %s left; %zu candidates, %.0f a second%s",
          out->on_terminal ? "\r\033[K" : "", state->size, state->original_size, state->unit,
          state->candidates, (double)state->candidates / state->seconds,
          out->on_terminal ? "" : "\n");
}

// spirv-reduce lets the command follow the input without "--".
static wr_strings command_of(const wr_invocation *invocation) {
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

// Some compilers tell the stage from the extension, so source keeps its own.
static const char *candidate_name(wr_arena *arena, const wr_case *test_case, const char *path) {
  if (test_case->language == WR_LANGUAGE(SPIRV)) return "candidate.spv";
  const char *extension = wr_path_extension(path);
  bool keeps = *extension && wr_format_find(extension) != WR_FORMAT_STORED &&
               wr_format_find(extension) != WR_FORMAT_AMBER;
  return wr_arena_format(arena, "candidate.%s",
                         keeps ? extension : wr_export_text_extension(test_case));
}

static const wr_command_test *prepare_command(const wr_invocation *invocation,
                                              const wr_case *test_case) {
  enum { HIGHEST_STATUS = 255 };
  const char *path = invocation->operands.items[0];
  wr_command_test *test = WR_NEW(invocation->arena, wr_command_test);
  *test = (wr_command_test){.arguments = command_of(invocation),
                            .file_name = candidate_name(invocation->arena, test_case, path),
                            .wants_crash = wr_flag_given(invocation, "--crashes"),
                            .wants_status = wr_flag_given(invocation, "--exits"),
                            .exit_status =
                                (int)wr_flag_number(invocation, "--exits", 0, 0, HIGHEST_STATUS),
                            .pattern = wr_flag_text(invocation, "--prints", NULL),
                            .timeout_seconds = wr_flag_seconds(invocation, "--timeout", 0)};
  wr_error error;
  if (!wr_command_test_prepare(invocation->arena, test, test_case, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: %s", path, error.message);
  if (test->needs_our_folder)
    fputs("wringer: the command works only from the current folder, so it runs there, one job at a "
          "time\n",
          stderr);
  return test;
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

static const char *passes_of(wr_arena *arena, const wr_case *test_case) {
  return wr_pass_flags_print(arena, wr_case_passes(test_case));
}

static const wr_verdict *find_bug(const wr_invocation *invocation,
                                  const wr_worker_settings *settings, wr_case *test_case) {
  const char *path = invocation->operands.items[0];
  wr_strings shortcuts = WR_STRINGS("--crashes", "--prints", "--exits");
  WR_FOREACH(flag, &shortcuts) {
    if (wr_flag_given(invocation, *flag))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s needs a command after '--'", *flag);
  }
  wr_verdict *verdict = wr_judge_safely(invocation->arena, settings, test_case), *other = NULL;
  if (wr_verdict_is_finding(verdict)) return verdict;
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT) && test_case->language == WR_LANGUAGE(SPIRV))
    other = judge_as_invalid(invocation->arena, settings, test_case);
  if (other) return other;
  // For a malformed file, the strict reader has the better message.
  if (wr_file_exists(path)) wr_cli_load_case(invocation, path);
  wr_cli_fail(invocation,
              verdict->outcome == WR_OUTCOME(INTERNAL_ERROR) ? WR_EXIT_INTERNAL : WR_EXIT_BAD_INPUT,
              "%s: there is no bug to keep: %s (with --passes \"%s\")", path, verdict->reason,
              passes_of(invocation->arena, test_case));
}

static uint32_t target_function_of(const wr_invocation *invocation, const wr_case *test_case) {
  uint32_t id = (uint32_t)wr_flag_number(invocation, "--target-function", 0, 0, WR_ID_LIMIT);
  if (!id) return 0;
  const wr_module *module = wr_module_parse(invocation->arena, wr_case_words(test_case), NULL);
  if (!module || wr_module_opcode_of(module, id) != SpvOpFunction)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--target-function: %s has no function %%%u",
                invocation->operands.items[0], id);
  return id;
}

static wr_reduce_settings settings_for(const wr_invocation *invocation, const wr_case *test_case,
                                       output *out) {
  return (wr_reduce_settings){
      .worker = wr_cli_worker_settings(invocation),
      .jobs = wr_cli_jobs(invocation),
      .candidate_limit = wr_flag_number(invocation, "--step-limit", 0, 1, UINT32_MAX),
      .time_limit_seconds = wr_flag_seconds(invocation, "--time", 0),
      .stop = &interrupted,
      .progress = show_progress,
      .context = out,
      .keep_original_setup = wr_format_find(wr_path_extension(out->path)) != WR_FORMAT_STORED,
      .target_function = target_function_of(invocation, test_case)};
}

static void print_json(const output *out, const wr_reduction *result) {
  cJSON *json = cJSON_CreateObject();
  wr_json_add_text(json, "output", out->path);
  wr_json_add_text(json, "unit", result->unit);
  cJSON_AddNumberToObject(json, "original_size", (double)result->original_size);
  cJSON_AddNumberToObject(json, "size", (double)result->size);
  cJSON_AddNumberToObject(json, "candidates", (double)result->candidates);
  cJSON_AddNumberToObject(json, "seconds", result->seconds);
  cJSON_AddBoolToObject(json, "finished", result->finished);
  if (result->verdict) {
    wr_json_add_text(json, "key", wr_verdict_key(out->invocation->arena, result->verdict));
    wr_json_add_texts(json, "passes", wr_case_passes(result->test_case));
  }
  wr_json_print(json);
}

static void print_summary(const output *out, const wr_reduction *result) {
  printf("%s: %zu %s, down from %zu (%zu candidates in %.1f s)%s\n", out->path, result->size,
         result->unit, result->original_size, result->candidates, result->seconds,
         result->finished ? "" : "; stopped early, so it may shrink further");
  if (!result->verdict) return;
  // The verdict lists the passes only up to the guilty one, with recipes expanded.
  const char *passes = passes_of(out->invocation->arena, result->test_case);
  wr_strings blamed = WR_FIELD_STRINGS(result->verdict, passes);
  if (*passes && strcmp(passes, wr_pass_flags_print(out->invocation->arena, blamed)))
    printf("passes: %s\n", passes);
  wr_cli_print_verdict(result->verdict);
}

static void warn_if_flaky(const wr_command_test *command, const wr_reduction *result) {
  if (!command || interrupted || !result->improvements) return;
  wr_command_report report = wr_command_test_run(command, result->test_case);
  if (!report.interesting)
    fprintf(stderr, "wringer: the command is flaky: on the result, one more run %s\n",
            report.ending);
}

static wr_exit_status run(const wr_invocation *invocation) {
  const char *path = invocation->operands.items[0];
  output out = {invocation, wr_flag_required(invocation, "-o"),
                wr_cli_import_options(invocation).toolchain, isatty(STDERR_FILENO), 0.5};
  wr_cli_protect_inputs(invocation, out.path);
  wr_case *test_case = wr_flag_given(invocation, "--as-text")
                           ? load_as_text(invocation, path)
                           : wr_cli_load_malformed_case(invocation, path);
  wr_error error;
  if (!wr_export_check_format(test_case, NULL, out.path, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  wr_reduce_settings settings = settings_for(invocation, test_case, &out);
  const wr_verdict *verdict = NULL;
  if (command_of(invocation).count) {
    settings.command = prepare_command(invocation, test_case);
    // Scripts written for spirv-reduce have never had to run side by side.
    if (settings.command->needs_our_folder || !wr_flag_given(invocation, "--jobs"))
      settings.jobs = 1;
  } else {
    verdict = find_bug(invocation, &settings.worker, test_case);
  }
  save(&out, test_case);
  stop_on_interruption();
  wr_reduction result = wr_reduce(invocation->arena, test_case, verdict, &settings);
  save(&out, result.test_case);
  if (out.on_terminal) fputs("\r\033[K", stderr);
  warn_if_flaky(settings.command, &result);
  (wr_flag_given(invocation, "--json") ? print_json : print_summary)(&out, &result);
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"-o", "OUT", "where the result goes: .case, .spv, .spvasm or the source's own extension"},
    {"--jobs", "N", "candidates to test at once (all cores; 1 with a command)"},
    {"--time", "SECONDS", "stop after this long"},
    {"--step-limit", "N", "stop after this many candidates"},
    {"--target-function", "ID", "change only this function"},
    {"--crashes", NULL, "keep the command crashing, with the same signal"},
    {"--prints", "PATTERN", "keep the command printing this extended regular expression"},
    {"--exits", "STATUS", "keep the command exiting with this status"},
    {"--as-text", NULL, "shrink assembly as text, for a bug in an assembler"},
    {"--timeout", "SECONDS", "for a tool (10), or a command (10 times its first run; at least 5)"},
    {"--temp-file-prefix", "PREFIX", "ignored: each run has a folder of its own"},
    {"--fail-on-validation-error", NULL, "ignored: a valid module always stays valid"},
    {0},
};

const wr_subcommand wr_subcommand_reduce = {
    .name = "reduce",
    .usage = "INPUT -o OUT [--passes \"FLAGS\"]\n"
             "INPUT -o OUT [--crashes] [--prints PATTERN] [--exits STATUS] -- COMMAND...",
    .summary = "shrink a shader for as long as it shows the same bug",
    .description =
        "Shrinks INPUT, its passes and its input data for as long as `check` gives the same "
        "verdict.\n"
        "A .case keeps all three; any other OUT also goes on failing with the flags given here.\n"
        "With COMMAND, a candidate counts when the command exits with 0, as for spirv-reduce. Its\n"
        "path replaces {} or is appended. OUT always holds the best result so far.",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JUDGE | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_command = true,
    .run = run,
};
