#version 450
// Has a site for every mutation, and no undefined behaviour on any input.
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer In { int words[8]; };
layout(std430, set = 0, binding = 1) buffer Out { ivec4 sums; vec4 floats; int results[4]; };

struct Pair { int left; int right; };

int fold(int value, int limit) {
  if (value > limit) return value - limit;
  return max(value, 3) * 2;
}

void main() {
  int total = words[0] + 7, other = words[1] ^ 21;
  Pair pair = Pair(total, other);
  int table[4] = int[4](1, total, other, 4);
  for (int i = 0; i < 4; i++) {
    if (words[i] < total) {
      total += fold(words[i + 4], 10);
    } else {
      other = other * 3 - table[i];
    }
    results[i] = total / ((other & 7) + 1) + pair.left;
  }
  switch (words[2] & 7) {
  case 1: total -= pair.right; break;
  case 9: other += table[2]; break;
  default: other ^= total;
  }
  ivec4 lanes = ivec4(total, other, total & 5, 9);
  sums = lanes.wzyx * lanes + ivec4(1, 2, 3, 4);
  precise vec4 scaled = vec4(lanes & 15) * 0.5 + float(other & 3);
  floats = abs(scaled - vec4(total & 7));
}
