#include "core/oracle/worker/symbols.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/toolchain/compiler_stack.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ runtime's, which has no C header
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

typedef struct {
  const char *name;
  bool in_tool;
} symbol;

static const char *symbol_at(wr_symbols *symbols, uintptr_t address) {
  if (!symbols->session) symbols->session = wr_process_image_open(getpid());
  if (!symbols->session) return NULL;
  Dwfl_Module *module = dwfl_addrmodule(symbols->session, address);
  return module ? dwfl_module_addrname(module, address) : NULL;
}

// A lambda in a std::function shows only as the second template argument of its handler.
static const char *unwrap_function_handler(const char *name) {
  const char *handler = "std::_Function_handler<";
  if (!wr_string_starts_with(name, handler)) return name;
  int depth = 0;
  for (const char *c = name + strlen(handler); *c; c++) {
    depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
    if (*c == ',' && !depth) return c + 2;
  }
  return name;
}

static char *without_brackets(wr_arena *arena, const char *name) {
  wr_text text = {.arena = arena};
  int depth = 0;
  for (const char *c = name; *c && depth >= 0; c++) {
    bool opens = strchr("<({[", *c), closes = strchr(">)}]", *c);
    if (!depth && !opens && !closes) wr_text_append_span(&text, c, 1);
    depth += opens - closes;
  }
  return wr_text_string(&text);
}

const char *wr_symbol_shorten(wr_arena *arena, const char *demangled) {
  static const char *const noise[] = {"spvtools", "opt",     "analysis", "utils",
                                      "val",      "glslang", "operator"};
  wr_strings words =
      wr_string_split(arena, without_brackets(arena, unwrap_function_handler(demangled)), " ");
  // A return type may come before the name, and `const` after it.
  const char *qualified = "";
  WR_FOREACH(word, &words) {
    if (!wr_string_starts_with(*word, "const") && (strstr(*word, "::") || !*qualified))
      qualified = *word;
  }
  wr_strings parts = wr_string_split(arena, qualified, ":"), kept = {0};
  WR_FOREACH(part, &parts) {
    if (**part != '$' &&
        !wr_strings_contain((wr_strings){(const char **)noise, WR_COUNT_OF(noise), 0}, *part))
      WR_PUSH(arena, &kept, *part);
  }
  return wr_strings_join(arena, kept, "::");
}

const char *wr_symbol_demangle(wr_arena *arena, const char *raw) {
  char *demangled = __cxa_demangle(raw, NULL, NULL, NULL);
  const char *full = wr_arena_string(arena, demangled ? demangled : raw);
  free(demangled);
  return full;
}

static symbol describe(wr_symbols *symbols, uintptr_t address) {
  const char *raw = symbol_at(symbols, address);
  if (!raw) return (symbol){"?", false};
  const char *full = wr_symbol_demangle(&symbols->arena, raw);
  const char *name = wr_symbol_shorten(&symbols->arena, full);
  bool in_tool =
      (strstr(full, "spv") || strstr(full, "glslang::") || strstr(full, "GlslangToSpv")) &&
      !wr_string_starts_with(name, "std::") && !wr_string_starts_with(name, "__") &&
      !wr_string_starts_with(name, "wr_");
  return (symbol){name, in_tool};
}

wr_strings wr_symbols_frames(wr_arena *arena, wr_symbols *symbols, void *const *addresses,
                             size_t count, bool tool_only) {
  wr_strings frames = {0};
  for (size_t i = 0; i < count; i++) {
    wr_map_value *known = wr_map_insert(&symbols->arena, &symbols->names, (uintptr_t)addresses[i]);
    if (!known->pointer) {
      symbol fresh = describe(symbols, (uintptr_t)addresses[i]);
      known->pointer = wr_arena_copy(&symbols->arena, &fresh, sizeof fresh);
    }
    const symbol *found = known->pointer;
    if (found->in_tool || !tool_only) WR_PUSH(arena, &frames, wr_arena_string(arena, found->name));
  }
  return frames;
}

void wr_symbols_release(wr_symbols *symbols) {
  dwfl_end(symbols->session);
  wr_arena_release(&symbols->arena);
  *symbols = (wr_symbols){0};
}
