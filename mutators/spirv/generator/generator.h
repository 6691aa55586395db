// Makes SPIR-V that is valid, ends quickly and has no undefined behaviour on any input.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "core/spirv/module.h"
#include "mutators/settings.h"

// A module with its target environment, passes and inputs. Never NULL: a size limit below that of
// the smallest case (about 1 KiB) is not kept.
wr_case *wr_generate_spirv_case(wr_arena *arena, wr_random *random,
                                const wr_mutation_settings *settings);

// In a valid shader, fills the local variables that nothing sets from an input buffer, and stores
// the values that nothing uses in an output buffer. The module's own descriptor sets move up by
// one. False, with the module of no further use, where it has neither.
bool wr_expose_values(wr_module *module, wr_random *random);

// Adds fresh code to one function of a valid module. The code reads values that are in scope
// there, and its result feeds an instruction that follows, so the module's meaning changes.
// False, with the module unchanged, when there is no place for it.
bool wr_generate_into_module(wr_module *module, wr_random *random,
                             const wr_mutation_settings *settings);
