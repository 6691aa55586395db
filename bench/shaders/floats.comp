#version 450
// Float arithmetic with its error bounds.
layout(binding = 0) buffer Data { float numbers[64]; };
void main() {
  float scale = numbers[0] + 0.3, result = 0.0;
  for (uint i = 0; i < 100000; i++) {
    float x = float(i & 255);
    result = (x * scale + 1.5) * x - scale;
  }
  numbers[0] = result;
}
