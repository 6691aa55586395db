// What the checker's files share.
#pragma once

#include "core/base/map.h"
#include "core/hlsl/checker.h"

typedef struct {
  uint64_t name;
  wr_hlsl_node *hidden;
} wr_hlsl_binding;

typedef struct {
  wr_arena *arena;
  wr_hlsl_program *program;
  wr_map visible; // From the hashes of names to variables, typedefs and structs.
  WR_VECTOR(wr_hlsl_binding) bindings;
  wr_hlsl_node *function;
  size_t global_count; // Of the bindings, those that were made before this declaration.
  wr_hlsl_node *loose_buffer;
  wr_hlsl_nodes loose_uniforms, templates;
  WR_VECTOR(struct wr_hlsl_instance) instances;
  size_t instance_depth, instance_tokens;
  const char *initializing; // The name of the variable whose initialiser this is.
  unsigned variable_count;
  bool is_row_major; // By #pragma pack_matrix.
} wr_hlsl_checker;

// Notes why the node cannot be vouched for. Returns NULL, which stands for its type.
const wr_hlsl_type *wr_hlsl_object(wr_hlsl_checker *checker, wr_hlsl_node *node, const char *format,
                                   ...) __attribute__((format(printf, 3, 4)));
wr_hlsl_node *wr_hlsl_look_up(const wr_hlsl_checker *checker, const char *name);
void wr_hlsl_bind(wr_hlsl_checker *checker, wr_hlsl_node *node);
void wr_hlsl_leave_scope(wr_hlsl_checker *checker, size_t binding_count);
// Checks it, without making it one of the program's overloads.
void wr_hlsl_check_function(wr_hlsl_checker *checker, wr_hlsl_node *function);
void wr_hlsl_check_methods(wr_hlsl_checker *checker, const wr_hlsl_node *owner);

// check_type.c. An array without its first size has as many elements as its initialiser fills.
void wr_hlsl_check_variable_type(wr_hlsl_checker *checker, wr_hlsl_node *variable,
                                 uint32_t initial_slots);
// The variables in a list of member declarations. False if any is not understood.
bool wr_hlsl_check_members(wr_hlsl_checker *checker, wr_hlsl_node *list, wr_hlsl_nodes *members);

// check_variable.c. Gives the variable its slots, and its bit in the sets of variables.
void wr_hlsl_allocate(wr_hlsl_checker *checker, wr_hlsl_node *variable);
void wr_hlsl_check_variable(wr_hlsl_checker *checker, wr_hlsl_node *variable);
void wr_hlsl_check_buffer(wr_hlsl_checker *checker, wr_hlsl_node *node);
// Gives the buffer of the uniforms outside any cbuffer its type, once all of them are known.
void wr_hlsl_close_loose_buffer(wr_hlsl_checker *checker);

// Each sets and returns the node's type.
const wr_hlsl_type *wr_hlsl_check_type(wr_hlsl_checker *checker, wr_hlsl_node *node);
const wr_hlsl_type *wr_hlsl_check_expression(wr_hlsl_checker *checker, wr_hlsl_node *node);
// NULL where a size is missing or no constant.
const wr_hlsl_type *wr_hlsl_check_sizes(wr_hlsl_checker *checker, const wr_hlsl_type *element,
                                        const wr_hlsl_node *sizes, size_t first);
// These take a node whose operands all have types.
const wr_hlsl_type *wr_hlsl_type_of_call(wr_hlsl_checker *checker, wr_hlsl_node *node);
const wr_hlsl_type *wr_hlsl_type_of_method(wr_hlsl_checker *checker, wr_hlsl_node *node);
// For a unary or binary operator whose first operand is a struct.
const wr_hlsl_type *wr_hlsl_type_of_overload(wr_hlsl_checker *checker, wr_hlsl_node *node);
// The usual arithmetic conversion's scalar.
wr_hlsl_scalar wr_hlsl_common_scalar(wr_hlsl_nodes operands);

// templates.c. The first template of that name, or NULL.
const wr_hlsl_node *wr_hlsl_find_template(const wr_hlsl_checker *checker, const char *name);
// The checked function or struct that a template gives, or NULL. `given` are the arguments in angle
// brackets, and the rest are deduced from the checked `values` of a call.
wr_hlsl_node *wr_hlsl_instantiate(wr_hlsl_checker *checker, const char *name, wr_hlsl_nodes given,
                                  wr_hlsl_nodes values);

// Gathers the effects of a node's operands, and adds its own.
void wr_hlsl_note_effects(const wr_hlsl_program *program, wr_hlsl_node *node);
