// What `reduce` starts from: the case, and the bug or the command that it must keep. On bad input
// these end the program.
#pragma once

#include "cli/command.h"
#include "reducer/command/command.h"
#include "reducer/reducer.h"

// The words of the user's command; none without one.
wr_strings wr_reduce_command_of(const wr_invocation *invocation);
// Refuses to write over the input, or into a finding's folder that is the input.
void wr_reduce_protect_input(const wr_invocation *invocation, const char *path);
// Of a script's shaders, it takes the first that shows a bug.
wr_case *wr_reduce_load(const wr_invocation *invocation);
// It may give the case the task under which it fails.
const wr_verdict *wr_reduce_find_bug(const wr_invocation *invocation,
                                     const wr_worker_settings *settings, wr_case *test_case);
const wr_command_test *wr_reduce_prepare_command(const wr_invocation *invocation,
                                                 wr_case *test_case);
