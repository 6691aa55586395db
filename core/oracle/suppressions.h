// A readable list of findings that are known, and so not to be reported.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// Patterns for signatures, in which `*` stands for any text. A pattern also covers every signature
// that only adds " | ..." parts to what it matches, so a key is a pattern for all its signatures.
typedef wr_strings wr_suppressions;

// Appends the file's patterns: one a line; blank lines and those that start with '#' are skipped.
bool wr_suppressions_read(wr_arena *arena, const char *path, wr_suppressions *suppressions,
                          wr_error *error);
// The first pattern that covers a signature or a key, or NULL.
const char *wr_suppressions_match(wr_suppressions suppressions, const char *signature);
// Whether a pattern could cover some signature that starts with the key.
bool wr_suppressions_may_match(wr_suppressions suppressions, const char *key);
