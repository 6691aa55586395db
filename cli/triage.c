// `wringer triage`: its flags, its summary and its exit status.
#include <stdio.h>

#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/known.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "triage/batch.h"
#include "triage/reporting.h"
#include "triage/store.h"
#include "triage/summary.h"

enum { DEFAULT_REDUCE_SECONDS = 60, MOST_FILES_LISTED = 5 };

static void apply_flags(const void *invocation, wr_case *test_case) {
  if (test_case->task == WR_TASK(OPTIMIZE)) wr_cli_apply_flags(invocation, test_case);
}

static wr_strings read_releases(const wr_invocation *invocation) {
  wr_strings prefixes = wr_flag_values(invocation, "--toolchain");
  wr_error error;
  WR_FOREACH(prefix, &prefixes) {
    if (!wr_toolchain_check(&(wr_toolchain){.prefix = *prefix}, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--toolchain %s", error.message);
    *prefix = wr_path_absolute(invocation->arena, *prefix);
  }
  return prefixes;
}

static wr_batch_settings read_settings(const wr_invocation *invocation) {
  wr_batch_settings settings = {.triage = {.folder = wr_flag_required(invocation, "--out"),
                                           .worker = wr_cli_worker_settings(invocation),
                                           .known = wr_cli_known_with_records(invocation),
                                           .reduce_seconds = wr_flag_seconds(
                                               invocation, "--reduce-time", DEFAULT_REDUCE_SECONDS),
                                           .jobs = wr_cli_jobs(invocation),
                                           .device = wr_flag_text(invocation, "--device", NULL),
                                           .started = wr_history_now()},
                                .releases = read_releases(invocation),
                                .import = wr_cli_import_options(invocation),
                                .adjust = apply_flags,
                                .context = invocation,
                                .reduce_all = wr_flag_given(invocation, "--all"),
                                .progress = wr_flag_given(invocation, "--json") ? NULL : stderr};
  // Here --toolchain adds to the linked tools instead of replacing them.
  settings.triage.worker.toolchain_prefix = NULL;
  settings.import.toolchain = wr_worker_toolchain(&settings.triage.worker);
  // Bad flags are refused before any work is done.
  wr_cli_apply_flags(invocation, wr_case_create(invocation->arena));
  return settings;
}

static wr_crash_files collect(const wr_invocation *invocation, const char *output) {
  wr_crash_files inputs = {0};
  wr_error error;
  WR_FOREACH(operand, &invocation->operands) {
    if (!wr_crash_files_collect(invocation->arena, *operand, output, &inputs, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  if (!wr_folder_create(output, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--out %s", error.message);
  return inputs;
}

// DIR may hold others, from earlier runs.
static wr_store_entries findings_among(wr_arena *arena, const char *folder, wr_batch_items items) {
  wr_strings ids = {0};
  WR_FOREACH(item, &items) WR_PUSH(arena, &ids, item->result.id);
  wr_store_entries stored = wr_store_list(arena, folder), findings = {0};
  WR_FOREACH(entry, &stored) {
    if (wr_strings_contain(ids, entry->id)) WR_PUSH(arena, &findings, *entry);
  }
  return findings;
}

static void print_json(wr_store_entries findings, wr_batch_items items) {
  cJSON *json = cJSON_CreateObject();
  wr_summary_add_json(json, findings);
  cJSON *files = cJSON_AddArrayToObject(json, "files");
  WR_FOREACH(item, &items) {
    cJSON *file = wr_json_append_object(files);
    wr_json_add_text(file, "file", item->path);
    wr_json_add_text(file, "outcome", wr_triage_outcome_name(item->result.outcome));
    wr_json_add_text(file, "key", item->result.key);
    wr_json_add_text(file, "signature", item->result.signature);
    wr_json_add_text(file, "reason", item->result.reason);
    wr_json_add_text(file, "id", item->result.id);
    cJSON_AddBoolToObject(file, "untested", item->result.untested != WR_EXIT_OK);
  }
  wr_json_print(json);
}

static bool is_left_untested(const wr_triage_result *result) {
  return result->untested || result->outcome == WR_TRIAGE_FAILED;
}

// Those that were left untested come first.
static void print_files(wr_arena *arena, wr_batch_items items) {
  wr_batch_items listed = {0};
  size_t untested = 0;
  WR_FOREACH(item, &items) {
    if (is_left_untested(&item->result))
      WR_INSERT_AT(arena, &listed, untested++, *item);
    else if (item->result.outcome == WR_TRIAGE_NOT_REPRODUCED)
      WR_PUSH(arena, &listed, *item);
  }
  for (size_t i = 0; i < WR_MIN(listed.count, MOST_FILES_LISTED); i++) {
    const wr_batch_item *item = &listed.items[i];
    printf("%s: %s: %s\n",
           item->result.untested ? "not tested" : wr_triage_outcome_name(item->result.outcome),
           wr_string_printable_line(arena, item->path),
           wr_string_printable(arena, item->result.reason));
  }
  if (listed.count > MOST_FILES_LISTED)
    printf("%zu more such files are in report.html.\n", listed.count - MOST_FILES_LISTED);
}

static void print_outcomes(wr_arena *arena, wr_batch_items items) {
  wr_strings parts = {0};
  for (wr_triage_outcome outcome = 0; outcome <= WR_TRIAGE_FAILED; outcome++) {
    size_t count = 0;
    WR_FOREACH(item, &items) count += item->result.outcome == outcome;
    // A finding that is new to the folder may well be a known bug.
    const char *name = outcome == WR_TRIAGE_NEW ? "added" : wr_triage_outcome_name(outcome);
    if (count) WR_PUSH(arena, &parts, wr_arena_format(arena, "%zu %s", count, name));
  }
  printf("Cases: %s.\n", parts.count ? wr_strings_join(arena, parts, ", ") : "none");
}

static wr_exit_status exit_status(wr_batch_items items, wr_store_entries findings, bool only_new,
                                  double started) {
  wr_exit_status status = items.count ? WR_EXIT_OK : WR_EXIT_BAD_INPUT;
  WR_FOREACH(item, &items) {
    if (item->result.outcome == WR_TRIAGE_FAILED) return WR_EXIT_INTERNAL;
    if (item->result.untested && status != WR_EXIT_BAD_INPUT) status = item->result.untested;
  }
  WR_FOREACH(finding, &findings) {
    // A file that shows a duplicate shows a bug all the same.
    if (wr_entry_fails_run(finding, only_new, started) ||
        (!only_new && *finding->duplicate_of && !*finding->fixed))
      return WR_EXIT_FINDING;
  }
  return status;
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  bool only_new = wr_cli_fails_only_on_new(invocation);
  wr_batch_settings settings = read_settings(invocation);
  const char *folder = settings.triage.folder;
  wr_cli_check_temporary_folder(invocation);
  wr_batch_items items = {0};
  wr_error error;
  if (!wr_batch_run(arena, &settings, collect(invocation, folder), &items, &error))
    wr_cli_fail(invocation, WR_EXIT_INTERNAL, "%s", error.message);
  if (!wr_reporting_write(folder, &error)) fprintf(stderr, "wringer: %s\n", error.message);
  if (!items.count) fputs("wringer: there was no file to test\n", stderr);

  wr_store_entries findings = findings_among(arena, folder, items);
  if (wr_flag_given(invocation, "--json")) {
    print_json(findings, items);
  } else {
    print_files(arena, items);
    print_outcomes(arena, items);
    wr_summary_print(stdout, folder, findings, false);
  }
  return exit_status(items, findings, only_new, settings.triage.started);
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "where the findings and their reports go"},
    {"--toolchain", "PREFIX", "also try the programs in PREFIX/bin; may be repeated"},
    {"--all", NULL, "also reduce the files that repeat the stack of a new crash"},
    WR_FLAG_FAIL_ON,
    {"--reduce-time", "SECONDS", "the most time for reducing one file (60)"},
    {"--jobs", "N", "processes for each reduction (all cores)"},
    {"--device", "[NAME]", "the Vulkan device that confirms miscompiles (the first)"},
    {0},
};

const wr_subcommand wr_subcommand_triage = {
    .name = "triage",
    .usage = "FILE_OR_DIR... --out DIR",
    .summary = "reproduce, group, reduce and report old crashes",
    .description =
        "Takes files and folders as libFuzzer, AFL++ and ClusterFuzz leave them, reproduces each,\n"
        "and reports each bug once. Plain shaders go through -O, -Os and --legalize-hlsl, or\n"
        "through --passes. The DIR of another run is merged, and its findings are replayed.",
    .examples = "shaders/blur.comp --out triaged",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_TESTING,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
