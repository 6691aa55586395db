#include "core/oracle/marks.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"

static bool is_decoration(const wr_instruction *instruction, uint32_t decoration) {
  return instruction->opcode == SpvOpDecorate &&
         wr_instruction_operand(instruction, 1) == decoration;
}

static bool is_group_decoration(const wr_instruction *each) {
  return each->opcode == SpvOpDecorationGroup;
}

static bool is_debug_info(const wr_instruction *each) {
  return each->opcode == SpvOpExtInstImport && strstr(wr_instruction_string(each, 0), "DebugInfo");
}

static bool is_aliasing(const wr_instruction *each) {
  return is_decoration(each, SpvDecorationAliased);
}

static bool is_precise(const wr_instruction *each) {
  return is_decoration(each, SpvDecorationNoContraction);
}

static bool is_volatile(const wr_instruction *each) {
  switch (each->opcode) {
  case SpvOpLoad: return wr_instruction_operand(each, 1) & SpvMemoryAccessVolatileMask;
  case SpvOpStore:
  case SpvOpCopyMemory: return wr_instruction_operand(each, 2) & SpvMemoryAccessVolatileMask;
  case SpvOpMemberDecorate: return wr_instruction_operand(each, 2) == SpvDecorationVolatile;
  default: return is_decoration(each, SpvDecorationVolatile);
  }
}

static bool has_null_component(const wr_instruction *each) {
  if (each->opcode != SpvOpConstantComposite) return false;
  for (size_t i = 0; i < each->operand_count; i++) {
    const wr_instruction *part = wr_module_definition(each->module, each->operands[i]);
    if (part && part->opcode == SpvOpConstantNull && wr_type_is_scalar(each->module, part->type))
      return true;
  }
  return false;
}

// The rarest first. A case that needs one often needs a commoner one only as the way to it.
static const struct {
  const char *name;
  bool (*shows)(const wr_instruction *instruction);
} FEATURES[] = {
    {WR_MARK_DECORATION_GROUP, is_group_decoration},
    {"debug-info", is_debug_info},
    {"aliased", is_aliasing},
    {"volatile", is_volatile},
    {"no-contraction", is_precise},
    {"null-component", has_null_component},
};

const char *wr_mark_of_features(const wr_module *module) {
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    WR_FOREACH_INSTRUCTION(instruction, module) {
      if (FEATURES[i].shows(instruction)) return FEATURES[i].name;
    }
  }
  return NULL;
}

bool wr_mark_is_feature(const char *name) {
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    if (!strcmp(FEATURES[i].name, name)) return true;
  }
  return false;
}

// How much a change to the opcode says about the fault: nothing, little, or much.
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
  case WR_CLASS_MEMORY: return 0;
  case WR_CLASS_COMPOSITE:
  case WR_CLASS_RELATIONAL_AND_LOGICAL: return 1;
  case WR_CLASS_MISCELLANEOUS: return 0;
  default: return opcode == SpvOpBitcast ? 1 : opcode == SpvOpExtInstImport ? 0 : 2;
  }
}

// A pass may leave what it replaced in place, unused.
static bool survives(const wr_instruction *instruction, const wr_module *after,
                     const wr_uses *old_uses, const wr_uses *new_uses) {
  if (wr_uses_any(old_uses, instruction->result) && !wr_uses_any(new_uses, instruction->result))
    return false;
  const wr_instruction *same = wr_module_definition(after, instruction->result);
  return same && same->opcode == instruction->opcode &&
         wr_words_equal(wr_instruction_operands(same), wr_instruction_operands(instruction));
}

// One piece of code folds the signed and the unsigned form of a conversion or extended instruction.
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

wr_strings wr_marks_of_change(wr_arena *arena, const wr_module *before, const wr_module *after) {
  wr_uses old_uses = wr_uses_collect(arena, before), new_uses = wr_uses_collect(arena, after);
  wr_strings names = {0};
  unsigned heaviest = 1;
  WR_FOREACH_INSTRUCTION(instruction, before) {
    unsigned weight = weight_of(instruction->opcode);
    if (!instruction->result || weight < heaviest ||
        survives(instruction, after, &old_uses, &new_uses))
      continue;
    if (weight > heaviest) names.count = 0;
    heaviest = weight;
    wr_strings_add_once(arena, &names, operation_name(before, instruction));
    // Reduction folds what the tool folds rightly, so this is the fault, and the rest follow from
    // it.
    if (names.count == 1 && wr_instruction_takes_only_constants(before, instruction)) break;
  }
  return names;
}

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
        wr_opcode_class_of(instruction->opcode) == WR_CLASS_ATOMIC)
      return true;
  }
  return false;
}

// Whether something that the test's block computes, other than a phi, is used after the loop.
static bool leaves_a_value(const wr_cfg *cfg, const wr_block *test, const wr_block *exit) {
  WR_FOREACH_IN_BLOCK(instruction, exit) {
    WR_FOREACH_ID_OPERAND(operand, instruction->module, instruction) {
      uint32_t opcode = wr_module_opcode_of(instruction->module, *operand->words);
      if (wr_cfg_block(cfg, *operand->words) == test && opcode != SpvOpPhi && opcode != SpvOpLabel)
        return true;
    }
  }
  return false;
}

static const char *mark_of_exit(const wr_module *module, const wr_block *header,
                                const wr_block *test) {
  const wr_instruction *comparison =
      wr_module_definition(module, wr_instruction_operand(test->terminator, 0));
  const char *name = wr_opcode_name(comparison ? comparison->opcode : SpvOpNop);
  if (wr_instruction_operand(test->terminator, 1) == wr_instruction_operand(header->merge, 0))
    return "exit-on-true";
  for (const wr_block *block = test; block && wr_block_dominates(header, block);
       block = block->dominator) {
    if (has_effect(block)) return "effect-before-test";
  }
  if (wr_string_ends_with(name, "ThanEqual")) return "inclusive-bound";
  if (comparison && starts_or_ends_with_top_bit(module, comparison))
    return "negative-or-huge-bound";
  if (strstr(name, "Greater")) return "counts-down";
  return NULL;
}

static const char *mark_of_loop(const wr_module *module, const wr_cfg *cfg,
                                const wr_block *header) {
  const wr_block *exit = wr_cfg_block(cfg, wr_instruction_operand(header->merge, 0));
  if (!exit || exit->predecessors.count != 1) return "other-than-one-exit";
  const wr_block *test = exit->predecessors.items[0];
  if (test->terminator->opcode != SpvOpBranchConditional) return NULL;
  const char *mark = mark_of_exit(module, header, test);
  return mark || !leaves_a_value(cfg, test, exit) ? mark : "value-before-test";
}

const char *wr_mark_of_loops(const wr_module *module) {
  WR_SCOPED_ARENA(arena);
  wr_cfg cfg = wr_cfg_build(&arena, module);
  WR_FOREACH(function, &cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      bool is_loop = (*block)->merge && (*block)->merge->opcode == SpvOpLoopMerge;
      const char *mark = is_loop ? mark_of_loop(module, &cfg, *block) : NULL;
      if (mark) return mark;
    }
  }
  return NULL;
}
