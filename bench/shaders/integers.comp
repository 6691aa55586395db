#version 450
// Integer arithmetic, branches and local variables.
layout(binding = 0) buffer Data { uint words[64]; };
void main() {
  uint a = words[0], b = words[1];
  for (uint i = 0; i < 100000; i++) {
    a = a * 1664525 + 1013904223;
    if ((a & 16) != 0) b ^= a >> 7;
    b += i;
  }
  words[0] = a + b;
}
