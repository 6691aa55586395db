#include "triage/suspects/places.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/sandbox/stack.h"

// The compiler lists an address and flags for each counter, and the sanitizers' runtime names them.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern const uintptr_t __start___sancov_pcs[] __attribute__((weak));
void __sanitizer_symbolize_pc(void *address, const char *format, char *out, size_t size)
    __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

// "source/opt/loop_unroller.cpp", without the folder that it was built in.
static const char *in_project(wr_arena *arena, const char *path) {
  wr_strings parts = wr_string_split(arena, path, "/"),
             tops = WR_STRINGS("source", "glslang", "SPIRV");
  for (size_t i = parts.count; i--;) {
    if (wr_strings_contain(tops, parts.items[i]))
      return wr_strings_join(arena, (wr_strings){parts.items + i, parts.count - i}, "/");
  }
  return NULL;
}

// A lambda has no name of its own, so it goes by that of the function around it.
static wr_suspect *place_at(wr_arena *arena, uintptr_t address) {
  if (!__sanitizer_symbolize_pc) return NULL;
  char frames[1 << 15] = {0};
  // It takes a return address, and so looks one byte back.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __sanitizer_symbolize_pc((void *)(address + 1), "%s\t%l\t%f", frames, sizeof frames - 2);
  wr_suspect *suspect = NULL;
  for (const char *frame = frames; *frame; frame += strlen(frame) + 1) {
    wr_strings fields = wr_string_split(arena, frame, "\t");
    const char *file = fields.count == 3 ? in_project(arena, fields.items[0]) : NULL;
    if (!suspect && (!file || strcmp(wr_path_extension(file), "cpp"))) continue;
    if (!suspect) {
      suspect = wr_message_create(arena, &wringer__suspect__descriptor);
      suspect->file = (char *)file;
      suspect->line = (uint32_t)strtoul(fields.items[1], NULL, 10);
    }
    bool is_outermost = !frame[strlen(frame) + 1];
    if (file || is_outermost)
      suspect->function = (char *)wr_symbol_shorten(arena, fields.items[fields.count - 1]);
    if (wr_string_starts_with(suspect->function, "__") ||
        wr_string_starts_with(suspect->function, "std::"))
      return NULL;
    if (*suspect->function) return suspect;
  }
  return NULL;
}

wr_suspect *wr_place_of_edge(wr_arena *arena, size_t index) {
  return place_at(arena, __start___sancov_pcs[2 * index]);
}

static void place_function(wr_arena *arena, Dwfl_Module *program, wr_suspect *suspect) {
  const char *colon = strrchr(suspect->function, ':'),
             *last = colon ? colon + 1 : suspect->function;
  for (int i = 1, count = dwfl_module_getsymtab(program); i < count && !*suspect->file; i++) {
    GElf_Sym entry;
    GElf_Addr address;
    const char *raw = dwfl_module_getsym_info(program, i, &entry, &address, NULL, NULL, NULL);
    if (!raw || GELF_ST_TYPE(entry.st_info) != STT_FUNC || !strstr(raw, last) ||
        strcmp(wr_symbol_shorten(arena, wr_symbol_demangle(arena, raw)), suspect->function))
      continue;
    const wr_suspect *found = place_at(arena, address);
    if (!found) continue;
    suspect->file = found->file;
    suspect->line = found->line;
  }
}

void wr_places_of_functions(wr_arena *arena, wr_suspect **suspects, size_t count) {
  if (!__start___sancov_pcs) return;
  wr_symbols symbols = wr_symbols_open(getpid());
  Dwfl_Module *program =
      symbols.image ? dwfl_addrmodule(symbols.image, __start___sancov_pcs[0]) : NULL;
  for (size_t i = 0; program && i < count; i++) place_function(arena, program, suspects[i]);
  wr_symbols_release(&symbols);
}
