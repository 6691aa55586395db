// The entry points of libFuzzer, and of the engines that share its interface.
#include <stdlib.h>

#include "core/base/process.h"
#include "core/base/text.h"
#include "fuzzers/engines/guards.h"
#include "fuzzers/harness/harness.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *receiver, size_t receiver_size,
                                 const uint8_t *donor, size_t donor_size, uint8_t *result,
                                 size_t size_limit, unsigned seed);

static wr_harness *harness;
static bool is_minimizing;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  double seconds = 0;
  for (int i = 1; i < *argc; i++) {
    const char *flag = (*argv)[i];
    is_minimizing |= !strcmp(flag, "-minimize_crash_internal_step=1");
    if (wr_string_starts_with(flag, "-timeout=")) seconds = strtod(strchr(flag, '=') + 1, NULL);
  }
  harness = wr_harness_create(*argc ? (*argv)[0] : "", seconds);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  wr_harness_run(harness, (wr_bytes){data, size});
  wr_guards_report();
  return 0;
}

static size_t deliver(uint8_t *destination, wr_bytes bytes) {
  if (bytes.size) memcpy(destination, bytes.data, bytes.size);
  return bytes.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_limit, unsigned seed) {
  WR_SCOPED_ARENA(arena);
  wr_bytes bytes = {data, size};
  if (!is_minimizing)
    return deliver(data, wr_harness_mutate(&arena, harness, bytes, size_limit, seed));
  wr_bytes smaller = wr_harness_minimize(&arena, harness, bytes, size_limit);
  // libFuzzer would fall back on changing bytes, which leads to other bugs.
  if (!smaller.size) _Exit(WR_EXIT_OK);
  return deliver(data, smaller);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *receiver, size_t receiver_size,
                                 const uint8_t *donor, size_t donor_size, uint8_t *result,
                                 size_t size_limit, unsigned seed) {
  WR_SCOPED_ARENA(arena);
  return deliver(result, wr_harness_cross(&arena, harness, (wr_bytes){receiver, receiver_size},
                                          (wr_bytes){donor, donor_size}, size_limit, seed));
}
