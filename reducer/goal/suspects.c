#include "reducer/goal/suspects.h"

#include "core/base/map.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "core/spirv/operands.h"
#include "core/spirv/uses.h"
#include "core/tools/passes/passes.h"

static wr_suspects of_source(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict) {
  const wr_hlsl_program *program = wr_hlsl_load(arena, test_case);
  wr_suspects suspects = {!wr_hlsl_first_problem(program), .are_of_source = true};
  wr_hlsl_list_constructs(arena, program,
                          verdict->witness ? WR_HLSL_AT_ANY_DEPTH : WR_HLSL_INNERMOST,
                          &suspects.names, &suspects.forms);
  return suspects;
}

static bool computes(const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpSpecConstantOp) return true;
  switch (wr_opcode_class_of(instruction->opcode)) {
  case WR_CLASS_CONSTANT_CREATION:
  case WR_CLASS_CONTROL_FLOW:
  case WR_CLASS_FUNCTION:
  case WR_CLASS_MISCELLANEOUS:
  case WR_CLASS_MEMORY: return false;
  default: return instruction->type;
  }
}

static const char *operation_name(const wr_module *module, const wr_instruction *instruction) {
  const wr_opcode_info *extended = wr_instruction_extended_info(module, instruction, NULL);
  return extended ? extended->name
                  : wr_opcode_name(instruction->opcode == SpvOpSpecConstantOp
                                       ? wr_instruction_operand(instruction, 0)
                                       : instruction->opcode);
}

static bool has_constant_operands(const wr_module *module, const wr_instruction *instruction,
                                  const wr_map *folded) {
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    uint32_t opcode = wr_module_opcode_of(module, *operand->words);
    if (!wr_opcode_is_constant(opcode) && opcode != SpvOpExtInstImport &&
        !wr_map_find(folded, *operand->words))
      return false;
  }
  return true;
}

// A folder has a rule for each operation, and another for that operation on constants.
static wr_suspects of_folds(wr_arena *arena, const wr_module *before, const wr_module *after) {
  wr_suspects suspects = {true};
  wr_uses uses = wr_uses_collect(arena, after);
  wr_map folded = {0};
  WR_FOREACH_INSTRUCTION(each, before) {
    if (!computes(each) || (wr_module_opcode_of(after, each->result) == each->opcode &&
                            wr_uses_any(&uses, each->result)))
      continue;
    const char *name = operation_name(before, each);
    wr_strings_add_once(arena, &suspects.names, name);
    if (has_constant_operands(before, each, &folded)) {
      wr_map_insert(arena, &folded, each->result);
      name = wr_arena_format(arena, "%s(constants)", name);
    }
    wr_strings_add_once(arena, &suspects.forms, name);
  }
  return suspects;
}

wr_suspects wr_suspects_of(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict) {
  if (test_case->language == WR_LANGUAGE(HLSL) && !verdict->before.len)
    return of_source(arena, test_case, verdict);
  if (!wr_pass_has(verdict->symptom->pass, WR_PASS_FOLDS)) return (wr_suspects){0};
  const wr_module *before = wr_module_parse(arena, wr_field_words(verdict->before), NULL);
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  return before && after ? of_folds(arena, before, after) : (wr_suspects){0};
}

bool wr_suspects_grew(const wr_suspects *earlier, const wr_suspects *later, bool by_form) {
  if (!earlier->are_known) return false;
  wr_strings found = by_form ? later->forms : later->names;
  WR_FOREACH(suspect, &found) {
    if (!wr_strings_contain(by_form ? earlier->forms : earlier->names, *suspect)) return true;
  }
  return false;
}
