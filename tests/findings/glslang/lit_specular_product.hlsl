// cause: `HlslParseContext::decomposeIntrinsic` multiplies by the exponent of `lit` instead of raising to it
// kind: miscompile
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input:
// resource: binding=3 data=3fe00000,3f000000,3f200000,3f800000,3f400000,3ec00000,3fb00000,3fd00000,3e000000,3fc00000,3f200000,3e800000,3f200000,3fc00000,3ec00000,3e800000,3e800000,3f400000,3e000000,3e800000,3fe00000,3f600000,3fc00000,3fd00000,3fa00000,3f800000,3f000000,3f000000,3f200000,3e800000,3f200000,3f000000,3e800000,3ec00000,3f800000,3f800000,3f900000,3ff00000,3f200000,3ec00000,3f600000,3ec00000,3f200000,3f900000,3fc00000,3f900000,40000000,3fe00000,3f600000,3fd00000,3f900000,3fa00000,3fb00000,3fe00000,3ff00000,3ff00000,3f800000,3f800000,3f000000,3f800000,3f800000,3fe00000,3fe00000,3f400000

RWStructuredBuffer<float> r : register(u3);
[numthreads(1, 1, 1)]
void main() {
  r[1] = lit(1, 1, 0).z;
}
