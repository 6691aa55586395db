// The --device flag.
#pragma once

#include "cli/command.h"
#include "core/device/device.h"

// NULL without the flag. Ends the program when there is no such device.
wr_device *wr_cli_device(const wr_invocation *invocation);
