// A libFuzzer target that feeds valid SPIR-V to a translator. The corpus is plain .spv files.
#include <string.h>
#include <wringer.h>

// Put your driver or translator here. This one only tells opcodes apart, to give some coverage.
static void translate(const uint8_t *module, size_t size) {
  enum { HEADER_SIZE = 20, OP_PHI = 245, OP_LOOP_MERGE = 246, OP_SWITCH = 251 };
  volatile unsigned phis = 0, loops = 0, switches = 0;
  uint32_t word = 1U << 16;
  for (size_t at = HEADER_SIZE; at + sizeof word <= size && word >> 16;
       at += sizeof word * (word >> 16)) {
    memcpy(&word, module + at, sizeof word);
    if ((uint16_t)word == OP_PHI) phis++;
    if ((uint16_t)word == OP_LOOP_MERGE) loops++;
    if ((uint16_t)word == OP_SWITCH) switches++;
  }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  return wringer_mutate(WRINGER_SPIRV, seed, data, size, data, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  translate(data, size);
  return 0;
}
