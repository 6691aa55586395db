// cause: `HlslGrammar::acceptParameterDeclaration` crashes on an array parameter whose size is cut short
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 55822
// may_be_ill_formed: 1

float f2(uint3 [
