// cause: `selectLoad` crashes on a uniform that only a function which is never called reads
// kind: crash
// culprit: clang
// releases: 23.1.3
// reach: none
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// compiler: clang
// options: --auto-map-bindings
// options: --hlsl-version=2021
// options: --hlsl-enable-16bit-types
// input:
// resource: data=00000000,00000000,00000000,00000000

RWStructuredBuffer<uint> r : register(u0);
int u;
int f() { return u; }
[numthreads(1, 1, 1)]
void main() {
}
