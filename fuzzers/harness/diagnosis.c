#include "fuzzers/harness/diagnosis.h"

#include "core/case/message.h"
#include "fuzzers/harness/feedback.h"
#include "triage/causes/signature.h"

wr_worker_settings wr_diagnosis_worker(double seconds) {
  return (wr_worker_settings){.timeout_seconds = seconds,
                              .memory_limit_mib = WR_TARGET_MIB,
                              .effort = wr_feedback_effort()};
}

static wr_finding *finding_of(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                              wr_signature *signature) {
  wr_finding *finding = wr_message_create(arena, &wringer__finding__descriptor);
  finding->reduced = (wr_case *)test_case;
  finding->verdict = (wr_verdict *)verdict;
  finding->signature = signature;
  return finding;
}

wr_diagnosis wr_diagnosis_of_reduced(wr_arena *arena, const wr_case *reduced,
                                     const wr_verdict *verdict) {
  wr_worker_settings worker = wr_diagnosis_worker(WR_TARGET_SECONDS);
  return (wr_diagnosis){
      finding_of(arena, reduced, verdict, wr_signature_find(arena, &worker, reduced, verdict)),
      true};
}

// ClusterFuzz files a memory error by its innermost frames, and drops a smaller case with others.
static bool keeps_report(void *context, const wr_case *candidate, const wr_verdict *verdict) {
  enum { FRAMES_IN_STATE = 3 };
  (void)candidate;
  const wr_verdict *original = context;
  if (!original->memory_unsafe) return !verdict->memory_unsafe;
  for (size_t i = 0; i < WR_MIN(original->n_stack, FRAMES_IN_STATE); i++) {
    if (i >= verdict->n_stack || strcmp(verdict->stack[i], original->stack[i])) return false;
  }
  return verdict->memory_unsafe;
}

wr_reduce_settings wr_diagnosis_settings(const wr_verdict *verdict, double seconds,
                                         double tool_seconds) {
  return (wr_reduce_settings){.worker = wr_diagnosis_worker(tool_seconds),
                              .time_limit_seconds = seconds,
                              .accepts = keeps_report,
                              .context = (void *)verdict};
}

wr_diagnosis wr_diagnose(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                         double seconds, double tool_seconds) {
  wr_reduction reduction = {(wr_case *)test_case, (wr_verdict *)verdict};
  wr_reduce_settings settings = wr_diagnosis_settings(verdict, seconds, tool_seconds);
  if (seconds > 0) reduction = wr_reduce(arena, test_case, verdict, &settings);
  if (reduction.finished)
    return wr_diagnosis_of_reduced(arena, reduction.test_case, reduction.verdict);
  return (wr_diagnosis){finding_of(arena, reduction.test_case, reduction.verdict,
                                   wr_signature_create(arena, verdict->symptom, (wr_strings){0}))};
}
