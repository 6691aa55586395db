// For a compiler that numbers its bindings in turn, but names each resource for its register.
#pragma once

#include "core/spirv/module.h"

// The module with each variable named u3, t3, s3 or cb3_0 at binding 3. What cannot be parsed comes
// back as it is.
wr_words wr_bind_at_registers(wr_arena *arena, wr_words words);
