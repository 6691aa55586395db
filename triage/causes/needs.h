// Finds out by experiment which of a module's optional parts a bug needs: each sort of them is
// taken out in turn, and the tool is asked again. The sorts and their names come from the grammar:
// "aliased", "no-contraction", "decoration-group".
#pragma once

#include "core/judge/worker.h"
#include "core/spirv/module.h"

// The sorts that the module has.
wr_strings wr_optional_parts_of(wr_arena *arena, const wr_module *module);
// The SPIR-V case without those of one sort. It need not be valid.
wr_case *wr_without_optional_part(wr_arena *arena, const wr_case *test_case, const char *name);
// Whether the name is that of a sort.
bool wr_optional_part_exists(const char *name);

// The sorts without which a SPIR-V case no longer fails as the verdict says. Unless it
// `must_stay_valid`, a group also counts if the module cannot do without its decorations.
wr_strings wr_needs_of(wr_arena *arena, const wr_worker_settings *tested, const wr_case *test_case,
                       const wr_verdict *verdict, bool must_stay_valid);
