// cause: `TIntermediate::promoteBinary` makes an int of a bool operand, even beside a double
// kind: rejects-valid
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 64544
// valid_by_construction: 1

struct c {
  int b;
  bool a;
  double m;
};
struct S {
  double b;
  c a;
  c m;
};
[numthreads(1, 1, 1)]
void main() {
  S v = {(false * ((double)9)), {1, 1, 1.0}, {1, 1, 1.0}};
}
