// Capabilities that the oldest supported SPIRV-Headers lack.
#pragma once

enum {
  WR_UNTYPED_POINTERS = 4473,
  WR_REPLICATED_COMPOSITES = 6024,
  WR_FLOAT_CONTROLS_2 = 6029, // Its default for fast-math flags may not go with NoContraction.
};
