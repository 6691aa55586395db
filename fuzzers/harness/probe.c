#include "fuzzers/harness/probe.h"

#include <sys/mman.h>

static wr_verdict *judge_and_report(wr_arena *arena, const wr_judge *judge,
                                    const wr_case *test_case, void *context) {
  wr_probe_report *report = context;
  wr_counters_ignore_comparisons();
  wr_verdict *verdict = wr_judge_with_feedback(arena, judge, test_case, &report->last_pass);
  wr_counters_take(&report->counters);
  return verdict;
}

bool wr_probe_start(wr_probe *probe, wr_worker_settings settings, wr_error *error) {
  void *report = mmap(NULL, sizeof(wr_probe_report), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (report == MAP_FAILED) return WR_FAIL(error, "cannot share memory with a worker");
  settings.job = judge_and_report;
  settings.context = report;
  *probe = (wr_probe){wr_worker_create(&settings), report};
  return true;
}

const wr_verdict *wr_probe_judge(wr_arena *arena, const wr_probe *probe, const wr_case *test_case) {
  probe->report->counters.count = 0;
  return wr_worker_judge(arena, probe->worker, test_case);
}
