#version 450
// given 0 gives 3 7 2 0
// specialize 0 5
// specialize 1 4
// given 0 gives 5 11 4 1
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
layout(constant_id = 0) const uint size = 3;
layout(local_size_x = 2, local_size_x_id = 1) in;
const uint derived = 2 * size + 1;
void main() {
  uint table[size];
  table[size - 1] = size;
  if (gl_LocalInvocationIndex != 0) return;
  y[0] = table[size - 1];
  y[1] = derived;
  y[2] = gl_WorkGroupSize.x;
  y[3] = uint(size > 4);
}
