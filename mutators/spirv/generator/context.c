#include "mutators/spirv/generator/context.h"

#include "core/base/hash.h"
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/values.h"
#include "mutators/spirv/newer_capabilities.h"

static const wr_gen_scope EMPTY_SCOPE;

wr_gen *wr_gen_create(wr_module *module, wr_random *random, wr_features features) {
  wr_gen *gen = WR_NEW(module->arena, wr_gen);
  gen->arena = module->arena;
  gen->random = random;
  gen->module = module;
  gen->builder = wr_builder_create(module);
  gen->features = features;
  gen->salt = wr_random_bits(random);
  // One operation that may be regrouped hides how all those after it round.
  gen->precise_percent = WR_HAS(gen, PRECISE) && wr_gen_chance(gen, 65) ? 100 : 75;
  gen->scope = &EMPTY_SCOPE;
  gen->site.repeats = 1;
  wr_gen_choose_types(gen);
  return gen;
}

uint32_t wr_gen_weight(const wr_gen *gen, size_t row, uint32_t weight, wr_features needs) {
  static const uint32_t scales[] = {1, 1, 4, 12};
  if (needs & ~gen->features) return 0;
  if (needs & gen->emphasis) return weight * 16;
  uint64_t hash = wr_hash_number(gen->salt + row * 256 + weight);
  return weight * scales[hash % WR_COUNT_OF(scales)];
}

static const wr_requirements *requirements_of(uint32_t capability) {
  return &wr_enumerant_find(wr_operand_kind_find("Capability"), capability)->requirements;
}

void wr_gen_require_extension(wr_gen *gen, const wr_requirements *needs) {
  if (needs->extension_count && gen->module->version < needs->version)
    wr_builder_extension(&gen->builder, needs->extensions[0]);
}

void wr_gen_require(wr_gen *gen, uint32_t capability) {
  wr_builder_capability(&gen->builder, capability);
  wr_gen_require_extension(gen, requirements_of(capability));
}

// To the tools, which may be older than the build's grammar or newer.
static bool is_known(const wr_gen *gen, uint32_t capability) {
  if (!wr_enumerant_find(wr_operand_kind_find("Capability"), capability)) return false;
  switch (capability) {
  case WR_QUAD_CONTROL:
  case WR_COOPERATIVE_MATRIX:
  case WR_ARITHMETIC_FENCE: return gen->has_recent_tools;
  case WR_FLOAT8:
  case WR_BFLOAT16_TYPE:
  case WR_LONG_VECTOR:
  case WR_FUSED_MULTIPLY_ADD: return gen->has_latest_tools;
  default: return true;
  }
}

bool wr_gen_may_require(const wr_gen *gen, uint32_t capability) {
  if (wr_module_has_capability(gen->module, capability)) return true;
  if (!is_known(gen, capability)) return false;
  const wr_requirements *needs = requirements_of(capability);
  if (!wr_profile_takes_capability(gen->profile, capability)) return false;
  return !gen->is_portable && (gen->is_for_vulkan || WR_HAS(gen, UNIVERSAL)) &&
         (needs->extension_count || gen->module->version >= needs->version);
}

uint32_t wr_gen_add_recent(wr_gen *gen, uint32_t opcode, uint32_t type, uint32_t result,
                           wr_words operands) {
  // Without a grammar for it, an instruction is all operands.
  bool is_known = wr_opcode_find(opcode);
  if (!is_known) WR_INSERT_AT(gen->arena, &operands, 0, result);
  if (!is_known && type) WR_INSERT_AT(gen->arena, &operands, 0, type);
  wr_module_add_global(gen->module, wr_instruction_create(gen->module, opcode, is_known ? type : 0,
                                                          is_known ? result : 0, operands));
  return result;
}

wr_gen_facts *wr_gen_facts_of(wr_gen *gen, uint32_t id) {
  while (gen->facts.count <= id) WR_PUSH(gen->arena, &gen->facts, (wr_gen_facts){0});
  return &gen->facts.items[id];
}

uint32_t wr_gen_set_span(wr_gen *gen, uint32_t value, unsigned span) {
  uint32_t type = wr_gen_type_of(gen, value);
  bool is_half = WR_HAS(gen, RELAXED) || wr_type_width(gen->module, type) == 16;
  if (span > (is_half ? 10 : 20)) span = WR_SPAN_ROUGH;
  if (wr_type_is_integer(gen->module, type) || wr_type_is_bool(gen->module, type)) span = 0;
  wr_gen_facts_of(gen, value)->span = (uint8_t)span;
  return value;
}

bool wr_gen_is_decorated(const wr_gen *gen, uint32_t id, uint32_t decoration) {
  for (const wr_instruction *each = gen->module->first; each->opcode != SpvOpFunction;
       each = each->next) {
    if (each->opcode == SpvOpDecorate && each->operands[0] == id && each->operands[1] == decoration)
      return true;
  }
  return false;
}

static void decorate_precision(wr_gen *gen, const wr_instruction *instruction) {
  if (!wr_type_is_float(gen->module, instruction->type)) return;
  if (WR_HAS(gen, PRECISE) && wr_opcode_class_of(instruction->opcode) == WR_CLASS_ARITHMETIC &&
      wr_gen_chance(gen, gen->precise_percent))
    wr_gen_decorate(gen, instruction->result, SpvDecorationNoContraction);
  // A bitcast shows every bit, so it keeps them all.
  if (WR_HAS(gen, RELAXED) && wr_type_width(gen->module, instruction->type) == 32 &&
      instruction->opcode != SpvOpBitcast && wr_gen_chance(gen, 60))
    wr_gen_decorate(gen, instruction->result, SpvDecorationRelaxedPrecision);
}

uint32_t wr_gen_emit(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operands) {
  uint32_t result = type ? wr_module_fresh_id(gen->module) : 0;
  wr_instruction *instruction = wr_builder_emit_as(&gen->builder, opcode, type, result, operands);
  unsigned span = 0;
  WR_FOREACH_ID_OPERAND(operand, gen->module, instruction) {
    wr_gen_facts *facts = wr_gen_facts_of(gen, *operand->words);
    facts->used = true;
    span = WR_MAX(span, facts->span);
  }
  if (!result) return 0;
  decorate_precision(gen, instruction);
  return wr_gen_set_span(gen, result, span);
}

uint32_t wr_gen_emit_extended(wr_gen *gen, const char *set, uint32_t instruction, uint32_t type,
                              wr_words operands) {
  wr_words all = WR_WORDS(wr_builder_import(&gen->builder, set), instruction);
  WR_APPEND(gen->arena, &all, operands.items, operands.count);
  return wr_gen_emit(gen, SpvOpExtInst, type, all);
}

static void push_scope(wr_gen *gen, uint32_t value, wr_gen_place *place) {
  wr_gen_scope *scope = WR_NEW(gen->arena, wr_gen_scope);
  *scope = (wr_gen_scope){gen->scope, gen->scope->depth + 1, value, place};
  gen->scope = scope;
}

uint32_t wr_gen_offer(wr_gen *gen, uint32_t value) {
  if (gen->scope->value != value) push_scope(gen, value, NULL);
  return value;
}

void wr_gen_offer_place(wr_gen *gen, wr_gen_place *place) { push_scope(gen, 0, place); }

uint32_t wr_gen_find(wr_gen *gen, uint32_t type, bool only_unused) {
  uint32_t found[8];
  size_t count = 0;
  for (const wr_gen_scope *scope = gen->scope; scope && count < WR_COUNT_OF(found);
       scope = scope->outer) {
    if (!scope->value || wr_gen_type_of(gen, scope->value) != type) continue;
    const wr_gen_facts *facts = wr_gen_facts_of(gen, scope->value);
    if ((only_unused && facts->used) || (gen->mode.exact && facts->span == WR_SPAN_ROUGH)) continue;
    found[count++] = scope->value;
  }
  if (!count) return 0;
  size_t limit = wr_gen_chance(gen, 50) ? WR_MIN(count, 3) : count;
  return found[wr_gen_below(gen, limit)];
}

void wr_gen_start_block(wr_gen *gen, uint32_t label) {
  wr_builder_emit_as(&gen->builder, SpvOpLabel, 0, label, WR_NO_WORDS);
  gen->block = label;
}

wr_gen_join *wr_gen_join_create(wr_gen *gen, wr_words types) {
  wr_gen_join *join = WR_NEW(gen->arena, wr_gen_join);
  join->label = wr_module_fresh_id(gen->module);
  WR_APPEND(gen->arena, &join->types, types.items, types.count);
  return join;
}

static const wr_gen_scope *common_scope(const wr_gen_scope *first, const wr_gen_scope *second) {
  while (first != second) {
    if (first->depth > second->depth)
      first = first->outer;
    else
      second = second->outer;
  }
  return first;
}

uint32_t wr_gen_join_edge(wr_gen *gen, wr_gen_join *join, wr_words values) {
  join->scope = join->scope ? common_scope(join->scope, gen->scope) : gen->scope;
  WR_PUSH(gen->arena, &join->edges, gen->block);
  WR_APPEND(gen->arena, &join->edges, values.items, values.count);
  WR_FOREACH(value, &values) wr_gen_facts_of(gen, *value)->used = true;
  // A back edge comes after the phis.
  for (size_t i = 0; i < join->phis.count; i++) {
    wr_instruction *phi = wr_module_definition(gen->module, join->phis.items[i]);
    wr_instruction_splice(gen->module, phi, wr_gen_chance(gen, 85) ? phi->operand_count : 0, 0,
                          WR_WORDS(values.items[i], gen->block));
  }
  return join->label;
}

void wr_gen_join_open(wr_gen *gen, wr_gen_join *join) {
  wr_gen_start_block(gen, join->label);
  gen->scope = join->scope;
  for (size_t i = 0; i < join->types.count; i++) {
    wr_words operands = {0};
    for (size_t edge = 0; edge < join->edges.count; edge += join->types.count + 1) {
      WR_PUSH(gen->arena, &operands, join->edges.items[edge + 1 + i]);
      WR_PUSH(gen->arena, &operands, join->edges.items[edge]);
    }
    uint32_t phi = wr_gen_emit(gen, SpvOpPhi, join->types.items[i], operands);
    WR_PUSH(gen->arena, &join->phis, wr_gen_offer(gen, phi));
  }
}
