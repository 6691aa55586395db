// cause: `HlslParseContext::decomposeStructBufferMethods` gives the array length the type of the `out` argument
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: vert
// target_env: vulkan1.1
// input_seed: 57173

RWByteAddressBuffer r;
void main() {
  int v;
  r.GetDimensions(v);
}
