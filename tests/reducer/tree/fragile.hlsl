// Valid, but most lines are one cut away from a program that is not.
RWStructuredBuffer<uint> words : register(u0);

int halve(int x) { return x / 2; }
int halve(float x) { return halve((int)x); }
void split(uint x, out uint low) { low = x & 15u; }

[numthreads(1, 1, 1)]
void main() {
  uint2 pair = words[0];
  const uint last = 1;
  double wide = pair[(uint)7.0 % 2u] + pair[3 - 2];
  split(pair[last], pair.x);
  words[1] = (float)wide % 4.0 + float(last) + 8 / (pair.y + 1);
  switch (words[2]) {
  case 1: { int first = halve(1.5); } break;
  case 1 + 1: { int first = halve(2); } break;
  }
}
