// cause: `TGlslangToSpvTraverser::createBinaryOperation` splits only float matrices into columns
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 27191

[numthreads(3, 1, 1)]
void main() {
  int2x4 a;
  int v = a + 1;
}
