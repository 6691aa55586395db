// cause: `D3DCOLORtoUBYTE4` gives floats instead of integers
// kind: rejects-valid
// culprit: vkd3d
// releases: 2.1+ds-1
// reach: none
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// compiler: vkd3d
// input_seed: 13295
// valid_by_construction: 1

[numthreads(1, 1, 1)]
void main() {
  D3DCOLORtoUBYTE4((float4)0.0) & 1;
}
