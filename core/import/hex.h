// SPIR-V written out as numbers: an array in source code, or what xxd, od or hexdump print.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// Whether the text is such a listing, by the magic number at its start.
bool wr_hex_is_module(wr_arena *arena, const char *text);
// The module's bytes, in either byte order.
bool wr_hex_read(wr_arena *arena, const char *text, wr_bytes *module, wr_error *error);
char *wr_hex_write(wr_arena *arena, wr_words module);
