// What `reduce` writes and prints.
#pragma once

#include "cli/command.h"
#include "reducer/reducer.h"

// A file that shows a bug.
typedef struct {
  const char *path;
  const char *bug;     // For people.
  const char *command; // The shell command that shows it.
  size_t size;
  const char *unit;
} wr_saved_case;

typedef struct {
  const wr_invocation *invocation;
  const wr_reduce_settings *settings;
  const char *path; // Where the search that is running keeps its best case.
  bool on_terminal;
  double next_line_seconds;
  wr_saved_case result;
  wr_saved_case companion; // The module of reduced source, or the source of a reduced module.
  WR_VECTOR(wr_saved_case) others;
} wr_reduce_output;

void wr_reduce_save(const wr_reduce_output *out, const wr_case *test_case, const char *path);
// For wr_reduce_settings, with a wr_reduce_output as the context.
void wr_reduce_show_progress(void *context, const wr_reduction *state, bool improved);
// Saves the result of a search that began with `original`.
wr_saved_case wr_reduce_save_result(const wr_reduce_output *out, const wr_case *original,
                                    const wr_reduction *result, const char *path);
// Saves those that are real beside OUT.
void wr_reduce_save_others(wr_reduce_output *out, const wr_reduction *result);
void wr_reduce_print(const wr_reduce_output *out, const wr_reduction *result);
