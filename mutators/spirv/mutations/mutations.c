// The table of mutations, and the search for a site where one applies.
#include "mutators/spirv/mutations/mutator.h"

// Loop bounds and indices are worth changing too, though that often wastes the run.
enum { BOLD_PERCENT = 3, MOST_ATTEMPTS = 8 };

// The weights follow bench/payoff.c. Its features are blind to values, so none is left at zero.
const wr_mutation wr_mutations[] = {
    {"replace-operand", 4, false, wr_replace_operand},
    {"swap-operands", 2, false, wr_swap_operands},
    {"extend-chain", 12, false, wr_extend_chain},
    {"change-literal-index", 2, false, wr_change_literal_index},
    {"change-pointer-index", 1, false, wr_change_pointer_index},
    {"redirect-access", 2, false, wr_redirect_access},
    {"drop-store", 3, false, wr_drop_store},
    {"add-store", 1, false, wr_add_store},
    {"repeat-call", 2, false, wr_repeat_call},
    {"change-opcode", 6, false, wr_change_opcode},
    {"change-extended-opcode", 10, false, wr_change_extended_opcode},
    {"mirror-operation", 3, true, wr_mirror_operation},
    {"use-constant", 7, false, wr_use_constant},
    {"nudge-constant", 2, false, wr_nudge_constant},
    {"hollow-constant", 8, false, wr_hollow_constant},
    {"twin-pointer", 1, true, wr_twin_pointer},
    {"twin-constant", 1, true, wr_twin_constant},
    {"specialize-constant", 3, true, wr_specialize_constant},
    {"flip-result-sign", 3, true, wr_flip_result_sign},
    {"flip-operand-sign", 3, true, wr_flip_operand_sign},
    {"change-width", 6, false, wr_change_width},
    {"vectorize", 7, true, wr_vectorize},
    {"scalarize", 4, true, wr_scalarize},
    {"make-private", 1, true, wr_make_private},
    {"toggle-decoration", 3, false, wr_toggle_decoration},
    {"group-decoration", 4, true, wr_group_decoration},
    {"change-control", 3, true, wr_change_control},
    {"change-memory-access", 5, false, wr_change_memory_access},
    {"add-line", 3, true, wr_add_line},
    {"add-non-semantic", 4, true, wr_add_non_semantic},
    {"add-identity", 6, true, wr_add_identity},
    {"pass-through-composite", 8, true, wr_pass_through_composite},
    {"pass-through-shuffle", 3, true, wr_pass_through_shuffle},
    {"pass-through-memory", 4, true, wr_pass_through_memory},
    {"rebuild-composite", 5, true, wr_rebuild_composite},
    {"split-access-chain", 3, true, wr_split_access_chain},
    {"outline", 7, true, wr_outline},
    {"split-block", 2, true, wr_split_block},
    {"negate-branch", 5, true, wr_negate_branch},
    {"swap-arms", 3, false, wr_swap_arms},
    {"branch-to-switch", 2, true, wr_branch_to_switch},
    {"add-dead-exit", 6, true, wr_add_dead_exit},
    {"add-live-exit", 8, false, wr_add_live_exit},
    {"add-unreachable-block", 1, true, wr_add_unreachable_block},
    {"wrap-in-selection", 7, true, wr_wrap_in_selection},
    {"guard-with-condition", 4, false, wr_guard_with_condition},
    {"wrap-in-switch", 6, true, wr_wrap_in_switch},
    {"wrap-in-single-trip", 2, true, wr_wrap_in_single_trip},
    {"wrap-in-loop", 8, false, wr_wrap_in_loop},
    {"splice-function", 12, false, wr_splice_function},
};
const size_t wr_mutation_count = WR_COUNT_OF(wr_mutations);

static bool prepare(wr_mutator *mutator, wr_module *module, wr_random *random) {
  if (!wr_module_is_well_formed(module)) return false;
  wr_arena *arena = module->arena;
  *mutator = (wr_mutator){
      .arena = arena,
      .random = random,
      .module = module,
      .donor = module,
      .builder = wr_builder_create(module),
      .cfg = wr_cfg_build(arena, module),
      .uses = wr_uses_collect(arena, module),
      .decorations = wr_decorations_collect(arena, module),
      .is_shader = !wr_module_has_capability(module, SpvCapabilityKernel),
  };
  WR_FOREACH(function, &mutator->cfg.functions) {
    WR_FOREACH(block, &(*function)->reverse_postorder) {
      WR_FOREACH_IN_BLOCK(each, *block) WR_PUSH(arena, &mutator->sites, (wr_site){each, *block});
    }
  }
  return true;
}

// Tries the sites in a random order.
static bool apply_somewhere(wr_mutator *mutator, const wr_mutation *mutation) {
  mutator->delicate = NULL;
  if (!mutation->keeps_meaning && !wr_random_percent(mutator->random, BOLD_PERCENT))
    wr_mutator_find_delicate(mutator);
  // From a generator of its own, so that the search does not use up an engine's scripted choices.
  wr_random order = wr_random_from_seed(wr_random_bits(mutator->random));
  wr_site *sites =
      wr_arena_copy(mutator->arena, mutator->sites.items, mutator->sites.count * sizeof *sites);
  for (size_t left = mutator->sites.count; left; left--) {
    wr_site *site = &sites[wr_random_below(&order, left)];
    if (mutation->apply(mutator, site)) return true;
    *site = sites[left - 1];
  }
  return false;
}

bool wr_mutation_apply(const wr_mutation *mutation, wr_module *module, wr_random *random) {
  wr_mutator mutator;
  return prepare(&mutator, module, random) && apply_somewhere(&mutator, mutation);
}

bool wr_mutate_module(wr_module *module, wr_random *random) {
  wr_mutator mutator;
  if (!prepare(&mutator, module, random)) return false;
  uint32_t weights[WR_COUNT_OF(wr_mutations)];
  for (size_t i = 0; i < wr_mutation_count; i++) weights[i] = wr_mutations[i].weight;
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    size_t index = wr_random_weighted(random, weights, wr_mutation_count);
    if (apply_somewhere(&mutator, &wr_mutations[index])) return true;
    weights[index] = 0;
  }
  return false;
}

bool wr_splice_modules(wr_module *module, wr_random *random, const wr_module *donor) {
  wr_mutator mutator;
  if (!wr_module_is_well_formed(donor) || !prepare(&mutator, module, random)) return false;
  mutator.donor = donor;
  return apply_somewhere(&mutator, &(wr_mutation){.apply = wr_splice_function});
}
