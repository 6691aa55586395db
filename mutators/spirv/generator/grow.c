// Fresh code in a module that came from anywhere. It goes before an instruction that stores or
// returns a value, and changes that value.
#include "core/spirv/cfg.h"
#include "mutators/spirv/generator/generator.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/swarm.h"
#include "mutators/spirv/generator/values.h"
#include "mutators/spirv/newer_capabilities.h"
#include "mutators/spirv/splitting.h"

#define F(name) WR_FEATURE(name)

// Those that need no capability, no global variable and no change to an entry point.
static const wr_features ANY_MODULE = F(FLOATS) | F(VECTORS) | F(AGGREGATES) | F(TWINS) | F(NULLS) |
                                      F(CONSTANT_OPERANDS) | F(CHAINS) | F(COMPOSITE_CHAINS) |
                                      F(EXTENDED) | F(LOCALS) | F(COPIES) | F(SELECTIONS) |
                                      F(SWITCHES) | F(LOOPS) | F(ODD_LOOPS) | F(ARRAY_LOOPS) |
                                      F(EXITS) | F(CALLS) | F(DEAD_CODE) | F(UNDEFINED);
static const wr_features ANY_SHADER = F(MATRICES) | F(MIXED_SIGNS) | F(PRECISE) | F(EDGE_FLOATS);

typedef struct {
  wr_block *block;
  wr_instruction *user;
  uint32_t *operand;
} site;

static bool is_plain_number(const wr_module *module, uint32_t type) {
  uint32_t count = wr_type_component_count(module, type);
  return count && count <= 4 && wr_type_width(module, type) == 32;
}

static uint32_t *replaceable_operand(const wr_module *module, wr_instruction *each) {
  size_t index = each->opcode == SpvOpStore;
  if ((!index && each->opcode != SpvOpReturnValue) || each->operand_count <= index) return NULL;
  uint32_t *operand = &each->operands[index];
  return is_plain_number(module, wr_type_of(module, *operand)) ? operand : NULL;
}

// A changed counter might keep a loop from ending, and a counter is a variable that is read again.
static bool may_steer_loop(const wr_module *module, const wr_instruction *user, bool has_loops) {
  if (!has_loops) return false;
  if (user->opcode != SpvOpStore) return true;
  uint32_t storage = wr_type_storage_class(module, wr_type_of(module, user->operands[0]));
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static bool choose_site(wr_module *module, wr_random *random, site *chosen) {
  wr_cfg cfg = wr_cfg_build(module->arena, module);
  bool has_loops = wr_module_find(module, SpvOpLoopMerge);
  size_t seen = 0;
  WR_FOREACH(function, &cfg.functions) {
    WR_FOREACH(block, &(*function)->reverse_postorder) {
      // A loop's header cannot be split.
      if ((*block)->merge && (*block)->merge->opcode == SpvOpLoopMerge) continue;
      WR_FOREACH_IN_BLOCK(each, *block) {
        uint32_t *operand = replaceable_operand(module, each);
        if (operand && !may_steer_loop(module, each, has_loops) && !wr_random_below(random, ++seen))
          *chosen = (site){*block, each, operand};
      }
    }
  }
  return seen;
}

static wr_features features_for(const wr_module *module, wr_random *random) {
  bool is_kernel = wr_module_has_capability(module, SpvCapabilityKernel);
  wr_features allowed = ANY_MODULE | (is_kernel ? F(KERNEL) : ANY_SHADER);
  if (wr_module_has_capability(module, WR_FLOAT_CONTROLS_2)) allowed &= ~F(PRECISE);
  if (wr_module_has_capability(module, SpvCapabilityInt64)) allowed |= F(INT64);
  if (wr_module_has_capability(module, SpvCapabilityInt16)) allowed |= F(INT16);
  if (wr_module_has_capability(module, SpvCapabilityFloat64)) allowed |= F(DOUBLE);
  return wr_swarm_choose(random, allowed & F(KERNEL), ~allowed);
}

static void offer_existing(wr_gen *gen, uint32_t value) {
  wr_gen_offer(gen, wr_gen_set_span(gen, value, WR_SPAN_ROUGH));
  wr_gen_facts_of(gen, value)->used = true;
}

// Values that were loaded are the likeliest to be defined, and to differ from run to run.
static void offer_dominating_loads(wr_gen *gen, const wr_block *block, const wr_instruction *end) {
  if (block->dominator) offer_dominating_loads(gen, block->dominator, NULL);
  WR_FOREACH_IN_BLOCK(each, block) {
    if (each == end) break;
    if (each->opcode == SpvOpLoad && is_plain_number(gen->module, each->type))
      offer_existing(gen, each->result);
  }
}

// With no outputs to flush to, the replacement takes in what would be left unused.
static uint32_t gather_unused(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  value = wr_gen_combine(gen, value, wr_gen_fresh_value(gen, type));
  for (const wr_gen_scope *scope = gen->scope; scope; scope = scope->outer) {
    if (!scope->value || wr_gen_facts_of(gen, scope->value)->used) continue;
    uint32_t other = scope->value, other_type = wr_gen_type_of(gen, other);
    if (wr_type_is_integer(gen->module, other_type) && other_type != type &&
        wr_type_component_count(gen->module, other_type) ==
            wr_type_component_count(gen->module, type))
      other = wr_type_is_float(gen->module, type) ? WR_EMIT(gen, ConvertSToF, type, other)
                                                  : wr_gen_convert_integer(gen, other, type);
    if (wr_gen_type_of(gen, other) == type) value = wr_gen_combine(gen, value, other);
  }
  return value;
}

bool wr_generate_into_module(wr_module *module, wr_random *random,
                             const wr_mutation_settings *settings) {
  site at = {0};
  if (!choose_site(module, random, &at)) return false;
  wr_features features = features_for(module, random);
  if (settings->compute_only) features &= ~F(EDGE_FLOATS);
  wr_gen *gen = wr_gen_create(module, random, features);
  wr_gen_function host = {.entry = at.block->function->blocks.items[0]->label, .repeats = 1};
  uint32_t type = wr_type_of(module, *at.operand);
  gen->is_guest = true;
  gen->budget = module->instruction_count + (size_t)wr_random_between(random, 10, 40);
  gen->builder.cursor = at.user;
  gen->block = at.block->label->result;
  // The host may well run it in a loop of its own.
  gen->site = (wr_gen_site){.function = &host, .repeats = 4};
  wr_words *scalars = wr_type_is_float(module, type) ? &gen->float_types : &gen->integer_types;
  WR_PUSH(gen->arena, scalars, wr_type_scalar(module, type));
  offer_dominating_loads(gen, at.block, at.user);
  offer_existing(gen, *at.operand);
  if (wr_can_split_before(at.block, at.user)) wr_gen_statements(gen, 2);
  *at.operand = gather_unused(gen, *at.operand);
  wr_block_rename_in_phis(at.block, gen->block);
  return true;
}
