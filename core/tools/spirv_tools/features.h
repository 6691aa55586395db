// The validator's options that wringer carries out itself, because some releases lack them.
#pragma once

#define WR_ANY_BIT_WIDTH "--allow-vulkan-32-bit-bitwise"
#define WR_ANY_TEXEL_OFFSET "--allow-offset-texture-operand"
