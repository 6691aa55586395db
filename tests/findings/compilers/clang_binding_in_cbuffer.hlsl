// cause: `vk::binding` is ignored on a resource inside a `cbuffer`, which gets binding 0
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
// resource: kind=image data=3ff00000,3f000000,3ec00000,3fb00000,3e000000,3f400000,40000000,3fd00000,3e800000,3f400000,3e000000,3fe00000,3fc00000,3fb00000,3ff00000,3fd00000,3f800000,3f000000,3fa00000,3f200000,3f800000,3fd00000,3fc00000,3fa00000,3e800000,3f600000,3f600000,3e000000,3e000000,3e000000,3fd00000,3fd00000,3f200000,3e800000,3f200000,3f600000,3fc00000,3fb00000,3f900000,3f200000,3e800000,3f800000,3fa00000,3f800000,3fd00000,3f000000,3fb00000,3e800000,3fd00000,3f000000,3e800000,40000000,3f900000,3fd00000,3fa00000,3fb00000,3f200000,3f600000,3ec00000,3f800000,3f600000,3fd00000,3fb00000,3fe00000 format=3 extent=64

RWStructuredBuffer<float> r : register(u0);
cbuffer B : register(b1) {
  int u;
  [[vk::binding(2)]] RWBuffer<float> t;
};
[numthreads(1, 1, 1)]
void main() {
  t[0] = 1;
}
