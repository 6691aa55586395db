// Numbered files of random cases, as `gen` and `mutate` write them.
#pragma once

#include "cli/command.h"
#include "core/base/random.h"
#include "core/case/case.h"
#include "core/tools/toolchain.h"

typedef struct {
  const char *prefix; // Of the files' names.
  const char *noun;   // For one file.
  // NULL asks for another attempt. After too many, the program ends with `complaint`.
  const wr_case *(*attempt)(wr_arena *arena, wr_random *random, const void *context);
  const void *context;
  const char *complaint;
  wr_toolchain tools;
} wr_series;

// What --format may name, and what it does name.
wr_strings wr_series_formats(wr_arena *arena);
const char *wr_series_format(const wr_invocation *invocation);
// Writes the case to --out, in --format, and returns the path.
const char *wr_series_write_case(const wr_invocation *invocation, const char *stem,
                                 const wr_case *made);
// Says what was written, as --json asks.
void wr_series_announce(const wr_invocation *invocation, const char *noun, wr_strings paths);
// As --out, --seed, --count, --format and --json ask.
wr_exit_status wr_series_write(const wr_invocation *invocation, const wr_series *series);
