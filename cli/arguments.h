// Reads a subcommand's arguments, and tells which there are.
#pragma once

#include "cli/command.h"

typedef WR_VECTOR(wr_flag) wr_flags;

// The subcommand's own flags, then those of its groups. The tools' options are not among them.
wr_flags wr_subcommand_flags(wr_arena *arena, const wr_subcommand *subcommand);
// The validator's and the optimiser's options, which go with WR_FLAGS_INPUT.
wr_flags wr_tool_flags(wr_arena *arena);
void wr_subcommand_print_help(const wr_subcommand *subcommand);
// Ends the program on bad usage, and after printing help.
wr_invocation wr_arguments_parse(wr_arena *arena, const wr_subcommand *subcommand,
                                 wr_strings arguments);
