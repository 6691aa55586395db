// cause: `HlslParseContext::decomposeStructBufferMethods` leaves the value of an atomic signed
// kind: invalid-output
// culprit: glslang
// releases: 12.0.0, 15.2.0, 16.6.0
// reach: none
// source: hlsl
// language: hlsl
// stage: comp
// target_env: vulkan1.1
// input_seed: 62317

RWByteAddressBuffer c;
[numthreads(1, 1, 1)]
void main() {
  c.InterlockedAdd(1, 1);
}
