// cause: `TGlslangToSpvTraverser::createUnaryOperation` hands a whole matrix to an instruction for vectors
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 59836

[numthreads(3, 1, 1)]
void main() {
  float3x4 a;
  abs(a);
}
