// Capabilities that the oldest supported SPIRV-Headers lack.
#pragma once

enum {
  WR_UNTYPED_POINTERS = 4473,
  WR_REPLICATED_COMPOSITES = 6024,
  WR_FLOAT8 = 4212,
  WR_QUAD_CONTROL = 5087,
  WR_BFLOAT16_TYPE = 5116,
  WR_LONG_VECTOR = 5425,
  WR_COOPERATIVE_MATRIX = 6022,
  WR_FUSED_MULTIPLY_ADD = 6030,
  WR_ARITHMETIC_FENCE = 6144,
  WR_FLOAT_CONTROLS_2 = 6029, // Its default for fast-math flags may not go with NoContraction.
};
