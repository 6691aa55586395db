#include "fuzzers/patch/line_table.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/sandbox/stack.h"
#include "fuzzers/harness/counters.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for the start of the section
extern const uintptr_t __start___sancov_pcs[] __attribute__((weak));

typedef struct {
  uintptr_t address;
  uint32_t index;
} placed_block;

typedef struct {
  wr_words blocks;
  // Of one piece of its code. For a call that was inlined, the scope is the caller.
  Dwarf_Addr address;
  Dwarf_Die scope;
} source_line;

struct wr_line_table {
  wr_arena *arena;
  wr_strings paths;
  wr_symbols symbols;
  Dwfl_Module *module;
  Dwarf_Addr bias;
  WR_VECTOR(placed_block) by_address;
  wr_map lines, paths_seen, file_blocks_seen;
  wr_words *file_blocks;
};

wr_blocks wr_blocks_of_tools(void) {
  return (wr_blocks){(const struct wr_block *)__start___sancov_pcs,
                     __start___sancov_pcs ? wr_counters_edge_count() : 0};
}

static int lowest_first(const void *first, const void *second) {
  const placed_block *one = first, *other = second;
  return (one->address > other->address) - (one->address < other->address);
}

// NULL for code that the linker dropped, whose addresses count from 0.
static const placed_block *block_at(const wr_line_table *table, Dwarf_Addr address) {
  size_t low = 0, high = table->by_address.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (table->by_address.items[middle].address <= address + table->bias)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &table->by_address.items[low - 1] : NULL;
}

// The count of paths for a file that is none of them.
static size_t find_file(wr_line_table *table, const char *name) {
  wr_map_value *known = wr_map_insert(table->arena, &table->paths_seen, (uintptr_t)name + 1);
  if (known->number) return known->number - 1;
  size_t file = 0;
  for (; name && file < table->paths.count; file++) {
    const char *path = table->paths.items[file];
    if (wr_string_ends_with(name, path) &&
        (strlen(name) == strlen(path) || name[strlen(name) - strlen(path) - 1] == '/'))
      break;
  }
  known->number = (name ? file : table->paths.count) + 1;
  return known->number - 1;
}

static uint64_t key_of(size_t file, uint32_t number) { return (uint64_t)file << 32 | number; }

static void add_code(wr_line_table *table, const char *name, uint32_t number, Dwarf_Addr address,
                     const Dwarf_Die *scope) {
  size_t file = find_file(table, name);
  const placed_block *block = file < table->paths.count && number ? block_at(table, address) : NULL;
  if (!block) return;
  wr_map_value *slot = wr_map_insert(table->arena, &table->lines, key_of(file, number));
  if (!slot->pointer)
    slot->pointer = wr_arena_copy(table->arena, &(source_line){.address = address, .scope = *scope},
                                  sizeof(source_line));
  wr_words *blocks = &((source_line *)slot->pointer)->blocks;
  if (!blocks->count || blocks->items[blocks->count - 1] != block->index)
    WR_PUSH(table->arena, blocks, block->index);
  if (!wr_map_insert(table->arena, &table->file_blocks_seen, key_of(file, block->index))->number++)
    WR_PUSH(table->arena, &table->file_blocks[file], block->index);
}

static void add_rows(wr_line_table *table, Dwarf_Die *unit) {
  Dwarf_Lines *rows;
  size_t count;
  if (dwarf_getsrclines(unit, &rows, &count)) return;
  for (size_t i = 0; i < count; i++) {
    Dwarf_Line *row = dwarf_onesrcline(rows, i);
    Dwarf_Addr address;
    int number;
    bool is_end;
    if (!dwarf_lineaddr(row, &address) && !dwarf_lineno(row, &number) &&
        !dwarf_lineendsequence(row, &is_end) && !is_end)
      add_code(table, dwarf_linesrc(row, NULL, NULL), (uint32_t)number, address, unit);
  }
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number;
  return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) ? 0 : number;
}

// A line that only calls a function that was inlined has no row of its own.
static void add_calls(wr_line_table *table, Dwarf_Files *files, Dwarf_Die *scope) {
  Dwarf_Die inner;
  for (int end = dwarf_child(scope, &inner); !end; end = dwarf_siblingof(&inner, &inner)) {
    Dwarf_Addr base, start, stop;
    if (dwarf_tag(&inner) == DW_TAG_inlined_subroutine &&
        dwarf_ranges(&inner, 0, &base, &start, &stop) > 0)
      add_code(table, dwarf_filesrc(files, number_of(&inner, DW_AT_call_file), NULL, NULL),
               (uint32_t)number_of(&inner, DW_AT_call_line), start, scope);
    add_calls(table, files, &inner);
  }
}

static bool may_be_included(const char *path) {
  return !wr_strings_contain(WR_STRINGS("c", "cc", "cpp"), wr_path_extension(path));
}

// To read the lines of every unit takes seconds.
static void add_units(wr_line_table *table) {
  bool has_header = false;
  WR_FOREACH(path, &table->paths) has_header |= may_be_included(*path);
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(table->module, unit, &table->bias));) {
    Dwarf_Files *files;
    size_t count, index = 0;
    if ((!has_header && find_file(table, dwarf_diename(unit)) == table->paths.count) ||
        dwarf_getsrcfiles(unit, &files, &count))
      continue;
    while (index < count &&
           find_file(table, dwarf_filesrc(files, index, NULL, NULL)) == table->paths.count)
      index++;
    if (index == count) continue;
    add_rows(table, unit);
    add_calls(table, files, unit);
  }
}

wr_line_table *wr_line_table_open(wr_arena *arena, wr_blocks blocks, wr_strings paths) {
  wr_line_table *table = WR_NEW(arena, wr_line_table);
  *table = (wr_line_table){arena, paths, .file_blocks = WR_NEW_ARRAY(arena, wr_words, paths.count)};
  if (!blocks.count) return table;
  // A block that the compiler has deleted keeps its row, with an address of 1.
  for (size_t i = 0; i < blocks.count; i++) {
    if (blocks.items[i].address > 1)
      WR_PUSH(arena, &table->by_address, {blocks.items[i].address, (uint32_t)i});
  }
  if (table->by_address.count)
    qsort(table->by_address.items, table->by_address.count, sizeof(placed_block), lowest_first);
  table->symbols = wr_symbols_open(getpid());
  if (table->symbols.image)
    table->module = dwfl_addrmodule(table->symbols.image, blocks.items[0].address);
  if (table->module) add_units(table);
  return table;
}

void wr_line_table_close(wr_line_table *table) { wr_symbols_release(&table->symbols); }

wr_words wr_line_table_blocks(const wr_line_table *table, size_t file, uint32_t line) {
  const wr_map_value *found = wr_map_find(&table->lines, key_of(file, line));
  return found ? ((source_line *)found->pointer)->blocks : WR_NO_WORDS;
}

wr_words wr_line_table_file_blocks(const wr_line_table *table, size_t file) {
  return table->file_blocks[file];
}

const char *wr_line_table_function(wr_line_table *table, size_t file, uint32_t line) {
  wr_arena *arena = table->arena;
  source_line *found = wr_map_find(&table->lines, key_of(file, line))->pointer;
  Dwarf_Die scope = found->scope, *scopes = NULL;
  if (dwarf_tag(&scope) == DW_TAG_compile_unit &&
      dwarf_getscopes(&found->scope, found->address, &scopes) > 0)
    scope = scopes[0];
  free(scopes);
  const char *name = dwarf_tag(&scope) == DW_TAG_inlined_subroutine ? dwarf_diename(&scope) : NULL;
  // A lambda goes by the name of the function that holds it.
  if (name && strcmp(name, "operator()")) return wr_arena_string(arena, name);
  name = dwfl_module_addrname(table->module, found->address + table->bias);
  return wr_symbol_shorten(arena, wr_symbol_demangle(arena, name ? name : ""));
}
