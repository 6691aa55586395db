// Second opinions on a finding: from stock binaries, from a device, and from other releases.
#pragma once

#include "core/device/device.h"
#include "core/judge/worker.h"
#include "triage/causes/sameness.h"

// The verdict of the binaries in PREFIX/bin, under the limits of `tested`.
wr_verdict *wr_replay(wr_arena *arena, const wr_worker_settings *tested, const char *prefix,
                      const wr_case *test_case);

typedef enum {
  WR_REPLAY_FAILS,
  WR_REPLAY_FAILS_DIFFERENTLY,
  WR_REPLAY_PASSES,
  WR_REPLAY_INCONCLUSIVE,
} wr_replay_status;
wr_replay_status wr_replay_status_of(const wr_verdict *verdict, const wr_verdict *replayed);

typedef struct {
  const char *confirmed_by; // A few words; "" if the finding is unconfirmed.
  const char *reason;       // What was seen, either way.
} wr_second_opinion;

wr_second_opinion wr_replay_confirm(wr_arena *arena, const wr_worker_settings *tested,
                                    wr_device *device, const wr_case *test_case,
                                    const wr_verdict *verdict);

// Notes in DIR whether the stored finding still fails with each of the prefixes' binaries.
bool wr_replay_on_releases(const char *folder, const char *id, const wr_worker_settings *tested,
                           wr_strings prefixes, wr_error *error);
