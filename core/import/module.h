// SPIR-V binaries and assembly as cases. The options' stage is one of stage.h's names.
#pragma once

#include "core/import/import.h"

wr_case *wr_import_binary(wr_arena *arena, wr_bytes bytes, const wr_import_options *options,
                          wr_error *error);
// Text on which the assembler crashes or hangs becomes a case for the assembler.
wr_case *wr_import_assembly(wr_arena *arena, const char *text, const wr_import_options *options,
                            wr_error *error);
// Why a call of a tool did not succeed, in one line. Returns false.
bool wr_import_tool_failure(wr_tool tool, const wr_tool_result *result, wr_error *error);
// Without the entry point, glslang only warns and makes an empty shader.
bool wr_import_found_entry_point(const wr_tool_request *request, const wr_tool_result *result,
                                 wr_error *error);
