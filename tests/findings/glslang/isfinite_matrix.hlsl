// cause: `HlslParseContext::decomposeIntrinsic` uses the null result of `!` on a matrix for `isfinite`
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 54529

[numthreads(1, 1, 1)]
void main() {
  float3x2 a;
  isfinite(a);
}
