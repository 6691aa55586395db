// cause: `HlslGrammar::acceptConstantBufferType` shares the members of the struct with the block, which makes them all uniform
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 6253
// valid_by_construction: 1

struct b {
  uint a;
};
struct S {
  int a;
  b m;
};
ConstantBuffer<S> r : register(b4);
[numthreads(1, 1, 1)]
void main() {
  S v = (S)0;
  v.m.a--;
}
