#version 450
// workgroups 2
// given 0 gives 3 2 1 0 7 6 5 4
// given 1 stops undefined-behavior: a data race
// given 2 stops undefined-behavior: only part of the workgroup
// given 3 stops undefined-behavior: a data race
// given 4 gives ? ? ? ? ? ? ? ?
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
shared uint tile[4];
void main() {
  uint local = gl_LocalInvocationIndex, global = 4 * gl_WorkGroupID.x + local;
  if (x[0] != 4) tile[local] = global;
  if (x[0] == 2 && local == 0) return;
  if (x[0] != 1) barrier();
  y[x[0] == 3 ? local : global] = tile[3 - local];
}
