// Groupshared memory, a barrier and an atomic.
[[vk::binding(0)]] RWStructuredBuffer<uint> src;
[[vk::binding(1)]] RWStructuredBuffer<uint> dst;

groupshared uint2 tile[4];

[numthreads(2, 2, 1)]
void main(uint index : SV_GroupIndex, uint3 place : SV_GroupThreadID) {
  tile[index] = place.xy + src[index];
  GroupMemoryBarrierWithGroupSync();
  uint2 neighbour = tile[index ^ 1u];
  dst[index + 1u] = neighbour.x * 16u + neighbour.y;
  InterlockedAdd(dst[0], neighbour.y);
}
