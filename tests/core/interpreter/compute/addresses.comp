#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
// The input is the address of the first physical buffer, and then a null one.
// given 0 1 gives 5 6 16
// given 0 0 stops undefined-behavior: null
// given 4096 1 stops undefined-behavior: out of bounds
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(binding = 0) buffer In { Node head; };
layout(binding = 1) buffer Out { uint y[]; };
void main() {
  head.value = 5;
  head.next = Node(uvec2(head) + uvec2(16, 0));
  head.next.value = 6;
  y[0] = head.value;
  y[1] = Node(uvec2(16, uvec2(head).y)).value;
  y[2] = uvec2(head.next).x;
}
