// cause: `convert_` between integers of one width becomes `OpSConvert` or `OpUConvert`, which need two widths
// kind: invalid-output
// culprit: clang-opencl
// releases: 23.1.3
// reach: none
// language: opencl-c
// stage: comp
// target_env: vulkan1.1
// compiler: clang-opencl

kernel void test(global int *w) {
  w[0] = convert_uint(w[0]);
}
