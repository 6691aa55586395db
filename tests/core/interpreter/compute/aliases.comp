#version 450
// given 1 2 3 gives 7 2
// alias 4
// given 1 2 3 gives 7 7
layout(binding = 0) buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
void main() {
  y[0] = 7;
  y[1] = x[1];
}
