#include "triage/triage.h"

#include <math.h>

#include "core/base/file.h"
#include "core/case/message.h"
#include "fuzzers/harness/seeds.h"
#include "triage/filing.h"
#include "triage/grouping.h"
#include "triage/reduction.h"
#include "triage/replay.h"

enum { MOST_CASES_PAST_IN_CAMPAIGN = 3 };

const char *wr_triage_outcome_name(wr_triage_outcome outcome) {
  static const char *const names[] = {
      [WR_TRIAGE_NEW] = "new",
      [WR_TRIAGE_DUPLICATE] = "duplicate",
      [WR_TRIAGE_SUPPRESSED] = "suppressed",
      [WR_TRIAGE_IN_BASELINE] = "in the baseline",
      [WR_TRIAGE_FIXED] = "fixed",
      [WR_TRIAGE_NOT_REPRODUCED] = "not reproduced",
      [WR_TRIAGE_FAILED] = "failed",
  };
  return names[outcome];
}

// One bug of one case, on its way to the store.
typedef struct {
  wr_arena *arena;
  const wr_triage_settings *settings;
  wr_triage_input input;
  wr_verdict *verdict;
  wr_reduction_guard guard;
  wr_excuse excuse;
  wr_finding *finding; // NULL until it is reduced.
  wr_history *history;
  wr_group group;
  bool leads; // Confirming is slow, so it is done only where the case may lead its finding.
} job;

// As for wr_store_wants: no finding is so young that a guest leads it by being smaller.
static double started_for(const job *work) {
  return work->group.is_guest ? INFINITY : work->settings->started;
}

static void reduce_and_place(job *work) {
  wr_arena *arena = work->arena;
  const wr_triage_settings *settings = work->settings;
  const wr_case *original = work->input.test_case;
  wr_finding *finding = work->finding =
      work->input.is_reduced
          ? wr_finding_create(arena, &settings->worker, original, original, work->verdict)
          : wr_finding_reduce(arena, work->guard, original, work->verdict);
  wr_known known = settings->known;
  if (work->guard.avoids_baseline) known.baseline = NULL;
  work->leads = false;
  work->excuse = wr_known_excuse_finding(arena, &known, &settings->worker, finding);
  if (work->excuse.reason) return;
  work->group = wr_group_find(arena, settings, finding, work->history, work->input.is_reduced);
  wr_finding if_confirmed = *finding;
  if_confirmed.confirmed = true;
  work->leads = wr_store_wants(settings->folder, work->group.id, &if_confirmed, started_for(work));
}

static void confirm(job *work, wr_device *device) {
  wr_second_opinion opinion = wr_replay_confirm(work->arena, &work->settings->worker, device,
                                                work->finding->reduced, work->finding->verdict);
  work->history->assessment->confirmed_by = (char *)opinion.confirmed_by;
  work->history->assessment->confirmation = (char *)opinion.reason;
  work->finding->confirmed = *opinion.confirmed_by != '\0';
}

static void reduce_and_confirm(job *work) {
  reduce_and_place(work);
  if (!work->leads) return;
  wr_device *device = wr_device_create(work->settings->device, 0);
  confirm(work, device);
  if (!work->finding->confirmed && !work->input.is_reduced &&
      *wr_replay_confirm(work->arena, &work->settings->worker, device, work->input.test_case,
                         work->verdict)
           .confirmed_by) {
    work->guard.must_confirm = device;
    reduce_and_place(work);
    if (work->leads) confirm(work, device);
  }
  wr_device_destroy(device);
}

static bool store(job *work, bool *is_new, wr_error *error) {
  const wr_triage_settings *settings = work->settings;
  wr_store_addition addition = {work->group.id, work->finding, work->history,
                                .started = started_for(work)};
  if (work->input.source)
    WR_FIELD_APPEND(work->arena, work->history, sources, (char *)work->input.source);
  const char *path = wr_store_path(work->arena, settings->folder, work->group.id);
  if (work->group.is_guest || !wr_folder_exists(path))
    WR_FIELD_APPEND(work->arena, work->history, signatures,
                    (char *)wr_signature_text(work->arena, work->finding->signature));
  if (!work->leads ||
      !wr_store_wants(settings->folder, work->group.id, work->finding, addition.started))
    return wr_store_add(settings->folder, &addition, is_new, error);
  const wr_history *stored = wr_history_read(work->arena, path);
  if (stored->fixed <= 0) {
    wr_assessment *own = work->history->assessment, merged = *stored->assessment;
    merged.confirmed_by = own->confirmed_by;
    merged.confirmation = own->confirmation;
    merged.n_releases = 0;
    *own = merged;
  }
  wr_filing_assess(work->arena, settings, work->finding, work->history->assessment);
  const char *host =
      work->input.is_reduced || wr_folder_exists(path)
          ? NULL
          : wr_group_by_suspects(work->arena, settings->folder, work->finding, work->history);
  if (host) {
    addition.id = work->group.id = host;
    addition.started = INFINITY;
  }
  return wr_filing_add_lead(settings, addition, is_new, error);
}

static bool is_news(wr_arena *arena, const wr_triage_settings *settings, const char *id) {
  const wr_history *history = wr_history_read(arena, wr_store_path(arena, settings->folder, id));
  return history->added >= settings->started && !strcmp(wr_history_status(arena, history), "new");
}

static wr_triage_result conclude(job *work) {
  wr_arena *arena = work->arena;
  wr_triage_result result = {
      work->excuse.is_baseline ? WR_TRIAGE_IN_BASELINE : WR_TRIAGE_SUPPRESSED,
      wr_verdict_key(arena, work->verdict),
      work->finding ? wr_signature_text(arena, work->finding->signature) : "", "",
      work->excuse.reason};
  if (work->excuse.reason || !work->finding) return result;
  wr_error error;
  bool is_new = false;
  if (!store(work, &is_new, &error)) {
    result.outcome = WR_TRIAGE_FAILED;
    result.reason = wr_arena_string(arena, error.message);
    return result;
  }
  result.outcome = is_new ? WR_TRIAGE_NEW : WR_TRIAGE_DUPLICATE;
  result.id = work->group.id;
  result.reason = work->finding->verdict->reason;
  result.is_news = is_news(arena, work->settings, work->group.id);
  return result;
}

static bool is_campaigns_own(const wr_triage_settings *settings, wr_triage_input input) {
  return settings->in_campaign && !input.source;
}

static wr_triage_result triage_verdict(job *work) {
  wr_arena *arena = work->arena;
  const wr_triage_settings *settings = work->settings;
  const wr_verdict *verdict = work->verdict;
  bool failed = verdict->outcome == WR_OUTCOME(INTERNAL_ERROR);
  if (!wr_verdict_is_finding(verdict))
    return (wr_triage_result){failed ? WR_TRIAGE_FAILED : WR_TRIAGE_NOT_REPRODUCED, "", "", "",
                              verdict->reason};
  work->finding = NULL;
  // A campaign's own case has run only into the short limit, so the baseline is held to that too.
  bool is_short =
      is_campaigns_own(settings, work->input) && wr_verdict_kind(verdict) == WR_KIND(HANG);
  wr_worker_settings like = is_short ? wr_worker_impatient(&settings->worker) : settings->worker;
  work->excuse =
      wr_known_excuse_case(arena, &settings->known, &like, work->input.test_case, verdict);
  if (work->excuse.reason) return conclude(work);
  work->guard = (wr_reduction_guard){settings, !work->excuse.baseline_is_unsure};
  work->history = wr_history_create(arena);
  reduce_and_confirm(work);
  if (wr_verdict_kind(verdict) == WR_KIND(HANG) && work->leads && !work->finding->confirmed) {
    work->verdict = wr_judge_safely(arena, &settings->worker, work->input.test_case);
    if (wr_verdict_kind(work->verdict) != WR_KIND(HANG)) return triage_verdict(work);
  }
  return conclude(work);
}

static void go_past(wr_past *past, const job *work, bool is_hurried) {
  const wr_case *reduced = work->finding ? work->finding->reduced : NULL;
  wr_excuse excuse = work->excuse;
  if (is_hurried && !excuse.reason) return;
  excuse.may_hide_more |= !excuse.reason;
  if (work->input.is_reduced || (is_hurried && !reduced)) excuse.may_hide_more = false;
  wr_known_go_past(past, &excuse, work->input.test_case, work->verdict, reduced);
}

wr_triage_results wr_triage_all(wr_arena *arena, const wr_triage_settings *settings,
                                wr_triage_input input) {
  // A hang costs the whole time limit each time, so only the reduced case is held to all of it.
  wr_worker_settings impatient = wr_worker_impatient(&settings->worker);
  bool is_hurried = is_campaigns_own(settings, input);
  size_t limit = is_hurried ? MOST_CASES_PAST_IN_CAMPAIGN : WR_MOST_CASES_PAST;
  wr_past past = {arena, &settings->worker};
  WR_PUSH(arena, &past.cases, input.test_case);
  wr_triage_results results = {0};
  for (size_t i = 0; i < past.cases.count && i <= limit; i++) {
    job work = {arena, settings, {past.cases.items[i], input.source, input.is_reduced && !i}};
    if (i && is_hurried) impatient.effort.prover = NULL;
    work.verdict = wr_judge_safely(arena, &impatient, work.input.test_case);
    bool is_finding = wr_verdict_is_finding(work.verdict);
    if (i && is_finding && is_hurried && wr_cause_may_be_stored(settings->folder, work.verdict))
      continue;
    wr_triage_result result = triage_verdict(&work);
    if (!i || result.outcome != WR_TRIAGE_NOT_REPRODUCED) WR_PUSH(arena, &results, result);
    if (result.outcome <= WR_TRIAGE_IN_BASELINE && !result.is_news)
      go_past(&past, &work, is_hurried);
  }
  if ((past.is_stuck || past.cases.count > limit + 1) && !is_hurried)
    WR_PUSH(arena, &results,
            {WR_TRIAGE_NOT_REPRODUCED, "", "", "",
             past.is_stuck ? WR_STUCK_REASON : "there are too many known bugs to look past them",
             .untested = WR_EXIT_INCONCLUSIVE});
  return results;
}

wr_triage_result wr_triage_case(wr_arena *arena, const wr_triage_settings *settings,
                                const wr_case *test_case) {
  wr_triage_input input = {test_case, wr_seeds_path_of(arena, settings->folder, test_case)};
  wr_triage_results results = wr_triage_all(arena, settings, input);
  wr_triage_result gravest = {WR_TRIAGE_NOT_REPRODUCED};
  WR_FOREACH(result, &results) {
    if (result->outcome == WR_TRIAGE_FAILED) return *result;
    if (result == results.items || result->outcome < gravest.outcome ||
        (result->is_news && !gravest.is_news))
      gravest = *result;
  }
  return gravest;
}
