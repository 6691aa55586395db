#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_maximal_reconvergence : require
// given 0 gives 8 8
// given 1 gives 4 8
layout(local_size_x = 8) in;
layout(binding = 0) buffer Given { uint mask; };
layout(binding = 1) buffer Made { uint inside, after; };
void main() [[maximally_reconverges]] {
  uint key = gl_LocalInvocationIndex & mask, count;
  for (;;) {
    if (key == subgroupBroadcastFirst(key)) {
      count = subgroupAdd(1);
      break;
    }
  }
  uint all = subgroupAdd(1);
  if (gl_LocalInvocationIndex == 0) inside = count, after = all;
}
