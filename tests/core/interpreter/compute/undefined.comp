#version 450
// given 0 32 gives ? 0 ?
// given 1 0 stops undefined-behavior: division by zero
// given 2 4 stops undefined-behavior: out of bounds
// given 2 4294967295 stops undefined-behavior: out of bounds
// given 3 1000 stops undefined-behavior: out of bounds
// given 4 0 stops undefined-behavior: a branch on an undefined value
// given 5 0 stops undefined-behavior: an undefined value
// given 6 0 stops step-limit: steps
// given 7 41.0 stops uncertain: rounding
// given 8 0 stops undefined-behavior: out of bounds
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
void main() {
  uint unset, table[4] = {1, 2, 3, 4};
  switch (x[0]) {
  case 0: y[0] = unset; y[1] = unset & 0; y[2] = 1 << x[1]; break;
  case 1: y[0] = 7 / x[1]; break;
  case 2: y[0] = table[x[1]]; break;
  case 3: y[x[1]] = 1; break;
  case 4: if (unset > 0) y[0] = 1; break;
  case 5: y[0] = table[unset]; break;
  case 6: while (x[1] == 0) y[0]++; break;
  case 7: if (uintBitsToFloat(x[1]) / 41.0 >= 1.0) y[0] = 1; break;
  case 8: y[0] = x[2]; break;
  }
}
