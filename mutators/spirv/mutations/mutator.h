// What a mutation works with: snapshots of the module, and helpers that own types and dominance.
#pragma once

#include "core/spirv/builder.h"
#include "core/spirv/cfg.h"
#include "core/spirv/decorations.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"
#include "mutators/spirv/mutations/mutations.h"
#include "mutators/spirv/splitting.h"

// An instruction in a reachable block.
typedef struct wr_site {
  wr_instruction *instruction;
  wr_block *block;
} wr_site;

typedef struct wr_mutator {
  wr_arena *arena;
  wr_random *random;
  wr_module *module;
  const wr_module *donor;
  wr_builder builder;
  wr_cfg cfg;
  wr_uses uses;
  wr_decorations decorations;
  WR_VECTOR(wr_site) sites;
  bool is_shader; // Or else a kernel, whose integers have no sign.
  // By id: a change to the value risks undefined behaviour or an endless loop. NULL where such
  // values may be touched.
  bool *delicate;
} wr_mutator;

// An operand that may be any value of its type.
typedef struct {
  uint32_t *word;
  uint32_t value, type;
  wr_site place; // Code that computes it goes before this.
} wr_slot;

#define WR_EMIT(mutator, opcode, type, ...) \
  wr_builder_emit(&(mutator)->builder, (opcode), (type), WR_WORDS(__VA_ARGS__))

// hazards.c
void wr_mutator_find_delicate(wr_mutator *mutator);
bool wr_mutator_may_change_operand(const wr_mutator *mutator, const wr_site *site, uint32_t index);
bool wr_mutator_may_change_result(const wr_mutator *mutator, uint32_t id);
// The variable or parameter that a pointer leads into.
uint32_t wr_pointer_root(const wr_module *module, uint32_t pointer);

// values.c
typedef bool wr_type_filter(const wr_module *module, uint32_t type);
// Scalars and vectors that the module may compute with.
wr_type_filter wr_is_simple, wr_is_number, wr_is_integer;
// Those, and small composites of them.
wr_type_filter wr_is_data;
// Whether the instruction only computes its result from its operands.
bool wr_is_pure(const wr_module *module, const wr_instruction *instruction);
// Picks one of the site's operands, and puts the cursor at its place.
bool wr_mutator_take_slot(wr_mutator *mutator, const wr_site *site, wr_type_filter *filter,
                          wr_slot *slot);
// A computed value or a variable of the type that may be used at the place, or 0.
uint32_t wr_mutator_find_value(wr_mutator *mutator, const wr_site *place, uint32_t type);
// The same, or else a constant, for a data type.
uint32_t wr_mutator_value(wr_mutator *mutator, const wr_site *place, uint32_t type);
uint32_t wr_mutator_constant(wr_mutator *mutator, uint32_t type);
// A whole number of a numeric type, in every component.
uint32_t wr_mutator_number(wr_mutator *mutator, uint32_t type, int32_t number);
// A Boolean that depends on the program's values where it can. Emits at the cursor.
uint32_t wr_mutator_condition(wr_mutator *mutator, const wr_site *place);
// A Boolean with a known value, which the optimiser may or may not see.
uint32_t wr_mutator_known_condition(wr_mutator *mutator, bool value);
// Between numeric types of one component count, but never from float to integer.
uint32_t wr_mutator_convert(wr_mutator *mutator, uint32_t value, uint32_t type);
// The type with the same component count and another scalar.
uint32_t wr_mutator_with_scalar(wr_mutator *mutator, uint32_t type, uint32_t scalar);
uint32_t wr_mutator_add_local(wr_mutator *mutator, const wr_function *function, uint32_t pointer,
                              wr_words initializer);
// Starts a function at the module's end, up to its parameters, which replace their types.
uint32_t wr_mutator_begin_function(wr_mutator *mutator, uint32_t result_type, wr_words parameters);

// blocks.c
// The header of the innermost construct of that kind around the block, or NULL. The kind is
// OpLoopMerge or OpSwitch.
wr_block *wr_enclosing_construct(const wr_cfg *cfg, wr_block *block, uint32_t kind);
// Starts a block at `instruction` and returns its label. The block before it is left open, with the
// cursor at its end.
uint32_t wr_mutator_split(wr_mutator *mutator, const wr_block *block, wr_instruction *instruction);
void wr_mutator_label(wr_mutator *mutator, uint32_t label);
// Gives the target's phis a value for a new edge.
void wr_mutator_add_edge(wr_mutator *mutator, uint32_t source, const wr_block *target);

typedef bool wr_mutation_function(wr_mutator *mutator, const wr_site *site);
// operands.c
wr_mutation_function wr_replace_operand, wr_swap_operands, wr_extend_chain, wr_change_literal_index,
    wr_change_pointer_index, wr_redirect_access, wr_drop_store, wr_add_store, wr_repeat_call;
// opcodes.c
wr_mutation_function wr_change_opcode, wr_change_extended_opcode, wr_mirror_operation;
// constants.c
wr_mutation_function wr_use_constant, wr_nudge_constant, wr_hollow_constant, wr_twin_constant,
    wr_specialize_constant;
// types.c
wr_mutation_function wr_twin_pointer, wr_flip_result_sign, wr_flip_operand_sign, wr_change_width,
    wr_vectorize, wr_scalarize, wr_make_private;
// decorations.c
wr_mutation_function wr_toggle_decoration, wr_group_decoration, wr_change_control,
    wr_change_memory_access, wr_add_line, wr_add_non_semantic;
// rewrites.c
wr_mutation_function wr_add_identity, wr_pass_through_composite, wr_pass_through_shuffle,
    wr_pass_through_memory, wr_rebuild_composite, wr_split_access_chain, wr_outline;
// branches.c
wr_mutation_function wr_split_block, wr_negate_branch, wr_swap_arms, wr_branch_to_switch,
    wr_add_dead_exit, wr_add_live_exit, wr_add_unreachable_block;
// regions.c
wr_mutation_function wr_wrap_in_selection, wr_guard_with_condition, wr_wrap_in_switch,
    wr_wrap_in_single_trip, wr_wrap_in_loop;
// splice.c
wr_mutation_function wr_splice_function;
