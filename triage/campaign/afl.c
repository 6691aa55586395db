#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/spirv/profile.h"
#include "core/tools/installation.h"
#include "core/tools/passes/flags.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/harness/aim.h"
#include "fuzzers/harness/decode.h"
#include "fuzzers/harness/environment.h"
#include "mutators/afl/plugin.h"
#include "triage/campaign/engine.h"

enum { SHARE_PER_SEED = 5 };

// What the campaign tells the harness.
static const char *setting(wr_arena *arena, const wr_command *command, const char *name) {
  const char *prefix = wr_arena_format(arena, "%s=", name);
  WR_FOREACH(entry, &command->environment) {
    if (wr_string_starts_with(*entry, prefix)) return *entry + strlen(prefix);
  }
  return "";
}

static const char *seed_folder(wr_arena *arena, const wr_engine_job *job) {
  return wr_arena_format(arena, "%s/seeds%u", job->workspace, job->index);
}

// afl-fuzz gives up if a seed goes away while it starts, as a file of the corpus may.
static void link_corpus(wr_arena *arena, const wr_engine_job *job, const char *seeds) {
  WR_FOREACH(path, &job->corpus) {
    WR_SCOPED_ARENA(scratch);
    const char *seed = wr_path_join(arena, seeds, wr_path_name(*path));
    wr_bytes bytes;
    if (link(*path, seed) && wr_file_read(&scratch, *path, &bytes, NULL))
      wr_file_write(seed, bytes, NULL);
  }
}

// AFL++ cannot start from nothing.
static bool add_seeds(wr_arena *arena, const wr_engine_job *job, size_t chosen,
                      const wr_mutation_settings *settings, wr_error *error) {
  const char *seeds = seed_folder(arena, job);
  wr_folder_remove(seeds);
  if (!wr_folder_create(seeds, error)) return false;
  link_corpus(arena, job, seeds);
  for (size_t i = 0; i < wr_fuzz_target_count; i++) {
    if (chosen < wr_fuzz_target_count && i != chosen) continue;
    wr_random random = wr_random_from_seed(job->seed + i);
    for (unsigned count = 0; count <= wr_fuzz_targets[i]->share / SHARE_PER_SEED; count++) {
      const wr_case *seed = wr_target_generate(arena, &random, wr_fuzz_targets[i], settings);
      const char *path = wr_arena_format(arena, "%s/%s%u", seeds, wr_fuzz_targets[i]->name, count);
      if (!wr_file_write(path, wr_case_encode(arena, seed), error)) return false;
    }
  }
  return true;
}

// Gives the target's index, or the count of targets for all of them.
static bool read_aim(wr_arena *arena, const wr_command *command, size_t *target,
                     wr_mutation_settings *settings, wr_error *error) {
  const char *prefix = setting(arena, command, WR_ENV_TOOLCHAIN);
  const char *compiler_name = setting(arena, command, WR_ENV_COMPILER);
  settings->known_passes =
      wr_pass_flags_known(arena, &(wr_toolchain){.prefix = *prefix ? prefix : NULL});
  *target = wr_fuzz_target_find(setting(arena, command, WR_ENV_TARGET));
  if (*compiler_name && !wr_aim_at_compiler(arena, compiler_name, settings, target, error))
    return false;
  return wr_pass_flags_parse(arena, setting(arena, command, WR_ENV_PASSES), &settings->aimed_passes,
                             error);
}

static const char *mix_of(wr_arena *arena, size_t chosen) {
  wr_text mix = {.arena = arena};
  for (size_t i = 0; i < wr_fuzz_target_count; i++) {
    const wr_fuzz_target *target = wr_fuzz_targets[i];
    if (chosen == wr_fuzz_target_count || i == chosen)
      wr_text_format(&mix, "%d:%d:%u ", target->task, target->language, target->share);
  }
  return wr_text_string(&mix);
}

static bool set_up_plugin(wr_arena *arena, const wr_engine_job *job, wr_command *command,
                          const char *plugin, wr_error *error) {
  size_t target;
  wr_mutation_settings settings = {.size_limit = WR_LARGEST_FUZZED_CASE};
  if (!read_aim(arena, command, &target, &settings, error)) return false;
  const char *recipe = target < wr_fuzz_target_count ? wr_fuzz_targets[target]->recipe : NULL;
  const char *only = settings.opencl_only    ? "opencl"
                     : settings.kernel_only  ? "kernel"
                     : settings.compute_only ? "compute"
                                             : "";
  wr_strings added = WR_STRINGS(
      wr_arena_format(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s", plugin), "AFL_CUSTOM_MUTATOR_ONLY=1",
      wr_arena_format(arena, WR_ENV_KNOWN_PASSES "=%s",
                      wr_pass_flags_print(arena, settings.known_passes)),
      wr_arena_format(arena, WR_ENV_FIXED_PASSES "=%s", recipe ? recipe : ""),
      wr_arena_format(arena, WR_ENV_MIX "=%s", mix_of(arena, target)),
      wr_arena_format(arena, WR_ENV_ONLY "=%s", only),
      wr_arena_format(arena, WR_ENV_HLSL "=%s", settings.hlsl_profile ? settings.hlsl_profile : ""),
      // An empty line stands for a compiler that states nothing.
      wr_arena_format(arena, WR_ENV_PROFILE "=%s%s", wr_profile_print(arena, settings.profile),
                      settings.profile ? "\n" : ""),
      wr_arena_format(arena, WR_ENV_PASS_WEIGHTS "=%s", setting(arena, command, WR_ENV_BOARD)),
      "AFL_NO_UI=1", "AFL_FAST_CAL=1", "AFL_SYNC_TIME=1", "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1",
      "AFL_FORKSRV_INIT_TMOUT=60000",
      // The worker catches crashes, so it does not matter where the kernel sends core dumps.
      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
      // afl-fuzz demands the first two, and its defaults would keep signals from the sanitizer.
      "ASAN_OPTIONS=abort_on_error=1:symbolize=0:detect_leaks=0");
  WR_APPEND(arena, &command->environment, added.items, added.count);
  return add_seeds(arena, job, target, &settings, error);
}

static bool prepare(wr_arena *arena, const wr_engine_job *job, wr_command *command,
                    wr_error *error) {
  const char *program = wr_installation_find(arena, "wringer-afl");
  const char *plugin = wr_installation_find(arena, "wringer-afl-mutator.so");
  if (!program || !plugin)
    return WR_FAIL(error, "wringer-afl or its plug-in is missing from this installation");
  if (!wr_process_find_program(arena, "afl-fuzz"))
    return WR_FAIL(error, "--engine afl needs afl-fuzz on PATH: install the package afl++");
  const char *shared = wr_path_join(arena, job->workspace, "afl");
  const char *name = wr_arena_format(arena, "job%u", job->index);
  // All that an earlier run found is in the corpus.
  wr_folder_remove(wr_path_join(arena, shared, name));
  wr_strings arguments = WR_STRINGS("afl-fuzz", "-i", seed_folder(arena, job), "-o", shared, "-S",
                                    name, "-s", wr_arena_format(arena, "%" PRIu32, job->seed), "-G",
                                    wr_arena_format(arena, "%d", WR_LARGEST_FUZZED_CASE),
                                    // The worker has a time limit of its own.
                                    "-t", "600000");
  WR_APPEND(arena, &command->arguments, arguments.items, arguments.count);
  if (job->runs)
    WR_PUSH(arena, &command->arguments, wr_arena_format(arena, "-E%" PRIu64, job->runs));
  WR_PUSH(arena, &command->arguments, "--");
  WR_PUSH(arena, &command->arguments, program);
  return set_up_plugin(arena, job, command, plugin, error);
}

const wr_engine wr_engine_afl = {"afl", prepare, SIGINT};
