// bench-shapes COUNT: prints a line for each opcode, enumerant and extended instruction of the
// grammar: its kind, its name, the capability and the extension that it needs, and whether any of
// COUNT generated modules has it.
#include <stdio.h>

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/spirv/operands.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "mutators/spirv/generator/generator.h"

// A row of the grammar is known by its address.
static void note(wr_arena *arena, wr_map *rows, const void *row) {
  if (row) wr_map_insert(arena, rows, (uintptr_t)row);
}

static void note_operand(wr_arena *arena, wr_map *rows, const wr_operand *operand) {
  if (operand->category == WR_OPERAND_ENUM ||
      (operand->category == WR_OPERAND_MASK && !*operand->words))
    note(arena, rows, wr_enumerant_find(operand->kind, *operand->words));
  for (uint32_t bit = 1; operand->category == WR_OPERAND_MASK && bit; bit <<= 1) {
    if (*operand->words & bit) note(arena, rows, wr_enumerant_find(operand->kind, bit));
  }
}

static void note_module(wr_arena *arena, wr_map *rows, const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    const wr_instruction_set *set = NULL;
    note(arena, rows, wr_opcode_find(each->opcode));
    if (each->opcode == SpvOpExtInst)
      note(arena, rows, wr_instruction_extended_info(module, each, &set));
    WR_FOREACH_OPERAND(operand, module, each) note_operand(arena, rows, operand);
  }
}

static void print_row(const char *kind, const char *name, const wr_requirements *needs,
                      bool is_made) {
  printf("%s\t%s\t%s\t%s\t%d\n", kind, name,
         needs->capability_count ? wr_enumerant_name("Capability", needs->capabilities[0]) : "",
         needs->extension_count ? needs->extensions[0] : "", is_made);
}

// An alias has the number of the row that look-ups find.
static void print_set(const wr_map *rows, const char *kind, const wr_instruction_set *set) {
  for (const wr_opcode_info *row = set->opcodes; row < set->opcodes + set->opcode_count; row++) {
    if (row == wr_instruction_set_find(set, row->opcode))
      print_row(kind, row->name, &row->requirements, wr_map_find(rows, (uintptr_t)row));
  }
}

static void print_kind(const wr_map *rows, const wr_operand_kind *kind) {
  for (size_t i = 0; i < kind->enumerant_count; i++) {
    const wr_enumerant *row = &kind->enumerants[i];
    if (row == wr_enumerant_find(kind, row->value))
      print_row(kind->name, row->name, &row->requirements, wr_map_find(rows, (uintptr_t)row));
  }
}

int main(int argc, char **argv) {
  uint64_t total = 0;
  if (argc != 2 || !wr_string_to_number(argv[1], &total)) {
    fputs("usage: bench-shapes COUNT\n", stderr);
    return WR_EXIT_BAD_INPUT;
  }
  WR_SCOPED_ARENA(lasting);
  wr_mutation_settings settings = {wr_pass_flags_known(&lasting, &(wr_toolchain){0})};
  wr_strings stages = WR_STRINGS("kernel", "kernel", "frag", "vert", "geom", "tesc", "tese", "task",
                                 "mesh", "rint", "rchit");
  wr_map rows = {0};
  for (uint64_t seed = 0; seed < total; seed++) {
    WR_SCOPED_ARENA(arena);
    wr_random random = wr_random_from_seed(seed);
    // Or what only one rare stage has would take millions of modules.
    const char *stage = stages.items[seed / 2 % stages.count];
    settings.kernel_only = seed % 2 && !strcmp(stage, "kernel");
    settings.stage = seed % 2 && !settings.kernel_only ? stage : NULL;
    const wr_case *made = wr_generate_spirv_case(&arena, &random, &settings);
    note_module(&lasting, &rows, wr_module_parse(&arena, wr_case_words(made), NULL));
  }
  print_set(&rows, "opcode", &wr_core_set);
  for (size_t i = 0; i < wr_extended_set_count; i++)
    print_set(&rows, wr_extended_sets[i].name, &wr_extended_sets[i]);
  for (size_t i = 0; i < wr_operand_kind_count; i++) print_kind(&rows, &wr_operand_kinds[i]);
  return WR_EXIT_OK;
}
