// With several jobs, the search runs ahead on the guess that each candidate will fail. It reads the
// results in order and throws away all that follow a success, so it takes the same steps as one
// job.
#include "reducer/search.h"

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "core/case/message.h"
#include "reducer/command.h"
#include "reducer/cursor.h"

typedef struct {
  wr_arena arena;
  wr_case candidate;
  wr_cursor cursor;
  size_t taken;
  uint64_t key, hash;
  wr_tester *tester; // NULL when it is known to be no good without a test.
} trial;

typedef WR_VECTOR(trial *) trials;
typedef WR_VECTOR(uint64_t) place_keys;

// Bounds the work that a success can waste where few candidates need a test.
enum { TRIALS_AHEAD_PER_JOB = 4 };

void wr_search_adopt(wr_search *search, const wr_case *test_case, const wr_verdict *verdict) {
  wr_arena arena = {0};
  search->best.test_case = wr_case_clone(&arena, test_case);
  search->best.verdict = verdict ? wr_message_clone(&arena, &verdict->base) : NULL;
  search->best_size = wr_size_of(test_case, search->needs_input);
  search->best.size = search->best_size.measures[WR_MEASURE_LENGTH];
  wr_arena_release(&search->best_arena);
  search->best_arena = arena;
}

bool wr_search_must_stop(const wr_search *search) {
  const wr_reduce_settings *settings = search->settings;
  return (settings->stop && *settings->stop) ||
         (settings->candidate_limit && search->best.candidates >= settings->candidate_limit) ||
         (settings->time_limit_seconds > 0 &&
          wr_clock_seconds() - search->start_time > settings->time_limit_seconds);
}

static const wr_reduction_pass *traits_of(const wr_aimed_pass *pass) {
  return pass->family->pass(pass->index);
}

static void swap_with_shader(wr_arena *arena, wr_case *candidate, size_t part) {
  if (!part) return;
  candidate->attachments = wr_arena_copy(arena, candidate->attachments,
                                         candidate->n_attachments * sizeof(wr_attachment *));
  wr_attachment **slot = &candidate->attachments[part - 1];
  *slot = wr_arena_copy(arena, *slot, sizeof **slot);
  ProtobufCBinaryData shader = candidate->shader;
  candidate->shader = (*slot)->data;
  (*slot)->data = shader;
}

static bool must_stay_valid(const wr_search *search) {
  if (search->settings->command) return search->settings->command->validates;
  return search->best.test_case->task == WR_TASK(OPTIMIZE) &&
         strcmp(search->best.verdict->symptom->tool, wr_validator.name);
}

static void make_candidate(const wr_search *search, const wr_aimed_pass *pass, trial *next) {
  const wr_reduce_settings *settings = search->settings;
  size_t first = next->cursor.position;
  wr_chooser chooser = {
      .first = first, .end = first + next->cursor.chunk, .refused = &pass->refused};
  next->candidate = *search->best.test_case;
  wr_attempt attempt = {.arena = &next->arena,
                        .candidate = &next->candidate,
                        .chooser = &chooser,
                        .verdict = search->best.verdict,
                        .toolchain = &search->toolchain,
                        .target_function = settings->target_function,
                        .must_stay_valid = must_stay_valid(search)};
  swap_with_shader(&next->arena, &next->candidate, pass->part);
  pass->family->run(&attempt, pass->index);
  swap_with_shader(&next->arena, &next->candidate, pass->part);
  next->taken = WR_MIN(chooser.end, WR_MAX(chooser.offered, first)) - first;
  next->key = chooser.last_key;
}

static bool is_worth_testing(const wr_search *search, const wr_aimed_pass *pass, trial *next) {
  next->hash = wr_hash_bytes(wr_case_encode(&next->arena, &next->candidate));
  if (wr_map_find(&search->failed, next->hash)) return false;
  wr_size size = wr_size_of(&next->candidate, search->needs_input);
  return traits_of(pass)->tier == WR_TIER_FINAL ? !wr_size_is_smaller(&search->best_size, &size)
                                                : wr_size_is_smaller(&size, &search->best_size);
}

// Starts a test on each tester, unless the places run out first.
static trials start_trials(wr_arena *arena, wr_search *search, const wr_aimed_pass *pass,
                           wr_cursor cursor) {
  trials started = {0};
  size_t busy = 0, jobs = search->testers.count;
  while (busy < jobs && started.count < jobs * TRIALS_AHEAD_PER_JOB) {
    trial *next = WR_NEW(arena, trial);
    next->cursor = cursor;
    make_candidate(search, pass, next);
    WR_PUSH(arena, &started, next);
    if (!next->taken) break;
    if (is_worth_testing(search, pass, next)) {
      next->tester = &search->testers.items[busy++];
      wr_tester_start(next->tester, &next->candidate);
    }
    cursor = wr_cursor_after_failure(cursor, next->taken);
  }
  return started;
}

static bool finish_trial(wr_search *search, trial *current) {
  // An earlier trial of the same batch may have been the same candidate.
  if (!current->tester || wr_map_find(&search->failed, current->hash)) return false;
  wr_verdict *verdict = NULL;
  current->tester->goal = search->best.verdict;
  bool improved = wr_tester_finish(&current->arena, current->tester, &verdict);
  current->tester = NULL;
  if (improved)
    wr_search_adopt(search, &current->candidate, verdict);
  else
    wr_map_insert(search->arena, &search->failed, current->hash);
  search->best.candidates++;
  search->best.improvements += improved;
  search->best.seconds = wr_clock_seconds() - search->start_time;
  if (search->settings->progress)
    search->settings->progress(search->settings->context, &search->best, improved);
  return improved;
}

// Moves the cursor past one batch of trials. Returns false when the pass has no more places.
static bool run_batch(wr_search *search, const wr_aimed_pass *pass, wr_cursor *cursor,
                      place_keys *refused) {
  WR_SCOPED_ARENA(arena);
  trials batch = start_trials(&arena, search, pass, *cursor);
  bool goes_on = true;
  WR_FOREACH(each, &batch) {
    trial *current = *each;
    goes_on = current->taken && !wr_search_must_stop(search);
    if (!goes_on) break;
    if (finish_trial(search, current)) {
      *cursor = wr_cursor_after_success(*cursor, current->taken);
      goes_on = traits_of(pass)->tier != WR_TIER_FINAL;
      break;
    }
    if (current->taken == 1 && current->key) WR_PUSH(search->arena, refused, current->key);
    *cursor = wr_cursor_after_failure(*cursor, current->taken);
  }
  WR_FOREACH(each, &batch) {
    if ((*each)->tester) wr_tester_abandon(&arena, (*each)->tester);
    wr_arena_release(&(*each)->arena);
  }
  return goes_on;
}

bool wr_search_run_pass(wr_search *search, wr_aimed_pass *pass, bool hopeful) {
  if (pass->part > search->best.test_case->n_attachments) return false;
  size_t improvements = search->best.improvements;
  wr_cursor cursor = wr_cursor_start(hopeful, traits_of(pass)->one_at_a_time);
  // They are refused only afterwards, or the places would be renumbered under the cursor.
  place_keys refused = {0};
  while (!wr_search_must_stop(search) && run_batch(search, pass, &cursor, &refused)) continue;
  WR_FOREACH(key, &refused) wr_map_insert(search->arena, &pass->refused, *key);
  return search->best.improvements > improvements;
}
