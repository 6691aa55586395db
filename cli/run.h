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
