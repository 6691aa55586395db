// What one entry point runs, and which of its values flow into what can be observed. It errs on
// the side of more: a variable holds all that is ever stored in it, and a parameter every argument.
#pragma once

#include "core/spirv/cfg.h"
#include "core/spirv/decorations.h"

// A set of observable places, such as a binding or an output. A place has the same bit in every
// module, and may share it with others.
typedef uint64_t wr_places;
#define WR_ALL_PLACES UINT64_MAX

enum { WR_IS_READ = 1, WR_IS_WRITTEN = 2 };

typedef struct {
  wr_arena *arena;
  const wr_module *module;
  const wr_decorations *decorations;
  const wr_cfg *cfg;
  const wr_instruction *entry;
  bool ignores_bindings; // All descriptors are one place, because a step may have moved them.

  WR_VECTOR(const wr_instruction *) code; // In the blocks that it can reach.
  struct wr_flow_node *nodes;             // By id.
  wr_map accesses;
  bool has_effects, has_divergence;
} wr_flow;

// Fills in the second group of fields from the first.
void wr_flow_trace(wr_flow *flow);
// None for a value that is dead.
wr_places wr_flow_reach(const wr_flow *flow, uint32_t id);
// Whether the value is computed from something that differs between invocations.
bool wr_flow_varies(const wr_flow *flow, uint32_t id);
// How live code accesses a variable, or that member of its block.
unsigned wr_flow_access(const wr_flow *flow, uint32_t variable, uint32_t member);
// The place that a pointer or an image leads to; all of them where that is not plain.
wr_places wr_flow_place(const wr_flow *flow, uint32_t pointer);
// Where a pointer or an image comes from, behind access chains, copies and loads of descriptors.
const wr_instruction *wr_flow_root(const wr_flow *flow, uint32_t pointer);
// The pointer or image that the instruction makes its result of, or 0.
uint32_t wr_flow_base(const wr_instruction *instruction);

static inline bool wr_flow_has(const wr_flow *flow, uint32_t id, uint32_t decoration) {
  return wr_decorations_has(flow->decorations, id, WR_NO_MEMBER, decoration);
}
// UINT32_MAX where it is absent.
static inline uint32_t wr_flow_value(const wr_flow *flow, uint32_t id, uint32_t decoration) {
  return wr_decorations_value(flow->decorations, id, WR_NO_MEMBER, decoration, UINT32_MAX);
}

// Binds `instruction` to each instruction whose result is observed.
#define WR_FOREACH_LIVE(instruction, flow) \
  WR_FOREACH(instruction##_item_, &(flow)->code) \
    for (const wr_instruction *instruction = *instruction##_item_; \
         instruction && wr_flow_reach((flow), instruction->result); instruction = NULL)
