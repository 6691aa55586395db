#version 450
layout(location = 0) in vec2 place;
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) out vec4 color;
void main() {
  if (place.x < 0.0) discard;
  color = vec4(texture(first, place).x, textureOffset(first, place, ivec2(0)).x,
               texture(second, place).x, texture(first, place / 3.0).x);
}
