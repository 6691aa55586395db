// The reducer holds only the symptom. Left alone, it could slip from a new bug into an old one in
// the same pass, or into a case whose wrong result no device shows.
#include "triage/reduction.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/spirv/module.h"
#include "reducer/reducer.h"
#include "triage/replay.h"

typedef struct {
  wr_reduction_guard guard;
  bool must_stay_well_formed;
} conditions;

// glslang takes much that is not HLSL, and what it makes of that is no news to anyone.
static bool is_well_formed_hlsl(const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  return test_case->language == WR_LANGUAGE(HLSL) &&
         wr_hlsl_is_fully_checked(wr_hlsl_load(&arena, test_case));
}

static bool accepts(void *context, const wr_case *candidate, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const conditions *wanted = context;
  const wr_reduction_guard *guard = &wanted->guard;
  const wr_worker_settings *worker = &guard->settings->worker;
  return (!wanted->must_stay_well_formed || is_well_formed_hlsl(candidate)) &&
         !(guard->avoids_baseline &&
           wr_known_in_baseline(&guard->settings->known, worker, candidate, verdict)) &&
         (!guard->must_confirm ||
          *wr_replay_confirm(&arena, worker, guard->must_confirm, candidate, verdict).confirmed_by);
}

// The validator is strictest for Vulkan, and only there can a device confirm a case.
static const wr_case *for_vulkan_if_it_fails_there(wr_arena *arena,
                                                   const wr_worker_settings *tested,
                                                   const wr_case *original,
                                                   const wr_verdict *verdict) {
  wr_words words = original->language == WR_LANGUAGE(SPIRV) ? wr_case_words(original) : WR_NO_WORDS;
  bool is_slow = wr_kind_is_runaway(wr_verdict_kind(verdict));
  if (original->task != WR_TASK(OPTIMIZE) || words.count < WR_HEADER_WORDS || is_slow ||
      wr_string_starts_with(original->target_env, "vulkan"))
    return original;
  wr_case *moved = wr_case_clone(arena, original);
  moved->target_env = (char *)wr_target_env_for_version(words.items[1], true);
  const wr_verdict *again = wr_judge_safely(arena, tested, moved);
  return wr_symptom_equal(again->symptom, verdict->symptom) ? moved : original;
}

wr_finding *wr_finding_create(wr_arena *arena, const wr_worker_settings *tested,
                              const wr_case *original, const wr_case *reduced,
                              const wr_verdict *verdict) {
  wr_toolchain toolchain = wr_worker_toolchain(tested);
  wr_finding *finding = wr_message_create(arena, &wringer__finding__descriptor);
  finding->format_version = WR_FINDING_FORMAT_VERSION;
  finding->original = (wr_case *)original;
  finding->reduced = (wr_case *)reduced;
  finding->verdict = (wr_verdict *)verdict;
  finding->signature = wr_signature_find(arena, tested, reduced, verdict);
  finding->toolchain = (char *)wr_toolchain_version(arena, &toolchain);
  return finding;
}

static wr_reduction reduce(wr_arena *arena, conditions wanted, const wr_case *start,
                           const wr_verdict *verdict) {
  const wr_triage_settings *settings = wanted.guard.settings;
  return wr_reduce(arena, start, verdict,
                   &(wr_reduce_settings){.worker = settings->worker,
                                         .jobs = settings->jobs,
                                         .time_limit_seconds = settings->reduce_seconds,
                                         .accepts = accepts,
                                         .context = &wanted});
}

wr_finding *wr_finding_reduce(wr_arena *arena, wr_reduction_guard guard, const wr_case *original,
                              const wr_verdict *verdict) {
  const wr_worker_settings *worker = &guard.settings->worker;
  const wr_case *start = for_vulkan_if_it_fails_there(arena, worker, original, verdict);
  conditions wanted = {guard, is_well_formed_hlsl(original)}, unguarded = wanted;
  // To ask the baseline at each step costs several reductions, and few of them slip.
  unguarded.guard.avoids_baseline = false;
  wr_reduction result = reduce(arena, unguarded, start, verdict);
  if (guard.avoids_baseline &&
      wr_known_in_baseline(&guard.settings->known, worker, result.test_case, result.verdict))
    result = reduce(arena, wanted, start, verdict);
  return wr_finding_create(arena, worker, original, result.test_case, result.verdict);
}
