// Keeps a shader a program. On inputs on which the original ends without undefined behaviour, a
// candidate must do so too, and may write an undefined value only where the original did.
#pragma once

#include "core/tools/toolchain.h"

typedef struct wr_definedness wr_definedness;

// NULL when the shader is not valid, cannot be run here, or is undefined on every input tried.
// The toolchain's calls must not be able to end this process.
const wr_definedness *wr_definedness_of(wr_arena *arena, const wr_toolchain *toolchain,
                                        const wr_case *original);
// A SPIR-V candidate must be valid. GLSL is compiled in the caller's process, unless the toolchain
// is one of stock binaries, so this belongs in a child.
bool wr_definedness_holds(const wr_definedness *definedness, const wr_case *candidate);
