#version 450
#extension GL_EXT_control_flow_attributes : require
precision highp float;
layout(early_fragment_tests) in;
struct Light { vec3 position; float range; };
layout(set = 0, binding = 1, std140) uniform Scene { mat4 view; Light lights[2]; } scene;
layout(binding = 2) readonly buffer Mask { uint mask[]; };
layout(location = 0) flat in ivec2 tile;
layout(location = 0) out vec4 colour;

float fade(in Light light, vec3 at, float[2] limits);

float fade(in Light light, vec3 at, float[2] limits) {
  float far = distance(light.position, at) / light.range;
  return far < limits[0] ^^ far > limits[1] ? 0.0 : smoothstep(0.25, 0.75, far * far + at.x);
}

void main() {
  vec3 at = (scene.view * vec4(tile, 0.0, 1.0)).xyz;
  float[2] limits = float[2](0.5, 2.0);
  float sum = 0.0;
  [[unroll]] for (int i = 0; i < 2; i++)
    if ((mask[0] >> i & 1u) != 0u) sum += fade(scene.lights[i], at, limits);
  colour = vec4(sum * at, 1.0);
}
