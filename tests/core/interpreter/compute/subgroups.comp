#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
// The input is the invocation that reports. The second subgroup has two invocations.
// given 5 gives 28 10 0xaa 4 4 6 7 0 0 25 8
// given 9 gives 17 8 2 8 8 ? ? 1 0 17 2
layout(local_size_x = 10) in;
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
void main() {
  uint id = gl_LocalInvocationIndex, total = 0;
  // Invocation n takes n turns, and each turn counts those that are still in the loop.
  for (uint i = 0; i < id; i++) total += subgroupAdd(1);
  uint r[11] = {subgroupAdd(id), subgroupExclusiveAdd(id), subgroupBallot(id % 2 == 1).x,
                subgroupClusteredMin(id, 4), subgroupShuffleUp(id, 1), subgroupShuffleDown(id, 1),
                subgroupQuadSwapVertical(id), uint(subgroupAll(id > 0)), uint(subgroupElect()),
                total, subgroupBallotBitCount(subgroupBallot(true))};
  for (uint i = 0; i < 11 && id == x[0]; i++) y[i] = r[i];
}
