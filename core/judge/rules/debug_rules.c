// Tests of the rules about debug information, and what it says of the source.
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "core/base/hash.h"
#include "core/judge/rules/breaches.h"
#include "core/judge/rules/rules.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

// OpenCL.DebugInfo.100 has the same numbers.
#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name
enum { FIRST = 2, NO_DEBUG_INSTRUCTION = INT32_MAX };
// How many arguments say which variable is meant, and the one that only a parameter has.
enum { VARIABLE_ARGUMENTS = 5, ARGUMENT_NUMBER = 7 };

static uint32_t debug_opcode(const wr_instruction *instruction) {
  if (!instruction || instruction->opcode != SpvOpExtInst) return NO_DEBUG_INSTRUCTION;
  const wr_instruction *set =
      wr_module_definition(instruction->module, wr_instruction_operand(instruction, 0));
  return wr_import_is_debug_info(wr_instruction_string(set, 0))
             ? wr_instruction_operand(instruction, 1)
             : NO_DEBUG_INSTRUCTION;
}

static const wr_instruction *argument(const wr_instruction *instruction, size_t index) {
  return instruction ? wr_module_definition(instruction->module,
                                            wr_instruction_operand(instruction, FIRST + index))
                     : NULL;
}

bool wr_misplaces_function_definition(const wr_rule_walk *walk, const wr_instruction *instruction) {
  return debug_opcode(instruction) == DEBUG(FunctionDefinition) &&
         (walk->block != walk->first_block ||
          wr_instruction_operand(instruction, FIRST + 1) != walk->function);
}

// Passes turn a DebugDeclare into DebugValues, and are not to blame if it was wrong already.
bool wr_gives_value_of_other_shape(const wr_rule_walk *walk, const wr_instruction *instruction) {
  bool declares = debug_opcode(instruction) == DEBUG(Declare);
  if (!declares && debug_opcode(instruction) != DEBUG(Value)) return false;
  const wr_instruction *value = argument(instruction, 1), *expression = argument(instruction, 2);
  bool is_whole = instruction->operand_count == FIRST + 3;
  if (!is_whole || !value || !expression || expression->operand_count != FIRST) return false;
  uint32_t type = declares ? wr_type_pointee(walk->module, value->type) : value->type;
  switch (debug_opcode(argument(argument(instruction, 0), 1))) {
  case DEBUG(TypeBasic): return wr_type_is_composite(walk->module, type);
  case DEBUG(TypeVector):
  case DEBUG(TypeMatrix):
  case DEBUG(TypeArray): return wr_type_is_scalar(walk->module, type);
  default: return false;
  }
}

// The leading arguments that tell what in the source an instruction is about. A pass may turn a
// global variable into a local one, so those are one sort.
static const struct subject {
  uint32_t opcode, argument_count;
  const char *breach;
} SUBJECTS[] = {
    {DEBUG(GlobalVariable), VARIABLE_ARGUMENTS,
     "debug information describes a variable that the input did not"},
    {DEBUG(LocalVariable), VARIABLE_ARGUMENTS,
     "debug information describes a variable that the input did not"},
    {DEBUG(Function), 5, "debug information describes a function that the input did not"},
    {DEBUG(TypeMember), 3, "debug information describes a member that the input did not"},
    {DEBUG(LexicalBlock), 3, "debug information describes a block that the input did not"},
    {DEBUG(Line), 5, "debug information names a line that the input did not"},
    {DEBUG(Scope), 1, "debug information names a scope that the input did not"},
};

// Without ids: a string, a number, or a debug instruction by its sort and its name.
static uint64_t hash_id(const wr_module *module, uint32_t id) {
  const wr_instruction *definition = wr_module_definition(module, id);
  uint64_t hash = 0;
  if (debug_opcode(definition) != NO_DEBUG_INSTRUCTION) {
    hash = debug_opcode(definition);
    definition = argument(definition, 0);
  } else {
    wr_constant_bits(module, id, &hash);
  }
  return definition && definition->opcode == SpvOpString
             ? wr_hash_combine(hash, wr_hash_string(wr_instruction_string(definition, 0)))
             : hash;
}

static uint64_t hash_operands(const wr_instruction *instruction, size_t from, size_t count) {
  uint64_t hash = 0;
  WR_FOREACH_OPERAND(operand, instruction->module, instruction) {
    if (operand->index < from || operand->index >= from + count) continue;
    // An operand that the grammar does not explain may be a number or an id.
    if (operand->category == WR_OPERAND_ID)
      hash = wr_hash_combine(hash, hash_id(instruction->module, *operand->words));
    else if (operand->kind)
      hash = wr_hash_combine(hash, *operand->words);
  }
  return hash;
}

typedef struct {
  const char *breach; // What to say if it is new; NULL for an instruction that states nothing.
  uint64_t hash;
} statement;

static statement member_statement(const wr_instruction *name, const wr_decorations *decorations) {
  uint32_t offset =
      wr_decorations_value(decorations, wr_instruction_operand(name, 0),
                           wr_instruction_operand(name, 1), SpvDecorationOffset, UINT32_MAX);
  return (statement){offset == UINT32_MAX ? NULL : "a member's name is now at another offset",
                     wr_hash_combine(wr_hash_string(wr_instruction_string(name, 2)), offset)};
}

static statement statement_of(const wr_instruction *instruction, const wr_decorations *offsets) {
  if (instruction->opcode == SpvOpLine)
    return (statement){"OpLine names a line that the input did not",
                       hash_operands(instruction, 0, 3)};
  if (instruction->opcode == SpvOpMemberName) return member_statement(instruction, offsets);
  uint32_t opcode = debug_opcode(instruction);
  if (opcode == DEBUG(LocalVariable) && instruction->operand_count > FIRST + ARGUMENT_NUMBER)
    return (statement){"debug information describes a parameter that the input did not",
                       wr_hash_combine(hash_operands(instruction, FIRST, VARIABLE_ARGUMENTS),
                                       hash_operands(instruction, FIRST + ARGUMENT_NUMBER, 1))};
  for (size_t i = 0; opcode != NO_DEBUG_INSTRUCTION && i < WR_COUNT_OF(SUBJECTS); i++) {
    if (SUBJECTS[i].opcode == opcode)
      return (statement){
          SUBJECTS[i].breach,
          wr_hash_combine(wr_hash_string(SUBJECTS[i].breach),
                          hash_operands(instruction, FIRST, SUBJECTS[i].argument_count))};
  }
  return (statement){0};
}

const char *wr_debug_information_change(const wr_module *input, const wr_module *output,
                                        bool keeps_offsets) {
  WR_SCOPED_ARENA(arena);
  wr_decorations old = {0}, new = {0};
  if (keeps_offsets && wr_module_find(output, SpvOpMemberName)) {
    old = wr_decorations_collect(&arena, input);
    new = wr_decorations_collect(&arena, output);
  }
  wr_map stated = {0};
  WR_FOREACH_INSTRUCTION(each, input) {
    statement said = statement_of(each, &old);
    if (said.breach) wr_map_insert(&arena, &stated, said.hash);
  }
  WR_FOREACH_INSTRUCTION(each, output) {
    statement said = statement_of(each, &new);
    if (said.breach && !wr_map_find(&stated, said.hash)) return said.breach;
  }
  return NULL;
}
