#include "triage/refusals.h"

#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "mutators/mutate.h"
#include "triage/filing.h"
#include "triage/reduction.h"
#include "triage/replay.h"

enum { MOST_PROBES = 16, ENOUGH_ACCEPTED = 3, LARGEST_PROBE = 4000 };

static bool is_declined(const wr_verdict *verdict) { return verdict->doubt == WR_DOUBT(DECLINED); }

void wr_refusals_count(wr_refusals *refusals, const wr_case *test_case, const wr_verdict *verdict) {
  const wr_triage_settings *settings = refusals->settings;
  if (!settings->known.baseline || test_case->task != WR_TASK(OPTIMIZE) ||
      verdict->outcome == WR_OUTCOME(BAD_INPUT))
    return;
  refusals->accepted += !is_declined(verdict);
  if (!is_declined(verdict)) return;
  WR_SCOPED_ARENA(arena);
  const wr_verdict *earlier =
      wr_replay(&arena, &settings->worker, settings->known.baseline, test_case);
  if (is_declined(earlier) ||
      (earlier->outcome != WR_OUTCOME(OK) && earlier->outcome != WR_OUTCOME(INCONCLUSIVE)))
    return;
  refusals->newly_declined++;
  if (refusals->smallest && refusals->smallest->shader.len <= test_case->shader.len) return;
  refusals->smallest = wr_case_clone(refusals->arena, test_case);
  refusals->verdict = wr_message_clone(refusals->arena, &verdict->base);
}

// The last command is the one that declined, and its last pass the one that did so.
static wr_verdict *as_finding(wr_arena *arena, const wr_refusals *refusals) {
  const wr_verdict *declined = refusals->verdict;
  wr_verdict *verdict = wr_verdict_finding(
      arena, WR_KIND(REJECTS_VALID), "most of what the baseline accepts",
      wr_arena_format(arena, "%zu of %zu modules that the baseline accepts are declined: %s",
                      refusals->newly_declined, refusals->newly_declined + refusals->accepted,
                      declined->reason));
  verdict->log = declined->log;
  verdict->trace = declined->trace;
  verdict->n_trace = declined->n_trace;
  const wr_step_run *last = declined->trace[declined->n_trace - 1];
  verdict->symptom->tool = last->n_command ? last->command[0] : "";
  for (size_t i = 0; i < last->n_command; i++) {
    if (wr_pass_find(last->command[i]))
      verdict->symptom->pass = (char *)wr_pass_name(arena, last->command[i]);
  }
  return verdict;
}

wr_triage_result wr_refusals_conclude(const wr_refusals *refusals) {
  if (refusals->newly_declined <= refusals->accepted || !refusals->verdict->n_trace)
    return (wr_triage_result){WR_TRIAGE_NOT_REPRODUCED, "", "", "", ""};
  wr_arena *arena = refusals->arena;
  const wr_triage_settings *settings = refusals->settings;
  wr_finding *finding = wr_finding_create(arena, &settings->worker, refusals->smallest,
                                          refusals->smallest, as_finding(arena, refusals));
  wr_triage_result result = {WR_TRIAGE_SUPPRESSED, wr_verdict_key(arena, finding->verdict),
                             wr_signature_text(arena, finding->signature), "",
                             finding->verdict->reason};
  if (wr_suppressions_match(settings->known.suppressions, finding->signature)) return result;
  wr_history *history = wr_history_create(arena);
  history->assessment->confirmed_by = "the baseline";
  history->assessment->confirmation = "the baseline accepts the module";
  finding->confirmed = true;
  result.id = wr_cause_id(arena, finding->signature);
  wr_error error;
  bool is_new;
  if (!wr_filing_add_lead(
          settings, (wr_store_addition){result.id, finding, history, .started = settings->started},
          &is_new, &error))
    return (wr_triage_result){WR_TRIAGE_FAILED, "", "", "", wr_arena_string(arena, error.message)};
  result.outcome = is_new ? WR_TRIAGE_NEW : WR_TRIAGE_DUPLICATE;
  return result;
}

static void probe(wr_refusals *refusals, wr_worker *worker, const char **flag) {
  wr_random random = wr_random_from_seed(1);
  wr_mutation_settings settings = {.aimed_passes = {flag, 1}, .size_limit = LARGEST_PROBE};
  for (unsigned i = 0; i < MOST_PROBES; i++) {
    if (refusals->accepted >= ENOUGH_ACCEPTED + refusals->newly_declined * MOST_PROBES) return;
    WR_SCOPED_ARENA(arena);
    wr_case *test_case =
        wr_generate_case(&arena, &random, &settings, WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
    wr_case_set_passes(test_case, settings.aimed_passes);
    wr_refusals_count(refusals, test_case, wr_worker_judge(&arena, worker, test_case));
  }
}

wr_triage_results wr_refusals_probe(wr_arena *arena, const wr_triage_settings *settings,
                                    wr_strings passes) {
  wr_triage_results results = {0};
  wr_worker_settings impatient = wr_worker_impatient(&settings->worker);
  impatient.effort.prover = NULL;
  wr_worker *worker = wr_worker_create(&impatient);
  for (size_t i = 0; settings->known.baseline && i < passes.count; i++) {
    wr_refusals refusals = {arena, settings};
    probe(&refusals, worker, &passes.items[i]);
    wr_triage_result result = wr_refusals_conclude(&refusals);
    if (result.outcome != WR_TRIAGE_NOT_REPRODUCED) WR_PUSH(arena, &results, result);
  }
  wr_worker_destroy(worker);
  return results;
}
