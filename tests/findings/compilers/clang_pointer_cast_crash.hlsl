// cause: `SPIRVLegalizePointerCast` crashes on `Load2` of a byte-address buffer
// kind: crash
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
ByteAddressBuffer b : register(t1);
[numthreads(1, 1, 1)]
void main() {
  r[0] = b.Load2(8).y;
}
