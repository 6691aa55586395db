#include "core/spirv/traits.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

#define UNREACHABLE_BLOCK "unreachable-block"
#define FALLTHROUGH "switch-fallthrough"
#define SPECIALIZED_LENGTH "specialized-length"
#define SEVERAL_ENTRY_POINTS "several-entry-points"

typedef struct {
  wr_arena *arena;
  wr_strings list;
  wr_map seen;
} collection;

// `detail` may be NULL.
static void add(collection *traits, const char *name, const char *detail) {
  uint64_t hash = wr_hash_combine(wr_hash_string(name), detail ? wr_hash_string(detail) : 0);
  if (wr_map_insert(traits->arena, &traits->seen, hash)->number++) return;
  WR_PUSH(traits->arena, &traits->list,
          detail ? wr_arena_format(traits->arena, "%s.%s", name, detail)
                 : wr_arena_string(traits->arena, name));
}

static const char *sort_of_type(const wr_module *module, uint32_t type) {
  static const char *const scalars[][4] = {{"uint8", "uint16", "uint32", "uint64"},
                                           {"int8", "int16", "int32", "int64"},
                                           {"float8", "float16", "float32", "float64"}};
  switch (wr_module_opcode_of(module, type)) {
  case SpvOpTypeMatrix: return "matrix";
  case SpvOpTypeArray: return "array";
  case SpvOpTypeStruct: return "struct";
  case SpvOpTypePointer: return "pointer";
  default: break;
  }
  if (wr_type_is_bool(module, type)) return "bool";
  uint32_t width = wr_type_width(module, type);
  if (!width) return NULL;
  return scalars[wr_type_is_float(module, type) ? 2 : wr_type_is_signed(module, type)]
                [(width > 8) + (width > 16) + (width > 32)];
}

static void add_operands(collection *traits, const wr_instruction *each, const char *name) {
  const wr_module *module = each->module;
  unsigned signs = 0;
  if (wr_type_is_integer(module, each->type)) signs = 1U << wr_type_is_signed(module, each->type);
  WR_FOREACH_OPERAND(operand, module, each) {
    uint32_t word = *operand->words;
    if (operand->category == WR_OPERAND_OPCODE) add(traits, name, wr_opcode_name(word));
    if (operand->category == WR_OPERAND_ENUM)
      add(traits, operand->kind->name, wr_enumerant_name(operand->kind->name, word));
    for (uint32_t rest = operand->category == WR_OPERAND_MASK ? word : 0; rest; rest &= rest - 1)
      add(traits, operand->kind->name, wr_enumerant_name(operand->kind->name, rest & -rest));
    uint32_t type = operand->category == WR_OPERAND_ID ? wr_type_of(module, word) : 0;
    if (wr_type_is_integer(module, type)) signs |= 1U << wr_type_is_signed(module, type);
  }
  if (signs == 3) add(traits, name, "mixed-signs");
}

static void add_instruction(collection *traits, const wr_instruction *each) {
  const char *name = wr_opcode_name(each->opcode);
  add(traits, name, NULL);
  if (each->opcode == SpvOpExtension || each->opcode == SpvOpExtInstImport)
    add(traits, wr_instruction_string(each, 0), NULL);
  if (each->opcode == SpvOpEntryPoint && each->next && each->next->opcode == SpvOpEntryPoint)
    add(traits, SEVERAL_ENTRY_POINTS, NULL);
  if (each->opcode == SpvOpTypeArray &&
      wr_module_opcode_of(each->module, wr_instruction_operand(each, 1)) != SpvOpConstant)
    add(traits, SPECIALIZED_LENGTH, NULL);
  const wr_instruction_set *set = NULL;
  const wr_opcode_info *extended =
      each->opcode == SpvOpExtInst ? wr_instruction_extended_info(each->module, each, &set) : NULL;
  if (extended) {
    add(traits, set->name, extended->name);
    name = wr_arena_format(traits->arena, "%s.%s", set->name, extended->name);
  }
  const char *sort = sort_of_type(each->module, each->type);
  if (sort) add(traits, name, sort);
  add_operands(traits, each, name);
}

static bool falls_through(const wr_block *header) {
  const wr_instruction *merge = header->terminator ? header->terminator->previous : NULL;
  if (!merge || header->terminator->opcode != SpvOpSwitch) return false;
  WR_FOREACH(target, &header->successors) {
    if ((*target)->label->result == wr_instruction_operand(merge, 0)) continue;
    WR_FOREACH(source, &(*target)->predecessors) {
      if (*source != header && wr_block_dominates(header, *source) &&
          !wr_block_dominates(*target, *source))
        return true;
    }
  }
  return false;
}

wr_strings wr_module_traits(wr_arena *arena, const wr_module *module) {
  collection traits = {arena};
  WR_FOREACH_INSTRUCTION(each, module) add_instruction(&traits, each);
  wr_cfg cfg = wr_cfg_build(arena, module);
  WR_FOREACH(function, &cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      if (!(*block)->reachable) add(&traits, UNREACHABLE_BLOCK, NULL);
      if (falls_through(*block)) add(&traits, FALLTHROUGH, NULL);
    }
  }
  return traits.list;
}

bool wr_is_trait(const char *word) {
  WR_SCOPED_ARENA(arena);
  wr_strings shapes =
      WR_STRINGS(UNREACHABLE_BLOCK, FALLTHROUGH, SPECIALIZED_LENGTH, SEVERAL_ENTRY_POINTS);
  if (wr_strings_contain(shapes, word) || wr_string_starts_with(word, "NonSemantic.") ||
      wr_string_starts_with(word, "SPV_"))
    return true;
  for (size_t i = 0; i < wr_extended_set_count; i++) {
    if (wr_string_starts_with(word, wr_extended_sets[i].name)) return true;
  }
  const char *head = wr_arena_substring(&arena, word, strcspn(word, "."));
  for (size_t i = 0; i < wr_core_set.opcode_count; i++) {
    if (!strcmp(head, wr_core_set.opcodes[i].name)) return true;
  }
  return strchr(word, '.') && wr_operand_kind_find(head);
}
