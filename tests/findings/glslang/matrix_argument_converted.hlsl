// cause: `HlslParseContext::findFunction` converts no matrix argument to another element type
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 35332
// valid_by_construction: 1

groupshared double4x2 w[1];
[numthreads(1, 1, 1)]
void main() {
  clamp(w[0u], 1.0, 1.0);
}
