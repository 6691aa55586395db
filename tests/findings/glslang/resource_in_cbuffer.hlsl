// cause: `HlslParseContext::declareBlock` keeps a texture as a member of a cbuffer
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 42553

cbuffer B {
  Texture2D r;
}
[numthreads(3, 1, 1)]
void main() {}
