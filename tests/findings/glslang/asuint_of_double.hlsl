// cause: `TBuiltInParseablesHlsl::initialize` does not declare the `asuint` that splits a double
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 62011
// valid_by_construction: 1

void main() {
  uint2 a = 1;
  uint2 v = 1;
  asuint((double2)0.0, a, v);
}
