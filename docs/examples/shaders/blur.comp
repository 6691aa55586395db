#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Source { int taps[4]; int bias; };
layout(binding = 1) buffer Result { int sum; int peak; };

void main() {
  peak = max(max(taps[0], taps[1]), max(taps[2], taps[3]));
  int total = bias;
  int i = 0;
  [[unroll]] while (total += taps[i], i < 3) i++;
  sum = total;
}
