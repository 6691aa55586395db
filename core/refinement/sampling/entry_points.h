// Which entry points of two modules are compared.
#pragma once

#include "core/refinement/runner.h"

typedef WR_VECTOR(const wr_instruction *) wr_entry_points;

// The OpEntryPoints of that name, or all of them for "".
wr_entry_points wr_entry_points_named(wr_arena *arena, const wr_module *module, const char *name);
// The one with the same name and stage, or else the only one where `entry` is an only one too. NULL
// when there is none.
const wr_instruction *wr_entry_point_counterpart(const wr_instruction *entry,
                                                 const wr_module *other);
// The interpreter on that entry point, although others may have its name.
wr_runner *wr_entry_point_runner(wr_arena *arena, const wr_instruction *entry);
