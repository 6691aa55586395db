// Cuts one group of pieces after another until the bug is gone, and then puts back all that it can.
#include "triage/past/cut.h"

#include "triage/past/pieces.h"
#include "triage/replay.h"

enum { MOST_TRIES = 200 };

typedef enum { BUG_STAYS, BUG_GONE, SHADER_SPOILT } effect;

typedef struct {
  wr_worker *worker;
  wr_case test_case; // On the witness's input, so that the same bug gives the same values.
  const wr_verdict *verdict;
  wr_pieces pieces;
  unsigned tries;
} cutter;

bool wr_cut_is_sound(const wr_verdict *verdict) {
  return verdict->outcome != WR_OUTCOME(BAD_INPUT) &&
         verdict->outcome != WR_OUTCOME(INTERNAL_ERROR) && verdict->doubt != WR_DOUBT(TOO_LONG) &&
         verdict->doubt != WR_DOUBT(UNDEFINED_ORIGINAL) && verdict->doubt != WR_DOUBT(BREAKS_RULE);
}

// In the order in which the judge looks at a step.
static int stage_of(const wr_verdict *verdict) {
  wr_kind kind = wr_verdict_kind(verdict);
  return wr_kind_is_about_meaning(kind) ? 2 : kind == WR_KIND(INVALID_OUTPUT);
}

// The judge would have met such a bug before the known one, so it is the cut that has brought it.
static bool comes_earlier(const wr_verdict *found, const wr_verdict *known) {
  if (!wr_verdict_is_finding(found)) return false;
  return found->n_passes != known->n_passes ? found->n_passes < known->n_passes
                                            : stage_of(found) < stage_of(known);
}

static effect try_cut(cutter *run) {
  WR_SCOPED_ARENA(arena);
  run->tries++;
  wr_case candidate = run->test_case;
  wr_case_set_shader(&candidate, wr_pieces_apply(&arena, &run->test_case, run->pieces));
  const wr_verdict *verdict = wr_worker_judge(&arena, run->worker, &candidate);
  if (!wr_cut_is_sound(verdict) || comes_earlier(verdict, run->verdict)) return SHADER_SPOILT;
  return wr_verdict_is_finding(verdict) &&
                 wr_symptom_equal(verdict->symptom, run->verdict->symptom) &&
                 wr_replay_has_same_witness(run->verdict, verdict)
             ? BUG_STAYS
             : BUG_GONE;
}

static size_t end_of_group(wr_pieces pieces, size_t first) {
  size_t end = first;
  while (end < pieces.count && pieces.items[end].group == pieces.items[first].group) end++;
  return end;
}

static void set_cut(wr_pieces pieces, size_t first, size_t end, bool is_cut) {
  for (size_t i = first; i < end; i++) pieces.items[i].is_cut = is_cut;
}

static bool cut_until_gone(cutter *run) {
  for (size_t first = 0, end; first < run->pieces.count && run->tries < MOST_TRIES; first = end) {
    end = end_of_group(run->pieces, first);
    set_cut(run->pieces, first, end, true);
    effect result = try_cut(run);
    if (result == BUG_GONE) return true;
    if (result == SHADER_SPOILT) set_cut(run->pieces, first, end, false);
  }
  return false;
}

static void put_back(cutter *run, size_t first, size_t end, bool is_fine) {
  if (!run->pieces.items[first].is_cut || run->tries >= 2 * MOST_TRIES) return;
  set_cut(run->pieces, first, end, false);
  if (try_cut(run) == BUG_GONE) return;
  set_cut(run->pieces, first, end, true);
  if (!is_fine || end - first < 2) return;
  put_back(run, first, (first + end) / 2, true);
  put_back(run, (first + end) / 2, end, true);
}

wr_case *wr_cut_bug(wr_arena *arena, const wr_worker_settings *tested, const wr_case *test_case,
                    const wr_verdict *verdict, const wr_case *reduced, bool is_fine) {
  if (test_case->task != WR_TASK(OPTIMIZE) || test_case->given_output.len) return NULL;
  wr_worker_settings settings = wr_worker_impatient(tested);
  settings.effort.prover = NULL;
  cutter run = {wr_worker_create(&settings), wr_replay_case(test_case, verdict), verdict,
                wr_pieces_find(arena, test_case, verdict, reduced)};
  // Without a statement the source may be ill-formed, and a refusal of that is no bug.
  run.test_case.valid_by_construction = false;
  bool is_gone = cut_until_gone(&run);
  for (size_t first = 0; is_gone && first < run.pieces.count;
       first = end_of_group(run.pieces, first))
    put_back(&run, first, end_of_group(run.pieces, first), is_fine);
  wr_worker_destroy(run.worker);
  wr_bytes shader = wr_pieces_apply(arena, test_case, run.pieces);
  if (!is_gone || wr_bytes_equal(shader, wr_case_shader(test_case))) return NULL;
  wr_case *cut = wr_case_clone(arena, test_case);
  cut->valid_by_construction = false;
  wr_case_set_shader(cut, shader);
  return cut;
}
