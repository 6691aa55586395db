// A library with coverage counters, as small as will do. Tests find its lines by their comments.
#include "tests/fake/covered.h"

static volatile int sink;

__attribute__((always_inline)) static inline void inlined(int value) {
  sink = value; // in the inlined function
}

__attribute__((noinline)) static void guarded(int value) {
  sink = 1; // before the guard
  if (value > 10) {
    // no code
    sink = 2; // behind the guard
    if (value == 77) {
      inlined(value); // only a call
    }
  }
}

__attribute__((noinline)) static void other(void) {
  sink = 3; // in another function
}

static void run(int value) {
  if (value) guarded(value);
  other();
}

wr_covered_library wr_covered = {run};

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls them as the library is loaded
#pragma GCC visibility push(hidden)
void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *stop);
void __sanitizer_cov_pcs_init(const void *start, const void *stop);
void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *stop) {
  wr_covered.counters = start;
  wr_covered.blocks.count = (size_t)(stop - start);
}
void __sanitizer_cov_pcs_init(const void *start, const void *stop) {
  (void)stop;
  wr_covered.blocks.items = start;
}
// NOLINTEND(bugprone-reserved-identifier)
