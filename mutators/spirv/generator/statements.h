// Statements, functions and whole modules. A statement returns false, having done nothing, where it
// does not apply. Control always reaches its end, if only in the control flow graph.
#pragma once

#include "mutators/spirv/generator/context.h"

// statements.c
void wr_gen_statement(wr_gen *gen);
// One that starts no block.
void wr_gen_simple_statement(wr_gen *gen);
// One statement, and while there is room, up to `most`.
void wr_gen_statements(wr_gen *gen, int most);
// The types of a few phis.
wr_words wr_gen_phi_types(wr_gen *gen, unsigned percent);
// Records an edge with a value for each of the join's phis, and returns the label.
uint32_t wr_gen_arrive(wr_gen *gen, wr_gen_join *join);
// Flushes what came into scope after `mark`, and branches to the join.
void wr_gen_leave_for(wr_gen *gen, const wr_gen_scope *mark, wr_gen_join *join);

// branches.c
bool wr_gen_if(wr_gen *gen);
bool wr_gen_switch(wr_gen *gen);
bool wr_gen_conditional_exit(wr_gen *gen);
bool wr_gen_dead_branch(wr_gen *gen);
// One that holds only operations on constants, which need not be defined.
void wr_gen_dead_constants(wr_gen *gen);
bool wr_gen_split_block(wr_gen *gen);
// Flushes what came into scope after `mark`, and returns from the function.
void wr_gen_return(wr_gen *gen, const wr_gen_scope *mark);
// The same from both arms of a selection, or any other way out. The merge block is unreachable.
void wr_gen_exit_both_ways(wr_gen *gen, const wr_gen_scope *mark);

// traffic.c
bool wr_gen_variable_traffic(wr_gen *gen);
// These stand in for the usual ones while the site has busy variables.
void wr_gen_busy_statement(wr_gen *gen, bool may_start_blocks);
uint32_t wr_gen_busy_condition(wr_gen *gen);

// pairs.c
bool wr_gen_equal_arms(wr_gen *gen);
bool wr_gen_guarded_definition(wr_gen *gen);

// arrangement.c: this goes over a finished module.
void wr_gen_rearrange_blocks(wr_gen *gen);

// loop_entries.c and array_loops.c
bool wr_gen_loop(wr_gen *gen);
bool wr_gen_array_loops(wr_gen *gen);

// functions.c
// Starts a function at the module's end, with its parameters in scope and its first block open.
wr_gen_function *wr_gen_open_function(wr_gen *gen, uint32_t return_type, wr_words parameter_types);
// Goes on where a copy of the generator was, before a function was opened.
void wr_gen_resume(wr_gen *gen, const wr_gen *caller);
// Declares the type of the function from the parameters that it has by now.
void wr_gen_declare_function_type(wr_gen *gen, wr_gen_function *function);
wr_gen_function *wr_gen_helper(wr_gen *gen, uint32_t return_type);
uint32_t wr_gen_call_for_value(wr_gen *gen, uint32_t type);
bool wr_gen_call(wr_gen *gen);

// imports.c
void wr_gen_decorate_linkage(wr_gen *gen, uint32_t target, uint32_t linkage);
bool wr_gen_call_import(wr_gen *gen);
void wr_gen_add_unused_imports(wr_gen *gen);

// built_ins.c
bool wr_gen_read_built_in(wr_gen *gen);
bool wr_gen_write_built_in(wr_gen *gen);

// stage_blocks.c
bool wr_gen_stage_aggregate(wr_gen *gen);
// A mesh shader's output variable, with that one member for its one primitive.
uint32_t wr_gen_per_primitive_block(wr_gen *gen, uint32_t built_in, uint32_t type);
// A member of gl_PerVertex, or NULL if the built-in is none.
wr_gen_place *wr_gen_per_vertex_member(wr_gen *gen, uint32_t storage, uint32_t built_in);

// rare_instructions.c: one of the core, or of an extended set.
bool wr_gen_rare_instruction(wr_gen *gen);
bool wr_gen_rare_function(wr_gen *gen);

// modes.c
void wr_gen_declare_modes(wr_gen *gen);
// Of a geometry shader's input, or a mesh shader's output.
uint32_t wr_gen_primitive_vertices(const wr_gen *gen);

// stages.c
// The names are separated by spaces, and a kernel's is "kernel".
bool wr_gen_is_among_stages(const wr_gen *gen, const char *names);
// The feature that a stage of this name needs; none for compute.
wr_features wr_gen_stage_feature(const char *name);
// Sets the stage, and declares what a module for it starts with. `name` is NULL for any that fits.
void wr_gen_choose_stage(wr_gen *gen, const char *name);
void wr_gen_declare_entry_point(wr_gen *gen);

// stage_effects.c
// What the entry point does first.
void wr_gen_begin_stage(wr_gen *gen);
bool wr_gen_stage_statement(wr_gen *gen);
// The terminator of a function without a result.
void wr_gen_end_function(wr_gen *gen);
// Whether the stage has a terminator that ends the invocation from any function.
bool wr_gen_can_abort(const wr_gen *gen);
void wr_gen_abort(wr_gen *gen);

// rays.c
// Brings into scope the payload, attributes and built-ins that the stage is given.
void wr_gen_declare_ray_interface(wr_gen *gen);
bool wr_gen_shader_call(wr_gen *gen);
bool wr_gen_ray_query(wr_gen *gen);

// divergence.c
// A word that depends on the value, and on who reached some subgroup operations together. `own` is
// the invocation's index.
uint32_t wr_gen_through_divergence(wr_gen *gen, uint32_t own, uint32_t value);

// invocations.c
// All invocations trade values through memory. The first goes on, with the outcome in scope.
void wr_gen_exchange_values(wr_gen *gen);
// Two blocks of explicit layout lie over one another in the workgroup's memory.
bool wr_gen_workgroup_blocks(wr_gen *gen);

// These go over a finished module: spills.c, qualifiers.c, value_marks.c, newer_forms.c and
// twins.c,
void wr_gen_spill_to_variables(wr_gen *gen);
void wr_gen_add_qualifiers(wr_gen *gen);
void wr_gen_relax_variables(wr_gen *gen);
void wr_gen_decorate_values(wr_gen *gen);
void wr_gen_mark_non_uniform(wr_gen *gen);
void wr_gen_use_newer_forms(wr_gen *gen);
void wr_gen_use_twin_pointers(wr_gen *gen);
void wr_gen_add_idle_twins(wr_gen *gen);
void wr_gen_unshare_constants(wr_gen *gen);
// and annotations.c, rare_types.c and debug_info.c.
void wr_gen_add_unused_declarations(wr_gen *gen);
void wr_gen_add_rare_types(wr_gen *gen);
void wr_gen_add_names(wr_gen *gen);
void wr_gen_add_decorations(wr_gen *gen);
void wr_gen_add_debug_info(wr_gen *gen);
// A new OpString.
uint32_t wr_gen_string(wr_gen *gen, const char *text);
