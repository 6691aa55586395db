// cause: `WaveActiveMax` and `WaveActiveMin` of a vector of `uint` compare with a sign
// kind: miscompile
// culprit: clang
// releases: 23.1.3
// reach: none
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// compiler: clang
// options: --hlsl-version=2021
// options: --hlsl-enable-16bit-types
// input:
// resource: data=00000000,00000000,00000000,00000000

RWStructuredBuffer<uint> r : register(u0);
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  r[i] = WaveActiveMax(uint2(i << 31, i)).x;
}
