// cause: `TGlslangToSpvTraverser::convertGlslangToSpvType` emits matrices of integers
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 7641

void main() {
  uint3x3 a;
  a;
}
