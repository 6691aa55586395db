// cause: `HlslParseContext::findFunction` takes the operands of a lone argument for the arguments of the intrinsic
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 9019
// valid_by_construction: 1

RWStructuredBuffer<uint> s : register(u0);
[numthreads(1, 1, 1)]
void main() {
  sign(uint4(s[12], 1u, 1u, 1u)).y;
}
