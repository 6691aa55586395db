#include "triage/campaign/proving.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/process.h"
#include "core/tools/passes/passes.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/harness/environment.h"
#include "fuzzers/harness/sampling.h"
#include "fuzzers/patch/patch.h"
#include "mutators/mutate.h"
#include "triage/causes/cause.h"

enum {
  CASES_IN_A_BATCH = 100,
  RUNS_FOR_A_BATCH = 10000,
  LARGEST_CASE = 3000, // Bytes.
  MOST_MUTATIONS = 3,
  EFFORT_FOR_A_CASE = 400000,
  STEP_LIMIT = 100000,
  STATUS_OF_YIELD = 100, // A batch that has queued a case with no known cause exits with it.
};
// Of the campaign's time. A batch with a yield doubles the share, and one without lowers it.
static const double FIRST_SHARE = 0.08, LEAST_SHARE = 0.04, GREATEST_SHARE = 0.25, DECAY = 0.95;

struct wr_proving {
  const wr_campaign_settings *settings;
  wr_board *board;
  bool has_work;
  const char *recipe;
  wr_strings known_passes;
  uint64_t seed, batch_count;
  pid_t process; // 0 between batches.
  double share, start, last_job_seconds, seconds_owed;
};

wr_proving *wr_proving_create(wr_arena *arena, const wr_campaign_settings *settings,
                              wr_board *board) {
  size_t index = wr_fuzz_target_find(settings->target);
  const wr_fuzz_target *target = index < wr_fuzz_target_count ? wr_fuzz_targets[index] : NULL;
  wr_proving *proving = WR_NEW(arena, wr_proving);
  *proving = (wr_proving){settings,
                          board,
                          settings->triage.worker.effort.prover && !*settings->compiler &&
                              (!target || (target->task == WR_TASK(OPTIMIZE) &&
                                           target->language == WR_LANGUAGE(SPIRV))),
                          target ? target->recipe : NULL,
                          .seed = wr_hash_combine(settings->seed, board->runs),
                          .share = FIRST_SHARE};
  wr_toolchain toolchain = wr_worker_toolchain(&settings->triage.worker);
  if (proving->has_work) proving->known_passes = wr_pass_flags_known(arena, &toolchain);
  return proving;
}

// Folding rules and loop bounds are where a pass is right for all but a few values.
static const char *choose_aim(const wr_proving *proving, wr_random *random) {
  unsigned trait = wr_random_percent(random, 70) ? WR_PASS_FOLDS : WR_PASS_RESHAPES_LOOPS, seen = 0;
  const char *chosen = "-O";
  WR_FOREACH(flag, &proving->known_passes) {
    const wr_pass *pass = wr_pass_find(*flag);
    if (pass && pass->traits == trait && !pass->arguments && !wr_random_below(random, ++seen))
      chosen = *flag;
  }
  return chosen;
}

// Mutations bring in the other signedness, and constants at the edges.
static wr_case *make_case(wr_arena *arena, const wr_proving *proving, wr_random *random) {
  const wr_campaign_settings *settings = proving->settings;
  wr_strings aim = WR_STRINGS(choose_aim(proving, random));
  wr_mutation_settings mutation = {proving->known_passes,
                                   settings->aimed_passes.count ? settings->aimed_passes : aim,
                                   .size_limit = LARGEST_CASE};
  wr_case *test_case =
      wr_generate_case(arena, random, &mutation, WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
  for (uint32_t count = wr_random_below(random, MOST_MUTATIONS + 1); count; count--)
    test_case = wr_mutate_case(arena, random, &mutation, test_case);
  test_case->n_inputs = 0;
  if (proving->recipe) wr_case_set_passes(test_case, WR_STRINGS(proving->recipe));
  WR_FOREACH(option, &settings->tool_options) wr_case_add_option(arena, test_case, *option);
  return wr_case_clone(arena, test_case);
}

// Only where a patch changes the output can it have brought a bug in. NULL if no such case waits.
static wr_case *take_changed_case(wr_arena *arena, const wr_proving *proving) {
  wr_strings paths = {0};
  wr_bytes bytes;
  wr_folder_list(arena,
                 wr_path_join(arena, proving->settings->triage.folder, WR_CHANGED_CASES_FOLDER),
                 &paths, NULL);
  if (!paths.count || !wr_file_read(arena, paths.items[0], &bytes, NULL)) return NULL;
  unlink(paths.items[0]);
  wr_case *test_case = wr_case_decode(arena, bytes, NULL);
  if (test_case) test_case->n_inputs = 0;
  return test_case;
}

// The first few of a key are queued, and ever fewer after them. Returns whether it may be new.
static bool queue_case(wr_arena *arena, const wr_proving *proving, const wr_case *test_case,
                       const wr_verdict *verdict) {
  const char *folder = proving->settings->triage.folder;
  uint64_t hit =
      ++*wr_board_hits(proving->board, wr_arena_format(arena, WR_BOARD_SERIES "%s, by the solver",
                                                       wr_verdict_key(arena, verdict)));
  if (hit & (hit - 1)) return false;
  wr_bytes encoded = wr_case_encode(arena, test_case);
  const char *queue = wr_path_join(arena, folder, WR_QUEUE_FOLDER);
  const char *path =
      wr_arena_format(arena, "%s/%ssolver-%016" PRIx64 ".case", queue,
                      hit == 1 ? WR_FIRST_SAMPLE : WR_LATER_SAMPLES, wr_hash_bytes(encoded));
  return wr_folder_create(queue, NULL) && wr_file_write(path, encoded, NULL) &&
         !wr_cause_may_be_stored(folder, verdict);
}

static bool try_case(const wr_proving *proving, wr_worker *worker, wr_random *random) {
  WR_SCOPED_ARENA(arena);
  const wr_case *test_case = proving->settings->patch ? take_changed_case(&arena, proving)
                                                      : make_case(&arena, proving, random);
  if (!test_case) return false;
  const wr_verdict *verdict = wr_worker_judge(&arena, worker, test_case);
  if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) {
    proving->board->outcomes[WR_OUTCOME(INTERNAL_ERROR)]++;
    wr_sample_own_error(&(wr_sampler){proving->settings->triage.folder, proving->board}, test_case,
                        verdict->reason);
  }
  return verdict->witness && verdict->witness->from_solver && wr_verdict_is_finding(verdict) &&
         queue_case(&arena, proving, test_case, verdict);
}

static _Noreturn void run_batch(const wr_proving *proving) {
  setpgid(0, 0);
  wr_worker_settings settings = wr_worker_impatient(&proving->settings->triage.worker);
  settings.effort.is_quick = true;
  settings.effort.step_limit = STEP_LIMIT;
  settings.effort.prove_effort = WR_MIN(settings.effort.prove_effort, EFFORT_FOR_A_CASE);
  wr_worker *worker = wr_worker_create(&settings);
  wr_random random = wr_random_from_seed(wr_hash_combine(proving->seed, proving->batch_count));
  bool has_yield = false;
  for (int i = 0; i < CASES_IN_A_BATCH; i++) has_yield |= try_case(proving, worker, &random);
  wr_worker_destroy(worker);
  _exit(has_yield ? STATUS_OF_YIELD : 0);
}

static void collect(wr_proving *proving) {
  if (!proving->process || !wr_process_has_ended(proving->process)) return;
  int status = wr_process_stop(proving->process);
  bool has_yield = WIFEXITED(status) && WEXITSTATUS(status) == STATUS_OF_YIELD;
  proving->share = has_yield ? WR_MIN(2 * proving->share, GREATEST_SHARE)
                             : WR_MAX(DECAY * proving->share, LEAST_SHARE);
  proving->seconds_owed -= wr_clock_seconds() - proving->start;
  proving->process = 0;
}

static size_t start_if(wr_proving *proving, bool is_due) {
  if (is_due && proving->has_work && !proving->process) {
    proving->start = wr_clock_seconds();
    proving->batch_count++;
    pid_t process = wr_process_fork();
    if (process == 0) run_batch(proving);
    proving->process = WR_MAX(process, 0);
  }
  return proving->process != 0;
}

// The engines find the shallow bugs far sooner, so a short campaign is all theirs.
size_t wr_proving_tend(wr_proving *proving, double job_seconds, bool may_start) {
  collect(proving);
  proving->seconds_owed += proving->share * (job_seconds - proving->last_job_seconds);
  proving->last_job_seconds = job_seconds;
  return start_if(proving, may_start && proving->seconds_owed >= 1);
}

size_t wr_proving_tend_by_runs(wr_proving *proving, uint64_t runs) {
  collect(proving);
  return start_if(proving, proving->batch_count < runs / RUNS_FOR_A_BATCH);
}

void wr_proving_stop(wr_proving *proving) {
  if (proving->process) wr_process_stop(proving->process);
  proving->process = 0;
}
