// cause: `TGlslangToSpvTraverser::updateMemberOffset` packs a member into the padding of a matrix
// kind: invalid-output
// culprit: glslang
// releases: 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 44433

cbuffer B {
  row_major float2x2 a;
  int u;
}
void main() {}
