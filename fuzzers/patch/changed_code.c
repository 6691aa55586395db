#include "fuzzers/patch/changed_code.h"

#include "core/base/map.h"

// The second is for a long list of `case` labels, whose code follows them.
enum { NEAR = 3, FAR = 60 };

typedef struct {
  wr_arena *arena;
  wr_blocks blocks;
  wr_line_table *table;
  wr_changed_code *code;
  wr_map added; // By changed function, and the first block of a compiled one.
} mapper;

static const char *without_class(const char *name) {
  const char *colon = strrchr(name, ':');
  return colon ? colon + 1 : name;
}

static wr_changed_function *function_at(mapper *self, const char *path, size_t file,
                                        uint32_t line) {
  wr_changed_code *code = self->code;
  const char *name = wr_line_table_function(self->table, file, line);
  wr_changed_function *last =
      code->functions.count ? &code->functions.items[code->functions.count - 1] : NULL;
  if (last && last->path == path && !strcmp(without_class(last->name), without_class(name)))
    return last;
  WR_PUSH(self->arena, &code->functions,
          {path, name, .file_blocks = wr_line_table_file_blocks(self->table, file)});
  return &code->functions.items[code->functions.count - 1];
}

static void add_blocks_around(mapper *self, wr_changed_function *function, uint32_t block) {
  while (block && !self->blocks.items[block].starts_function) block--;
  uint64_t key = (uint64_t)(function - self->code->functions.items) << 32 | block;
  if (wr_map_insert(self->arena, &self->added, key)->number++) return;
  do WR_PUSH(self->arena, &function->blocks, block);
  while (++block < self->blocks.count && !self->blocks.items[block].starts_function);
}

// False if the line has no code.
static bool add_line(mapper *self, const char *path, size_t file, wr_changed_line line) {
  line.blocks = wr_line_table_blocks(self->table, file, line.number);
  if (!line.blocks.count) return false;
  wr_changed_function *function = function_at(self, path, file, line.number);
  WR_FOREACH(earlier, &function->lines) {
    if (earlier->number == line.number) return true;
  }
  WR_PUSH(self->arena, &function->lines, line);
  WR_FOREACH(block, &line.blocks) add_blocks_around(self, function, *block);
  return true;
}

static bool add_neighbour(mapper *self, const char *path, size_t file, const wr_edit *edit,
                          size_t slot) {
  wr_words nearest_first = {0};
  for (uint32_t i = 0; i < FAR; i++) {
    WR_PUSH(self->arena, &nearest_first, edit->first + edit->count + i);
    if (i < NEAR && edit->first > i + 1) WR_PUSH(self->arena, &nearest_first, edit->first - i - 1);
  }
  WR_FOREACH(number, &nearest_first) {
    if (add_line(self, path, file, (wr_changed_line){*number, true, .slot = slot})) return true;
  }
  return false;
}

static bool add_edit(mapper *self, const char *path, size_t file, const wr_edit *edit) {
  size_t slot = self->code->slot_count;
  self->code->slot_count += edit->count + 1;
  bool has_code = false;
  for (uint32_t i = 0; i < edit->count; i++)
    has_code |= add_line(self, path, file, (wr_changed_line){edit->first + i, .slot = slot + i});
  return has_code || add_neighbour(self, path, file, edit, slot + edit->count);
}

wr_changed_code wr_changed_code_find(wr_arena *arena, wr_diff diff, wr_blocks blocks) {
  wr_strings paths = {0};
  WR_FOREACH(file, &diff) WR_PUSH(arena, &paths, file->path);
  wr_changed_code code = {.block_count = blocks.count};
  mapper self = {arena, blocks, wr_line_table_open(arena, blocks, paths), &code};
  for (size_t file = 0; file < diff.count; file++) {
    bool changes_code = false, is_mapped = false;
    WR_FOREACH(edit, &diff.items[file].edits) {
      changes_code |= edit->is_code;
      is_mapped |= edit->is_code && add_edit(&self, paths.items[file], file, edit);
    }
    if (changes_code && !is_mapped) WR_PUSH(arena, &code.unmapped_files, paths.items[file]);
  }
  wr_line_table_close(self.table);
  return code;
}
