// cause: `TGlslangToSpvTraverser::visitSwitch` takes every label for a constant, which the parser does not check
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: frag
// target_env: vulkan1.1
// input_seed: 16715
// may_be_ill_formed: 1

RWStructuredBuffer<int> a;
struct O {}
main() {
  switch (1) {
    case a:
  }
  O r;
  return r;
}
