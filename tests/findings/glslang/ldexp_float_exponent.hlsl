// cause: `TGlslangToSpvTraverser::createMiscOperation` passes the float exponent of `ldexp` to Ldexp
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 65057

void main() {
  ldexp(1, 1);
}
