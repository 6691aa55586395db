// cause: `HlslParseContext::addOutputArgumentConversions` writes back to the conversion of an `inout` argument
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 64358

void f(inout bool p) {}
[numthreads(1, 1, 1)]
void main() {
  int v;
  f(v);
}
