// cause: `TGlslangToSpvTraverser::createMiscOperation` makes Fma of an integer `mad`
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 47942

[numthreads(1, 1, 1)]
void main() {
  mad(1, 1, 1);
}
