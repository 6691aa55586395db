// Inputs that differ a little from another. A variant shares with it the data that it leaves alone.
#pragma once

#include "core/refinement/sampling/values.h"

// The numbers of an input that are in no resource.
typedef enum {
  WR_SETTING_WORKGROUPS,                                 // Along three axes,
  WR_SETTING_BASE_WORKGROUP = WR_SETTING_WORKGROUPS + 3, // and three more.
  WR_SETTING_SUBGROUP_SIZE = WR_SETTING_BASE_WORKGROUP + 3,
  WR_SETTING_ONLY_INVOCATION,
  WR_SETTING_QUAD_INDEX,
  WR_SETTING_QUAD_SCALE,
  WR_SETTING_MADE_UP_SEED,
} wr_setting;

// A number in an input that can be varied. It stays the same place in all of the input's variants.
typedef struct {
  bool is_setting;
  wr_setting setting;
  wr_resource_kind kind; // Or else it lies in this resource.
  uint32_t set, binding, array_element;
  wr_field field;
  uint64_t default_bits; // Of a specialisation constant.
} wr_slot;
typedef WR_VECTOR(wr_slot) wr_slots;

// Those on which the run may depend. What it read last comes last.
wr_slots wr_slots_of(wr_arena *arena, const wr_interface *interface, const wr_input *input,
                     const wr_run *run);

typedef struct {
  wr_arena *arena;
  const wr_input *parent;
  wr_input *input;
} wr_variant;

wr_variant wr_variant_create(wr_arena *arena, const wr_input *parent);
double wr_slot_value(const wr_input *input, wr_slot slot);
// These keep a setting within what is legal, and do nothing where the input has no such place.
void wr_variant_set(wr_variant *variant, wr_slot slot, double value);
void wr_variant_set_bits(wr_variant *variant, wr_slot slot, uint64_t bits);
static inline wr_slot wr_setting_slot(wr_setting setting) {
  return (wr_slot){true, setting, .field = {0, WR_FIELD_SIGNED, 32}};
}
// Enlarges the buffers and images that a run of it left. False if that is of no use.
bool wr_variant_make_room(wr_variant *variant, const wr_interface *interface, const wr_run *run);
// A copy that outlives the variant, but not its parent. Adds the size of the new data to `size`.
wr_input *wr_variant_keep(wr_arena *arena, const wr_variant *variant, size_t *size);
