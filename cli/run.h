// What the ways of running share.
#pragma once

#include "cli/command.h"
#include "core/device/device.h"
#include "core/interpreter/interpreter.h"

// From --steps, --trace and --device.
wr_run_options wr_cli_run_options(const wr_invocation *invocation);
// The "status" of --json.
const char *wr_cli_run_status(wr_run_status status);

wr_exit_status wr_cli_run_amber(const wr_invocation *invocation, const char *text,
                                wr_device *device);

typedef struct {
  const char *outcome, *name, *detail;
  wr_exit_status status;
  int signal; // If the driver crashed.
} wr_device_opinion;

wr_device_opinion wr_cli_ask_device(wr_arena *arena, wr_device *device, const wr_case *shader,
                                    const wr_input *input, const wr_run *run);
// For --test-device: goes through the inputs until the driver differs or crashes.
wr_exit_status wr_cli_test_device(wr_arena *arena, wr_device *device, const wr_case *shader,
                                  const wr_module *module);
