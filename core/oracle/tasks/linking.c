#include "core/oracle/tasks/linking.h"

#include "core/base/map.h"
#include "core/spirv/operands.h"

// Linking renames ids and merges like with like, so it makes no new pairs of user and definition.
static uint64_t use_key(const wr_module *module, const wr_instruction *user, uint32_t id) {
  return (uint64_t)user->opcode << 32 | wr_module_opcode_of(module, id);
}

static void note_uses(wr_arena *arena, wr_map *uses, const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    WR_FOREACH_ID_OPERAND(operand, module, each)
      wr_map_insert(arena, uses, use_key(module, each, *operand->words));
  }
}

static const char *find_id_fault(const wr_module *module, const wr_map *known_uses,
                                 const wr_instruction *instruction) {
  if (instruction->result && wr_module_definition(module, instruction->result) != instruction)
    return "defines an id again";
  if (instruction->type && !wr_module_definition(module, instruction->type))
    return "uses an undefined id";
  // A group's decorations may be written out for its members.
  bool may_be_new = wr_opcode_class_of(instruction->opcode) == WR_CLASS_ANNOTATION;
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    if (!wr_module_definition(module, *operand->words)) return "uses an undefined id";
    if (!may_be_new && !wr_map_find(known_uses, use_key(module, instruction, *operand->words)))
      return "refers to another kind of instruction than before";
  }
  return NULL;
}

static bool declares_after_defining(const wr_module *module) {
  bool defined_any = false, has_body = false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) has_body = false;
    if (each->opcode == SpvOpLabel) has_body = defined_any = true;
    if (each->opcode == SpvOpFunctionEnd && defined_any && !has_body) return true;
  }
  return false;
}

const char *wr_find_linker_fault(wr_arena *arena, const wr_words *parts, size_t part_count,
                                 wr_words linked) {
  wr_map known_uses = {0};
  for (size_t i = 0; i < part_count; i++) {
    const wr_module *part = wr_module_parse(arena, parts[i], NULL);
    if (!part) return NULL;
    note_uses(arena, &known_uses, part);
  }
  if (linked.count >= WR_HEADER_WORDS && linked.items[3] > WR_ID_LIMIT) return NULL;
  const wr_module *module = wr_module_parse(arena, linked, NULL);
  if (!module) return "an instruction is malformed";
  WR_FOREACH_INSTRUCTION(each, module) {
    const char *fault = find_id_fault(module, &known_uses, each);
    if (fault) return wr_arena_format(arena, "%s %s", wr_opcode_name(each->opcode), fault);
  }
  return declares_after_defining(module) ? "a function is declared after a definition" : NULL;
}
