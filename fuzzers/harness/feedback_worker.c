#include "fuzzers/harness/feedback_worker.h"

#include <sanitizer/msan_interface.h>
#include <sys/mman.h>

// elfutils, which names a dead worker's frames, is not instrumented, so MemorySanitizer would
// distrust all that it hands to libc. A worker is forked while that check is off.
static void check_libc_arguments(bool on) {
#if __has_feature(memory_sanitizer)
  (on ? __msan_scoped_enable_interceptor_checks : __msan_scoped_disable_interceptor_checks)();
#endif
  (void)on;
}

static wr_verdict *judge_and_report(wr_arena *arena, const wr_judge *judge,
                                    const wr_case *test_case, void *context) {
  wr_feedback_report *report = context;
  wr_counters_ignore_comparisons();
  check_libc_arguments(true);
  wr_verdict *verdict = wr_judge_with_feedback(arena, judge, test_case, &report->last_pass);
  check_libc_arguments(false);
  wr_counters_take(&report->counters);
  return verdict;
}

bool wr_feedback_worker_start(wr_feedback_worker *feedback, wr_worker_settings settings,
                              wr_error *error) {
  void *report = mmap(NULL, sizeof(wr_feedback_report), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (report == MAP_FAILED) return WR_FAIL(error, "cannot share memory with a worker");
  settings.job = judge_and_report;
  settings.context = report;
  *feedback = (wr_feedback_worker){wr_worker_create(&settings), report};
  return true;
}

const wr_verdict *wr_feedback_worker_judge(wr_arena *arena, const wr_feedback_worker *feedback,
                                           const wr_case *test_case) {
  feedback->report->counters.count = 0;
  check_libc_arguments(false);
  const wr_verdict *verdict =
      feedback->trusts_input
          ? wr_worker_judge_trusting(arena, feedback->worker, test_case, feedback->memory)
          : wr_worker_judge(arena, feedback->worker, test_case);
  check_libc_arguments(true);
  return verdict;
}
