// fmod of a negative number, among code that has nothing to do with it.
#define SCALE(x) ((x) * 2.0)
[[vk::binding(0)]] RWStructuredBuffer<uint> src;
[[vk::binding(1)]] RWStructuredBuffer<uint> dst;
struct Pair { float first; uint second; };
static uint calls = 0;

float wrap(float value, uint unused, float period) {
  calls++;
  return fmod(value, period);
}

uint mix(uint a, uint b) { return (a ^ (b << 3)) + 7u; }

[numthreads(1, 1, 1)]
void main() {
  Pair pair = {SCALE(1.0), mix(src[1], src[2])};
  uint total = 0;
  [loop] for (int i = 0; i < 3; i++) {
    if (pair.second != 12345u) {
      float wrapped = wrap(-(float)(src[0] & 7u) - 1.0, total, pair.first * 8.0);
      total += (uint)(wrapped + 20.0);
    } else {
      total = mix(total, i);
    }
  }
  dst[0] = total;
  dst[1] = calls + pair.second;
}
