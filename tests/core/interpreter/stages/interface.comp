#version 450
layout(local_size_x = 4) in;
layout(constant_id = 7) const int step = 5;
struct Item { int key; vec2 place; };
layout(set = 1, binding = 2) volatile buffer Items { float scale; Item items[]; };
layout(binding = 3, rg16f) uniform readonly image2DArray unused[3];
void main() {
  uint unset;
  if (gl_LocalInvocationIndex == 0) items[1].key = step + int(unset & 2);
  barrier();
}
