#version 450
layout(vertices = 2) out;
layout(location = 0) out int own[];
layout(location = 1) patch out int sum;
void main() {
  own[gl_InvocationID] = 10 + gl_InvocationID;
  barrier();
  if (gl_InvocationID == 0) sum = own[0] + own[1];
}
