#version 450
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_trinary_minmax : require
// given 1.0 -4.0 2.0 gives -4.0 1.0 2.0 3.0 ~0.625 ~0.25
layout(binding = 0) buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };
void main() {
  y[0] = min3(x[0], x[1], x[2]);
  y[1] = mid3(x[0], x[1], x[2]);
  y[2] = max3(x[0], x[1], x[2]);
  y[3] = cubeFaceIndexAMD(vec3(x[0], x[1], x[2]));
  vec2 place = cubeFaceCoordAMD(vec3(x[0], x[1], x[2]));
  y[4] = place.x;
  y[5] = place.y;
}
