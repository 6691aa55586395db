#version 450
// Each invocation's ticket depends on the order, and so does who comes last; the totals do not.
// given 0 gives 6 3 ? 9 ? ? ?
// given 1 stops undefined-behavior: a data race
layout(local_size_x = 3) in;
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
void main() {
  uint id = gl_LocalInvocationIndex + 1;
  y[3 + id] = atomicAdd(y[0], id);
  atomicMax(y[1], id);
  atomicExchange(y[2], id);
  atomicCompSwap(y[3], 0, 9);
  if (x[0] == 1 && id == 1) y[0] = 0;
}
