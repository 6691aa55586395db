// cause: `TGlslangToSpvTraverser::createMiscOperation` hands whole matrices to instructions for vectors
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 58807

[numthreads(1, 1, 1)]
void main() {
  float2x3 a;
  clamp(a, 1, 3);
}
