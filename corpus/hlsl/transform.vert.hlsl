// Matrices, and a struct on either side of the stage.
cbuffer Camera : register(b0) {
  float4x4 view;
  float4 light;
};

struct Vertex {
  float3 position : POSITION;
  float3 normal : NORMAL;
};

struct Shaded {
  float4 position : SV_Position;
  float brightness : TEXCOORD0;
  nointerpolation uint parity : TEXCOORD1;
};

Shaded main(Vertex vertex, uint number : SV_VertexID) {
  Shaded shaded;
  shaded.position = mul(view, float4(vertex.position, 1.0));
  shaded.brightness = saturate(dot(mul((float3x3)view, vertex.normal), light.xyz));
  shaded.parity = number & 1u;
  return shaded;
}
