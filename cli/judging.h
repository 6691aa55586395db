// How the command line's flags set up the judge. On bad usage these end the program.
#pragma once

#include "cli/command.h"
#include "core/judge/worker.h"
#include "core/tools/described/compiler.h"

// From WR_FLAGS_JUDGE.
wr_worker_settings wr_cli_worker_settings(const wr_invocation *invocation);
// From --compiler, or NULL. A description file also becomes known to this process and its children.
const wr_compiler *wr_cli_compiler(const wr_invocation *invocation);
// From --jobs; all cores without it.
unsigned wr_cli_jobs(const wr_invocation *invocation);
