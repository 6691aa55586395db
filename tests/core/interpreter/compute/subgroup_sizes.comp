#version 450
#extension GL_KHR_shader_subgroup_ballot : require
// subgroup_size 1
// given 0 gives 1 100 1 0 0 0 0
// subgroup_size 64
// given 0 gives 64 2 36 35 35 0xfffffff8 0
// subgroup_size 128
// given 0 gives 128 1 100 99 99 0xffffffff 7
// subgroup_size 3
// given 0 stops unsupported: no power of two
layout(local_size_x = 100) in;
layout(binding = 1) buffer Made { uint made[]; };
void main() {
  uvec4 all = subgroupBallot(true);
  if (gl_LocalInvocationIndex != 99) return;
  made[0] = gl_SubgroupSize;
  made[1] = gl_NumSubgroups;
  made[2] = subgroupBallotBitCount(all);
  made[3] = subgroupBallotFindMSB(all);
  made[4] = subgroupBallotExclusiveBitCount(all);
  made[5] = gl_SubgroupGeMask.y | gl_SubgroupLtMask.z;
  made[6] = gl_SubgroupLtMask.w;
}
