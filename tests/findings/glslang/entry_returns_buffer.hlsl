// cause: `HlslParseContext::handleAssign` follows a null pointer when the entry point returns a buffer
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 45194
// may_be_ill_formed: 1

StructuredBuffer<int> main() {
