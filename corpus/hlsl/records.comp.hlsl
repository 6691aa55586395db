// Structs and arrays in a constant buffer, a structured buffer and a byte-address buffer.
struct Particle {
  float4 position;
  int2 cell;
  float mass[2];
};

cbuffer Settings : register(b0) {
  float4 gravity;
  row_major float2x4 projection;
  uint count;
};
RWStructuredBuffer<Particle> particles : register(u1);
RWByteAddressBuffer summary : register(u2);

[numthreads(1, 1, 1)]
void main() {
  Particle particle = particles[0];
  particle.position += gravity * particle.mass[count & 1u];
  particle.cell.yx = particle.cell + int2(1, -1);
  particles[1] = particle;
  summary.Store2(8, asuint(mul(projection, particle.position)));
}
