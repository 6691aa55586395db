// cause: A store to an indexed swizzle, such as `v.yzx[2]`, is lost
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

RWStructuredBuffer<float> r : register(u0);
[numthreads(1, 1, 1)]
void main() {
  float3 v = float3(1, 2, 3);
  v.yzx[2] = 9;
  r[0] = v.x;
}
