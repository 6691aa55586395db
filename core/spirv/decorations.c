#include "core/spirv/decorations.h"

typedef struct entry {
  uint32_t decoration, value;
  const struct entry *next;
} entry;

static uint64_t target_key(uint32_t id, uint32_t member) { return (uint64_t)member << 32 | id; }

static const entry *entries_of(const wr_decorations *decorations, uint64_t target) {
  const wr_map_value *slot = wr_map_find(&decorations->by_target, target);
  return slot ? slot->pointer : NULL;
}

static const entry *find(const wr_decorations *decorations, uint64_t target, uint32_t decoration) {
  const entry *each = entries_of(decorations, target);
  while (each && each->decoration != decoration) each = each->next;
  return each;
}

static void add(wr_arena *arena, wr_decorations *decorations, uint64_t target, uint32_t decoration,
                uint32_t value) {
  if (find(decorations, target, decoration)) return;
  wr_map_value *slot = wr_map_insert(arena, &decorations->by_target, target);
  slot->pointer = wr_arena_copy(arena, &(entry){decoration, value, slot->pointer}, sizeof(entry));
}

static void add_group(wr_arena *arena, wr_decorations *decorations,
                      const wr_instruction *instruction) {
  bool of_members = instruction->opcode == SpvOpGroupMemberDecorate;
  const entry *group =
      entries_of(decorations, target_key(wr_instruction_operand(instruction, 0), WR_NO_MEMBER));
  for (size_t i = 1; i < instruction->operand_count; i += of_members ? 2 : 1) {
    uint32_t member = of_members ? wr_instruction_operand(instruction, i + 1) : WR_NO_MEMBER;
    for (const entry *each = group; each; each = each->next)
      add(arena, decorations, target_key(instruction->operands[i], member), each->decoration,
          each->value);
  }
}

static void add_direct(wr_arena *arena, wr_decorations *decorations,
                       const wr_instruction *instruction) {
  bool of_member = instruction->opcode == SpvOpMemberDecorate ||
                   instruction->opcode == SpvOpMemberDecorateString;
  uint32_t member = of_member ? wr_instruction_operand(instruction, 1) : WR_NO_MEMBER;
  add(arena, decorations, target_key(wr_instruction_operand(instruction, 0), member),
      wr_instruction_operand(instruction, 1U + of_member),
      wr_instruction_operand(instruction, 2U + of_member));
}

wr_decorations wr_decorations_collect(wr_arena *arena, const wr_module *module) {
  wr_decorations decorations = {0};
  WR_VECTOR(const wr_instruction *) group_uses = {0};
  WR_FOREACH_INSTRUCTION(instruction, module) {
    wr_section section = wr_section_of(instruction->opcode);
    if (section == WR_SECTION_FUNCTIONS) break;
    if (section != WR_SECTION_ANNOTATIONS || instruction->opcode == SpvOpDecorationGroup) continue;
    if (wr_opcode_describes_target(instruction->opcode))
      add_direct(arena, &decorations, instruction);
    else
      WR_PUSH(arena, &group_uses, instruction);
  }
  WR_FOREACH(use, &group_uses) add_group(arena, &decorations, *use);
  return decorations;
}

bool wr_decorations_has_any(const wr_decorations *decorations, uint32_t id) {
  return entries_of(decorations, target_key(id, WR_NO_MEMBER));
}

bool wr_decorations_has(const wr_decorations *decorations, uint32_t id, uint32_t member,
                        uint32_t decoration) {
  return find(decorations, target_key(id, member), decoration);
}

uint32_t wr_decorations_value(const wr_decorations *decorations, uint32_t id, uint32_t member,
                              uint32_t decoration, uint32_t otherwise) {
  const entry *found = find(decorations, target_key(id, member), decoration);
  return found ? found->value : otherwise;
}
