// `wringer fuzz`: its flags, and what it says when the campaign ends.
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "cli/fuzz_patch.h"
#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/known.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/import/stage.h"
#include "fuzzers/harness/decode.h"
#include "fuzzers/harness/seeds.h"
#include "triage/campaign/campaign.h"
#include "triage/campaign/ending.h"
#include "triage/campaign/engine.h"
#include "triage/crash_files.h"
#include "triage/history.h"
#include "triage/reporting.h"
#include "triage/summary.h"

enum { SECONDS_TO_REDUCE_A_CASE = 15 };

// A signal handler takes no context.
static volatile sig_atomic_t interruptions;

static void count_interruption(int signal) { interruptions += signal == SIGTERM ? 2 : 1; }

static wr_strings target_names(wr_arena *arena) {
  wr_strings names = {0};
  for (size_t i = 0; i < wr_fuzz_target_count; i++)
    WR_PUSH(arena, &names, wr_fuzz_targets[i]->name);
  WR_PUSH(arena, &names, WR_ALL_TARGETS);
  return names;
}

static wr_strings engine_names(wr_arena *arena) {
  wr_strings names = {0};
  for (size_t i = 0; i < wr_engine_count; i++) WR_PUSH(arena, &names, wr_engines[i]->name);
  return names;
}

static const char *choose_target(const wr_invocation *invocation) {
  wr_strings names = target_names(invocation->arena);
  bool is_aimed = wr_flag_given(invocation, "--compiler") || wr_flag_given(invocation, "--passes");
  size_t chosen = wr_flag_choice(invocation, "--target", names, is_aimed ? 0 : names.count - 1);
  return names.items[chosen];
}

static wr_campaign_settings read_settings(const wr_invocation *invocation) {
  wr_case *aim = wr_case_create(invocation->arena);
  wr_case_set_options(aim, invocation->tool_options);
  wr_cli_apply_passes(invocation, aim);
  const wr_compiler *compiler = wr_cli_compiler(invocation);
  if (compiler && compiler->takes == WR_TAKES_GLSL)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "--compiler: wringer generates no GLSL; 'check', 'reduce' and 'triage' take it");
  if (compiler && aim->n_passes && !wr_compiler_gives_module(compiler))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--passes: %s gives no module for them to work on",
                compiler->name);
  uint64_t fresh_seed = wr_hash_combine((uint64_t)time(NULL), (uint64_t)getpid()) >> 40;
  uint64_t runs = wr_flag_number(invocation, "--runs", 0, 1, INT32_MAX);
  uint64_t seed = wr_flag_number(invocation, "--seed", fresh_seed, 0, UINT64_MAX);
  size_t engine = wr_flag_choice(invocation, "--engine", engine_names(invocation->arena), 0);
  return (wr_campaign_settings){.triage = {.folder = wr_flag_required(invocation, "--out"),
                                           .worker = wr_cli_worker_settings(invocation),
                                           .known = wr_cli_known_with_records(invocation),
                                           .reduce_seconds = SECONDS_TO_REDUCE_A_CASE,
                                           .device = wr_flag_text(invocation, "--device", NULL),
                                           .started = wr_history_now(),
                                           .in_campaign = true},
                                .engine = wr_engines[engine],
                                .target = choose_target(invocation),
                                .compiler = compiler ? compiler->name : "",
                                .aimed_passes = wr_case_passes(aim),
                                .tool_options = wr_case_options(aim),
                                .run_twice = wr_flag_given(invocation, "--twice"),
                                .seconds = wr_flag_seconds(invocation, "--time", 0),
                                .runs = runs,
                                .seed = seed,
                                .jobs = wr_cli_jobs(invocation),
                                .progress = stderr,
                                .interruptions = &interruptions};
}

static bool add_seed(const wr_campaign_settings *settings, const wr_user_file *file,
                     wr_import_options options, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  size_t index = wr_fuzz_target_find(settings->target);
  const wr_fuzz_target *target = wr_fuzz_targets[index < wr_fuzz_target_count ? index : 0];
  options.keep_malformed = target->task != WR_TASK(OPTIMIZE);
  bool was_stored = false;
  wr_case *seed = wr_import_user_file(&arena, file, &options, &was_stored, error);
  if (!seed) return false;
  if (!was_stored && seed->language == target->language) seed->task = target->task;
  if (seed->task == WR_TASK(OPTIMIZE) && (settings->aimed_passes.count || !was_stored))
    wr_case_set_passes(seed, settings->aimed_passes.count ? settings->aimed_passes
                                                          : wr_string_split(&arena, "-O", " "));
  wr_target_conform(&arena, target, seed);
  if (wr_case_encode(&arena, seed).size > WR_LARGEST_FUZZED_CASE)
    return WR_FAIL(error, "%s: larger than the limit for a seed, %d KiB", file->path,
                   WR_LARGEST_FUZZED_CASE >> 10);
  return wr_campaign_add_seed(settings->triage.folder, seed, error) &&
         wr_seeds_note(settings->triage.folder, seed, file->path, error);
}

static bool add_seeds_of_file(const wr_invocation *invocation, const wr_campaign_settings *settings,
                              const char *path, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_import_options options = wr_cli_import_options(invocation);
  wr_user_file file;
  if (!wr_format_read_file(&arena, path, options.language, &file, error)) return false;
  wr_strings choices = wr_import_shader_choices(&arena, &file, &options);
  bool has_all = true;
  WR_FOREACH(choice, &choices) {
    options.entry_point = *choice;
    wr_error cause;
    if (!add_seed(settings, &file, options, &cause)) has_all = WR_FAIL(error, "%s", cause.message);
  }
  return has_all;
}

static bool is_meant_as_shader(wr_arena *arena, const char *path) {
  return access(path, R_OK) || wr_format_find(wr_path_extension(path)) ||
         wr_stage_of_path(arena, path);
}

// A file that the user named must be a shader; a folder may hold other things too. Returns how many
// of its shaders were left out.
static size_t add_seeds(const wr_invocation *invocation, const wr_campaign_settings *settings) {
  wr_arena *arena = invocation->arena;
  wr_error error;
  size_t untested = 0;
  WR_FOREACH(operand, &invocation->operands) {
    wr_crash_files found = {.takes_all = true};
    if (!wr_crash_files_collect(arena, *operand, settings->triage.folder, &found, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
    WR_FOREACH(path, &found.files) {
      if (add_seeds_of_file(invocation, settings, *path, &error)) continue;
      if (!wr_folder_exists(*operand))
        wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
      fprintf(stderr, "wringer: skipped %s\n", wr_string_printable(arena, error.message));
      untested += is_meant_as_shader(arena, *path);
    }
  }
  return untested;
}

static void print_json(const wr_campaign_result *result, wr_store_entries findings,
                       const wr_patch *patch) {
  cJSON *root = cJSON_CreateObject();
  cJSON_AddNumberToObject(root, "runs", (double)result->runs);
  cJSON_AddNumberToObject(root, "known", (double)result->known);
  cJSON_AddNumberToObject(root, "queued", (double)result->waiting);
  cJSON_AddNumberToObject(root, "triage_seconds", result->triage_seconds);
  wr_summary_add_json(root, findings);
  if (patch) wr_cli_patch_add_json(root, patch);
  wr_json_print(root);
}

static void print_summary(const char *folder, const wr_campaign_result *result,
                          wr_store_entries findings, const wr_patch *patch) {
  if (patch) wr_cli_patch_print(patch, result->runs);
  wr_summary_print(stdout, folder, findings, false);
  if (result->known) printf("%zu more cases showed known bugs.\n", result->known);
  if (result->waiting)
    printf("%zu cases wait in the queue; the next campaign on %s takes them up.\n", result->waiting,
           folder);
}

static wr_campaign_result hunt(const wr_invocation *invocation,
                               const wr_campaign_settings *settings, bool only_new) {
  wr_campaign_result prepared = {0}, result;
  wr_error error;
  wr_campaign_prepare(settings, &prepared);
  if (!wr_campaign_run(settings, &result, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  wr_campaign_drain(settings, only_new, &result);
  if (prepared.own_errors) result.own_error = prepared.own_error;
  result.own_errors += prepared.own_errors;
  return result;
}

// It says why, where that is not 0.
static wr_exit_status status_without_findings(const char *folder, const wr_campaign_result *result,
                                              size_t untested_seeds, const wr_patch *patch) {
  if (result->own_errors) {
    fprintf(stderr, "wringer: %zu errors of its own: %s\n", result->own_errors,
            result->own_error.message);
    return WR_EXIT_INTERNAL;
  }
  if (untested_seeds) {
    fprintf(stderr, "wringer: %zu of the seeds could not be tested\n", untested_seeds);
    return WR_EXIT_BAD_INPUT;
  }
  bool has_tested = wr_campaign_tested_count(folder);
  if (!has_tested) fputs("wringer: nothing was tested: the tools took none of the cases\n", stderr);
  if (has_tested && patch && !wr_cli_patch_was_reached(patch)) {
    fputs("wringer: the patch was not tested: no case reached it\n", stderr);
    return WR_EXIT_INCONCLUSIVE;
  }
  return has_tested && !result->waiting ? WR_EXIT_OK : WR_EXIT_INCONCLUSIVE;
}

static wr_exit_status run(const wr_invocation *invocation) {
  bool only_new = wr_cli_fails_only_on_new(invocation);
  wr_campaign_settings settings = read_settings(invocation);
  const char *folder = settings.triage.folder;
  wr_cli_check_temporary_folder(invocation);
  const wr_patch *patch = wr_cli_patch_start(invocation, &settings);
  size_t untested_seeds = add_seeds(invocation, &settings);
  wr_toolchain toolchain = wr_worker_toolchain(&settings.triage.worker);
  fprintf(stderr, "Fuzzing %s: target %s, %s, %u job%s, seed %" PRIu64 ". Ctrl-C stops.\n",
          *settings.compiler ? settings.compiler
                             : wr_toolchain_version(invocation->arena, &toolchain),
          settings.target, settings.engine->name, settings.jobs, settings.jobs == 1 ? "" : "s",
          settings.seed);
  struct sigaction action = {.sa_handler = count_interruption, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);

  wr_campaign_result result = hunt(invocation, &settings, only_new);
  wr_error error;
  wr_store_entries findings = wr_store_list(invocation->arena, folder);
  if (wr_flag_given(invocation, "--json"))
    print_json(&result, findings, patch);
  else
    print_summary(folder, &result, findings, patch);
  if (wr_reporting_write(folder, &error))
    fprintf(stderr, "The overview is in %s.\n",
            wr_path_join(invocation->arena, folder, "report.html"));
  else
    fprintf(stderr, "wringer: %s\n", error.message);
  wr_exit_status otherwise = status_without_findings(folder, &result, untested_seeds, patch);
  return wr_campaign_has_failed(&settings.triage, only_new) ? WR_EXIT_FINDING : otherwise;
}

static const wr_flag FLAGS[] = {
    {"--out", "DIR", "the campaign's folder; an old one is continued"},
    {"--target", "NAME", "one target, or all (the default): a wrong name lists them", target_names},
    {"--engine", "NAME", "libfuzzer (the default) or afl", engine_names},
    {"--time", "SECONDS", "stop fuzzing after that long"},
    {"--runs", "N", "stop after about N cases; with --jobs 1 the result repeats"},
    {"--jobs", "N", "cores to use, for fuzzing and reducing together (all)"},
    {"--seed", "N", "for the random choices (a new one each time)"},
    {"--passes", "\"FLAGS\"", "aim the campaign at these passes of spirv-opt"},
    {"--patch", "FILE", "steer towards this diff, which the tools have and the --baseline lacks"},
    {"--checkout", "DIR", "the source with that diff in it, for its flags and tests (.)"},
    WR_FLAG_FAIL_ON,
    {"--twice", NULL, "also demand the same output from two runs of the optimiser"},
    {"--device", "[NAME]", "the Vulkan device that confirms miscompiles (any)"},
    {0},
};

const wr_subcommand wr_subcommand_fuzz = {
    .name = "fuzz",
    .usage = "--out DIR [--time SECONDS] [--target NAME] [SEED_FILE_OR_DIR...]",
    .summary = "hunt for bugs, and reduce and report them",
    .description =
        "Generates and mutates shaders until --time or --runs is up, or until Ctrl-C. Each bug is\n"
        "reduced, confirmed and written to DIR/findings once. A second Ctrl-C skips the last\n"
        "reductions; they stay queued in DIR.",
    .examples = "--time 600 --out hunt\n"
                "--passes --loop-unroll --time 300 --out unroll shaders",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_TESTING,
    .most_operands = SIZE_MAX,
    .run = run,
};
