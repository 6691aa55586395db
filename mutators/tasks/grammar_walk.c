#include "mutators/tasks/grammar_walk.h"

#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "mutators/tasks/tasks.h"
#include "mutators/tasks/walker.h"

enum { DEEPEST_OPERANDS = 6 };

static void require_extension(wr_walker *walker, const wr_requirements *needs) {
  if (needs->extension_count && needs->version > walker->module->version)
    wr_builder_extension(
        &walker->builder,
        needs->extensions[wr_random_below(walker->random, needs->extension_count)]);
}

void wr_walker_require(wr_walker *walker, const wr_requirements *requirements) {
  if (wr_random_percent(walker->random, 1)) return;
  require_extension(walker, requirements);
  if (!requirements->capability_count) return;
  for (size_t i = 0; i < requirements->capability_count; i++) {
    if (wr_module_has_capability(walker->module, requirements->capabilities[i])) return;
  }
  uint32_t capability =
      requirements->capabilities[wr_random_below(walker->random, requirements->capability_count)];
  wr_builder_capability(&walker->builder, capability);
  const wr_enumerant *row = wr_enumerant_find(wr_operand_kind_find("Capability"), capability);
  if (row) require_extension(walker, &row->requirements);
}

// Appends operands by the rules.
static void fill_operands(wr_walker *walker, const wr_operand_rule *rules, size_t count,
                          wr_words *words);

static void add_enumerant(wr_walker *walker, const wr_operand_kind *kind, wr_words *words) {
  if (!kind->enumerant_count) { // A grammar may name a kind before any of its values.
    WR_PUSH(walker->module->arena, words, 0);
    return;
  }
  // Low values are the core specification's, which has the most rules.
  size_t reach = wr_random_percent(walker->random, 50) ? kind->enumerant_count
                                                       : (kind->enumerant_count + 1) / 2;
  const wr_enumerant *enumerant = &kind->enumerants[wr_random_below(walker->random, reach)];
  wr_walker_require(walker, &enumerant->requirements);
  WR_PUSH(walker->module->arena, words, enumerant->value);
  fill_operands(walker, enumerant->parameters, enumerant->parameter_count, words);
}

static void add_mask(wr_walker *walker, const wr_operand_kind *kind, wr_words *words) {
  size_t position = words->count;
  WR_PUSH(walker->module->arena, words, 0);
  for (size_t i = 0; i < kind->enumerant_count; i++) {
    const wr_enumerant *bit = &kind->enumerants[i];
    if (wr_random_below(walker->random, kind->enumerant_count)) continue;
    wr_walker_require(walker, &bit->requirements);
    words->items[position] |= bit->value;
    fill_operands(walker, bit->parameters, bit->parameter_count, words);
  }
}

// Random bits seldom make a denormal, an infinity or a NaN, which are the hard ones to print.
static uint64_t edge_bits(wr_random *random, uint32_t width) {
  uint32_t top = WR_MIN(WR_MAX(width, 8U), 64U) - 1;
  uint64_t any = wr_random_bits(random), low = any >> (63 - wr_random_below(random, top));
  uint64_t exponent = width == 16 ? 0x7c00 : width == 64 ? UINT64_C(0x7ff) << 52 : 0x7f800000;
  const uint64_t choices[] = {any, low, ~low, exponent, exponent | low, exponent - 1, 0};
  uint64_t bits = WR_RANDOM_PICK(random, choices);
  return bits ^ (uint64_t)wr_random_below(random, 2) << top;
}

static void add_operand(wr_walker *walker, const wr_operand_rule *rule, wr_words *words) {
  wr_arena *arena = walker->module->arena;
  wr_random *random = walker->random;
  const wr_operand_kind *kind = rule->kind;
  switch (kind->category) {
  case WR_OPERAND_ID: WR_PUSH(arena, words, wr_walker_id(walker, rule)); break;
  case WR_OPERAND_ENUM: add_enumerant(walker, kind, words); break;
  case WR_OPERAND_MASK: add_mask(walker, kind, words); break;
  case WR_OPERAND_PAIR: fill_operands(walker, kind->parts, kind->part_count, words); break;
  case WR_OPERAND_STRING: wr_words_append_string(arena, words, wr_tricky_string(random)); break;
  case WR_OPERAND_TYPED_NUMBER: {
    uint64_t bits = edge_bits(random, wr_type_width(walker->module, walker->common_type));
    wr_words literal = wr_builder_literal(&walker->builder, walker->common_type, bits);
    WR_APPEND(arena, words, literal.items, literal.count);
    break;
  }
  case WR_OPERAND_OPCODE: {
    const wr_opcode_info *info =
        wr_opcode_find((uint32_t)wr_random_between(random, SpvOpAccessChain, SpvOpNot));
    WR_PUSH(arena, words, info ? info->opcode : SpvOpIAdd);
    if (info) fill_operands(walker, info->operands, info->operand_count, words);
    break;
  }
  default:
    WR_PUSH(arena, words,
            wr_random_percent(random, 90) ? wr_random_below(random, 1 + wr_random_below(random, 5))
                                          : (uint32_t)edge_bits(random, 32));
  }
}

static void fill_operands(wr_walker *walker, const wr_operand_rule *rules, size_t count,
                          wr_words *words) {
  for (size_t i = 0; i < count; i++) {
    uint32_t most = rules[i].quantity == WR_QUANTITY_MANY ? 4 : 2;
    uint32_t repeats =
        rules[i].quantity == WR_QUANTITY_ONE ? 1 : wr_random_below(walker->random, most);
    // Nothing can follow an optional operand that is absent.
    if (!repeats) return;
    while (repeats--) add_operand(walker, &rules[i], words);
  }
}

uint32_t wr_walker_declare(wr_walker *walker, uint32_t opcode, uint32_t type) {
  const wr_opcode_info *info = wr_opcode_find(opcode);
  wr_instruction *cursor = walker->builder.cursor;
  walker->builder.cursor = NULL;
  wr_walker_require(walker, &info->requirements);
  wr_words words = {0};
  if (walker->depth < DEEPEST_OPERANDS)
    fill_operands(walker, info->operands, info->operand_count, &words);
  walker->builder.cursor = cursor;
  if (opcode == SpvOpVariable && words.count)
    words.items[0] = wr_type_storage_class(walker->module, type);
  return wr_builder_declare(&walker->builder, opcode, type, words);
}

static wr_walker start_walk(wr_module *module, wr_random *random) {
  wr_walker walker = {module, random, wr_builder_create(module)};
  walker.common_type = wr_builder_type_integer(&walker.builder, 32, false);
  if (wr_random_percent(random, 75)) walker.common_type = wr_walker_any_type(&walker);
  return walker;
}

// Before the merge instruction or terminator of any block; NULL when there is no block.
static wr_instruction *pick_block_end(const wr_module *module, wr_random *random) {
  wr_instruction *picked = NULL;
  uint32_t seen = 0;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (wr_opcode_is_terminator(each->opcode) && !wr_random_below(random, ++seen)) picked = each;
  }
  uint32_t before = picked && picked->previous ? picked->previous->opcode : SpvOpNop;
  return before == SpvOpLoopMerge || before == SpvOpSelectionMerge ? picked->previous : picked;
}

static void add_extended_instruction(wr_walker *walker) {
  wr_random *random = walker->random;
  const wr_instruction_set *set = &wr_extended_sets[wr_random_below(random, wr_extended_set_count)];
  const wr_opcode_info *info = &set->opcodes[wr_random_below(random, set->opcode_count)];
  const char *name = set->name;
  if (strstr(name, "Clspv"))
    name = wr_arena_format(walker->module->arena, "%s.%d", name, wr_random_between(random, 1, 4));
  if (strstr(name, "NonSemantic"))
    wr_builder_extension(&walker->builder, "SPV_KHR_non_semantic_info");
  if (strstr(name, "SPV_")) wr_builder_extension(&walker->builder, name);
  bool describes = wr_import_is_debug_info(name) || strstr(name, "Clspv");
  if (describes && wr_random_percent(random, 85)) walker->builder.cursor = NULL;
  wr_walker_require(walker, &info->requirements);
  wr_words words = WR_WORDS(wr_builder_import(&walker->builder, name), info->opcode);
  fill_operands(walker, info->operands, info->operand_count, &words);
  uint32_t type =
      describes ? wr_builder_type_void(&walker->builder) : wr_walker_result_type(walker, info);
  (walker->builder.cursor ? wr_builder_emit : wr_builder_add_global)(&walker->builder, SpvOpExtInst,
                                                                     type, words);
}

static bool is_global(uint32_t opcode) {
  return (wr_section_of(opcode) != WR_SECTION_GLOBALS && opcode != SpvOpFunction) ||
         wr_opcode_is_type(opcode) || wr_opcode_is_constant(opcode) || opcode == SpvOpVariable;
}

void wr_grammar_add_opcode(wr_module *module, wr_random *random, uint32_t opcode) {
  const wr_opcode_info *info = wr_opcode_find(opcode);
  wr_walker walker = start_walk(module, random);
  if (opcode == SpvOpConstant || opcode == SpvOpSpecConstant) {
    uint32_t type = wr_walker_type(&walker, SpvOpTypeInt + wr_random_below(random, 2));
    wr_walker_declare(&walker, opcode, walker.common_type = type);
    return;
  }
  wr_instruction *end = walker.builder.cursor = pick_block_end(module, random);
  if (opcode == SpvOpExtInst) {
    add_extended_instruction(&walker);
    return;
  }
  uint32_t type = info->has_type ? wr_walker_result_type(&walker, info) : 0;
  if (is_global(opcode)) {
    wr_walker_declare(&walker, opcode, type);
    return;
  }
  wr_walker_require(&walker, &info->requirements);
  wr_words words = {0};
  fill_operands(&walker, info->operands, info->operand_count, &words);
  wr_builder_emit(&walker.builder, opcode, type, words);
  if (end && wr_opcode_is_terminator(opcode)) wr_instruction_remove(end);
}

// A class first, or the many vendor opcodes would crowd out the small classes.
static uint32_t pick_opcode(wr_random *random) {
  static const uint32_t RICH[] = {SpvOpExtInst,       SpvOpExtInst,        SpvOpExtInst,
                                  SpvOpDecorate,      SpvOpDecorate,       SpvOpMemberDecorate,
                                  SpvOpExecutionMode, SpvOpCapability,     SpvOpConstant,
                                  SpvOpName,          SpvOpSpecConstantOp, SpvOpVariable};
  if (wr_random_percent(random, 30)) return WR_RANDOM_PICK(random, RICH);
  uint32_t wanted = wr_random_percent(random, 15)
                        ? WR_CLASS_OTHER
                        : wr_random_below(random, WR_CLASS_NON_UNIFORM + 1);
  uint32_t members[512], count = 0;
  for (size_t i = 0; i < wr_core_set.opcode_count && count < WR_COUNT_OF(members); i++) {
    if (wr_core_set.opcodes[i].opcode_class == wanted)
      members[count++] = wr_core_set.opcodes[i].opcode;
  }
  return count ? members[wr_random_below(random, count)] : SpvOpNop;
}

void wr_grammar_add_instruction(wr_module *module, wr_random *random) {
  wr_grammar_add_opcode(module, random, pick_opcode(random));
}

wr_instruction *wr_grammar_pick_instruction(const wr_module *module, wr_random *random) {
  size_t count = module->instruction_count;
  size_t steps = wr_random_below(random, wr_random_percent(random, 40) ? WR_MIN(count, 5) : count);
  wr_instruction *picked = module->last;
  while (steps--) picked = picked->previous;
  return picked;
}

void wr_grammar_redraw_operand(wr_module *module, wr_random *random) {
  wr_instruction *instruction = NULL;
  for (int attempt = 0; attempt < 8 && !(instruction && instruction->operand_count); attempt++)
    instruction = wr_grammar_pick_instruction(module, random);
  if (!instruction) return;
  wr_walker walker = start_walk(module, random);
  if (instruction->type && wr_random_percent(random, 25)) {
    instruction->type = walker.common_type;
    return;
  }
  if (instruction->type && wr_random_percent(random, 50)) walker.common_type = instruction->type;
  const wr_opcode_info *info = wr_opcode_find(instruction->opcode);
  size_t wanted = wr_random_below(random, instruction->operand_count);
  WR_FOREACH_OPERAND(operand, module, instruction) {
    if (operand->index + operand->word_count <= wanted || !operand->kind) continue;
    bool has_rule = operand->index < info->operand_count &&
                    info->operands[operand->index].kind == operand->kind;
    wr_operand_rule rule = {operand->kind,
                            .name = has_rule ? info->operands[operand->index].name : ""};
    // The old enumerant's parameters go with it.
    size_t removed = operand->pending_count ? instruction->operand_count : operand->word_count;
    wr_words words = {0};
    add_operand(&walker, &rule, &words);
    wr_instruction_splice(module, instruction, operand->index, removed, words);
    return;
  }
}
