// cause: The closed form of a sum of 64-bit counters needs a 65-bit integer, which the back end refuses
// kind: crash
// culprit: clang-opencl
// releases: 23.1.3
// reach: none
// language: opencl-c
// stage: comp
// target_env: vulkan1.1
// compiler: clang-opencl

kernel void test(global ulong *w) {
  ulong sum = 0, n = w[0];
  for (ulong i = 0; i < n; i++) sum += i;
  w[1] = sum;
}
