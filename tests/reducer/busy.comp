#version 450
// A little of everything that the reducer's passes work on.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 2) in;
layout(constant_id = 0) const uint LIMIT = 9;
layout(binding = 0) buffer Source { uint words[]; } source;
layout(binding = 1) buffer Target { uint unused; uint words[]; } target;

struct Pair { vec3 direction; int count; float weights[5]; };
shared uint scratch;
uint total = 77;

float weigh(Pair pair, float ignored) {
  float scaled = pair.weights[3] * 2.5 - pair.direction.y;
  return pair.count > 100 ? scaled : fma(scaled, pair.direction.x, pair.weights[1]);
}

uint pick(uint selector) {
  switch (selector & 3u) {
  case 0u: total += 1000u; break;
  case 1u: total ^= selector;
  case 2u: total *= 3u; break;
  default: return 5u;
  }
  return total;
}

void main() {
  uint forgotten = source.words[7];
  Pair pair;
  pair.direction = vec3(source.words[0], 2.0, 3.0) + vec3(1.0, 5.0, 7.0);
  pair.count = int(source.words[1]) / 7;
  [[unroll]] for (int i = 0; i < 5; i++) pair.weights[i] = float(i);
  for (uint i = 0u; i < LIMIT; i++) {
    if (source.words[i] > 40u) {
      scratch = pick(i);
    } else {
      scratch = uint((uint64_t(source.words[i]) * 5000000000ul) >> 33);
    }
    target.words[i] = bitCount(scratch) + scratch;
  }
  if (total > 3u) {
  } else {
    total = 0u;
  }
  target.words[9] = uint(weigh(pair, 1.0));
}
