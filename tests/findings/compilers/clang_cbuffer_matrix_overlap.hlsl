// cause: A `float3x3` in a `cbuffer` is padded to 48 bytes, and the next member still starts at 44
// kind: invalid-output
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
cbuffer B : register(b1) { float3x3 a; float b; };
[numthreads(1, 1, 1)]
void main() {
  r[0] = b;
}
