// cause: `any` and `all` test whether a component is not zero, where OpenCL C tests its sign bit
// kind: miscompile
// culprit: clang-builtins or llvm-spirv
// releases: 23.1.3
// reach: none
// language: opencl-c
// stage: comp
// target_env: vulkan1.1
// compiler: clang-builtins
// input:
// resource: kind=argument data=00000000,00000000

kernel void test(global int *w) {
  w[0] = any((int2)(1, 0));
}
