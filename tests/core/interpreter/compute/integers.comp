#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// given 4294967295 2 gives 1 1 4294967294 1 0 4294967295 254 65534 1 0xff 30
// given 7 9 gives 16 0 63 0 0 1 63 63 0 0 3
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
void main() {
  y[0] = uaddCarry(x[0], x[1], y[1]);
  umulExtended(x[0], x[1], y[3], y[2]);
  y[4] = uint(int(x[0]) / int(x[1]));
  y[5] = uint(int(x[0]) >> 2);
  y[6] = uint(uint8_t(x[0]) * uint8_t(x[1]));
  y[7] = uint(uint16_t(x[0]) * uint16_t(x[1]));
  y[8] = unpack32(uint64_t(x[0]) * uint64_t(x[1])).y;
  y[9] = bitfieldExtract(uvec2(0, x[0]), 4, 8).y;
  y[10] = uint(bitCount(x[0] << x[1]));
}
