// `wringer check`: tells its forms apart, and gives the exit status.
#include <unistd.h>

#include "cli/check_jobs.h"
#include "cli/check_list.h"
#include "cli/check_tally.h"
#include "cli/judging.h"
#include "core/base/file.h"

// The folder of a stored finding stands for its reduced case.
static bool is_folder_of_shaders(wr_arena *arena, const char *path) {
  return wr_folder_exists(path) && !wr_file_exists(wr_path_join(arena, path, "reduced.case"));
}

static wr_exit_status exit_status(const wr_invocation *invocation, wr_outcome outcome) {
  if (outcome == WR_OUTCOME(INCONCLUSIVE) && wr_flag_given(invocation, "--allow-inconclusive"))
    return WR_EXIT_OK;
  return wr_verdict_exit_status(&(wr_verdict){.outcome = outcome});
}

static bool is_report(wr_arena *arena, const char *path) {
  wr_bytes bytes;
  if (!wr_file_read(arena, path, &bytes, NULL)) return false;
  return !bytes.size || *bytes.data == '<' ||
         (!strcmp(wr_path_extension(path), "xml") &&
          wr_survey_objection(&(wr_survey){0}, path, &(wr_import_options){0}));
}

// The report of an earlier run may lie among the inputs, and is the only one that may be replaced.
static void check_junit_path(const wr_invocation *invocation) {
  if (!wr_flag_given(invocation, "--junit")) return;
  wr_arena *arena = invocation->arena;
  const char *path = wr_flag_required(invocation, "--junit");
  wr_error error;
  if (wr_path_names_shader(path) || (wr_file_is_plain(path) && !is_report(arena, path)))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "--junit %s: it would overwrite what may be an input, and is no report", path);
  if (wr_folder_exists(path))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--junit %s: it is a folder", path);
  wr_cli_protect_inputs(invocation, path);
  if (!wr_folder_create(wr_path_folder(arena, path), &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--junit %s", error.message);
}

static bool write_junit(const wr_invocation *invocation, wr_junit *junit) {
  const char *path = wr_flag_text(invocation, "--junit", NULL);
  wr_error error;
  if (!path || wr_junit_write(junit, path, &error)) return true;
  fprintf(stderr, "wringer: %s\n", wr_string_printable(invocation->arena, error.message));
  return false;
}

static wr_exit_status check_one(const wr_invocation *invocation, wr_checking *checking) {
  wr_strings operands = invocation->operands;
  wr_check_item item = {operands.items[operands.count - 1], operands.items[0],
                        operands.count == 2 ? operands.items[1] : NULL};
  const wr_file_report *report = wr_check_file(invocation->arena, checking, item);
  wr_checking_release(checking);
  wr_junit junit = {{invocation->arena}};
  wr_junit_add(&junit, item.name, report);
  wr_exit_status status =
      write_junit(invocation, &junit) ? exit_status(invocation, report->outcome) : WR_EXIT_INTERNAL;
  if (report->outcome == WR_OUTCOME(INTERNAL_ERROR)) fputs(report->log, stderr);
  if (report->is_refusal) wr_cli_fail(invocation, status, "%s", report->headline);
  if (checking->wants_json)
    puts(report->json);
  else
    fputs(report->text, stdout);
  return status;
}

static wr_survey survey_of(wr_arena *arena, wr_check_items items) {
  wr_survey survey = {0};
  WR_FOREACH(item, &items) {
    if (item->passed_over || item->error) continue;
    wr_survey_add(arena, &survey, item->path);
    if (item->after_path) wr_survey_add(arena, &survey, item->after_path);
  }
  return survey;
}

// A run that was cut short, or had nothing to judge, must not look like a success to anyone.
static wr_outcome end_run(const wr_checking *checking, wr_tally *tally, const char *name) {
  wr_arena *arena = tally->arena;
  size_t left = tally->total - tally->judged - tally->passed_over.count;
  wr_outcome outcome = left             ? WR_OUTCOME(INTERNAL_ERROR)
                       : !tally->judged ? WR_OUTCOME(BAD_INPUT)
                                        : wr_tally_outcome(tally);
  const char *error =
      left ? wr_arena_format(arena, "stopped with %zu of %zu files left", left, tally->total)
      : !tally->judged ? wr_arena_format(arena, "%s: found no shader to judge", name)
                       : NULL;
  wr_tally_end(tally, error);
  if (error && tally->junit)
    wr_junit_add(tally->junit, name,
                 wr_check_refusal(arena, checking, (wr_check_item){name}, outcome, error));
  return outcome;
}

static wr_exit_status check_many(const wr_invocation *invocation, wr_checking *checking,
                                 wr_check_items items) {
  wr_arena *arena = invocation->arena;
  if (checking->trace)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--trace takes one shader, or one pair");
  wr_checking_release(checking);
  wr_survey survey = survey_of(arena, items);
  checking->survey = &survey;
  wr_junit junit = {{arena}};
  // JSON on the terminal leaves its lines open, and shows the progress itself.
  bool shows_progress = isatty(STDERR_FILENO) && !(checking->wants_json && isatty(STDOUT_FILENO));
  wr_tally tally = {arena, items.count, checking->wants_json, shows_progress,
                    wr_flag_given(invocation, "--junit") ? &junit : NULL};
  wr_tally_begin(&tally);
  int signal = wr_check_in_parallel(
      invocation, checking, items, (wr_check_listener){wr_tally_report, wr_tally_progress, &tally});
  wr_outcome outcome = end_run(checking, &tally, invocation->operands.items[0]);
  checking->survey = NULL;
  bool is_written = write_junit(invocation, &junit);
  if (signal) raise(signal);
  return is_written ? exit_status(invocation, outcome) : WR_EXIT_INTERNAL;
}

static void check_operands(const wr_invocation *invocation) {
  wr_strings operands = invocation->operands;
  if (operands.count > 2)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "unexpected argument '%s'; --each judges each of several files", operands.items[2]);
  const char *first = operands.items[0], *last = operands.items[operands.count - 1];
  bool is_folder = is_folder_of_shaders(invocation->arena, first);
  if (is_folder == is_folder_of_shaders(invocation->arena, last)) return;
  wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
              "%s is a folder, but %s is none; compare two files or two folders",
              is_folder ? first : last, is_folder ? last : first);
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  wr_strings operands = invocation->operands;
  bool takes_each = wr_flag_given(invocation, "--each");
  if (!takes_each) check_operands(invocation);
  wr_cli_jobs(invocation);
  check_junit_path(invocation);
  wr_checking checking = wr_cli_checking(invocation);
  if (!takes_each && !is_folder_of_shaders(arena, operands.items[0]))
    return check_one(invocation, &checking);
  return check_many(invocation, &checking,
                    takes_each || operands.count == 1
                        ? wr_check_list(arena, operands)
                        : wr_check_list_pairs(arena, operands.items[0], operands.items[1]));
}

static const wr_flag FLAGS[] = {
    {"--each", NULL, "judge each of the files and folders on its own"},
    {"--jobs", "N", "judge so many files at once (all cores)"},
    {"--junit", "FILE", "also write a JUnit report, with a test case for each file"},
    {"--allow-inconclusive", NULL, "exit with 0 instead of 3"},
    {"--seed", "N", "choose other inputs"},
    {"--twice", NULL, "also demand the same output from two runs of the optimiser"},
    {"--trace", NULL, "print each instruction's result on the input that shows a difference"},
    {"--device", "[NAME]", "ask a Vulkan device to confirm a miscompile"},
    {0},
};

const wr_subcommand wr_subcommand_check = {
    .name = "check",
    .usage = "INPUT [--passes \"FLAGS\"]\nBEFORE AFTER\nDIR | --each FILE...\nBEFORE_DIR AFTER_DIR",
    .summary = "judge shaders through the optimiser, or before and after a change",
    .description =
        "Compiles and optimises INPUT (with -O by default) and judges the result: a crash, a "
        "hang,\n"
        "invalid output or a changed result is a finding, blamed on one pass. With two modules it\n"
        "judges whether AFTER does all that BEFORE does. Without --buffer it picks inputs itself.\n"
        "With folders it does so for every shader, and pairs the files by their relative paths.",
    .examples = "shaders/blur.comp --passes -O\n"
                "before.comp after.comp\n"
                "shaders --junit report.xml",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_TESTING,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
