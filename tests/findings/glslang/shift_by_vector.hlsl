// cause: A scalar that is shifted in place by a vector takes its count with the wrong signedness
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 22891
// may_be_ill_formed: 1

groupshared int w;
[numthreads(1, 1, 1)]
void main() {
  uint2 a;
  w >>= a;
}
