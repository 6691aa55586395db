// Judges cases in a sandbox. A death inside the tool under test is a finding; any other is an
// INTERNAL_ERROR verdict.
#pragma once

#include "core/judge/judge.h"

// Runs in the worker in the place of wr_judge_case.
typedef wr_verdict *wr_worker_job(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                  void *context);

// Zeroed settings are the defaults.
typedef struct {
  const char *toolchain_prefix;
  double timeout_seconds; // Processor time for one call of a tool.
  unsigned memory_limit_mib;
  wr_worker_job *job; // It sees `context` as it was when the worker was last started.
  void *context;
  wr_effort effort;
  bool ignores_meaning; // As wr_judge's.
} wr_worker_settings;

typedef struct wr_worker wr_worker;

// The process starts on first use, and ends with the caller at the latest.
wr_worker *wr_worker_create(const wr_worker_settings *settings);
void wr_worker_destroy(wr_worker *worker);
wr_verdict *wr_worker_judge(wr_arena *arena, wr_worker *worker, const wr_case *test_case);

// What a caller knows of the deaths that it has met. `explains` may be NULL. It returns true after
// it has named the guilty pass in the verdict.
typedef struct {
  bool (*explains)(void *context, const wr_case *test_case, wr_verdict *death);
  void *context;
} wr_death_memory;

// With wr_judge's `trusts_input`, and a time limit that fits the module's size. After a death that
// the memory does not explain, the case is judged again in full.
wr_verdict *wr_worker_judge_trusting(wr_arena *arena, wr_worker *worker, const wr_case *test_case,
                                     wr_death_memory memory);

// The first in two steps, so that several workers can run at once. The case must live until the
// verdict is collected. `stepwise` is wr_judge's: it saves time where the last pass is likely
// guilty.
void wr_worker_submit(wr_worker *worker, const wr_case *test_case, bool stepwise);
wr_verdict *wr_worker_collect(wr_arena *arena, wr_worker *worker);

// The settings with a part of the time limit, to tell cheaply what may be a hang.
wr_worker_settings wr_worker_impatient(const wr_worker_settings *settings);
// For a caller with one case.
wr_verdict *wr_judge_safely(wr_arena *arena, const wr_worker_settings *settings,
                            const wr_case *test_case);
// For other calls of the tools from a process that must survive them.
wr_toolchain wr_worker_toolchain(const wr_worker_settings *settings);
