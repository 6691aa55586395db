#version 450
layout(binding = 0) uniform Row { float values[1]; };
layout(location = 0) out vec2 color;
void main() {
  float value = values[int(gl_FragCoord.x)];
  color = vec2(value, dFdx(value));
}
