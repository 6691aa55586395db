// cause: The runtime array type gets its `ArrayStride` again for each buffer
// kind: invalid-output
// culprit: vkd3d
// releases: 2.1+ds-1
// reach: none
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// compiler: vkd3d
// input_seed: 50183

RWStructuredBuffer<int> s;
RWStructuredBuffer<int> w;
void main() {
  w[0] = s[1];
}
