// cause: A swizzle of a swizzle of a `constant` vector cannot be selected
// kind: crash
// culprit: clang-opencl
// releases: 23.1.3
// reach: none
// language: opencl-c
// stage: comp
// target_env: vulkan1.1
// compiler: clang-opencl

constant float2 t = (float2)(3, 5);
kernel void test(global float *w) {
  w[0] = t.s1110.odd.x;
}
