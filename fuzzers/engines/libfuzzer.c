// The entry points of libFuzzer, and of the engines that share its interface.
#include "fuzzers/harness/harness.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *receiver, size_t receiver_size,
                                 const uint8_t *donor, size_t donor_size, uint8_t *result,
                                 size_t size_limit, unsigned seed);

static wr_harness *harness;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  harness = wr_harness_create(*argc ? (*argv)[0] : "");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  wr_harness_run(harness, (wr_bytes){data, size});
  return 0;
}

static size_t deliver(uint8_t *destination, wr_bytes bytes) {
  if (bytes.size) memcpy(destination, bytes.data, bytes.size);
  return bytes.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_limit, unsigned seed) {
  WR_SCOPED_ARENA(arena);
  return deliver(data,
                 wr_harness_mutate(&arena, harness, (wr_bytes){data, size}, size_limit, seed));
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *receiver, size_t receiver_size,
                                 const uint8_t *donor, size_t donor_size, uint8_t *result,
                                 size_t size_limit, unsigned seed) {
  WR_SCOPED_ARENA(arena);
  return deliver(result, wr_harness_cross(&arena, harness, (wr_bytes){receiver, receiver_size},
                                          (wr_bytes){donor, donor_size}, size_limit, seed));
}
