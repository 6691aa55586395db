#version 450
#extension GL_NV_compute_shader_derivatives : require
// given 0 gives 1.0 10.0
layout(local_size_x = 4, local_size_y = 4) in;
layout(derivative_group_quadsNV) in;
layout(binding = 1) buffer Made { vec2 slopes; };
void main() {
  float height = gl_LocalInvocationID.x + 10 * gl_LocalInvocationID.y;
  vec2 own = vec2(dFdx(height), dFdy(height));
  if (gl_LocalInvocationIndex == 14) slopes = own;
}
