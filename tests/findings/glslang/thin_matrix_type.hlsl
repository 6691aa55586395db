// cause: `TGlslangToSpvTraverser::convertGlslangToSpvType` emits matrices with one row or column
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 10262

cbuffer B {
  float1x3 u;
}
[numthreads(2, 1, 1)]
void main() {}
