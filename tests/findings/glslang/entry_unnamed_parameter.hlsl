// cause: `HlslParseContext::remapEntryPointIO` reads the name of a parameter that has none
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: frag
// target_env: vulkan1.1
// input_seed: 40837
// may_be_ill_formed: 1

struct I {} main(I ) {
