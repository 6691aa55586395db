// cause: The optimiser reads a vector of longs as one of twice as many words, and the back end keeps a length that SPIR-V lacks
// kind: invalid-output
// culprit: clang-opencl
// releases: 23.1.3
// reach: none
// language: opencl-c
// stage: comp
// target_env: vulkan1.1
// compiler: clang-opencl

kernel void test(global int *w) {
  ulong16 a[4] = {w[0]};
  a[w[1]].s1 = 3;
  w[0] = a[1].s0 >> 32;
  w[1] = a[1].s0;
}
