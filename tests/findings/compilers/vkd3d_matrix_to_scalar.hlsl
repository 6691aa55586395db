// cause: A matrix cannot be cast to a scalar
// kind: rejects-valid
// culprit: vkd3d
// releases: 2.1+ds-1
// reach: none
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// compiler: vkd3d
// input_seed: 2869
// valid_by_construction: 1

RWStructuredBuffer<float2x2> r : register(u4);
void main() {
  (float)r[1];
}
