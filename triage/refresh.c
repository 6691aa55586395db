#include "triage/refresh.h"

#include "core/base/file.h"
#include "core/case/message.h"
#include "triage/filing.h"
#include "triage/finding_files.h"
#include "triage/json.h"
#include "triage/merge.h"
#include "triage/reduction.h"
#include "triage/replay.h"

typedef struct {
  wr_arena *arena;
  wr_triage_settings settings; // With the toolchain that showed it, once one has.
  const char *source, *id;
  wr_findings cases; // The leading one first.
  wr_history *history;
  bool is_whole;

  wr_finding *failing; // The first case that still fails, with its new verdict.
  const char *doubt;   // Why a case could not be replayed.
  const char *own_error;
  WR_VECTOR(const wr_case *) failing_differently;
} stored;

static wr_case *read_case(wr_arena *arena, const char *path, const char *name) {
  wr_bytes bytes;
  return wr_file_read(arena, wr_path_join(arena, path, name), &bytes, NULL)
             ? wr_case_decode(arena, bytes, NULL)
             : NULL;
}

static wr_finding *rebuild_from_cases(const stored *old, const char *path, const char *prefix) {
  wr_case *reduced = read_case(old->arena, path, "reduced.case");
  wr_case *original = read_case(old->arena, path, "original.case");
  wr_worker_settings tested = old->settings.worker;
  tested.toolchain_prefix = prefix;
  const wr_verdict *verdict = reduced ? wr_judge_safely(old->arena, &tested, reduced) : NULL;
  return verdict && wr_verdict_is_finding(verdict)
             ? wr_finding_create(old->arena, &tested, original ? original : reduced, reduced,
                                 verdict)
             : NULL;
}

static bool load(stored *old, wr_strings releases) {
  wr_arena *arena = old->arena;
  const char *path = wr_store_path(arena, old->source, old->id);
  wr_finding *lead = wr_store_load(arena, old->source, old->id);
  old->history = wr_history_read(arena, path);
  old->is_whole = lead && wr_finding_files_are_whole(path, old->history->assessment);
  if (!lead) lead = rebuild_from_cases(old, path, old->settings.worker.toolchain_prefix);
  for (size_t i = 0; !lead && i < releases.count; i++)
    lead = rebuild_from_cases(old, path, releases.items[i]);
  old->cases = wr_store_other_cases(arena, old->source, old->id);
  if (lead) WR_INSERT_AT(arena, &old->cases, 0, lead);
  return lead;
}

// One that has an excuse for each of its cases has the first; any other "".
static const char *excuse_of(const stored *old, bool *is_baseline) {
  const char *first = NULL;
  WR_FOREACH(each, &old->cases) {
    const wr_known *known = &old->settings.known;
    wr_excuse excuse = wr_known_excuse_finding(old->arena, known, &old->settings.worker, *each);
    // Another release may give the case another signature.
    if (!excuse.reason && old->failing && old->failing->reduced == (*each)->reduced)
      excuse = wr_known_excuse_finding(old->arena, known, &old->settings.worker, old->failing);
    if (!excuse.reason) return "";
    if (!first) *is_baseline = excuse.is_baseline;
    if (!first) first = excuse.reason;
  }
  return first ? first : "";
}

static void replay_case(stored *old, const wr_finding *finding, const char *prefix, bool is_main) {
  wr_worker_settings tested = old->settings.worker;
  tested.toolchain_prefix = prefix;
  wr_worker_settings impatient = wr_worker_impatient(&tested);
  impatient.effort.prover = NULL;
  wr_case on_witness = wr_replay_case(finding->reduced, finding->verdict);
  const wr_verdict *verdict = wr_judge_safely(old->arena, &impatient, &on_witness);
  wr_replay_status status = wr_replay_status_of(finding->verdict, verdict);
  if (status == WR_REPLAY_FAILS) {
    old->settings.worker = tested;
    old->failing =
        wr_finding_create(old->arena, &tested, finding->original, finding->reduced, verdict);
    // A case that was counted under a simpler one stays so.
    if (wr_symptom_equal(verdict->symptom, finding->verdict->symptom))
      old->failing->signature = finding->signature;
  } else if (is_main && verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) {
    old->own_error = verdict->reason;
  } else if (is_main && status == WR_REPLAY_INCONCLUSIVE) {
    old->doubt = verdict->reason;
  } else if (is_main && status == WR_REPLAY_FAILS_DIFFERENTLY) {
    WR_PUSH(old->arena, &old->failing_differently, finding->reduced);
  }
}

static void replay(stored *old, wr_strings releases) {
  wr_toolchain toolchain = wr_worker_toolchain(&old->settings.worker);
  wr_strings prefixes = {0};
  WR_PUSH(old->arena, &prefixes, toolchain.prefix);
  WR_APPEND(old->arena, &prefixes, releases.items, releases.count);
  // A misuse of memory may strike only in one of two builds of a release.
  if (!toolchain.prefix && wr_verdict_kind(old->cases.items[0]->verdict) == WR_KIND(CRASH))
    WR_PUSH(old->arena, &prefixes, wr_toolchain_prefix(&toolchain));
  for (size_t i = 0; i < prefixes.count; i++) {
    for (size_t j = 0; j < old->cases.count && !old->failing; j++)
      replay_case(old, old->cases.items[j], prefixes.items[i], !i);
  }
}

static bool is_on_same_tools(const stored *old) {
  const wr_finding *lead = old->cases.items[0];
  return old->failing && old->failing->reduced == lead->reduced &&
         !strcmp(old->failing->toolchain, lead->toolchain);
}

static void assess_again(stored *old) {
  wr_assessment *assessment = old->history->assessment;
  if (!is_on_same_tools(old) || !*assessment->confirmed_by) {
    wr_device *device = wr_device_create(old->settings.device, 0);
    wr_second_opinion opinion = wr_replay_confirm(old->arena, &old->settings.worker, device,
                                                  old->failing->reduced, old->failing->verdict);
    wr_device_destroy(device);
    *assessment = (wr_assessment)WRINGER__ASSESSMENT__INIT;
    assessment->confirmed_by = (char *)opinion.confirmed_by;
    assessment->confirmation = (char *)opinion.reason;
  }
  old->failing->confirmed = *assessment->confirmed_by != '\0';
  wr_filing_assess(old->arena, &old->settings, old->failing, assessment);
}

static bool rewrite(stored *old, const wr_finding *lead, wr_error *error) {
  bool is_new;
  wr_triage_settings settings = old->settings;
  settings.in_campaign = false;
  return wr_filing_add_lead(&settings,
                            (wr_store_addition){old->id, lead, old->history, .must_lead = true},
                            &is_new, error);
}

// The files of the first release are left as they are where the tools cannot give them again.
static bool mend_files(stored *old, wr_error *error) {
  const char *path = wr_store_path(old->arena, old->settings.folder, old->id);
  if (old->failing && (!old->is_whole || !is_on_same_tools(old))) {
    assess_again(old);
    return rewrite(old, old->failing, error);
  }
  cJSON *json = wr_json_read(wr_path_join(old->arena, path, "finding.json"));
  bool is_old = *wr_json_text(json, "signature") && !old->history->assessment->files_hash &&
                wr_store_load(old->arena, old->settings.folder, old->id);
  cJSON_Delete(json);
  return old->is_whole || is_old || rewrite(old, old->cases.items[0], error);
}

static void note_labels(wr_arena *arena, wr_history *history, const void *context) {
  (void)arena;
  const stored *old = context;
  history->excuse = old->history->excuse;
  history->known_as = old->history->known_as;
  history->known_cause = old->history->known_cause;
}

static void note_replay(wr_arena *arena, wr_history *history, const void *context) {
  const stored *old = context;
  note_labels(arena, history, old);
  wr_toolchain toolchain = wr_worker_toolchain(&old->settings.worker);
  const char *version = wr_toolchain_version(arena, &toolchain);
  if (old->failing) {
    wr_history_see(history, wr_history_now());
  } else if (!old->doubt && history->fixed <= 0) {
    history->fixed = wr_history_now();
    history->fixed_in = (char *)version;
  } else if (old->doubt && strcmp(version, old->cases.items[0]->toolchain)) {
    history->assessment->confirmed_by = "";
    history->assessment->confirmation =
        wr_arena_format(arena, "%s cannot replay it: %s", version, old->doubt);
  }
}

static void recognize(stored *old) {
  if (old->failing && (!*old->history->known_as || !is_on_same_tools(old)))
    wr_filing_recognize(&old->settings, old->failing, old->history);
}

static wr_triage_result update(stored *old) {
  wr_arena *arena = old->arena;
  const char *folder = old->settings.folder;
  const wr_finding *lead = old->cases.items[0];
  bool is_baseline = false, is_in_place = wr_file_is_same(old->source, folder);
  old->history->excuse = (char *)excuse_of(old, &is_baseline);
  bool was_stored = wr_folder_exists(wr_store_path(arena, folder, old->id));
  wr_triage_result result = {
      *old->history->excuse          ? (is_baseline ? WR_TRIAGE_IN_BASELINE : WR_TRIAGE_SUPPRESSED)
      : !old->failing && !old->doubt ? WR_TRIAGE_FIXED
      : was_stored                   ? WR_TRIAGE_DUPLICATE
                                     : WR_TRIAGE_NEW,
      wr_verdict_key(arena, lead->verdict), wr_signature_text(arena, lead->signature), "",
      *old->history->excuse ? old->history->excuse
      : is_in_place         ? "replayed"
                            : "merged"};
  if (*old->history->excuse && !is_in_place) return result;
  recognize(old);
  wr_error error;
  // Cases that pass say nothing of those that this folder has for the same finding.
  bool speaks_for_all = is_in_place || !was_stored || old->failing;
  if ((!is_in_place && !wr_merge_finding(folder, old->source, old->id, old->cases, &error)) ||
      (speaks_for_all &&
       !(mend_files(old, &error) && wr_store_update(folder, old->id, note_replay, old, &error))))
    return (wr_triage_result){WR_TRIAGE_FAILED, "", "", "", wr_arena_string(arena, error.message)};
  if (!*old->history->excuse) result.id = old->id;
  return result;
}

wr_triage_results wr_refresh_finding(wr_arena *arena, const wr_triage_settings *settings,
                                     wr_strings releases, const char *source, const char *id) {
  stored old = {arena, *settings, source, id};
  wr_triage_results results = {0};
  if (!load(&old, releases)) {
    WR_PUSH(arena, &results,
            {WR_TRIAGE_NOT_REPRODUCED, "", "", "", "finding.pb is missing or damaged",
             .untested = WR_EXIT_BAD_INPUT});
    return results;
  }
  replay(&old, releases);
  WR_PUSH(arena, &results,
          old.own_error ? (wr_triage_result){WR_TRIAGE_FAILED, "", "", "", old.own_error}
                        : update(&old));
  // What a finding that was fixed before turned into has been stored then.
  bool is_known_change = old.history->fixed > 0 && wr_file_is_same(source, settings->folder);
  for (size_t i = 0; i < old.failing_differently.count && !is_known_change; i++) {
    wr_triage_results more =
        wr_triage_all(arena, settings, (wr_triage_input){old.failing_differently.items[i]});
    WR_APPEND(arena, &results, more.items, more.count);
  }
  return results;
}

bool wr_refresh_repair(const wr_triage_settings *settings, bool applies_known, wr_error *error) {
  WR_SCOPED_ARENA(listing);
  wr_strings ids = wr_store_ids(&listing, settings->folder);
  WR_FOREACH(id, &ids) {
    WR_SCOPED_ARENA(arena);
    stored old = {&arena, *settings, settings->folder, *id};
    if (!load(&old, (wr_strings){0}) || (old.is_whole && !applies_known)) continue;
    if (!old.is_whole)
      replay_case(&old, old.cases.items[0], settings->worker.toolchain_prefix, false);
    if (!is_on_same_tools(&old)) old.failing = NULL;
    recognize(&old);
    if (applies_known) old.history->excuse = (char *)excuse_of(&old, &(bool){false});
    if (!mend_files(&old, error) ||
        !wr_store_update(settings->folder, *id, note_labels, &old, error))
      return false;
  }
  return true;
}
