// Names code addresses of this process, and so those of a child that was forked from it.
#pragma once

#include "core/base/map.h"
#include "core/base/vector.h"

// A zeroed wr_symbols is ready for use.
typedef struct {
  struct Dwfl *session;
  wr_arena arena;
  wr_map names;
} wr_symbols;

// Short function names, innermost first. `tool_only` leaves out the runtime's and wringer's own.
wr_strings wr_symbols_frames(wr_arena *arena, wr_symbols *symbols, void *const *addresses,
                             size_t count, bool tool_only);
void wr_symbols_release(wr_symbols *symbols);
const char *wr_symbol_demangle(wr_arena *arena, const char *raw);
// "Loop::GetPreHeader" for a demangled name with namespaces, template arguments and parameters.
const char *wr_symbol_shorten(wr_arena *arena, const char *demangled);
