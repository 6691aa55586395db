// What WR_FLAGS_KNOWN says. On bad usage this ends the program.
#pragma once

#include "cli/command.h"
#include "triage/known.h"

wr_known wr_cli_known(const wr_invocation *invocation);
