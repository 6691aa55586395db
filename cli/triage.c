#include <stdio.h>

#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/known.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "triage/batch.h"
#include "triage/reporting.h"

enum { DEFAULT_REDUCE_SECONDS = 60, OUTCOME_COUNT = WR_TRIAGE_FAILED + 1 };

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
                                           .known = wr_cli_known(invocation),
                                           .reduce_seconds = wr_flag_seconds(
                                               invocation, "--reduce-time", DEFAULT_REDUCE_SECONDS),
                                           .jobs = wr_cli_jobs(invocation),
                                           .device = wr_flag_text(invocation, "--device", NULL)},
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
  cJSON_AddItemToObject(json, "findings", wr_reporting_json(findings));
  cJSON *files = cJSON_AddArrayToObject(json, "files");
  WR_FOREACH(item, &items) {
    cJSON *file = wr_json_append_object(files);
    wr_json_add_text(file, "file", item->path);
    wr_json_add_text(file, "outcome", wr_triage_outcome_name(item->result.outcome));
    wr_json_add_text(file, "key", item->result.key);
    wr_json_add_text(file, "signature", item->result.signature);
    wr_json_add_text(file, "reason", item->result.reason);
  }
  wr_json_print(json);
}

static void print_text(wr_arena *arena, wr_store_entries findings, wr_batch_items items,
                       const size_t *counts) {
  WR_FOREACH(item, &items) {
    wr_triage_outcome outcome = item->result.outcome;
    if (outcome == WR_TRIAGE_NOT_REPRODUCED || outcome == WR_TRIAGE_FAILED)
      printf("%s: %s: %s\n", wr_triage_outcome_name(outcome),
             wr_string_printable_line(arena, item->path),
             wr_string_printable(arena, item->result.reason));
  }
  wr_reporting_print_table(stdout, findings);
  wr_strings parts = {0};
  for (wr_triage_outcome outcome = 0; outcome <= WR_TRIAGE_FAILED; outcome++) {
    if (counts[outcome])
      WR_PUSH(arena, &parts,
              wr_arena_format(arena, "%zu %s", counts[outcome], wr_triage_outcome_name(outcome)));
  }
  printf("%zu finding%s (%s)\n", findings.count, findings.count == 1 ? "" : "s",
         parts.count ? wr_strings_join(arena, parts, ", ") : "no files");
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  wr_batch_settings settings = read_settings(invocation);
  const char *folder = settings.triage.folder;
  wr_batch_items items = {0};
  wr_error error;
  if (!wr_batch_run(arena, &settings, collect(invocation, folder), &items, &error))
    wr_cli_fail(invocation, WR_EXIT_INTERNAL, "%s", error.message);
  if (!wr_reporting_write(folder, &error)) fprintf(stderr, "wringer: %s\n", error.message);

  size_t counts[OUTCOME_COUNT] = {0};
  WR_FOREACH(item, &items) counts[item->result.outcome]++;
  wr_store_entries findings = findings_among(arena, folder, items);
  if (wr_flag_given(invocation, "--json"))
    print_json(findings, items);
  else
    print_text(arena, findings, items, counts);
  return counts[WR_TRIAGE_FAILED] ? WR_EXIT_INTERNAL
         : findings.count         ? WR_EXIT_FINDING
                                  : WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "where the findings and their reports go"},
    {"--toolchain", "PREFIX", "also try the programs in PREFIX/bin; may be repeated"},
    {"--all", NULL, "reduce every file, not only the smallest of each group"},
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
        "through --passes. The DIR of another run is merged as it is.",
    .flags = FLAGS,
    .flag_groups =
        WR_FLAGS_INPUT | WR_FLAGS_PASSES | WR_FLAGS_JUDGE | WR_FLAGS_KNOWN | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
