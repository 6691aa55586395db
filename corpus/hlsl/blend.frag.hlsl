// Textures, discarding and two targets.
Texture2D<float4> albedo : register(t0);
SamplerState smooth_sampler : register(s1);

float4 main(float2 place : TEXCOORD0, float opacity : TEXCOORD1,
            out float4 filtered : SV_Target1) : SV_Target0 {
  filtered = albedo.Sample(smooth_sampler, place);
  float4 texel = albedo.Load(int3(1, 0, 0));
  clip(opacity);
  return lerp(texel, float4(step(1.0, place), 0.0, 1.0), 0.25) * opacity;
}
