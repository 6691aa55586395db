// Overloads, results in arguments, and statics.
[[vk::binding(0)]] RWStructuredBuffer<uint> src;
[[vk::binding(1)]] RWStructuredBuffer<uint> dst;

static int total = 2;

int weigh(int value) { return value * 3; }
int weigh(uint2 pair) { return pair.x - pair.y; }

void advance(inout int position, out uint steps, int stride = 2) {
  static uint count = 0;
  count++;
  position += stride;
  steps = count;
  total += position;
}

[numthreads(1, 1, 1)]
void main() {
  int position = weigh((int)src[0]);
  uint steps = 0;
  advance(position, steps);
  advance(position, steps, weigh(uint2(src[1], src[2])));
  dst[0] = position;
  dst[1] = steps;
  dst[2] = total;
}
