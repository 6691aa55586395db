#version 450
// given 41.0 gives ~1.0 * 1.5 1.0 *
// specialize 0 0
// given 41.0 stops undefined-behavior: specialised to less than 1
layout(constant_id = 0) const int LENGTH = 1;
layout(binding = 0) buffer Given { float x; };
layout(binding = 1) buffer Made { float made[]; };
layout(binding = 2, r11f_g11f_b10f) uniform image2D picture;
void main() {
  float one[LENGTH];
  one[0] = x / 41;
  made[0] = mix(one[0], 1.0, one[0] < 1);
  made[1] = fract(one[0]);
  imageStore(picture, ivec2(0), vec4(1.5, -2, 0.3, 0));
  vec4 texel = imageLoad(picture, ivec2(0));
  made[2] = texel.r, made[3] = texel.g + 1, made[4] = texel.b;
}
