// `wringer reduce`: its flags, and the order of its work.
#include <stdio.h>
#include <unistd.h>

#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/reduce_input.h"
#include "cli/reduce_output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/export.h"
#include "core/spirv/module.h"
#include "reducer/lowering.h"
#include "reducer/shortcuts.h"
#include "triage/causes/cause.h"

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal) { interrupted = signal; }

// A second Ctrl-C does not wait for the test that is running.
static void stop_on_interruption(void) {
  struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESETHAND};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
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

static const char *cause_of(wr_arena *arena, void *context, const wr_case *test_case,
                            const wr_verdict *verdict) {
  const wr_reduce_output *out = context;
  wr_worker_settings quick = wr_worker_quick(out->settings->worker);
  return wr_cause_of(arena, wr_signature_find(arena, &quick, test_case, verdict));
}

static wr_format format_of(const char *path) { return wr_format_find(wr_path_extension(path)); }

static wr_reduce_settings settings_for(const wr_invocation *invocation, const wr_case *test_case,
                                       wr_reduce_output *out) {
  return (wr_reduce_settings){.worker = wr_cli_worker_settings(invocation),
                              .jobs = wr_cli_jobs(invocation),
                              .candidate_limit =
                                  wr_flag_number(invocation, "--step-limit", 0, 1, UINT32_MAX),
                              .time_limit_seconds = wr_flag_seconds(invocation, "--time", 0),
                              .stop = &interrupted,
                              .progress = wr_reduce_show_progress,
                              .cause_of = cause_of,
                              .context = out,
                              .keep_original_setup = format_of(out->path) != WR_FORMAT_STORED,
                              .allows_undefined = wr_flag_given(invocation, "--allow-undefined"),
                              .target_function = target_function_of(invocation, test_case)};
}

static wr_reduction search(wr_reduce_output *out, const wr_case *test_case,
                           const wr_verdict *verdict, const char *path, wr_saved_case *saved) {
  out->path = path;
  wr_reduce_save(out, test_case, path);
  wr_reduction result = wr_reduce(out->invocation->arena, test_case, verdict, out->settings);
  *saved = wr_reduce_save_result(out, test_case, &result, path);
  return result;
}

// False when the limits have run out.
static bool leave_rest_of_limits(wr_reduce_settings *settings, const wr_reduction *first) {
  if (settings->time_limit_seconds > 0 && (settings->time_limit_seconds -= first->seconds) <= 0)
    return false;
  if (settings->candidate_limit) settings->candidate_limit -= first->candidates;
  return first->finished;
}

static bool names_module(const char *path) {
  wr_format format = format_of(path);
  return format == WR_FORMAT_BINARY || format == WR_FORMAT_ASSEMBLY || format == WR_FORMAT_HEX;
}

static const char *companion_path(const wr_reduce_output *out, const wr_case *source) {
  const char *ending = names_module(out->path)                    ? wr_export_text_extension(source)
                       : format_of(out->path) == WR_FORMAT_STORED ? "module.case"
                                                                  : "spvasm";
  return wr_arena_format(out->invocation->arena, "%s.%s", out->path, ending);
}

// For a bug in a pass, the source shrinks and then its module. OUT gets the one that its extension
// asks for, and the other goes beside it.
static wr_reduction search_source_and_module(wr_reduce_output *out, wr_reduce_settings *settings,
                                             const wr_case *source, const wr_verdict *verdict) {
  const char *path = out->path, *beside = companion_path(out, source);
  wr_reduction first = search(out, source, verdict, path, &out->result);
  if (!leave_rest_of_limits(settings, &first)) return first;
  wr_verdict *lowered_verdict = NULL;
  const wr_case *lowered =
      wr_lower_to_module(out->invocation->arena, &settings->worker, first.test_case, first.verdict,
                         source, &lowered_verdict);
  if (!lowered) return first;
  bool wants_module = names_module(path);
  if (wants_module) out->companion = wr_reduce_save_result(out, source, &first, beside);
  wr_reduction second = search(out, lowered, lowered_verdict, wants_module ? path : beside,
                               wants_module ? &out->result : &out->companion);
  wr_reduction result = wants_module ? second : first;
  result.candidates = first.candidates + second.candidates;
  result.seconds = first.seconds + second.seconds;
  result.finished = second.finished;
  wr_reduce_save_others(out, wants_module ? &first : &second);
  return result;
}

static void save_all_files(const wr_reduce_output *out, const wr_case *test_case) {
  wr_arena *arena = out->invocation->arena;
  const char *path = wr_arena_format(arena, "%s.case", out->result.path);
  wr_reduce_save(out, test_case, path);
  fprintf(stderr, "wringer: the bug needs more than one file, and %s holds them all\n",
          wr_string_printable_line(arena, path));
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_reduce_output out = {invocation, .path = wr_flag_required(invocation, "-o"),
                          .on_terminal = isatty(STDERR_FILENO), .next_line_seconds = 0.5};
  wr_reduce_protect_input(invocation, out.path);
  wr_case *test_case = wr_reduce_load(invocation);
  wr_error error;
  if (!wr_export_check_format(test_case, NULL, out.path, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  wr_reduce_settings settings = settings_for(invocation, test_case, &out);
  out.settings = &settings;
  const wr_verdict *verdict = NULL;
  if (wr_reduce_command_of(invocation).count) {
    settings.command = wr_reduce_prepare_command(invocation, test_case);
    // Scripts written for spirv-reduce have never had to run side by side.
    if (settings.command->needs_our_folder || !wr_flag_given(invocation, "--jobs"))
      settings.jobs = 1;
  } else {
    verdict = wr_reduce_find_bug(invocation, &settings.worker, test_case);
  }
  stop_on_interruption();
  wr_reduction result = verdict && wr_can_lower_to_module(test_case, verdict)
                            ? search_source_and_module(&out, &settings, test_case, verdict)
                            : search(&out, test_case, verdict, out.path, &out.result);
  wr_reduce_save_others(&out, &result);
  if (result.test_case->n_attachments && settings.keep_original_setup)
    save_all_files(&out, result.test_case);
  if (result.is_in_vain)
    fputs("wringer: the command is too flaky: it accepted cuts that it then rejected, so the "
          "shader stays as it was\n",
          stderr);
  wr_reduce_print(&out, &result);
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"-o", "OUT", "where the result goes: .case, .spv, .spvasm or the source's own extension"},
    {"--jobs", "N", "candidates to test at once (all cores; 1 with a command)"},
    {"--time", "SECONDS", "stop after this long"},
    {"--step-limit", "N", "stop after this many candidates"},
    {"--target-function", "ID", "change only this function"},
    {"--crashes", NULL, "keep the command crashing, with the same signal and stack"},
    {"--prints", "PATTERN", "keep the command printing this extended regular expression"},
    {"--exits", "STATUS", "keep the command exiting with this status"},
    {"--allow-undefined", NULL, "let the shader get undefined behaviour or results as it shrinks"},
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
        "Shrinks INPUT, its passes and its input data for as long as `check` finds the same bug.\n"
        "A .case keeps all three; any other OUT also goes on failing with the flags given here.\n"
        "With COMMAND, a candidate counts when the command exits with 0, as for spirv-reduce. Its\n"
        "path replaces {} or is appended. OUT always holds the best result so far.",
    .examples = "shaders/blur.comp --passes -O -o small.comp\n"
                "shaders/sky.frag -o small.frag --prints FClamp -- glslangValidator -V -H {}",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JUDGE | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_command = true,
    .run = run,
};
