#version 450
layout(binding=0) buffer B { uint n; uint r; };
void main() {
  uint k = 5;
  for (uint i = 0; i < 2; i++) {
    if (i != 0) r = k;
    else { k = 0; for (uint j = 0; j < n % 4; j++) r += j; k++; }
  }
}
