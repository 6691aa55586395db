// cause: The member after an array of doubles in a cbuffer is given offset 0
// kind: invalid-output
// culprit: glslang
// releases: 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 189

cbuffer B {
  double a[1];
  int u;
}
[numthreads(1, 1, 1)]
void main() {}
