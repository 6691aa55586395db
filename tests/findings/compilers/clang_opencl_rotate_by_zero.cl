// cause: A rotation or funnel shift by zero shifts by the whole width, whose result SPIR-V leaves undefined
// kind: miscompile
// culprit: clang-opencl
// releases: 23.1.3
// reach: none
// language: opencl-c
// stage: comp
// target_env: vulkan1.1
// compiler: clang-opencl
// input:
// resource: kind=argument data=00000000,00000000

kernel void test(global uint *w) {
  w[0] = w[0] << (w[1] & 31) | w[0] >> (-w[1] & 31);
}
