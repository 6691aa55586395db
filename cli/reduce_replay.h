// The shell command that shows the bug in a file which `reduce` has written.
#pragma once

#include "cli/command.h"
#include "reducer/reducer.h"

// `original` is what the search began with. `verdict` is NULL with a command as the test.
const char *wr_reduce_replay_command(const wr_invocation *invocation,
                                     const wr_reduce_settings *settings, const wr_case *original,
                                     const wr_case *saved, const wr_verdict *verdict,
                                     const char *path);
