#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Source { int offset; };
layout(binding = 1) buffer Result { int tile; };

void main() { tile = offset / 16; }
