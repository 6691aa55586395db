// cause: A row of a `row_major` member that was initialised from a matrix is read as its column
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
struct S { row_major float2x2 m; };
[numthreads(1, 1, 1)]
void main() {
  S s = {float2x2(1, 2, 3, 4)};
  r[0] = s.m[1].x;
}
