// One input for a program's whole interface.
#pragma once

#include "core/refinement/sampling/values.h"

typedef struct {
  wr_value_style even, odd; // For the values at even and odd positions.
  bool specializes;         // Specialisation constants get values too.
  bool overlaps;            // Buffers that are declared Aliased share one memory.
  unsigned doubled_axis;    // 1 to 3 for two workgroups along x, y or z.
  unsigned growth;          // Each step makes runtime arrays and images larger.
  // Where it is not NULL: its resources are kept, with `redrawn_percent` of their values replaced.
  const wr_input *base;
  unsigned redrawn_percent;
} wr_filling;

enum { WR_GROWTH_LIMIT = 3 };

wr_input *wr_input_fill(wr_arena *arena, wr_program *program, wr_value_source *source,
                        const wr_filling *filling);
// Whether the program uses a buffer, image or stage input for which the input has nothing.
bool wr_input_lacks_resources(const wr_input *input, wr_program *program);
