// Checks an Amber script's expectations.
#pragma once

#include "core/import/amber/contents.h"

// From best to worst.
typedef enum {
  WR_AMBER_MET,
  WR_AMBER_UNDECIDED, // The value is undefined, or another right evaluation of floats would meet
                      // it.
  WR_AMBER_UNMET,
} wr_amber_answer;

// Unless it is met, `reason` gets the place and the values.
wr_amber_answer wr_amber_check(wr_arena *arena, const wr_amber_contents *all,
                               const wr_amber_command *command, const char **reason);
