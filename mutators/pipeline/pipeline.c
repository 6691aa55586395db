// A pass list is a recipe, which is what users run, or else short: later passes hide many of a
// pass's mistakes, and the optimiser's time is a campaign's budget.
#include "mutators/pipeline/pipeline.h"

#include "core/base/text.h"
#include "core/spirv/cfg.h"
#include "mutators/pipeline/advice.h"
#include "mutators/pipeline/recipes.h"

enum { LIST_LIMIT = 12, LEAD_IN_LIMIT = 8, PASSENGER_WEIGHT_LIMIT = 16, FULL_WEIGHT = 255 };
#define ALL_FEATURES (~(wr_features)0)

typedef struct wr_pass_chooser {
  wr_arena *arena;
  wr_random *random;
  const wr_mutation_settings *settings;
  const wr_module *module; // NULL where there is none yet.
  wr_features features;
  uint32_t *weights; // By index in wr_passes; NULL until they are needed.
} chooser;

static chooser chooser_for(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                           const wr_module *module) {
  return (chooser){arena, random, settings, module,
                   module ? wr_features_of_module(module) : ALL_FEATURES};
}

static bool is_known(const chooser *self, const wr_pass *pass) {
  wr_strings known = self->settings->known_passes;
  return !known.count || pass->traits & WR_PASS_RECIPE || wr_strings_contain(known, pass->flag);
}

static uint32_t weight_of(const chooser *self, size_t index) {
  const uint8_t *scales = self->settings->pass_weights;
  wr_pass_advice advice = wr_pass_advice_for(&wr_passes[index]);
  uint32_t weight = advice.weight * (scales ? scales[index] : FULL_WEIGHT);
  // An idle pass may still have a bug, and the look at the module is only a quick one.
  return advice.needs & ~self->features ? (weight + 31) / 32 : weight;
}

static const char *with_argument(chooser *self, const wr_pass *pass) {
  if (!pass->arguments) return pass->flag;
  wr_strings arguments = wr_string_split(self->arena, pass->arguments, "|");
  size_t choice = wr_random_below(self->random, arguments.count + (pass->arguments[0] == '|'));
  if (choice == arguments.count) return pass->flag;
  return wr_arena_format(self->arena, "%s=%s", pass->flag, arguments.items[choice]);
}

static const char *any_pass(chooser *self) {
  if (!self->weights) {
    self->weights = WR_NEW_ARRAY(self->arena, uint32_t, wr_pass_count);
    for (size_t i = 0; i < wr_pass_count; i++) self->weights[i] = weight_of(self, i);
  }
  for (;;) {
    size_t index = wr_random_weighted(self->random, self->weights, wr_pass_count);
    if (index == wr_pass_count) return "-O";
    if (is_known(self, &wr_passes[index])) return with_argument(self, &wr_passes[index]);
    self->weights[index] = 0;
  }
}

static wr_strings aimed_or_any(chooser *self) {
  wr_strings passes = {0}, aimed = self->settings->aimed_passes;
  WR_APPEND(self->arena, &passes, aimed.items, aimed.count);
  if (!passes.count) WR_PUSH(self->arena, &passes, any_pass(self));
  return passes;
}

static const char *any_pass_of(chooser *self, wr_strings passes) {
  uint32_t *weights = WR_NEW_ARRAY(self->arena, uint32_t, wr_pass_count);
  WR_FOREACH(flag, &passes) {
    const wr_pass *pass = wr_pass_find(*flag);
    weights[pass - wr_passes] = wr_pass_advice_for(pass).weight;
  }
  return wr_passes[wr_random_weighted(self->random, weights, wr_pass_count)].flag;
}

// A recipe also has the wishes of two of its passes.
static void add_wishes(chooser *self, const char *flag, wr_pipeline_aim *aim) {
  const wr_pass *pass = wr_pass_find(flag);
  if (!pass) return;
  wr_pass_advice advice = wr_pass_advice_for(pass);
  aim->needed |= advice.needs;
  // Each that it likes has an even chance.
  wr_features drawn = (wr_features)wr_random_bits(self->random) << 64;
  aim->wanted |= advice.needs | (advice.likes & (drawn | wr_random_bits(self->random)));
  // A pass of legalisation must also take, on its own, what front ends leave to that.
  if (pass->recipes & wr_pass_find("--legalize-hlsl")->recipes && !(pass->traits & WR_PASS_FOLDS) &&
      pass == wr_pass_find(aim->passes.items[0]) && wr_random_percent(self->random, 15))
    aim->wanted |= wr_random_percent(self->random, 50)
                       ? WR_FEATURE(RESOURCE_COPIES)
                       : WR_FEATURE(ILLEGAL_HLSL) | WR_FEATURE(LOCALS);
  wr_strings parts = wr_recipe_passes(self->arena, flag);
  for (int count = 0; parts.count && count < 2; count++)
    add_wishes(self, any_pass_of(self, parts), aim);
}

wr_pipeline_aim wr_pipeline_choose_aim(wr_arena *arena, wr_random *random,
                                       const wr_mutation_settings *settings) {
  chooser self = chooser_for(arena, random, settings, NULL);
  wr_pipeline_aim aim = {aimed_or_any(&self), settings->wanted_features};
  // The features that all of a long list wants would crowd each other out.
  for (int count = aim.passes.count > 1 ? 2 : 1; count; count--)
    add_wishes(&self, aim.passes.items[wr_random_below(random, aim.passes.count)], &aim);
  return aim;
}

static bool has_unreachable_blocks(wr_arena *arena, const wr_module *module) {
  wr_cfg cfg = wr_cfg_build(arena, module);
  WR_FOREACH(function, &cfg.functions) {
    if ((*function)->blocks.count != (*function)->reverse_postorder.count) return true;
  }
  return false;
}

// Settings go first, and a pass that wants only reachable blocks gets the one that removes others.
static wr_strings honour_terms(chooser *self, wr_strings passes) {
  const char *cleanup = "--eliminate-dead-branches", *previous = NULL;
  wr_strings result = {0};
  WR_FOREACH(flag, &passes) {
    const wr_pass *pass = wr_pass_find(*flag);
    unsigned traits = pass ? pass->traits : 0;
    if (traits & WR_PASS_NEEDS_REACHABLE_BLOCKS &&
        (previous ? strcmp(previous, cleanup) != 0
                  : !self->module || has_unreachable_blocks(self->arena, self->module)))
      WR_PUSH(self->arena, &result, cleanup);
    WR_INSERT_AT(self->arena, &result, traits & WR_PASS_SETTING ? 0 : result.count, *flag);
    if (!(traits & WR_PASS_SETTING)) previous = *flag;
  }
  return result;
}

// A pass that helps another is left out as often as a campaign has lowered its weight.
static bool is_welcome(chooser *self, const wr_pass *pass) {
  const uint8_t *scales = self->settings->pass_weights;
  return is_known(self, pass) &&
         (!scales || wr_random_below(self->random, FULL_WEIGHT) < scales[pass - wr_passes]);
}

static void append_if_welcome(chooser *self, const wr_pass *pass, wr_strings *passes) {
  if (is_welcome(self, pass)) WR_PUSH(self->arena, passes, with_argument(self, pass));
}

static void append_preparation(chooser *self, const char *flag, wr_strings *passes) {
  const wr_pass *pass = wr_pass_find(flag);
  const char *preparation = pass ? wr_pass_advice_for(pass).preparation : NULL;
  if (!preparation) return;
  // Promoting variables does something only where there are some.
  bool promotes = wr_string_starts_with(preparation, "--ssa-rewrite");
  unsigned percent = !promotes ? 40 : self->features & WR_FEATURE(LOCALS) ? 55 : 3;
  if (pass->traits & WR_PASS_REPAIRS_POINTERS) percent = 100;
  if (!wr_random_percent(self->random, percent)) return;
  wr_strings flags = wr_string_split(self->arena, preparation, " ");
  WR_FOREACH(each, &flags) append_if_welcome(self, wr_pass_find(*each), passes);
}

// Those of a recipe's earlier passes that have work to do, each once, so that the pass sees the
// module nearly as it would in the recipe and nothing after it hides what it does.
static bool append_lead_in(chooser *self, const char *flag, wr_strings *passes) {
  wr_features makes_locals = WR_FEATURE(LOCALS) | WR_FEATURE(PRIVATES) | WR_FEATURE(CALLS);
  if (!(self->features & makes_locals) || wr_pass_has(flag, WR_PASS_REPAIRS_POINTERS) ||
      !wr_random_percent(self->random, 18))
    return false;
  wr_strings earlier = wr_recipe_passes_before(self->arena, self->random, flag), kept = {0};
  WR_FOREACH(each, &earlier) {
    bool has_work =
        !(wr_pass_advice_for(wr_pass_find(*each)).needs & ~(self->features | WR_FEATURE(LOCALS)));
    if (has_work && !wr_strings_contain(kept, *each)) WR_PUSH(self->arena, &kept, *each);
  }
  while (kept.count > LEAD_IN_LIMIT) {
    size_t index = wr_random_below(self->random, kept.count);
    WR_REMOVE_AT(&kept, index);
  }
  WR_FOREACH(each, &kept) append_if_welcome(self, wr_pass_find(*each), passes);
  return kept.count;
}

// One pass may lose or damage what only a later one relies on.
static const char *follower(chooser *self) {
  static const char *const consumers[] = {"--simplify-instructions", "--simplify-instructions",
                                          "--eliminate-dead-code-aggressive", "--ccp"};
  const char *flag = WR_RANDOM_PICK(self->random, consumers);
  return wr_random_percent(self->random, 50) && is_welcome(self, wr_pass_find(flag))
             ? flag
             : any_pass(self);
}

static void append_follower(chooser *self, const char *flag, wr_strings *passes) {
  const wr_pass *pass = wr_pass_find(flag);
  const char *advised = pass ? wr_pass_advice_for(pass).follower : NULL;
  // That a pass has lost a NoContraction shows only once another regroups the arithmetic.
  bool is_precise = self->module && self->features & WR_FEATURE(PRECISE);
  if (advised && wr_random_percent(self->random, is_precise ? 85 : 30))
    append_if_welcome(self, wr_pass_find(advised), passes);
}

// One that seldom has a case of its own, is quick, and neither hides a mistake nor excuses one.
static uint32_t weight_as_passenger(const chooser *self, size_t index) {
  const wr_pass *pass = &wr_passes[index];
  wr_pass_advice advice = wr_pass_advice_for(pass);
  unsigned unfit = WR_PASS_RECIPE | WR_PASS_SETTING | WR_PASS_FOLDS | WR_PASS_RESHAPES_LOOPS |
                   WR_PASS_INLINES | WR_PASS_REPAIRS_POINTERS |
                   (self->features & WR_FEATURE(KERNEL) ? WR_PASS_NEEDS_SHADER : 0);
  if (advice.weight > PASSENGER_WEIGHT_LIMIT || pass->traits & unfit || pass->preconditions ||
      advice.may_be_slow)
    return 0;
  // Most modules have these, so they say nothing of this one.
  wr_features common = WR_FEATURE(AGGREGATES) | WR_FEATURE(UNIFORMS) | WR_FEATURE(SELECTIONS) |
                       WR_FEATURE(LOCALS) | WR_FEATURE(FLOATS) | WR_FEATURE(CHAINS) |
                       WR_FEATURE(EXITS) | WR_FEATURE(IDENTITIES);
  if ((advice.needs | advice.likes) & self->features & ~common) return pass->clauses ? 3 : 5;
  // A quick look does not find what is unused.
  return advice.needs & ~(self->features | WR_FEATURE(UNUSED)) ? 0 : pass->clauses ? 1 : 2;
}

// A case costs far more than such a pass does.
static void append_passengers(chooser *self, wr_strings *passes) {
  uint32_t *weights = WR_NEW_ARRAY(self->arena, uint32_t, wr_pass_count);
  for (size_t i = 0; i < wr_pass_count; i++) weights[i] = weight_as_passenger(self, i);
  for (int count = wr_random_between(self->random, 1, 3); count && passes->count < LIST_LIMIT;
       count--) {
    size_t index = wr_random_weighted(self->random, weights, wr_pass_count);
    append_if_welcome(self, &wr_passes[index], passes);
    weights[index] = 0;
  }
}

static wr_strings around(chooser *self, wr_strings core) {
  wr_strings passes = {0};
  bool is_aimed = self->settings->aimed_passes.count;
  bool is_led_in = core.count && append_lead_in(self, core.items[0], &passes);
  if (!is_aimed && !is_led_in && !wr_passes_have(core, WR_PASS_RECIPE | WR_PASS_REPAIRS_POINTERS) &&
      wr_random_percent(self->random, 10)) {
    for (int count = wr_random_between(self->random, 1, 3); count; count--)
      WR_PUSH(self->arena, &passes, any_pass(self));
  }
  if (core.count && !is_led_in) append_preparation(self, core.items[0], &passes);
  WR_APPEND(self->arena, &passes, core.items, core.count);
  if (!is_aimed && core.count) append_follower(self, core.items[core.count - 1], &passes);
  if (!is_aimed && wr_random_percent(self->random, 18))
    WR_PUSH(self->arena, &passes, follower(self));
  if (!is_aimed && !wr_passes_have(passes, WR_PASS_RECIPE) && wr_random_percent(self->random, 60))
    append_passengers(self, &passes);
  if (wr_strings_contain(passes, "--loop-peeling") && !(wr_passes_have(passes, WR_PASS_SETTING)) &&
      wr_random_percent(self->random, 50))
    append_if_welcome(self, wr_pass_find("--loop-peeling-threshold"), &passes);
  return passes;
}

wr_strings wr_pipeline_around(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, const wr_module *module,
                              wr_strings passes) {
  chooser self = chooser_for(arena, random, settings, module);
  return honour_terms(&self, around(&self, passes));
}

wr_strings wr_pipeline_for_pass(wr_arena *arena, wr_random *random,
                                const wr_mutation_settings *settings, const wr_module *module,
                                const wr_pass *pass) {
  chooser self = chooser_for(arena, random, settings, module);
  return honour_terms(&self, WR_STRINGS(with_argument(&self, pass)));
}

wr_strings wr_pipeline_choose(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, const wr_module *module) {
  chooser self = chooser_for(arena, random, settings, module);
  return honour_terms(&self, around(&self, aimed_or_any(&self)));
}

static bool choose_again(chooser *self, wr_strings *passes) {
  *passes = around(self, aimed_or_any(self));
  return true;
}

static size_t any_index(chooser *self, const wr_strings *passes) {
  return wr_random_below(self->random, passes->count);
}

static void insert_anywhere(chooser *self, wr_strings *passes, const char *flag) {
  size_t index = wr_random_below(self->random, passes->count + 1);
  WR_INSERT_AT(self->arena, passes, index, flag);
}

static bool drop_pass(chooser *self, wr_strings *passes) {
  if (passes->count < 2) return false;
  size_t index = any_index(self, passes);
  WR_REMOVE_AT(passes, index);
  return true;
}

static bool move_pass(chooser *self, wr_strings *passes) {
  if (passes->count < 2 || passes->count >= LIST_LIMIT) return false;
  size_t index = any_index(self, passes);
  const char *flag = passes->items[index];
  WR_REMOVE_AT(passes, index);
  insert_anywhere(self, passes, flag);
  return true;
}

// A pass that takes an argument gets another argument.
static bool replace_pass(chooser *self, wr_strings *passes) {
  if (!passes->count || passes->count >= LIST_LIMIT) return false;
  const char **flag = &passes->items[any_index(self, passes)];
  const wr_pass *pass = wr_pass_find(*flag);
  *flag = pass && pass->arguments ? with_argument(self, pass) : any_pass(self);
  return true;
}

static bool insert_pass(chooser *self, wr_strings *passes) {
  if (!passes->count || passes->count >= LIST_LIMIT) return false;
  insert_anywhere(self, passes, follower(self));
  return true;
}

const wr_pipeline_mutation wr_pipeline_mutations[] = {
    {"choose-again", 55, choose_again}, {"drop-pass", 8, drop_pass},
    {"move-pass", 4, move_pass},        {"replace-pass", 20, replace_pass},
    {"insert-pass", 13, insert_pass},
};
const size_t wr_pipeline_mutation_count = WR_COUNT_OF(wr_pipeline_mutations);

bool wr_pipeline_mutation_apply(wr_arena *arena, wr_random *random,
                                const wr_mutation_settings *settings, const wr_module *module,
                                const wr_pipeline_mutation *mutation, wr_strings *passes) {
  chooser self = chooser_for(arena, random, settings, module);
  wr_strings changed = {0};
  WR_APPEND(arena, &changed, passes->items, passes->count);
  if (!mutation->apply(&self, &changed)) return false;
  *passes = honour_terms(&self, changed);
  return true;
}

wr_strings wr_pipeline_mutate(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, const wr_module *module,
                              wr_strings passes) {
  if (settings->aimed_passes.count) return wr_pipeline_choose(arena, random, settings, module);
  uint32_t weights[WR_COUNT_OF(wr_pipeline_mutations)];
  for (size_t i = 0; i < wr_pipeline_mutation_count; i++)
    weights[i] = wr_pipeline_mutations[i].weight;
  // Choosing again always applies.
  for (;;) {
    size_t row = wr_random_weighted(random, weights, wr_pipeline_mutation_count);
    if (wr_pipeline_mutation_apply(arena, random, settings, module, &wr_pipeline_mutations[row],
                                   &passes))
      return passes;
  }
}
