// cause: `HlslParseContext::decomposeStructBufferMethods` crashes on a `GetDimensions` whose argument is not declared
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 61360
// may_be_ill_formed: 1

ByteAddressBuffer r;
void main() {
  r.GetDimensions(v9)
