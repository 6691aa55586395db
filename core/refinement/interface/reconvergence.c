// Looks for a subgroup operation that has moved from a loop's break block into its merge block.
// Under maximal reconvergence it ran with those that left in the same iteration, and now runs with
// all. The interpreter shows that only in the stages in which it runs a whole workgroup.
#include "core/refinement/interface/interface.h"
#include "core/spirv/newer_names.h"

// The places that live operations with one opcode flow into.
typedef struct {
  wr_places in_break_blocks, in_merge_blocks;
} positions;

static bool needs_looking_at(const wr_flow *flow) {
  uint32_t stage = wr_instruction_operand(flow->entry, 0);
  if (stage == SpvExecutionModelGLCompute || !flow->has_divergence) return false;
  WR_FOREACH_MODE(mode, flow) {
    if (wr_instruction_operand(mode, 1) == SpvExecutionModeMaximallyReconvergesKHR) return true;
  }
  return false;
}

static bool is_repeating_loop(const wr_block *header) {
  if (!header->merge || header->merge->opcode != SpvOpLoopMerge) return false;
  WR_FOREACH(each, &header->predecessors) {
    if (wr_block_dominates(header, *each)) return true;
  }
  return false;
}

static wr_places reach_of(const wr_flow *flow, const wr_block *block, uint32_t opcode) {
  wr_places places = 0;
  WR_FOREACH_IN_BLOCK(each, block) {
    if (each->opcode == opcode) places |= wr_flow_reach(flow, each->result);
  }
  return places;
}

static positions positions_of(const wr_flow *flow, uint32_t opcode) {
  positions found = {0};
  WR_FOREACH(function, &flow->cfg->functions) {
    WR_FOREACH(header, &(*function)->reverse_postorder) {
      if (!is_repeating_loop(*header)) continue;
      const wr_block *merge = wr_cfg_block(flow->cfg, wr_instruction_operand((*header)->merge, 0));
      if (!merge) continue;
      found.in_merge_blocks |= reach_of(flow, merge, opcode);
      WR_FOREACH(each, &merge->predecessors) {
        if ((*each)->successors.count == 1) found.in_break_blocks |= reach_of(flow, *each, opcode);
      }
    }
  }
  return found;
}

void wr_compare_reconvergence(wr_interfaces *pair) {
  if (!needs_looking_at(&pair->before) || !needs_looking_at(&pair->after)) return;
  wr_map seen = {0};
  WR_FOREACH_LIVE(each, &pair->after) {
    if (wr_opcode_class_of(each->opcode) != WR_CLASS_NON_UNIFORM ||
        wr_map_insert(pair->after.arena, &seen, each->opcode)->number++)
      continue;
    positions old = positions_of(&pair->before, each->opcode);
    positions new = positions_of(&pair->after, each->opcode);
    if (old.in_break_blocks & ~new.in_break_blocks &new.in_merge_blocks & ~old.in_merge_blocks)
      wr_interfaces_report(pair, WR_SUSPECT, "invocations reconverge sooner",
                           "an %s has moved from a loop's break block into its merge block",
                           wr_opcode_name(each->opcode));
  }
}
