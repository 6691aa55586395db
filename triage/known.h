// Whether a finding is known already: a suppressions file lists it, or a baseline toolchain has it.
#pragma once

#include "core/oracle/worker.h"

// Patterns for signatures, in which `*` stands for any text. A pattern also covers every signature
// that only adds " | ..." parts to what it matches, so a key is a pattern for all its signatures.
typedef wr_strings wr_suppressions;

// Appends the file's patterns: one a line; blank lines and those that start with '#' are skipped.
bool wr_suppressions_read(wr_arena *arena, const char *path, wr_suppressions *suppressions,
                          wr_error *error);
// The first pattern that covers a signature or a key, or NULL.
const char *wr_suppressions_match(wr_suppressions suppressions, const char *signature);

// A zeroed wr_known knows nothing.
typedef struct {
  wr_suppressions suppressions;
  const char *baseline; // A toolchain's prefix, or NULL.
} wr_known;

// Whether the baseline's binaries fail on the case as the verdict says that `tested` did.
bool wr_known_in_baseline(const wr_known *known, const wr_worker_settings *tested,
                          const wr_case *test_case, const wr_verdict *verdict);
// For a case that has not been reduced: why its finding is known, or NULL if it is new. The case is
// reduced only if a suppression could match its signature but not its key.
const char *wr_known_explain(wr_arena *arena, const wr_known *known,
                             const wr_worker_settings *tested, const wr_case *test_case,
                             const wr_verdict *verdict);
