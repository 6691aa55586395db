// All subcommands, in the order in which help lists them.
#pragma once

#include "cli/command.h"

extern const wr_subcommand *const wr_subcommands[];
extern const size_t wr_subcommand_count;
