// Judges many files in several long-lived processes, and hands the reports back in the files'
// order.
#pragma once

#include "cli/check_file.h"

typedef struct {
  bool (*report)(void *context, wr_check_item item, const wr_file_report *report); // False stops.
  void (*progress)(void *context, size_t finished);
  void *context;
} wr_check_listener;

// Returns the signal that interrupted it, or 0. Either way it leaves no process and no file behind.
int wr_check_in_parallel(const wr_invocation *invocation, const wr_checking *checking,
                         wr_check_items items, wr_check_listener listener);
