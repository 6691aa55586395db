// Where the slots of a value lie in a buffer.
#pragma once

#include "core/hlsl/types.h"

typedef enum {
  // As compilers for Vulkan do it: std140 and std430, except that a vector needs only the alignment
  // of its components unless it would then straddle 16 bytes.
  WR_HLSL_LAYOUT_UNIFORM,
  WR_HLSL_LAYOUT_STORAGE,
  // As Direct3D does it.
  WR_HLSL_LAYOUT_REGISTERS,
  WR_HLSL_LAYOUT_PACKED,
} wr_hlsl_layout_rules;

typedef struct {
  const uint32_t *offsets; // In bytes, for each slot.
  uint32_t size, stride;
} wr_hlsl_layout;

// `is_row_major` is for a matrix that is in no struct. It fails where a member has a packoffset or
// vk::offset that it cannot read.
bool wr_hlsl_lay_out(wr_arena *arena, const wr_hlsl_type *type, wr_hlsl_layout_rules rules,
                     bool is_row_major, wr_hlsl_layout *layout);
