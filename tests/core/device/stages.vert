#version 450
layout(location = 0) in vec4 place;
layout(location = 2) in uvec2 numbers;
layout(location = 1) out Block { vec2 scaled; flat uint sum; } block;
layout(binding = 0) buffer Counts { uint count; };
void main() {
  count += 1;
  gl_Position = place.wzyx;
  block.scaled = 2 * place.xy;
  block.sum = numbers.x + numbers.y + gl_VertexIndex + gl_InstanceIndex;
}
