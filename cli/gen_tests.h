// `wringer gen --from-tests`: seeds from a compiler's own tests.
#pragma once

#include "cli/command.h"
#include "mutators/settings.h"

wr_exit_status wr_gen_from_tests(const wr_invocation *invocation,
                                 const wr_mutation_settings *settings);
