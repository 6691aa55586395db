#include "fuzzers/patch/guide.h"

#include <inttypes.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "fuzzers/harness/feedback.h"
#include "fuzzers/patch/comparison.h"
#include "fuzzers/patch/linked_baseline.h"
#include "fuzzers/patch/origin.h"
#include "fuzzers/patch/steering.h"

enum { COST_OF_DEATH = 4, COST_OF_OLD_BUG = 10, COST_OF_RUNAWAY = 200 };

struct wr_guide {
  wr_steering *steering;
  wr_comparer *comparer;
  wr_worker *baseline;
  wr_worker *linked_baseline; // NULL if there is none.
  wr_worker *programs;        // The patched tools' own; NULL if those are what is tested.
  wr_sampler sampler;
  bool is_compared, is_unchanged;
  wr_experience experience; // Of the case that is being judged.
};

static wr_worker *worker_for(wr_worker_settings settings, const char *prefix) {
  settings.toolchain_prefix = prefix;
  return wr_worker_create(&settings);
}

wr_guide *wr_guide_create(wr_arena *arena, const wr_patch *patch, const wr_worker_settings *tested,
                          wr_sampler sampler, wr_error *error) {
  const char *baseline = sampler.baseline ? sampler.baseline : "";
  wr_worker_settings quick = *tested;
  quick.effort = wr_feedback_effort();
  wr_guide *guide = WR_NEW(arena, wr_guide);
  *guide = (wr_guide){wr_steering_create(arena, patch),
                      wr_comparer_create(arena, tested, baseline, error),
                      worker_for(quick, baseline), .sampler = sampler};
  const wr_tool *linked = wr_linked_baseline_open(arena, baseline);
  if (linked) guide->linked_baseline = wr_linked_baseline_worker(linked, quick);
  if (!tested->toolchain_prefix)
    guide->programs = worker_for(quick, wr_toolchain_prefix(&(wr_toolchain){0}));
  return guide->comparer ? guide : NULL;
}

wr_case *wr_guide_make(wr_arena *arena, wr_guide *guide, wr_random *random,
                       const wr_mutation_settings *settings) {
  return wr_steering_make(arena, guide->steering, random, settings);
}

bool wr_guide_admits(wr_guide *guide, const wr_case *test_case, bool is_own) {
  wr_experience *experience = &guide->experience;
  *experience = (wr_experience){test_case, .is_own = is_own, .cost = 1};
  guide->is_compared =
      test_case->task == WR_TASK(OPTIMIZE) && test_case->language == WR_LANGUAGE(SPIRV);
  guide->is_unchanged = false;
  if (!guide->is_compared) return true;
  double start = wr_clock_seconds();
  wr_comparison comparison = wr_comparer_run(guide->comparer, test_case);
  experience->counters = comparison.counters;
  experience->differs = comparison.differs && !comparison.wavers;
  experience->kind = comparison.kind;
  guide->is_unchanged = !comparison.differs;
  experience->cost += comparison.ran_away ? COST_OF_RUNAWAY : comparison.died * COST_OF_DEATH;
  if (comparison.differs) return true;
  // An old crash is no use as a parent, and to judge it takes long.
  if (!comparison.died && (test_case->run_twice || wr_steering_wants(guide->steering, experience)))
    return true;
  (comparison.died ? wr_steering_charge : wr_steering_learn)(guide->steering, experience);
  wr_board *board = guide->sampler.board;
  size_t target = wr_fuzz_target_of(test_case);
  board->runs++;
  board->tested += !comparison.died;
  board->targets[target].runs++;
  board->targets[target].microseconds += (uint64_t)((wr_clock_seconds() - start) * 1e6);
  return false;
}

// The solver may find the few values on which the new output is wrong.
static void keep_for_solver(const wr_guide *guide, const wr_case *test_case) {
  enum { LARGEST_MODULE = 3000, MOST_FILES = 100 };
  if (test_case->shader.len > LARGEST_MODULE) return;
  WR_SCOPED_ARENA(arena);
  wr_bytes encoded = wr_case_encode(&arena, test_case);
  const char *folder = wr_path_join(&arena, guide->sampler.folder, WR_CHANGED_CASES_FOLDER);
  const char *path =
      wr_arena_format(&arena, "%s/%" PRIu64, folder, wr_hash_bytes(encoded) % MOST_FILES);
  if (!wr_file_exists(path) && wr_folder_create(folder, NULL)) wr_file_write(path, encoded, NULL);
}

static bool is_new(const wr_guide *guide, const wr_case *test_case, const wr_verdict *verdict) {
  if (guide->is_unchanged && wr_verdict_kind(verdict) != WR_KIND(NONDETERMINISM) &&
      !strcmp(verdict->symptom->tool, wr_optimizer.name))
    return false;
  WR_SCOPED_ARENA(arena);
  wr_case *part = wr_case_clone(&arena, test_case);
  wr_worker *baseline =
      guide->is_compared && guide->linked_baseline ? guide->linked_baseline : guide->baseline;
  wr_origin origin = wr_origin_find(&arena, baseline, part, verdict);
  // An old misuse of memory may kill the linked tools and spare the baseline's programs.
  if (origin == WR_ORIGIN_BASELINE ||
      (guide->programs && !wr_origin_is_repeated(guide->programs, test_case, verdict)))
    return false;
  if (origin == WR_ORIGIN_UNSURE) wr_sample_doubtful_finding(&guide->sampler, part, verdict);
  return origin == WR_ORIGIN_PATCH;
}

bool wr_guide_review(wr_guide *guide, const wr_case *test_case, const wr_verdict *verdict,
                     const wr_counter_list *counters) {
  wr_experience *experience = &guide->experience;
  bool is_finding = wr_verdict_is_finding(verdict);
  if (!guide->is_compared) experience->counters = counters;
  bool is_old = is_finding && !is_new(guide, test_case, verdict);
  if (is_old) experience->cost += COST_OF_OLD_BUG;
  experience->may_breed = !is_finding;
  // Only the optimiser is owed valid input.
  if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR) ||
      (verdict->outcome == WR_OUTCOME(BAD_INPUT) && test_case->task == WR_TASK(OPTIMIZE)))
    wr_steering_charge(guide->steering, experience);
  else
    wr_steering_learn(guide->steering, experience);
  if (experience->differs && verdict->outcome == WR_OUTCOME(OK)) keep_for_solver(guide, test_case);
  return !is_old;
}
