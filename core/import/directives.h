// Writes into source what a compiler is usually told on its command line. Every compiler, stored
// case and report then has it, and the source's lines keep their numbers.
#pragma once

#include "core/case/case.h"

// NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE.
bool wr_macro_is_well_formed(const char *macro);
// Of two with one name, the later counts.
void wr_source_define_macros(wr_arena *arena, wr_case *source, wr_strings macros);
// glslc lets any GLSL include files, but glslang wants to be asked.
void wr_source_allow_includes(wr_arena *arena, wr_case *source);
