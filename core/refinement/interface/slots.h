// The parts of an interface that can be decorated: variables, and the members of their blocks.
#pragma once

#include "core/refinement/interface/flow.h"

typedef struct {
  const wr_flow *flow;
  uint32_t variable, storage;
  uint32_t block, member; // 0 and WR_NO_MEMBER where the variable holds no struct.
  uint32_t type;          // Without the arrays around it.
  unsigned access;
} wr_interface_slot;
typedef WR_VECTOR(wr_interface_slot) wr_interface_slots;

// The inputs and outputs in the entry point's list.
wr_interface_slots wr_interface_slots_of_stage(const wr_flow *flow);
// All that have a binding, used or not.
wr_interface_slots wr_interface_slots_of_descriptors(const wr_flow *flow);
bool wr_interface_slots_write_built_in(const wr_flow *flow, uint32_t built_in);

// A decoration of the member, or else of the variable. The value is UINT32_MAX where it is absent.
bool wr_interface_slot_has(const wr_interface_slot *slot, uint32_t decoration);
uint32_t wr_interface_slot_value(const wr_interface_slot *slot, uint32_t decoration);
// For people: "the input at location 2 (normal)".
const char *wr_interface_slot_describe(const wr_interface_slot *slot);
