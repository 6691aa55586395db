// cause: `TIntermediate::promoteBinary` does not give a comparison of matrices the type of a matrix
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 36901
// valid_by_construction: 1

[numthreads(1, 1, 1)]
void main() {
  int2x2 v = 1u;
  (v <= 1)[1];
}
