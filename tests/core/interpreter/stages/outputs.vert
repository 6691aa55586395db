#version 450
layout(location = 1) in mat2 transform;
layout(location = 3, component = 2) in float scale;
layout(location = 0) out Block { vec2 column; int index; float unset; } block;
void main() {
  block.column = transform[1] * scale;
  block.index = gl_VertexIndex;
  gl_Position = vec4(1, 2, 3, 4);
}
