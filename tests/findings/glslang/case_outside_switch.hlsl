// cause: `HlslParseContext::wrapupSwitchSubsequence` crashes on a `case` outside any switch
// kind: crash
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 40776
// may_be_ill_formed: 1

void main() {
  case 3:
