#include "core/sandbox/stack.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"

enum { NULL_PAGE_SIZE = 1 << 16 };

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ runtime's, which has no C header
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

typedef struct {
  const char *name, *full_name;
  const char *file; // NULL for code that was made at run time.
} symbol;

// The standard search would ask debug-information servers on the network.
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word sum, char **path) {
  (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)sum, (void)path;
  return -1;
}

wr_symbols wr_symbols_open(pid_t process) {
  static const Dwfl_Callbacks callbacks = {dwfl_linux_proc_find_elf, find_no_debug_file};
  Dwfl *image = dwfl_begin(&callbacks);
  if (image) {
    dwfl_linux_proc_report(image, process);
    dwfl_report_end(image, NULL, NULL);
  }
  return (wr_symbols){image};
}

void wr_symbols_release(wr_symbols *symbols) {
  dwfl_end(symbols->image);
  wr_arena_release(&symbols->arena);
}

// A lambda in a std::function shows only as a template argument of the library's own function:
// the second in libstdc++, and the first in libc++.
static const char *unwrap_function_handler(const char *name) {
  const char *holder = strstr(name, "::__function::__func<");
  if (holder && wr_string_starts_with(name, "std::") && strchr(name, '<') > holder)
    return strchr(name, '<') + 1;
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
  for (const char *c = name; *c && depth >= 0 && (depth || *c != ','); c++) {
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

// An address whose name is not known yet.
typedef struct {
  uintptr_t address;
  Dwfl_Module *module;
  const char *raw_name; // NULL until a function is found around it.
} query;
typedef WR_VECTOR(query) queries;

// elfutils would go through the whole table for each address, which takes a third of triage's time.
// The table has local names first, and a global one is the better of two.
static void find_functions(Dwfl_Module *module, queries all) {
  for (int i = dwfl_module_getsymtab(module) - 1; i > 0; i--) {
    GElf_Sym entry;
    GElf_Addr start = 0;
    const char *name = dwfl_module_getsym_info(module, i, &entry, &start, NULL, NULL, NULL);
    if (!name || GELF_ST_TYPE(entry.st_info) == STT_TLS) continue;
    WR_FOREACH(each, &all) {
      if (each->address - start < entry.st_size && !each->raw_name) each->raw_name = name;
    }
  }
}

static symbol symbol_of(wr_arena *arena, const query *found) {
  if (!found->module) return (symbol){0};
  Dwarf_Addr start = 0;
  const char *file =
      wr_path_name(dwfl_module_info(found->module, NULL, &start, NULL, NULL, NULL, NULL, NULL));
  const char *full_name = wr_symbol_demangle(arena, found->raw_name ? found->raw_name : "");
  const char *name = wr_symbol_shorten(arena, full_name);
  if (!*name) name = wr_arena_format(arena, "%s+0x%" PRIx64, file, found->address - start);
  return (symbol){name, full_name, file};
}

static void learn_names(wr_symbols *symbols, void *const *frames, size_t count) {
  WR_SCOPED_ARENA(arena);
  queries all = {0};
  for (size_t i = 0; i < count; i++) {
    uintptr_t address = (uintptr_t)frames[i];
    if (!wr_map_find(&symbols->names, address))
      WR_PUSH(&arena, &all,
              {address, symbols->image ? dwfl_addrmodule(symbols->image, address) : NULL});
  }
  wr_map searched = {0};
  WR_FOREACH(each, &all) {
    if (each->module && !wr_map_insert(&arena, &searched, (uintptr_t)each->module)->number++)
      find_functions(each->module, all);
    symbol fresh = symbol_of(&symbols->arena, each);
    wr_map_insert(&symbols->arena, &symbols->names, each->address)->pointer =
        wr_arena_copy(&symbols->arena, &fresh, sizeof fresh);
  }
}

static bool starts_with_any(const char *text, wr_strings prefixes) {
  WR_FOREACH(prefix, &prefixes) {
    if (wr_string_starts_with(text, *prefix)) return true;
  }
  return false;
}

static bool is_wanted(const symbol *found, const char *namespaces) {
  if (!found->file) return false;
  if (!namespaces)
    return !starts_with_any(found->file, WR_STRINGS("libc.", "libc-", "libc++", "libstdc++.",
                                                    "libgcc_s.", "libpthread", "ld-", "[vdso"));
  WR_SCOPED_ARENA(arena);
  wr_strings words = wr_string_split(&arena, namespaces, " ");
  WR_FOREACH(word, &words) {
    if (strstr(found->full_name, *word))
      return !starts_with_any(found->name, WR_STRINGS("std::", "__", "wr_"));
  }
  return false;
}

// The kernel gives no address for an access outside the address space.
static bool is_wild_access(const siginfo_t *fault) {
  return (fault->si_signo == SIGSEGV || fault->si_signo == SIGBUS) && fault->si_code > 0 &&
         ((uintptr_t)fault->si_addr + NULL_PAGE_SIZE >= 2 * NULL_PAGE_SIZE ||
          fault->si_code == SI_KERNEL);
}

void wr_stack_collect(wr_symbols *symbols, const wr_last_moment *moment, const char *namespaces,
                      wr_stack *stack) {
  *stack =
      (wr_stack){moment->fault.si_signo, moment->overflowed_stack, is_wild_access(&moment->fault)};
  size_t count = WR_MIN(moment->frame_count, WR_MOST_FRAMES);
  learn_names(symbols, moment->frames, count);
  for (size_t i = 0; i < count; i++) {
    const symbol *found = wr_map_find(&symbols->names, (uintptr_t)moment->frames[i])->pointer;
    if (!is_wanted(found, namespaces)) continue;
    __typeof__(*stack->frames) *frame = &stack->frames[stack->count++];
    snprintf(frame->name, sizeof frame->name, "%s", found->name);
    snprintf(frame->file, sizeof frame->file, "%s", found->file);
  }
}
