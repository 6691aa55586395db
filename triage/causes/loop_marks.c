#include "triage/causes/loop_marks.h"

#include "core/base/text.h"
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

static bool has_top_bit(const wr_module *module, uint32_t value) {
  uint64_t bits = 0;
  uint32_t width = wr_type_width(module, wr_type_of(module, value));
  return width && width <= 64 && wr_constant_bits(module, value, &bits) && bits >> (width - 1);
}

static bool starts_or_ends_with_top_bit(const wr_module *module, const wr_instruction *comparison) {
  for (size_t side = 0; side < 2; side++) {
    const wr_instruction *value =
        wr_module_definition(module, wr_instruction_operand(comparison, side));
    if (value && has_top_bit(module, value->result)) return true;
    for (size_t i = 0; value && value->opcode == SpvOpPhi && i < value->operand_count; i += 2) {
      if (has_top_bit(module, value->operands[i])) return true;
    }
  }
  return false;
}

static bool has_effect(const wr_block *block) {
  WR_FOREACH_IN_BLOCK(instruction, block) {
    if (instruction->opcode == SpvOpStore || instruction->opcode == SpvOpFunctionCall ||
        wr_instruction_is_volatile_load(instruction) ||
        wr_opcode_class_of(instruction->opcode) == WR_CLASS_BARRIER ||
        wr_opcode_class_of(instruction->opcode) == WR_CLASS_ATOMIC)
      return true;
  }
  return false;
}

// Whether something that is computed before the test, other than a phi, is used after the loop.
static bool leaves_a_value(const wr_cfg *cfg, const wr_block *header, const wr_block *test,
                           const wr_block *exit) {
  bool is_inside = false;
  WR_FOREACH_INSTRUCTION(user, header->label->module) {
    if (user == header->label || user == exit->label) is_inside = user == header->label;
    if (is_inside || wr_opcode_class_of(user->opcode) == WR_CLASS_ANNOTATION ||
        user->opcode == SpvOpName)
      continue;
    WR_FOREACH_ID_OPERAND(operand, user->module, user) {
      uint32_t opcode = wr_module_opcode_of(user->module, *operand->words);
      const wr_block *home = wr_cfg_block(cfg, *operand->words);
      if ((home == test || home == header) && opcode != SpvOpPhi && opcode != SpvOpLabel)
        return true;
    }
  }
  return false;
}

static const char *mark_of_bound(const wr_module *module, const wr_instruction *branch) {
  const wr_instruction *comparison =
      wr_module_definition(module, wr_instruction_operand(branch, 0));
  const char *name = wr_opcode_name(comparison ? comparison->opcode : SpvOpNop);
  if (wr_string_ends_with(name, "ThanEqual")) return "inclusive-bound";
  if (comparison && starts_or_ends_with_top_bit(module, comparison))
    return "negative-or-huge-bound";
  return strstr(name, "Greater") ? "counts-down" : NULL;
}

// The first way in which it departs from `for (i = 0; i < n; i++)`.
static const char *mark_of_trips(const wr_cfg *cfg, const wr_block *header) {
  const wr_block *exit = wr_cfg_block(cfg, wr_instruction_operand(header->merge, 0));
  if (!exit || exit->predecessors.count != 1) return "other-than-one-exit";
  const wr_block *test = exit->predecessors.items[0];
  const wr_instruction *branch = test->terminator;
  if (branch->opcode != SpvOpBranchConditional) return NULL;
  if (wr_instruction_operand(branch, 1) == exit->label->result) return "exit-on-true";
  for (const wr_block *block = test; block && wr_block_dominates(header, block);
       block = block->dominator) {
    if (has_effect(block)) return "work-before-test";
  }
  return leaves_a_value(cfg, header, test, exit) ? "work-before-test"
                                                 : mark_of_bound(branch->module, branch);
}

// Splitting and joining loops must keep the order of two stores, and that of a store and a load.
static const char *mark_of_accesses(const wr_block *header) {
  uint32_t exit = wr_instruction_operand(header->merge, 0);
  for (const wr_instruction *each = header->label;
       each && each->result != exit && each->opcode != SpvOpFunctionEnd; each = each->next) {
    if (each->opcode == SpvOpLoad) return "loads";
  }
  return NULL;
}

static const char *mark_of_loop(const wr_cfg *cfg, const wr_block *header, const char *pass) {
  if (!strcmp(pass, "--loop-fission") || !strcmp(pass, "--loop-fusion"))
    return mark_of_accesses(header);
  bool is_unrolled = wr_string_starts_with(pass, "--loop-unroll") &&
                     wr_instruction_operand(header->merge, 2) & SpvLoopControlUnrollMask;
  return is_unrolled || !strcmp(pass, "--loop-peeling") ? mark_of_trips(cfg, header) : NULL;
}

wr_strings wr_marks_of_loops(wr_arena *arena, const wr_module *module, const char *pass) {
  wr_cfg cfg = wr_cfg_build(arena, module);
  wr_strings marks = {0};
  WR_FOREACH(function, &cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      bool is_loop = (*block)->merge && (*block)->merge->opcode == SpvOpLoopMerge;
      const char *mark = is_loop ? mark_of_loop(&cfg, *block, pass) : NULL;
      if (mark) wr_strings_add_once(arena, &marks, mark);
    }
  }
  return marks;
}

bool wr_loop_mark_exists(const char *mark) {
  return wr_strings_contain(WR_STRINGS("inclusive-bound", "negative-or-huge-bound", "counts-down",
                                       "other-than-one-exit", "exit-on-true", "work-before-test",
                                       "loads"),
                            mark);
}
