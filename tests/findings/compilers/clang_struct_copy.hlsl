// cause: The copy of a struct in a function that is never called cannot be selected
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

RWStructuredBuffer<uint> o : register(u1);
struct S { uint a; int2 b; float2x2 c; }; S f(S p) { S v = p; return v; }
[numthreads(1, 1, 1)]
void main() {  }
