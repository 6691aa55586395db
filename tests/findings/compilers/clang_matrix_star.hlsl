// cause: `*` of two matrices is the algebraic product, where HLSL multiplies each component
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
[numthreads(1, 1, 1)]
void main() {
  float2x2 m = float2x2(1, 2, 3, 4);
  r[0] = (m * m)[0][0];
}
