// cause: `HlslGrammar::acceptPostfixExpression` goes on with a null node after a `++` that does not apply
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 13112
// may_be_ill_formed: 1

void main() {
  while (i21++
