// Loops and switches with attributes, and a macro.
#define LOW_BITS(word, count) ((word) & ((1u << (count)) - 1u))
[[vk::binding(0)]] RWStructuredBuffer<uint> src;
[[vk::binding(1)]] RWStructuredBuffer<uint> dst;

[numthreads(1, 1, 1)]
void main() {
  uint sum = 0;
  [unroll] for (int i = 0; i < 3; i++) {
    [branch] switch (LOW_BITS(src[i], 2)) {
    case 0: continue;
    case 1: sum += countbits(src[3]);
    case 2: sum ^= 5u; break;
    default: sum = sum > 9u ? sum - 9u : sum * 2u;
    }
  }
  uint rest = LOW_BITS(src[4], 4);
  [loop] while (rest != 0u) {
    rest >>= 1;
    sum++;
  }
  dst[0] = sum;
}
