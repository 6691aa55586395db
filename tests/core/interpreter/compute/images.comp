#version 450
// given 3 gives 16 0xff000080 0 1 5 12 ? 1.5
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
layout(binding = 2, rgba8) uniform image2D colors;
layout(binding = 3, r32ui) uniform uimage2DArray counters;
layout(binding = 4, rg16f) uniform imageBuffer halves[2];
void main() {
  ivec3 place = ivec3(x[0], 1, 2);
  y[0] = imageSize(colors).y;
  imageStore(colors, place.xy, vec4(128.0 / 255.0, 0, 0, 1));
  y[1] = packUnorm4x8(imageLoad(colors, place.xy));
  imageStore(counters, place, uvec4(5));
  y[2] = imageLoad(counters, place.yxz).x;
  y[3] = imageLoad(counters, place).w;
  y[4] = imageAtomicAdd(counters, place, 7);
  imageStore(counters, place + ivec3(16, -1, 0), uvec4(99));
  y[5] = imageLoad(counters, place).x;
  y[6] = imageLoad(counters, -place).x;
  imageStore(halves[1], place.x, vec4(0, 1.5, 0, 0));
  imageStore(halves[0], place.x, vec4(0, 2.5, 0, 0));
  y[7] = floatBitsToUint(imageLoad(halves[1], place.x).y);
}
