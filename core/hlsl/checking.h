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
  const char *initializing; // The name of the variable whose initialiser this is.
  unsigned variable_count;
  bool is_row_major; // By #pragma pack_matrix.
} wr_hlsl_checker;

// Notes why the node cannot be vouched for. Returns NULL, which stands for its type.
const wr_hlsl_type *wr_hlsl_object(wr_hlsl_checker *checker, wr_hlsl_node *node, const char *format,
                                   ...) __attribute__((format(printf, 3, 4)));
wr_hlsl_node *wr_hlsl_look_up(const wr_hlsl_checker *checker, const char *name);

// Each sets and returns the node's type.
const wr_hlsl_type *wr_hlsl_check_type(wr_hlsl_checker *checker, wr_hlsl_node *node);
const wr_hlsl_type *wr_hlsl_check_expression(wr_hlsl_checker *checker, wr_hlsl_node *node);
// NULL where a size is missing or no constant.
const wr_hlsl_type *wr_hlsl_check_sizes(wr_hlsl_checker *checker, const wr_hlsl_type *element,
                                        const wr_hlsl_node *sizes, size_t first);
// These take a node whose operands all have types.
const wr_hlsl_type *wr_hlsl_type_of_call(wr_hlsl_checker *checker, wr_hlsl_node *node);
const wr_hlsl_type *wr_hlsl_type_of_method(wr_hlsl_checker *checker, wr_hlsl_node *node);
// The usual arithmetic conversion's scalar.
wr_hlsl_scalar wr_hlsl_common_scalar(wr_hlsl_nodes operands);

// Gathers the effects of a node's operands, and adds its own.
void wr_hlsl_note_effects(wr_hlsl_node *node);
