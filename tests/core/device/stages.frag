#version 450
struct Pair { vec2 first; float second[2]; };
layout(location = 0) in vec2 low;
layout(location = 0, component = 2) in float high;
layout(location = 1) in mat2 turn;
layout(location = 3) in Pair pair;
layout(location = 6) flat in int choice;
layout(location = 0) out vec4 color;
layout(location = 1) out ivec2 numbers[2];
layout(binding = 0) buffer Counts { uint count; };
void main() {
  count += 1;
  if (choice == 7) discard;
  color = vec4(turn * low, high + pair.second[1], gl_FragCoord.y);
  numbers[1] = ivec2(choice, gl_FrontFacing ? 3 : 4);
  gl_FragDepth = pair.first.y;
}
