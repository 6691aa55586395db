// Lists every way to a patch. The source only hints at the right ones: nearly every pass can call
// the folder or an analysis, and it takes a run to tell which do.
#pragma once

#include "fuzzers/patch/patch.h"

void wr_routes_add(wr_arena *arena, const wr_patch_settings *settings, wr_patch *patch);
