// Runs cases for a target outside a campaign, as on OSS-Fuzz: a finding ends the process, unless it
// is suppressed or recorded.
#pragma once

#include "core/base/error.h"
#include "core/case/case.h"

typedef struct wr_standalone wr_standalone;

// Either path may be NULL. With neither, cases are judged in this process alone.
typedef struct {
  const char *suppressions_path, *record_folder;
  const char *known_folder; // Read only if the suppressions stand for records.
  double seconds;           // After which the engine takes a case for a hang.
} wr_standalone_settings;

wr_standalone *wr_standalone_create(wr_arena *arena, wr_standalone_settings settings,
                                    wr_error *error);
// As wr_mutation_settings takes them. They fall for the passes whose failures it passes over.
const uint8_t *wr_standalone_pass_weights(const wr_standalone *standalone);
// Returns false if it passed over a finding.
bool wr_standalone_run(wr_standalone *standalone, const wr_case *test_case);
// The case that the engine should run next, or nothing. Once this has been called, a failure that
// cannot be reduced in one run's time is passed over for now, and comes back here.
wr_bytes wr_standalone_next(wr_arena *arena, wr_standalone *standalone);
// A reduced case that ends the target as this one does; or NULL. A target for one recipe would
// ignore a case with other passes, so it `keeps_passes`.
const wr_case *wr_standalone_minimize(wr_arena *arena, wr_standalone *standalone,
                                      const wr_case *test_case, bool keeps_passes);
