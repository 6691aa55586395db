#include "fuzzers/harness/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/hlsl/profile.h"
#include "core/tools/passes/flags.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/harness/aim.h"
#include "fuzzers/harness/campaign_member.h"
#include "fuzzers/harness/corpus.h"
#include "fuzzers/harness/decode.h"
#include "fuzzers/harness/environment.h"
#include "fuzzers/harness/known_causes.h"
#include "fuzzers/harness/risky_words.h"
#include "fuzzers/harness/schedule.h"
#include "fuzzers/harness/standalone.h"
#include "mutators/mutate.h"

#define PROGRAM_PREFIX "wringer-fuzz-"

enum { MICROSECONDS_PER_PAUSE = 20000, CLUSTERFUZZ_SECONDS = 25 };
// OSS-Fuzz checks a build by fuzzing it from nothing, for four runs of libFuzzer or from a word or
// two for other engines. No tool runs on such a start, so no bug in one can fail the check.
enum { SHORTEST_CASE = 8, IDLE_RUNS = 8 };

struct wr_harness {
  wr_arena arena;
  size_t target; // When all run, the one that decodes raw bytes.
  bool runs_all, repeatable, run_twice;
  const char *compiler; // NULL for the toolchain.
  wr_strings options;
  wr_mutation_settings mutation;
  wr_schedule schedule;
  wr_standalone *standalone;  // NULL in a campaign.
  wr_campaign_member *member; // NULL outside a campaign, as are the next three.
  const wr_board *board;
  wr_corpus *corpus;
  const char *pause_path;
  wr_guide *guide; // NULL unless the campaign is on a patch.
  double seconds;
  size_t runs;
  uint64_t dead_end;  // The hash of the last case that failed.
  uint64_t last_made; // Of the last one that was generated or mutated.
};

// Fresh cases find more new keys than mutants do, but only mutants build on an edge just reached.
static unsigned percent_generated(void) { return wr_counters_edge_count() ? 35 : 50; }

static const char *setting(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value && *value ? value : otherwise;
}

static bool choose_target(wr_harness *harness, const char *program, wr_error *error) {
  const char *name = wr_path_name(program);
  name = setting(WR_ENV_TARGET, wr_string_starts_with(name, PROGRAM_PREFIX)
                                    ? name + strlen(PROGRAM_PREFIX)
                                    : WR_ALL_TARGETS);
  harness->runs_all = !strcmp(name, WR_ALL_TARGETS);
  harness->target = harness->runs_all ? 0 : wr_fuzz_target_find(name);
  return harness->target < wr_fuzz_target_count || WR_FAIL(error, "there is no target '%s'", name);
}

static bool choose_compiler(wr_harness *harness, wr_error *error) {
  harness->compiler = setting(WR_ENV_COMPILER, NULL);
  if (!harness->compiler) return true;
  harness->runs_all = false;
  return wr_aim_at_compiler(&harness->arena, harness->compiler, &harness->mutation,
                            &harness->target, error);
}

static bool often_fails(const void *history, const char *source) {
  const wr_harness *harness = history;
  return wr_has_risky_word(harness->board, harness->compiler, source);
}

// The board's name stands for the toolchain.
static uint64_t corpus_setup(const wr_harness *harness) {
  WR_SCOPED_ARENA(arena);
  return wr_hash_string(wr_arena_format(
      &arena, "%s %s %s %d", wr_path_name(setting(WR_ENV_BOARD, "")), setting(WR_ENV_COMPILER, ""),
      setting(WR_ENV_OPTIONS, ""), wr_counters_edge_count() && !harness->repeatable));
}

static bool follow_patch(wr_harness *harness, const wr_worker_settings *worker, wr_sampler sampler,
                         wr_error *error) {
  wr_patch_settings settings = {setting(WR_ENV_PATCH, ""),
                                setting(WR_ENV_CHECKOUT, "."),
                                setting(WR_ENV_CAMPAIGN, ""),
                                {.prefix = worker->toolchain_prefix},
                                setting(WR_ENV_TARGET, WR_ALL_TARGETS),
                                harness->mutation.aimed_passes};
  const wr_patch *patch = wr_patch_open(&harness->arena, &settings, false, error);
  if (!patch) return false;
  harness->guide = wr_guide_create(&harness->arena, patch, worker, sampler, error);
  wr_campaign_member_follow(harness->member, harness->guide);
  return harness->guide;
}

static bool join_campaign(wr_harness *harness, const wr_worker_settings *worker, wr_error *error) {
  wr_board *board = wr_board_open(setting(WR_ENV_BOARD, ""), error);
  if (!board) return false;
  wr_sampler sampler = {setting(WR_ENV_CAMPAIGN, ""), board, harness->repeatable,
                        setting(WR_ENV_BASELINE, NULL)};
  harness->member = wr_campaign_member_create(&harness->arena, sampler, worker, error);
  if (!harness->member) return false;
  harness->board = board;
  harness->mutation.pass_weights = board->pass_weights;
  harness->pause_path = setting(WR_ENV_PAUSE, NULL);
  // Taking in other processes' cases would make the results depend on timing.
  harness->corpus = wr_corpus_open(&harness->arena,
                                   wr_path_join(&harness->arena, sampler.folder, WR_CORPUS_FOLDER),
                                   corpus_setup(harness), !harness->repeatable);
  return !setting(WR_ENV_PATCH, NULL) || follow_patch(harness, worker, sampler, error);
}

// ClusterFuzz lets a project set no variables, but keeps the files that lie beside a target.
static bool stand_alone(wr_harness *harness, wr_error *error) {
  wr_arena *arena = &harness->arena;
  const char *beside = wr_path_join(arena, wr_process_own_folder(arena), "wringer.suppressions");
  const char *suppressions = setting(WR_ENV_SUPPRESSIONS, wr_file_exists(beside) ? beside : NULL);
  wr_standalone_settings settings = {
      suppressions, setting(WR_ENV_RECORD, NULL),
      wr_path_join(arena, wr_process_own_folder(arena), WR_KNOWN_FOLDER), harness->seconds};
  harness->standalone = wr_standalone_create(arena, settings, error);
  if (!harness->standalone) return false;
  harness->mutation.pass_weights = wr_standalone_pass_weights(harness->standalone);
  return true;
}

static bool configure(wr_harness *harness, const char *program, wr_error *error) {
  wr_arena *arena = &harness->arena;
  wr_worker_settings worker = {setting(WR_ENV_TOOLCHAIN, NULL),
                               strtod(setting(WR_ENV_TIMEOUT, "0"), NULL),
                               (unsigned)strtoul(setting(WR_ENV_MEMORY_LIMIT, "0"), NULL, 10)};
  wr_toolchain toolchain = {.prefix = worker.toolchain_prefix};
  harness->repeatable = setting(WR_ENV_REPEATABLE, NULL) || !setting(WR_ENV_CAMPAIGN, NULL);
  harness->run_twice = setting(WR_ENV_TWICE, NULL);
  harness->mutation.known_passes = wr_pass_flags_known(arena, &toolchain);
  return choose_target(harness, program, error) && choose_compiler(harness, error) &&
         wr_pass_flags_parse(arena, setting(WR_ENV_OPTIONS, ""), &harness->options, error) &&
         wr_pass_flags_parse(arena, setting(WR_ENV_PASSES, ""), &harness->mutation.aimed_passes,
                             error) &&
         wr_pass_flags_check(&toolchain, harness->mutation.aimed_passes, error) &&
         (setting(WR_ENV_CAMPAIGN, NULL) ? join_campaign(harness, &worker, error)
                                         : stand_alone(harness, error));
}

wr_harness *wr_harness_create(const char *program, double seconds) {
  wr_arena arena = {0};
  wr_harness *harness = WR_NEW(&arena, wr_harness);
  harness->arena = arena;
  harness->seconds = seconds > 0 ? seconds : CLUSTERFUZZ_SECONDS;
  wr_error error;
  if (configure(harness, program, &error)) return harness;
  fprintf(stderr, "%s: %s\n", program, error.message);
  _Exit(WR_EXIT_BAD_INPUT);
}

static wr_case *decode(wr_arena *arena, const wr_harness *harness, wr_bytes bytes) {
  // The weights change as a campaign goes on, and the same bytes must stay the same case.
  wr_mutation_settings fixed = harness->mutation;
  fixed.pass_weights = NULL;
  return wr_target_decode(arena, wr_fuzz_targets[harness->target], &fixed, bytes);
}

static void apply_settings(wr_arena *arena, const wr_harness *harness, wr_case *test_case) {
  test_case->run_twice |= harness->run_twice;
  WR_FOREACH(option, &harness->options) wr_case_add_option(arena, test_case, *option);
  if (!harness->compiler) return;
  test_case->compiler = (char *)harness->compiler;
  wr_hlsl_state_profile(arena, test_case, harness->mutation.hlsl_profile);
  if (!harness->mutation.aimed_passes.count) test_case->n_passes = 0;
}

// ClusterFuzz's pruning offers each target the corpora of the others, with their bugs and their
// cost. And a file that anybody may have written must not name a command to run.
static bool is_own(const wr_harness *harness, const wr_case *test_case) {
  if (harness->runs_all || harness->compiler) return true;
  const wr_fuzz_target *own = wr_fuzz_targets[harness->target];
  if (*test_case->compiler || test_case->task != own->task) return false;
  if (own->task != WR_TASK(OPTIMIZE)) return true;
  return test_case->language == own->language &&
         (!own->recipe || wr_fuzz_target_of(test_case) == harness->target);
}

// NULL for bytes that the target ignores.
static wr_case *case_to_run(wr_arena *arena, const wr_harness *harness, wr_bytes bytes) {
  if (harness->standalone && bytes.size < SHORTEST_CASE) return NULL;
  wr_case *test_case = decode(arena, harness, bytes);
  if (harness->standalone && !is_own(harness, test_case)) return NULL;
  apply_settings(arena, harness, test_case);
  return test_case;
}

static double run_in_campaign(wr_harness *harness, const wr_case *test_case, wr_bytes bytes) {
  double yield = wr_campaign_member_run(harness->member, test_case,
                                        wr_hash_bytes(bytes) == harness->last_made);
  const wr_counter_list *counters = wr_campaign_member_counters(harness->member);
  if (!counters)
    harness->dead_end = wr_hash_bytes(bytes);
  else if (bytes.size > 1)
    wr_corpus_offer(harness->corpus, bytes, counters);
  return yield;
}

void wr_harness_run(wr_harness *harness, wr_bytes bytes) {
  while (harness->pause_path && wr_file_exists(harness->pause_path)) usleep(MICROSECONDS_PER_PAUSE);
  WR_SCOPED_ARENA(arena);
  harness->runs++;
  // ClusterFuzz runs a test case a hundred times to reproduce it, and passing over one is slow.
  bool is_settled = harness->standalone && wr_hash_bytes(bytes) == harness->dead_end;
  wr_case *test_case = is_settled ? NULL : case_to_run(&arena, harness, bytes);
  // libFuzzer gives up at the start if no input sets a counter.
  if (!test_case) {
    wr_counters_set_feature(0);
    return;
  }
  double start = wr_clock_seconds();
  double yield = 0;
  if (harness->member)
    yield = run_in_campaign(harness, test_case, bytes);
  else if (!wr_standalone_run(harness->standalone, test_case))
    harness->dead_end = wr_hash_bytes(bytes);
  wr_counters_set_feature(0);
  double milliseconds = harness->repeatable ? 1 : (wr_clock_seconds() - start) * 1000;
  wr_schedule_record(&harness->schedule, wr_fuzz_target_of(test_case), milliseconds, yield);
}

static wr_bytes vary(wr_arena *arena, wr_harness *harness, const wr_case *original,
                     const wr_case *donor, size_t size_limit, uint64_t seed) {
  wr_random random = wr_random_from_seed(seed);
  wr_mutation_settings settings = harness->mutation;
  settings.size_limit = size_limit;
  settings.often_fails = harness->board ? often_fails : NULL;
  settings.history = harness;
  size_t own = original ? wr_fuzz_target_of(original) : harness->target;
  size_t chosen = harness->runs_all ? wr_schedule_choose(&harness->schedule, own) : harness->target;
  const wr_fuzz_target *target = wr_fuzz_targets[chosen];
  bool suits = original && target->task == wr_fuzz_targets[own]->task &&
               target->language == wr_fuzz_targets[own]->language;

  wr_case *result = NULL;
  if (harness->guide)
    result = wr_guide_make(arena, harness->guide, &random, &settings);
  else if (!suits || wr_random_percent(&random, percent_generated()))
    result = wr_target_generate(arena, &random, target, &settings);
  else if (donor && donor->language == original->language)
    result = wr_cross_cases(arena, &random, &settings, original, donor);
  else
    result = wr_mutate_case(arena, &random, &settings, original);
  if (!harness->guide) wr_target_conform(arena, target, result);
  wr_bytes encoded = wr_case_encode(arena, result);
  harness->last_made = wr_hash_bytes(encoded);
  return encoded.size <= size_limit ? encoded : (wr_bytes){0};
}

// An engine with an empty corpus starts from a byte or none, which would always be the same case.
// And it goes on mutating a case that has just failed, whose mutants mostly show the same bug.
static const wr_case *parent_of(wr_arena *arena, const wr_harness *harness, wr_bytes bytes) {
  bool is_barren = bytes.size <= 1 || wr_hash_bytes(bytes) == harness->dead_end;
  return is_barren ? NULL : decode(arena, harness, bytes);
}

static bool is_idling(const wr_harness *harness, wr_bytes bytes) {
  return harness->standalone && harness->runs < IDLE_RUNS && bytes.size < SHORTEST_CASE;
}

// The user's seeds go first, so that sequels do not use up a short campaign's runs.
static wr_bytes next_in_campaign(wr_arena *arena, wr_harness *harness, size_t size_limit) {
  wr_bytes stored = wr_corpus_next(arena, harness->corpus, size_limit);
  if (stored.size) return stored;
  wr_bytes sequel = wr_campaign_member_take_sequel(arena, harness->member);
  if (!sequel.size || sequel.size > size_limit) return (wr_bytes){0};
  harness->last_made = wr_hash_bytes(sequel);
  return sequel;
}

wr_bytes wr_harness_next_import(wr_arena *arena, wr_harness *harness, size_t size_limit) {
  if (harness->member) return next_in_campaign(arena, harness, size_limit);
  wr_bytes unfinished = wr_standalone_next(arena, harness->standalone);
  if (unfinished.size) harness->dead_end = 0;
  return unfinished.size <= size_limit ? unfinished : (wr_bytes){0};
}

wr_bytes wr_harness_mutate(wr_arena *arena, wr_harness *harness, wr_bytes bytes, size_t size_limit,
                           uint64_t seed) {
  wr_bytes imported = wr_harness_next_import(arena, harness, size_limit);
  if (imported.size) return imported;
  if (is_idling(harness, bytes)) return wr_string_as_bytes("\n");
  return vary(arena, harness, parent_of(arena, harness, bytes), NULL, size_limit, seed);
}

wr_bytes wr_harness_cross(wr_arena *arena, wr_harness *harness, wr_bytes receiver, wr_bytes donor,
                          size_t size_limit, uint64_t seed) {
  wr_bytes imported = wr_harness_next_import(arena, harness, size_limit);
  if (imported.size) return imported;
  if (is_idling(harness, receiver)) return wr_string_as_bytes("\n");
  const wr_case *original = parent_of(arena, harness, receiver);
  return vary(arena, harness, original, parent_of(arena, harness, donor), size_limit, seed);
}

wr_bytes wr_harness_minimize(wr_arena *arena, wr_harness *harness, wr_bytes bytes,
                             size_t size_limit) {
  const wr_case *original = case_to_run(arena, harness, bytes);
  if (!original || !harness->standalone) return (wr_bytes){0};
  bool keeps_passes = wr_fuzz_targets[harness->target]->recipe;
  const wr_case *reduced =
      wr_standalone_minimize(arena, harness->standalone, original, keeps_passes);
  wr_bytes encoded = reduced ? wr_case_encode(arena, reduced) : (wr_bytes){0};
  return encoded.size <= size_limit ? encoded : (wr_bytes){0};
}
