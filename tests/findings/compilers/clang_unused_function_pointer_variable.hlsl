// cause: A function that is never called keeps its buffer in a variable of a pointer type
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
int f(inout int p) { return r[1]; }
[numthreads(1, 1, 1)]
void main() {
}
