#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// given 3.0 4.0 gives 25.0 ~5.0 ~0.6 11.0 15.0 14.0 -2.0 ~1.5 0.25 3.0 0.5 3.0 12.0 7.0 8.0 -3.0
layout(binding = 0) buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };
void main() {
  vec2 v = vec2(x[0], x[1]);
  mat2 m = mat2(1, 2, x[0] - 1.0 + 1.0, 4);
  y[0] = dot(v, v);
  y[1] = length(v);
  y[2] = normalize(v).x;
  y[3] = (v * m).x;
  y[4] = (m * v).x;
  y[5] = (m * transpose(m))[0][1];
  y[6] = determinant(m);
  y[7] = inverse(m)[1][0];
  y[8] = modf(v.x + 0.25, y[9]);
  int exponent;
  y[10] = frexp(v.y, exponent);
  y[11] = float(exponent);
  y[12] = float(float16_t(v.x) * float16_t(v.y));
  y[13] = float(double(v.x) + double(v.y));
  y[14] = outerProduct(v, vec3(1, 1, 2))[2][1];
  y[15] = cross(vec3(v, 0), vec3(0, 0, 1)).y;
}
