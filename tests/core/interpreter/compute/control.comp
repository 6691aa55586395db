#version 450
// given 0 gives 11 0 1
// given 1 gives 10 1 2
// given 5 gives 99 8 6
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
uint calls = 0;
uint find(uint limit, inout uint sum) {
  for (uint i = 0;; i++) {
    calls++;
    if (i == limit) return sum;
    if (i == 3) continue;
    sum += max(i, 1);
  }
}
void main() {
  uint result = 0, sum = 0;
  switch (x[0]) {
  case 0: result = 1;
  case 1: result += 10; break;
  default: result = 99;
  }
  y[0] = result;
  y[1] = find(x[0], sum);
  y[2] = calls;
}
