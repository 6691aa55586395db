// cause: The original value of a signed atomic reaches `OpSelect` with another type
// kind: invalid-output
// culprit: vkd3d
// releases: 2.1+ds-1
// reach: none
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// compiler: vkd3d
// input_seed: 59661

RWStructuredBuffer<int> s;
RWStructuredBuffer<int> w;
RWStructuredBuffer<int> c;
[numthreads(1, 1, 1)]
void main() {
  int v;
  InterlockedExchange(c[1], 1, v);
  v = s[1] ? 1 : v;
  w[1] = v;
}
