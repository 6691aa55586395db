#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Given { uint64_t offset, start; uvec2 halves; };
void put(uint64_t address) { Cell(address).value = Cell(halves).value; }
void main() { put(start + offset); }
