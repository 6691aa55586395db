// cause: An indexed swizzle, such as `v.xz[1]`, cannot be assigned to
// kind: rejects-valid
// culprit: vkd3d
// releases: 2.1+ds-1
// reach: none
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// compiler: vkd3d
// input_seed: 61332
// valid_by_construction: 1

void main() {
  uint3 v = 1;
  v.xz[1] = 1;
}
