// cause: `foldImm` crashes on a buffer that two branches of an inlined function use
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
int f(int p) { if (p > o[1]) return 1; o[2] = p; return p; }
[numthreads(1, 1, 1)]
void main() { o[0] = f(o[3]) + f(o[4]); }
