// With several jobs, the search runs ahead on the guess that each candidate will fail. It reads the
// results in order and throws away all that follow a success, so it takes the same steps as one
// job.
#include "reducer/search.h"

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "core/case/message.h"
#include "reducer/cursor.h"
#include "reducer/others.h"

typedef struct {
  wr_arena arena;
  wr_case candidate;
  wr_cursor cursor;
  size_t taken;
  uint64_t key, hash;
  wr_job *job; // NULL when it is known to be no good without a test.
} trial;

// One run of a pass.
typedef struct {
  wr_arena *arena;
  wr_search *search;
  const wr_aimed_pass *pass;
  WR_VECTOR(trial *) ahead; // Made and not yet read, the oldest first.
  wr_cursor cursor;         // Where the next one is made, if all those fail.
  bool has_more_places;
  WR_VECTOR(uint64_t) refused;
} walk;

// Bounds the work that a success can waste where few candidates need a test.
enum { TRIALS_AHEAD_PER_JOB = 4 };

void wr_search_adopt(wr_search *search, const wr_case *test_case, const wr_verdict *verdict) {
  wr_arena arena = {0};
  search->best.test_case = wr_case_clone(&arena, test_case);
  search->best.verdict = verdict ? wr_message_clone(&arena, &verdict->base) : NULL;
  search->best_size = wr_size_of(test_case, search->needs_input);
  search->best.size = search->best_size.measures[WR_MEASURE_LENGTH];
  wr_goal_move_to(&search->tester->goal, search->best.test_case, search->best.verdict);
  wr_arena_release(&search->earlier_arena);
  search->earlier_arena = search->best_arena;
  search->best_arena = arena;
}

bool wr_search_must_stop(const wr_search *search) {
  const wr_reduce_settings *settings = search->settings;
  return (settings->stop && *settings->stop) ||
         (settings->candidate_limit && search->best.candidates >= settings->candidate_limit) ||
         (settings->time_limit_seconds > 0 &&
          wr_clock_seconds() - search->start_time > settings->time_limit_seconds);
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

static bool has_failed(const wr_search *search, uint64_t hash) {
  return wr_map_find(&search->lost, hash) || wr_map_find(&search->in_doubt, hash);
}

static bool is_final(const wr_aimed_pass *pass) {
  return wr_aimed_pass_traits(pass)->tier == WR_TIER_FINAL;
}

static bool is_worth_testing(const wr_search *search, const wr_aimed_pass *pass, trial *next) {
  next->hash = wr_hash_bytes(wr_case_encode(&next->arena, &next->candidate));
  if (has_failed(search, next->hash)) return false;
  wr_size size = wr_size_of(&next->candidate, search->needs_input);
  return is_final(pass) ? !wr_size_is_smaller(&search->best_size, &size)
                        : wr_size_is_smaller(&size, &search->best_size);
}

// Gives each idle job a test, unless the places run out first.
static void run_ahead(walk *state) {
  wr_tester *tester = state->search->tester;
  size_t most = (tester->jobs.count - 1) * TRIALS_AHEAD_PER_JOB + 1;
  for (wr_job *job;
       state->has_more_places && state->ahead.count < most && (job = wr_tester_idle_job(tester));) {
    trial *next = WR_NEW(state->arena, trial);
    next->cursor = state->cursor;
    make_candidate(state->search, state->pass, next);
    WR_PUSH(state->arena, &state->ahead, next);
    state->has_more_places = next->taken;
    if (next->taken && is_worth_testing(state->search, state->pass, next)) {
      next->job = job;
      wr_tester_start(tester, job, &next->candidate);
    }
    state->cursor = wr_cursor_after_failure(state->cursor, next->taken);
  }
}

static void discard(trial *unwanted) {
  if (unwanted->job) wr_tester_abandon(&unwanted->arena, unwanted->job);
  wr_arena_release(&unwanted->arena);
}

static void discard_all(walk *state) {
  WR_FOREACH(each, &state->ahead) discard(*each);
  state->ahead.count = 0;
}

static bool finish_trial(wr_search *search, trial *current) {
  // A trial that was made before this one's test began may have been the same candidate.
  if (!current->job || has_failed(search, current->hash)) return false;
  wr_test_result result = wr_tester_finish(&current->arena, search->tester, current->job);
  current->job = NULL;
  bool improved = result.likeness == WR_BUG_KEPT;
  if (improved)
    wr_search_adopt(search, &current->candidate, result.verdict);
  else
    wr_map_insert(search->arena, result.likeness == WR_BUG_LOST ? &search->lost : &search->in_doubt,
                  current->hash);
  if (result.other)
    wr_other_bugs_note(search->arena, &search->best.others, result.other, &current->candidate);
  search->best.candidates++;
  search->best.improvements += improved;
  search->best.seconds = wr_clock_seconds() - search->start_time;
  if (search->settings->progress)
    search->settings->progress(search->settings->context, &search->best, improved);
  return improved;
}

// Reads the oldest trial. Returns false when the pass has no more places.
static bool take_step(walk *state) {
  run_ahead(state);
  trial *current = state->ahead.items[0];
  if (!current->taken) return false;
  if (!finish_trial(state->search, current)) {
    if (current->taken == 1 && current->key) WR_PUSH(state->arena, &state->refused, current->key);
    discard(current);
    WR_REMOVE_AT(&state->ahead, 0);
    return true;
  }
  state->cursor = wr_cursor_after_success(current->cursor, current->taken);
  state->has_more_places = true;
  discard_all(state);
  return !is_final(state->pass);
}

bool wr_search_run_pass(wr_search *search, wr_aimed_pass *pass, bool hopeful) {
  if (pass->part > search->best.test_case->n_attachments) return false;
  WR_SCOPED_ARENA(arena);
  size_t improvements = search->best.improvements;
  wr_tester_fit_limit(search->tester, search->best.size);
  walk state = {&arena, search, pass, .has_more_places = true,
                .cursor = wr_cursor_start(hopeful, wr_aimed_pass_traits(pass)->one_at_a_time)};
  while (!wr_search_must_stop(search) && take_step(&state)) continue;
  discard_all(&state);
  // They are refused only afterwards, or the places would be renumbered under the cursor.
  WR_FOREACH(key, &state.refused) wr_map_insert(search->arena, &pass->refused, *key);
  return search->best.improvements > improvements;
}
