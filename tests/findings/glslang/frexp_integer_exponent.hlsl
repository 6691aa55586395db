// cause: `TGlslangToSpvTraverser::visitAggregate` treats the converted `out` argument of `frexp` and `modf` as a pointer
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 47133

[numthreads(1, 1, 1)]
void main() {
  int v;
  frexp(1, v);
}
