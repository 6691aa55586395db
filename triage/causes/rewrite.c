#include "triage/causes/rewrite.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"
#include "core/tools/passes/passes.h"

// How much a change to the opcode says about the cause: nothing, little, or much.
static unsigned weight_of(uint32_t opcode) {
  if (opcode == SpvOpSpecConstantOp) return 2;
  switch (wr_opcode_class_of(opcode)) {
  case WR_CLASS_DEBUG:
  case WR_CLASS_ANNOTATION:
  case WR_CLASS_MODE_SETTING:
  case WR_CLASS_TYPE_DECLARATION:
  case WR_CLASS_CONSTANT_CREATION:
  case WR_CLASS_CONTROL_FLOW:
  case WR_CLASS_FUNCTION:
  case WR_CLASS_MISCELLANEOUS:
  case WR_CLASS_MEMORY: return 0;
  case WR_CLASS_COMPOSITE:
  case WR_CLASS_RELATIONAL_AND_LOGICAL: return 1;
  default: return opcode == SpvOpBitcast ? 1 : opcode == SpvOpExtInstImport ? 0 : 2;
  }
}

typedef struct {
  const wr_module *before, *after;
  wr_uses old_uses, new_uses;
} change;

static change change_between(wr_arena *arena, const wr_module *before, const wr_module *after) {
  return (change){before, after, wr_uses_collect(arena, before), wr_uses_collect(arena, after)};
}

// A pass may leave what it replaced in place, unused.
static bool lost_its_uses(const change *made, uint32_t id) {
  return wr_uses_any(&made->old_uses, id) && !wr_uses_any(&made->new_uses, id);
}

// Not if it only takes what stands in for a value that was replaced.
static bool is_rewritten(const change *made, const wr_instruction *instruction) {
  if (!instruction->result || !weight_of(instruction->opcode)) return false;
  const wr_instruction *now = wr_module_definition(made->after, instruction->result);
  if (lost_its_uses(made, instruction->result) || !now || now->opcode != instruction->opcode ||
      now->operand_count != instruction->operand_count)
    return true;
  WR_FOREACH_OPERAND(operand, made->before, instruction) {
    uint32_t old = *operand->words;
    bool is_computed = operand->category == WR_OPERAND_ID &&
                       !wr_opcode_is_constant(wr_module_opcode_of(made->before, old));
    if (!is_computed && now->operands[operand->index] != old) return true;
  }
  return false;
}

// The signed and the unsigned form of a conversion or an extended instruction have one name.
static const char *operation_name(const wr_module *module, const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpSpecConstantOp)
    return wr_opcode_name(wr_instruction_operand(instruction, 0));
  if (instruction->opcode == SpvOpConvertSToF || instruction->opcode == SpvOpConvertUToF)
    return "ConvertToF";
  if (instruction->opcode == SpvOpConvertFToS || instruction->opcode == SpvOpConvertFToU)
    return "ConvertFTo";
  const wr_opcode_info *extended = wr_instruction_extended_info(module, instruction, NULL);
  if (!extended) return wr_opcode_name(instruction->opcode);
  return extended->name +
         (strchr("SU", extended->name[0]) && isupper((unsigned char)extended->name[1]));
}

static const char *of_constants(wr_arena *arena, const char *operation) {
  return wr_arena_format(arena, "%s" WR_OF_CONSTANTS, operation);
}

typedef enum { OUTSIDE, IN_TEST, IN_BODY } loop_part;

// In the innermost loop around it. Its test is all that runs before the loop can be left.
static loop_part part_of(const wr_cfg *cfg, const wr_block *block) {
  for (const wr_block *above = block; above; above = above->dominator) {
    if (!above->merge || above->merge->opcode != SpvOpLoopMerge) continue;
    const wr_block *exit = wr_cfg_block(cfg, wr_instruction_operand(above->merge, 0));
    if (exit && !wr_block_dominates(exit, block))
      return wr_block_dominates(block, exit) ? IN_TEST : IN_BODY;
  }
  return OUTSIDE;
}

typedef struct {
  wr_arena *arena;
  wr_cfg cfg;
  wr_uses uses;
  wr_strings names;
} loop_survey;

static bool outlives_loop(const loop_survey *survey, const wr_instruction *each) {
  wr_opcode_class group = wr_opcode_class_of(each->opcode);
  if (each->opcode == SpvOpStore || each->opcode == SpvOpFunctionCall ||
      group == WR_CLASS_BARRIER || group == WR_CLASS_ATOMIC ||
      wr_instruction_is_volatile_load(each))
    return true;
  if (!each->type || each->opcode == SpvOpPhi) return false;
  WR_FOREACH_USE(use, &survey->uses, each->result) {
    const wr_instruction *label = use->user;
    while (label && label->opcode != SpvOpLabel) label = label->previous;
    const wr_block *block = label ? wr_cfg_block(&survey->cfg, label->result) : NULL;
    if (block && part_of(&survey->cfg, block) == OUTSIDE) return true;
  }
  return false;
}

static bool takes_large_constant(const wr_module *module, const wr_instruction *each) {
  WR_FOREACH_ID_OPERAND(operand, module, each) {
    uint64_t bits;
    if (wr_type_is_integer(module, wr_type_of(module, *operand->words)) &&
        wr_constant_bits(module, *operand->words, &bits) && bits > INT16_MAX)
      return true;
  }
  return false;
}

// Wherever the bug lets it, reduction leaves a loop that counts up to a small number with
// OpULessThan, and does one thing in its body. What differs from that loop is named.
static void survey_instruction(loop_survey *survey, const wr_instruction *each, loop_part part) {
  bool is_relation = wr_opcode_class_of(each->opcode) == WR_CLASS_RELATIONAL_AND_LOGICAL;
  bool is_choice = each->opcode == SpvOpBranchConditional || each->opcode == SpvOpSwitch;
  const char *name = NULL;
  if (part == IN_TEST && outlives_loop(survey, each))
    name = WR_RESULT_IN_TEST;
  else if ((is_relation || each->opcode == SpvOpPhi) && takes_large_constant(each->module, each))
    name = WR_LARGE_CONSTANT;
  else if (each->opcode == SpvOpLoad ||
           (part == IN_TEST ? is_relation && each->opcode != SpvOpULessThan : is_choice))
    name = wr_opcode_name(each->opcode);
  if (name) wr_strings_add_once(survey->arena, &survey->names, name);
}

static wr_strings operations_in_loops(wr_arena *arena, const wr_module *module) {
  loop_survey survey = {arena, wr_cfg_build(arena, module), wr_uses_collect(arena, module)};
  WR_FOREACH(function, &survey.cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      loop_part part = part_of(&survey.cfg, *block);
      if (part == OUTSIDE) continue;
      WR_FOREACH_IN_BLOCK(each, *block) survey_instruction(&survey, each, part);
    }
  }
  return survey.names;
}

wr_strings wr_rewrite_of(wr_arena *arena, const wr_module *before, const wr_module *after,
                         const char *pass) {
  if (wr_pass_has(pass, WR_PASS_RESHAPES_LOOPS)) return operations_in_loops(arena, before);
  change made = change_between(arena, before, after);
  wr_strings names = {0};
  unsigned heaviest = 1;
  WR_FOREACH_INSTRUCTION(instruction, before) {
    unsigned weight = weight_of(instruction->opcode);
    if (weight < heaviest || !is_rewritten(&made, instruction)) continue;
    if (weight > heaviest) names.count = 0;
    heaviest = weight;
    wr_strings_add_once(arena, &names, operation_name(before, instruction));
    // Reduction folds what the tool folds rightly, so this is the cause, and the rest follow.
    if (names.count == 1 && wr_instruction_takes_only_constants(before, instruction)) {
      if (wr_pass_has(pass, WR_PASS_FOLDS)) names.items[0] = of_constants(arena, names.items[0]);
      break;
    }
  }
  return names;
}

wr_strings wr_rewrite_candidates(wr_arena *arena, const wr_module *before, const wr_module *after,
                                 const char *pass) {
  if (wr_pass_has(pass, WR_PASS_RESHAPES_LOOPS)) return operations_in_loops(arena, before);
  change made = change_between(arena, before, after);
  wr_strings names = {0};
  WR_FOREACH_INSTRUCTION(instruction, before) {
    if (!is_rewritten(&made, instruction)) continue;
    wr_strings_add_once(arena, &names, operation_name(before, instruction));
    wr_strings_add_once(arena, &names, of_constants(arena, operation_name(before, instruction)));
  }
  return names;
}

wr_strings wr_rewrite_first_fold(wr_arena *arena, const wr_module *module) {
  wr_strings names = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!names.count && each->result && weight_of(each->opcode) > 1 &&
        wr_instruction_takes_only_constants(module, each))
      WR_PUSH(arena, &names, of_constants(arena, operation_name(module, each)));
  }
  return names;
}

static bool is_in_set(const wr_instruction_set *set, const char *name) {
  for (size_t i = 0; i < set->opcode_count; i++) {
    const char *own = set->opcodes[i].name;
    if (!strcmp(own, name) || (strchr("SU", own[0]) && !strcmp(own + 1, name))) return true;
  }
  return false;
}

bool wr_rewrite_name_exists(const char *name) {
  WR_SCOPED_ARENA(arena);
  const char *operation = wr_arena_substring(&arena, name, strcspn(name, "("));
  if (strcmp(name, operation) && strcmp(name, of_constants(&arena, operation))) return false;
  bool exists =
      is_in_set(&wr_core_set, operation) ||
      wr_strings_contain(
          WR_STRINGS("ConvertToF", "ConvertFTo", WR_RESULT_IN_TEST, WR_LARGE_CONSTANT), operation);
  for (size_t i = 0; i < wr_extended_set_count; i++)
    exists |= is_in_set(&wr_extended_sets[i], operation);
  return exists;
}
