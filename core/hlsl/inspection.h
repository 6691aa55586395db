// What the files of rules share.
#pragma once

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/hlsl/checker.h"

typedef struct {
  wr_arena *arena;
  const wr_hlsl_program *program;
  wr_map seen; // Names, labels and semantics, each with its scope.
  bool has_entry_point;
} wr_hlsl_inspection;

// Each gives what is wrong with the node, or NULL.
typedef const char *wr_hlsl_rule(wr_hlsl_inspection *state, const wr_hlsl_node *node);

static inline bool wr_hlsl_in_stage(const wr_hlsl_inspection *state, const char *stage) {
  return !strcmp(state->program->stage, stage);
}

static inline bool wr_hlsl_states_2021(const wr_hlsl_inspection *state) {
  return state->program->tree->version >= 2021;
}

static inline bool wr_hlsl_is_repeated(wr_hlsl_inspection *state, const wr_hlsl_node *scope,
                                       const char *name) {
  uint64_t key = wr_hash_combine((uintptr_t)scope, wr_hash_string(name));
  return wr_map_insert(state->arena, &state->seen, key)->number++;
}

// NULL for a node that no rule is about.
wr_hlsl_rule *wr_hlsl_declaration_rule(const wr_hlsl_node *node);
wr_hlsl_rule *wr_hlsl_code_rule(const wr_hlsl_node *node);
