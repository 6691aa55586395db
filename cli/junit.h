// Reports on files as JUnit XML, which CI services show.
#pragma once

#include "cli/check_file.h"
#include "core/base/text.h"

// Start with `wr_junit junit = {{arena}};`.
typedef struct {
  wr_text cases;
  size_t tests, failures, errors, skipped;
  double seconds;
} wr_junit;

void wr_junit_add(wr_junit *junit, const char *name, const wr_file_report *report);
bool wr_junit_write(wr_junit *junit, const char *path, wr_error *error);
