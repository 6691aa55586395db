#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_quad : require
layout(location = 0) in vec2 place;
layout(location = 1) flat in float level;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Counts { uint count; uint seen[]; };
layout(binding = 2) uniform samplerCube sky;
layout(location = 0) out vec4 slopes;
layout(location = 1) out vec4 samples;
layout(location = 2) out vec4 others;
layout(location = 3) out vec4 late;
layout(location = 4) out vec2 skies;
void main() {
  float product = place.x * place.y;
  slopes = vec4(dFdx(level), fwidth(gl_FragCoord.y), dFdxFine(product), dFdxCoarse(product));
  samples = vec4(texture(picture, place).x, textureProj(picture, vec3(place, 1)).x,
                 textureGrad(picture, place, dFdx(place), dFdy(place)).x,
                 textureLod(picture, place, 0).x);
  skies = vec2(texture(sky, vec3(place, 2)).x, texture(sky, 4 * vec3(place, 2)).x);
  atomicAdd(count, 1);
  others.x = subgroupQuadSwapHorizontal(float(helperInvocationEXT()));
  others.y = subgroupAdd(1.0);
  float sum = 0;
  for (int i = 0; i < int(gl_FragCoord.x); i++) sum += 2;
  others.z = dFdx(sum);
  if (place.x > 0) late.x = dFdx(place.x);
  if (place.x < 0 && level == 0) demote;
  late.y = dFdx(place.x);
  if (place.x < 0) discard;
  late.z = dFdx(place.x);
}
