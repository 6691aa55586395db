// cause: A select of one component becomes a scalar `FaceForward` with vector operands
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

RWStructuredBuffer<float> r : register(u0);
[numthreads(1, 1, 1)]
void main() {
  float2 v = r[1];
  r[0] = faceforward(-v, v * r[2], (float2)r[3]).y;
}
