#include "triage/causes/marks.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/spirv/operands.h"
#include "core/spirv/uses.h"

static bool is_decoration(const wr_instruction *instruction, uint32_t decoration) {
  return instruction->opcode == SpvOpDecorate &&
         wr_instruction_operand(instruction, 1) == decoration;
}

static bool is_group_decoration(const wr_instruction *each) {
  return each->opcode == SpvOpDecorationGroup;
}

static bool is_debug_info(const wr_instruction *each) {
  return each->opcode == SpvOpExtInstImport &&
         wr_import_is_debug_info(wr_instruction_string(each, 0));
}

static bool is_aliasing(const wr_instruction *each) {
  return is_decoration(each, SpvDecorationAliased);
}

static bool is_precise(const wr_instruction *each) {
  return is_decoration(each, SpvDecorationNoContraction);
}

static bool is_volatile(const wr_instruction *each) {
  switch (each->opcode) {
  case SpvOpLoad: return wr_instruction_is_volatile_load(each);
  case SpvOpStore:
  case SpvOpCopyMemory: return wr_instruction_operand(each, 2) & SpvMemoryAccessVolatileMask;
  case SpvOpMemberDecorate: return wr_instruction_operand(each, 2) == SpvDecorationVolatile;
  default: return is_decoration(each, SpvDecorationVolatile);
  }
}

static bool has_null_component(const wr_instruction *each) {
  if (each->opcode != SpvOpConstantComposite ||
      wr_module_opcode_of(each->module, each->type) != SpvOpTypeVector)
    return false;
  for (size_t i = 0; i < each->operand_count; i++) {
    if (wr_module_opcode_of(each->module, each->operands[i]) == SpvOpConstantNull) return true;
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
    {WR_MARK_VOLATILE, is_volatile},
    {"no-contraction", is_precise},
    {WR_MARK_NULL_COMPONENT, has_null_component},
};

wr_strings wr_marks_of_features(wr_arena *arena, const wr_module *module) {
  wr_strings marks = {0};
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    WR_FOREACH_INSTRUCTION(instruction, module) {
      if (FEATURES[i].shows(instruction)) wr_strings_add_once(arena, &marks, FEATURES[i].name);
    }
  }
  return marks;
}

bool wr_mark_is_feature(const char *name) {
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    if (!strcmp(FEATURES[i].name, name)) return true;
  }
  return false;
}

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

static const char *of_constants(wr_arena *arena, const char *operation) {
  return wr_arena_format(arena, "%s(constants)", operation);
}

wr_strings wr_marks_of_change(wr_arena *arena, const wr_module *before, const wr_module *after,
                              bool folds) {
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
      if (folds) names.items[0] = of_constants(arena, names.items[0]);
      break;
    }
  }
  return names;
}

wr_strings wr_marks_of_any_change(wr_arena *arena, const wr_module *before,
                                  const wr_module *after) {
  change made = change_between(arena, before, after);
  wr_strings names = {0};
  WR_FOREACH_INSTRUCTION(instruction, before) {
    if (!is_rewritten(&made, instruction)) continue;
    wr_strings_add_once(arena, &names, operation_name(before, instruction));
    wr_strings_add_once(arena, &names, of_constants(arena, operation_name(before, instruction)));
  }
  return names;
}

wr_strings wr_marks_of_first_fold(wr_arena *arena, const wr_module *module) {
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

bool wr_mark_exists(const char *mark) {
  WR_SCOPED_ARENA(arena);
  const char *name = wr_arena_substring(&arena, mark, strcspn(mark, "("));
  if (strcmp(mark, name) && strcmp(mark, of_constants(&arena, name))) return false;
  bool exists = wr_mark_is_feature(mark) || is_in_set(&wr_core_set, name) ||
                wr_strings_contain(WR_STRINGS("ConvertToF", "ConvertFTo"), name);
  for (size_t i = 0; i < wr_extended_set_count; i++)
    exists |= is_in_set(&wr_extended_sets[i], name);
  return exists;
}
