// cause: `HlslParseContext::declareStruct` leaves the matrix order on an unnamed struct, and so on local variables
// kind: invalid-output
// culprit: glslang
// releases: 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: frag
// target_env: vulkan1.3
// input_seed: 14131

typedef struct {
  int a;
} b;
typedef struct {
  b a;
  row_major float4x4 m;
} S;
void main() {
  S v = {1u, {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
}
