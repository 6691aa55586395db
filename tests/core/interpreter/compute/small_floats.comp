#version 450
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// given 1.5 gives 1.5 1.5 1.5 1.5 0x3fc0 0x3c 0x3e
// given -1024.0 gives -1024.0 * -1024.0 -448.0 0xc480 * 0xe4
// given 1.125 gives 1.125 1.125 * 1.125 0x3f90 0x39 *
layout(binding = 0) buffer Given { float x; };
layout(binding = 1) buffer Made { vec4 back; uint bits[3]; };
void main() {
  floate4m3_t saturated;
  saturatedConvertEXT(saturated, x);
  back = vec4(float(bfloat16_t(x)), float(floate4m3_t(x)), float(floate5m2_t(x)), float(saturated));
  bits[0] = bfloat16BitsToUintEXT(bfloat16_t(x));
  bits[1] = floate4m3BitsToUintEXT(floate4m3_t(x));
  bits[2] = floate5m2BitsToUintEXT(floate5m2_t(x));
}
