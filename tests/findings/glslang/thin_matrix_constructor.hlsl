// cause: `TIntermediate::mapTypeToConstructorOp` has no constructor for a matrix with one row or column
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 11265
// valid_by_construction: 1

[numthreads(3, 1, 1)]
void main() {
  float v = float1x1(0.0);
}
