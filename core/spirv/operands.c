#include "core/spirv/operands.h"

#include "core/spirv/types.h"

static void follow_rules(wr_operand *operand, const wr_opcode_info *info) {
  operand->rule = info ? info->operands : NULL;
  operand->rules_end = operand->rule ? operand->rule + info->operand_count : NULL;
}

void wr_operand_start(wr_operand *operand, const wr_module *module,
                      const wr_instruction *instruction) {
  operand->module = module;
  operand->instruction = instruction;
  operand->index = operand->word_count = operand->pending_count = 0;
  follow_rules(operand, wr_opcode_find(instruction->opcode));
}

// Past an enumerant that the grammar lacks, nothing tells what the words are.
static void give_up(wr_operand *operand) {
  operand->pending_count = 0;
  follow_rules(operand, NULL);
}

static bool push_rules(wr_operand *operand, const wr_operand_rule *rules, size_t count) {
  if (operand->pending_count + count > WR_COUNT_OF(operand->pending)) return false;
  while (count) operand->pending[operand->pending_count++] = &rules[--count];
  return true;
}

static bool push_parameters(wr_operand *operand, uint32_t value) {
  const wr_enumerant *enumerant = wr_enumerant_find(operand->kind, value);
  return enumerant && push_rules(operand, enumerant->parameters, enumerant->parameter_count);
}

// Parameters follow in the order of rising bits, so the highest goes on the stack first.
static bool push_mask_parameters(wr_operand *operand, uint32_t mask) {
  while (mask) {
    uint32_t highest = 0x80000000U >> __builtin_clz(mask);
    if (!push_parameters(operand, highest)) return false;
    mask &= ~highest;
  }
  return true;
}

static const wr_operand_kind *take_kind(wr_operand *operand) {
  if (operand->pending_count) return operand->pending[--operand->pending_count]->kind;
  if (operand->rule == operand->rules_end) return NULL;
  const wr_operand_rule *rule = operand->rule;
  if (rule->quantity != WR_QUANTITY_MANY) operand->rule++;
  if (rule->kind->category != WR_OPERAND_PAIR) return rule->kind;
  push_rules(operand, rule->kind->parts + 1, rule->kind->part_count - 1);
  return rule->kind->parts[0].kind;
}

static void follow_extended_opcode(wr_operand *operand) {
  const wr_instruction_set *set = NULL;
  const wr_opcode_info *info =
      wr_instruction_extended_info(operand->module, operand->instruction, &set);
  // The core rule, any number of ids, also fits unknown sets and operands that a revision added.
  if (info && !info->takes_only_ids) follow_rules(operand, info);
}

static uint32_t measure(wr_operand *operand, uint32_t available) {
  const wr_instruction *instruction = operand->instruction;
  switch (operand->category) {
  case WR_OPERAND_STRING:
    return (uint32_t)strnlen((const char *)operand->words, available * sizeof(uint32_t)) / 4 + 1;
  case WR_OPERAND_TYPED_NUMBER: return available;
  case WR_OPERAND_NUMBER:
    if (instruction->opcode != SpvOpSwitch) return 1;
    operand->category = WR_OPERAND_TYPED_NUMBER;
    return wr_type_width(operand->module, wr_type_of(operand->module, instruction->operands[0])) >
                   32
               ? 2
               : 1;
  case WR_OPERAND_ENUM:
    if (!push_parameters(operand, *operand->words)) give_up(operand);
    return 1;
  case WR_OPERAND_MASK:
    if (!push_mask_parameters(operand, *operand->words)) give_up(operand);
    return 1;
  case WR_OPERAND_OPCODE: follow_rules(operand, wr_opcode_find(*operand->words)); return 1;
  case WR_OPERAND_EXTENDED_OPCODE: follow_extended_opcode(operand); return 1;
  default: return 1;
  }
}

bool wr_operand_next(wr_operand *operand) {
  operand->index += operand->word_count;
  if (operand->index >= operand->instruction->operand_count) return false;
  uint32_t available = operand->instruction->operand_count - operand->index;
  operand->words = operand->instruction->operands + operand->index;
  operand->kind = take_kind(operand);
  operand->category = operand->kind ? operand->kind->category : WR_OPERAND_UNKNOWN;
  uint32_t word_count = operand->category == WR_OPERAND_ID ? 1 : measure(operand, available);
  operand->word_count = WR_MIN(word_count, available);
  return true;
}

bool wr_operand_next_id(wr_operand *operand) {
  while (wr_operand_next(operand)) {
    if (operand->category == WR_OPERAND_ID) return true;
  }
  return false;
}

bool wr_instruction_takes_only_constants(const wr_module *module,
                                         const wr_instruction *instruction) {
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    uint32_t opcode = wr_module_opcode_of(module, *operand->words);
    if (!wr_opcode_is_constant(opcode) && opcode != SpvOpExtInstImport) return false;
  }
  return true;
}
