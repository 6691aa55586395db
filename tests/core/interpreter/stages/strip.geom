#version 450
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) in float given[];
layout(location = 0) out float passed;
void main() {
  passed = given[1];
  EmitVertex();
  EmitVertex();
  EndPrimitive();
}
