#include "triage/past/past.h"

#include "core/base/hash.h"
#include "core/case/message.h"
#include "triage/causes/later_passes.h"
#include "triage/causes/module_case.h"
#include "triage/causes/needs.h"
#include "triage/past/cut.h"

// Until so many cases have come, one place is cut at a time, and then all that are like it.
enum { MOST_CASES_CUT_FINELY = 8 };

// Wrong code is still a valid module, and it is what the later passes would have had.
static wr_case *from_wrong_output(const wr_past *past, const wr_case *test_case,
                                  const wr_verdict *verdict, wr_strings passes) {
  wr_kind kind = wr_verdict_kind(verdict);
  if (!verdict->after.len || !wr_kind_is_about_meaning(kind)) return NULL;
  wr_case *next = wr_case_clone(past->arena, test_case);
  wr_case_start_from_module(past->arena, next, verdict->after);
  wr_case_set_passes(next, wr_passes_remaining(past->arena, passes, verdict->n_passes, ""));
  wr_worker_settings quick = wr_worker_impatient(past->tested);
  quick.effort.prover = NULL;
  return !next->n_passes || wr_cut_is_sound(wr_judge_safely(past->arena, &quick, next)) ? next
                                                                                        : NULL;
}

// Source keeps the recipe that legalises it, so there the rest starts from the pass's input.
static wr_case *without_guilty_pass(const wr_past *past, const wr_case *test_case,
                                    const wr_verdict *verdict, wr_strings passes) {
  const char *guilty = verdict->symptom->pass;
  bool is_legalized = test_case->language == WR_LANGUAGE(HLSL);
  if (!*guilty || (is_legalized && !verdict->before.len)) return NULL;
  wr_case *next = wr_case_clone(past->arena, test_case);
  if (is_legalized) wr_case_start_from_module(past->arena, next, verdict->before);
  wr_case_set_passes(
      next, wr_passes_remaining(past->arena, passes, is_legalized ? verdict->n_passes : 0, guilty));
  return next;
}

// NULL if no pass is left, or nothing for the passes to work on.
static wr_case *later_passes(const wr_past *past, const wr_case *test_case,
                             const wr_verdict *verdict) {
  if (test_case->task != WR_TASK(OPTIMIZE) || test_case->given_output.len) return NULL;
  wr_strings passes = wr_passes_around(past->arena, wr_worker_toolchain(past->tested), test_case,
                                       verdict->symptom->pass);
  wr_case *next = from_wrong_output(past, test_case, verdict, passes);
  if (!next) next = without_guilty_pass(past, test_case, verdict, passes);
  return next && next->n_passes ? next : NULL;
}

static void add(wr_past *past, const wr_case *test_case) {
  if (!test_case) return;
  uint64_t hash = wr_hash_bytes(wr_case_encode(past->arena, test_case));
  if (!wr_map_insert(past->arena, &past->seen, hash)->number++)
    WR_PUSH(past->arena, &past->cases, test_case);
}

// Where the bug needs no operation, it may need a decoration, a name or debug information.
static wr_case *without_needed_part(const wr_past *past, const wr_case *test_case,
                                    const wr_verdict *verdict) {
  if (test_case->language != WR_LANGUAGE(SPIRV)) return NULL;
  wr_strings needs = wr_needs_of(past->arena, past->tested, test_case, verdict, true);
  return needs.count ? wr_without_optional_part(past->arena, test_case, needs.items[0]) : NULL;
}

void wr_past_add_cut(wr_past *past, const wr_case *test_case, const wr_verdict *verdict,
                     const wr_case *reduced) {
  bool is_fine = past->cases.count < MOST_CASES_CUT_FINELY;
  wr_case *cut =
      reduced ? wr_cut_bug(past->arena, past->tested, test_case, verdict, reduced, is_fine) : NULL;
  if (!cut) cut = without_needed_part(past, test_case, verdict);
  add(past, cut);
  // A case that reduction hardly shrinks has little but the bug.
  past->is_stuck |= !cut && reduced && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE) &&
                    test_case->shader.len > 2 * reduced->shader.len;
}

void wr_past_add_later_passes(wr_past *past, const wr_case *test_case, const wr_verdict *verdict) {
  // The other passes have had the whole shader once. They need not have each part of it again.
  uint64_t setup = wr_hash_string(wr_verdict_culprit(verdict));
  for (size_t i = 0; i < test_case->n_passes; i++)
    setup = wr_hash_combine(setup, wr_hash_string(test_case->passes[i]));
  if (wr_map_insert(past->arena, &past->seen, setup)->number++) return;
  const wr_case *rest = later_passes(past, test_case, verdict);
  if (rest && (!past->uncut || past->uncut == test_case)) past->uncut = rest;
  add(past, rest);
}
