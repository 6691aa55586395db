#version 450
// Indexed loads and stores, in a buffer and in a local array.
layout(binding = 0) buffer Data { uint words[64]; };
void main() {
  uint table[4] = {1, 2, 3, 4};
  for (uint i = 0; i < 100000; i++) {
    words[i & 63] += table[i & 3];
    table[i & 3] = words[(i + 7) & 63];
  }
}
