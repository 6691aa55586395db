// cause: `TGlslangToSpvTraverser::createUnaryOperation` emits OpAny and OpAll for a scalar
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 53074

void main( int a : TEXCOORD1) {
  all(a);
}
