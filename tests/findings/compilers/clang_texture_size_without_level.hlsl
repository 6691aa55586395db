// cause: `GetDimensions` of a sampled texture uses `OpImageQuerySize`, which is only for multisampled and storage images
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
Texture2D<float> t : register(t1);
[numthreads(1, 1, 1)]
void main() {
  uint x, y;
  t.GetDimensions(x, y);
  r[0] = x;
}
