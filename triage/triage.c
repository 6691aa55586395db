#include "triage/triage.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/spirv/module.h"
#include "reducer/reducer.h"
#include "triage/causes/signature.h"
#include "triage/finding_files.h"
#include "triage/relatives.h"
#include "triage/replay.h"
#include "triage/reporting.h"

const char *wr_triage_outcome_name(wr_triage_outcome outcome) {
  static const char *const names[] = {
      [WR_TRIAGE_NEW] = "new",
      [WR_TRIAGE_DUPLICATE] = "duplicate",
      [WR_TRIAGE_SUPPRESSED] = "suppressed",
      [WR_TRIAGE_IN_BASELINE] = "in the baseline",
      [WR_TRIAGE_NOT_REPRODUCED] = "not reproduced",
      [WR_TRIAGE_FAILED] = "failed",
  };
  return names[outcome];
}

// The reducer holds only the symptom. Left alone, it could slip from a new bug into an old one in
// the same pass, or into a case whose wrong result no device shows.
typedef struct {
  const wr_triage_settings *settings;
  wr_device *device;
  bool must_stay_well_formed;
  bool must_be_confirmed;
} reduction_guard;

// glslang takes much that is not HLSL, and what it makes of that is no news to anyone.
static bool is_well_formed_hlsl(const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  return test_case->language == WR_LANGUAGE(HLSL) &&
         wr_hlsl_is_fully_checked(wr_hlsl_load(&arena, test_case));
}

static bool accepts(void *context, const wr_case *candidate, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const reduction_guard *guard = context;
  const wr_worker_settings *worker = &guard->settings->worker;
  return (!guard->must_stay_well_formed || is_well_formed_hlsl(candidate)) &&
         !wr_known_in_baseline(&guard->settings->known, worker, candidate, verdict) &&
         (!guard->must_be_confirmed ||
          *wr_replay_confirm(&arena, worker, guard->device, candidate, verdict).confirmed_by);
}

// The validator is strictest for Vulkan, and only there can a device confirm a case.
static const wr_case *for_vulkan_if_it_fails_there(wr_arena *arena, const reduction_guard *guard,
                                                   const wr_case *original,
                                                   const wr_verdict *verdict) {
  wr_words words = original->language == WR_LANGUAGE(SPIRV) ? wr_case_words(original) : WR_NO_WORDS;
  bool is_slow = wr_verdict_kind(verdict) == WR_KIND(HANG) ||
                 wr_verdict_kind(verdict) == WR_KIND(OUT_OF_MEMORY);
  if (original->task != WR_TASK(OPTIMIZE) || words.count < WR_HEADER_WORDS || is_slow ||
      wr_string_starts_with(original->target_env, "vulkan"))
    return original;
  wr_case *moved = wr_case_clone(arena, original);
  moved->target_env = (char *)wr_target_env_for_version(words.items[1], true);
  const wr_verdict *again = wr_judge_safely(arena, &guard->settings->worker, moved);
  return wr_symptom_equal(again->symptom, verdict->symptom) ? moved : original;
}

static wr_finding *reduce(wr_arena *arena, reduction_guard *guard, const wr_case *original,
                          const wr_verdict *verdict) {
  const wr_triage_settings *settings = guard->settings;
  wr_reduction reduction =
      wr_reduce(arena, for_vulkan_if_it_fails_there(arena, guard, original, verdict), verdict,
                &(wr_reduce_settings){.worker = settings->worker,
                                      .jobs = settings->jobs,
                                      .time_limit_seconds = settings->reduce_seconds,
                                      .accepts = accepts,
                                      .context = guard});
  wr_finding *finding = wr_message_create(arena, &wringer__finding__descriptor);
  finding->format_version = WR_FINDING_FORMAT_VERSION;
  finding->original = wr_case_clone(arena, original);
  finding->reduced = reduction.test_case;
  finding->verdict = reduction.verdict;
  finding->signature =
      wr_signature_find(arena, &settings->worker, finding->reduced, finding->verdict);
  return finding;
}

// Confirming is slow, so it is left out, and `opinion` stays zeroed, where it could change nothing.
static wr_finding *reduce_and_confirm(wr_arena *arena, reduction_guard *guard,
                                      const wr_case *original, const wr_verdict *verdict,
                                      wr_second_opinion *opinion) {
  const wr_triage_settings *settings = guard->settings;
  wr_finding *finding = reduce(arena, guard, original, verdict);
  finding->confirmed = true;
  if (wr_suppressions_match(settings->known.suppressions, finding->signature)) return finding;
  wr_signature *relative = wr_relative_of(arena, settings->folder, finding);
  if (relative) finding->signature = relative;
  if (relative || !wr_store_wants(settings->folder, finding)) return finding;
  *opinion = wr_replay_confirm(arena, &settings->worker, guard->device, finding->reduced,
                               finding->verdict);
  finding->confirmed = *opinion->confirmed_by != '\0';
  if (finding->confirmed || guard->must_be_confirmed) return finding;
  guard->must_be_confirmed = true;
  if (!accepts(guard, original, verdict)) return finding;
  *opinion = (wr_second_opinion){0};
  return reduce_and_confirm(arena, guard, original, verdict, opinion);
}

static bool store(wr_arena *arena, const wr_triage_settings *settings, wr_finding *finding,
                  const wr_second_opinion *opinion, bool *is_new, wr_error *error) {
  if (!opinion->reason || !wr_store_wants(settings->folder, finding))
    return wr_store_count(settings->folder, finding, error);
  wr_toolchain toolchain = wr_worker_toolchain(&settings->worker);
  finding->toolchain = (char *)wr_toolchain_version(arena, &toolchain);
  const char *staged = wr_store_stage(arena, settings->folder, error);
  if (!staged) return false;
  if (!wr_finding_files_write(staged, finding, &settings->worker, opinion, error)) {
    wr_folder_remove(staged);
    return false;
  }
  // Without Python the finding is stored all the same, and wr_reporting_write tells the user.
  wr_reporting_write_markdown(staged, NULL);
  return wr_store_commit(settings->folder, staged, finding, is_new, error);
}

static wr_triage_result conclude(wr_triage_result result, wr_triage_outcome outcome,
                                 const char *reason) {
  result.outcome = outcome;
  result.reason = reason;
  return result;
}

static wr_triage_result suppress(wr_arena *arena, wr_triage_result result, const char *pattern) {
  return conclude(result, WR_TRIAGE_SUPPRESSED,
                  wr_arena_format(arena, "suppressed by '%s'", pattern));
}

static wr_triage_result triage_verdict(wr_arena *arena, const wr_triage_settings *settings,
                                       const wr_case *test_case, wr_verdict *verdict);

static wr_triage_result reduce_and_store(wr_arena *arena, const wr_triage_settings *settings,
                                         const wr_case *test_case, wr_verdict *verdict,
                                         wr_triage_result result) {
  reduction_guard guard = {settings, wr_device_create(settings->device, 0),
                           is_well_formed_hlsl(test_case)};
  wr_second_opinion opinion = {0};
  wr_finding *finding = reduce_and_confirm(arena, &guard, test_case, verdict, &opinion);
  wr_device_destroy(guard.device);
  if (wr_verdict_kind(verdict) == WR_KIND(HANG) && !finding->confirmed) {
    verdict = wr_judge_safely(arena, &settings->worker, test_case);
    if (wr_verdict_kind(verdict) != WR_KIND(HANG))
      return triage_verdict(arena, settings, test_case, verdict);
  }
  result.signature = wr_signature_text(arena, finding->signature);
  const char *pattern = wr_suppressions_match(settings->known.suppressions, finding->signature);
  if (pattern) return suppress(arena, result, pattern);
  wr_error error;
  bool is_new = false;
  if (!store(arena, settings, finding, &opinion, &is_new, &error))
    return conclude(result, WR_TRIAGE_FAILED, wr_arena_string(arena, error.message));
  result.id = wr_cause_id(arena, finding->signature);
  return conclude(result, is_new ? WR_TRIAGE_NEW : WR_TRIAGE_DUPLICATE, finding->verdict->reason);
}

static wr_triage_result triage_verdict(wr_arena *arena, const wr_triage_settings *settings,
                                       const wr_case *test_case, wr_verdict *verdict) {
  wr_triage_result result = {.key = "", .signature = "", .id = ""};
  if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR))
    return conclude(result, WR_TRIAGE_FAILED, verdict->reason);
  if (!wr_verdict_is_finding(verdict))
    return conclude(result, WR_TRIAGE_NOT_REPRODUCED, verdict->reason);
  result.key = wr_verdict_key(arena, verdict);
  const char *pattern =
      wr_suppressions_match_symptom(settings->known.suppressions, verdict->symptom);
  if (pattern) return suppress(arena, result, pattern);
  if (wr_known_in_baseline(&settings->known, &settings->worker, test_case, verdict))
    return conclude(result, WR_TRIAGE_IN_BASELINE, "the baseline fails in the same way");
  return reduce_and_store(arena, settings, test_case, verdict, result);
}

wr_triage_result wr_triage_case(wr_arena *arena, const wr_triage_settings *settings,
                                const wr_case *test_case) {
  // A hang costs the whole time limit each time, so only the reduced case is held to all of it.
  wr_worker_settings impatient = wr_worker_impatient(&settings->worker);
  return triage_verdict(arena, settings, test_case, wr_judge_safely(arena, &impatient, test_case));
}
