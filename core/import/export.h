// Cases as files that users and other tools read.
#pragma once

#include "core/case/case.h"
#include "core/tools/toolchain.h"

// `format` is case, spv, spvasm, hlsl, glsl or cl; NULL takes it from the path's extension. Source
// is compiled for spv and spvasm. On failure the path is left as it was.
bool wr_export_case(wr_arena *arena, const wr_toolchain *toolchain, const wr_case *test_case,
                    const char *format, const char *path, wr_error *error);
// Fails where wr_export_case would for the format alone, so that long work need not be lost.
bool wr_export_check_format(const wr_case *test_case, const char *format, const char *path,
                            wr_error *error);

// The source, or the disassembly, or a hex dump of a module that does not disassemble. Importing
// the text gives the same shader, but for the numbers of named ids.
const char *wr_export_shader_text(wr_arena *arena, const wr_toolchain *toolchain,
                                  const wr_case *test_case);
// The extension for that text: spvasm, hlsl, glsl or cl.
const char *wr_export_text_extension(const wr_case *test_case);
// The case's module: its own words, or what the toolchain makes of its source. HLSL is legalised.
bool wr_export_module(wr_arena *arena, const wr_toolchain *toolchain, const wr_case *test_case,
                      wr_words *module, wr_error *error);
// The case with that module, put through its passes, in the place of its shader and passes. It
// fails unless the module is valid before them and after.
wr_case *wr_export_runnable(wr_arena *arena, const wr_toolchain *toolchain,
                            const wr_case *test_case, wr_error *error);
