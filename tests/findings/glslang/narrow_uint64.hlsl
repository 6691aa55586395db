// cause: `TIntermediate::canImplicitlyPromote` has no conversion from `uint64_t` to a narrower type
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 40661
// valid_by_construction: 1

void f() {
  uint64_t a = 1;
  uint v = a;
}
void main() {
}
