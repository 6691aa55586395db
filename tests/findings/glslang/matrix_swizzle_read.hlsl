// cause: `TGlslangToSpvTraverser::visitBinary` makes no code for a matrix swizzle that spans rows
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0 (crash), 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 51883

[numthreads(1, 1, 1)]
void main() {
  float2x2 c;
  int v = c._22_11[0];
}
