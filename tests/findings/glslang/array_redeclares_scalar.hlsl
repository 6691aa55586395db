// cause: `HlslParseContext::declareArray` crashes when a scalar is declared again as an array
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 14316
// may_be_ill_formed: 1

void main() {
  int v11
  v11[
