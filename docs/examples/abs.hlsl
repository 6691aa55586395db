RWStructuredBuffer<uint> words : register(u0);
[numthreads(1, 1, 1)]
void main() {
  words[0] = abs(words[0]);
}
