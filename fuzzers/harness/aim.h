// Turns a campaign to one compiler.
#pragma once

#include "core/base/error.h"
#include "mutators/settings.h"

// Makes the settings give only what the compiler takes, and gives the index of the target for it.
// A driver is asked what it takes.
bool wr_aim_at_compiler(wr_arena *arena, const char *name, wr_mutation_settings *settings,
                        size_t *target, wr_error *error);
