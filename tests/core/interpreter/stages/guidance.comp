#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Given { int key; float level; int index; int items[]; };
layout(binding = 1) buffer Made { uvec2 pair; uint small[2]; };
layout(binding = 2, r32ui) uniform uimage2D picture;
void main() {
  bool is_rare = all(bvec2(key == 1000, level > 5.0));
  if (is_rare) small[index] = 1;
  if (gl_LocalInvocationIndex == 0 && gl_WorkGroupID.x == 1) {
    pair = uvec2(1, 2);
    pair.y = items[index];
    imageStore(picture, ivec2(20, 3), uvec4(1));
  }
  if (key == 7 && items[int(gl_GlobalInvocationID.x) - 2] == 5) small[0] = 2;
}
