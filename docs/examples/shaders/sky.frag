#version 450
layout(location = 0) in float height;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Sky { vec4 horizon; vec4 zenith; };

void main() { colour = mix(horizon, zenith, clamp(height, 0.0, 1.0)); }
