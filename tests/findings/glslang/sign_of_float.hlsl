// cause: `TBuiltInParseablesHlsl::initialize` gives `sign` the type of its argument, not int
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 34194

[numthreads(1, 1, 1)]
void main() {
  float a;
  sign(a) & 15;
}
