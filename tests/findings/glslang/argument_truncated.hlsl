// cause: `HlslParseContext::findFunction` does not let a vector argument become a scalar
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 43191
// valid_by_construction: 1

void a( int p) {
}
void f() {
  a( (int4)0);
}
[numthreads(1, 1, 1)]
void main() {
}
