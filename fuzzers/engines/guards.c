// The runtime takes SanitizerCoverage's guards, so each counter gets one.
#include "fuzzers/engines/guards.h"

#include <stdlib.h>

#include "core/base/process.h"
#include "fuzzers/harness/counters.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern uint8_t *__afl_area_ptr __attribute__((weak));
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);
// NOLINTEND(bugprone-reserved-identifier)

static uint32_t *guards; // Each one's place in the map.

// The map's size must be settled before the fork server starts.
__attribute__((constructor)) static void announce_guards(void) {
  if (!&__afl_area_ptr) return;
  size_t count = wr_counters_edge_count() + WR_FEATURE_COUNTERS;
  guards = calloc(count, sizeof *guards);
  if (!guards) _Exit(WR_EXIT_INTERNAL);
  __sanitizer_cov_trace_pc_guard_init(guards, guards + count);
}

void wr_guards_report(void) {
  static wr_counter_list counters;
  if (!guards) return;
  wr_counters_take(&counters);
  for (size_t i = 0; i < counters.count; i++)
    __afl_area_ptr[guards[counters.items[i] >> 8]] = (uint8_t)counters.items[i];
}
