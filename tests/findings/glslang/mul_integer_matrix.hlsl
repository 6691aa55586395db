// cause: `TBuiltInParseablesHlsl::createMatTimesMat` declares `mul` of matrices for floats only
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 58932
// valid_by_construction: 1

[numthreads(1, 1, 1)]
void main() {
  mul(int3x2(0, 0, 0, 0, 0, 0), int2x3(0, 0, 0, 0, 0, 0));
}
