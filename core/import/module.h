// SPIR-V binaries and assembly as cases. The options' stage is one of stage.h's names.
#pragma once

#include "core/import/import.h"

wr_case *wr_import_binary(wr_arena *arena, wr_bytes bytes, const wr_import_options *options,
                          wr_error *error);
// Text on which the assembler crashes or hangs becomes a case for the assembler.
wr_case *wr_import_assembly(wr_arena *arena, const char *text, const wr_import_options *options,
                            wr_error *error);
