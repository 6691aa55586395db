#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
// given 1024.0 gives 1048583.0
spirv_instruction(extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [6912], id = 6916)
float mixed_dot(f16vec2 a, f16vec2 b, float sum);
layout(binding = 0) buffer Given { float x; };
layout(binding = 1) buffer Made { float made; };
void main() { made = mixed_dot(f16vec2(x, 2), f16vec2(x, 3), 1); }
