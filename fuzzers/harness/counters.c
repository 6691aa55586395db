#include "fuzzers/harness/counters.h"

#include <string.h>

// libFuzzer finds these by their section, and the linker marks the ends of the compiler's own.
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((section("__libfuzzer_extra_counters"), used,
               aligned(64))) static uint8_t features[WR_FEATURE_COUNTERS];
extern uint8_t __start___sancov_cntrs[] __attribute__((weak)),
    __stop___sancov_cntrs[] __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

// fuzzer::RunningUserCallback. Other engines have none.
extern bool libfuzzer_is_watching __asm__("_ZN6fuzzer19RunningUserCallbackE") __attribute__((weak));

#define UNSANITIZED __attribute__((no_sanitize("address", "memory", "undefined")))

size_t wr_counters_edge_count(void) {
  size_t count = (uintptr_t)__stop___sancov_cntrs - (uintptr_t)__start___sancov_cntrs;
  return WR_MIN(count, WR_COUNTER_LIMIT - WR_FEATURE_COUNTERS);
}

void wr_counters_set_feature(uint64_t feature) { features[feature % WR_FEATURE_COUNTERS] = 1; }

void wr_counters_ignore_comparisons(void) {
  if (&libfuzzer_is_watching) libfuzzer_is_watching = false;
}

UNSANITIZED static void take_region(uint8_t *counters, size_t count, size_t first_index,
                                    wr_counter_list *list) {
  for (size_t i = 0; i < count; i++) {
    uint64_t eight = 1;
    if (i + sizeof eight <= count) __builtin_memcpy(&eight, counters + i, sizeof eight);
    if (!eight) {
      i += sizeof eight - 1;
    } else if (counters[i]) {
      if (list->count < WR_COUNT_OF(list->items))
        list->items[list->count++] = (uint32_t)(first_index + i) << 8 | counters[i];
      counters[i] = 0;
    }
  }
}

void wr_counters_take(wr_counter_list *list) {
  list->count = 0;
  take_region(__start___sancov_cntrs, wr_counters_edge_count(), 0, list);
  take_region(features, sizeof features, wr_counters_edge_count(), list);
}

void wr_counters_drop_edges(wr_counter_list *list) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i] >> 8 >= wr_counters_edge_count()) list->items[kept++] = list->items[i];
  }
  list->count = kept;
}

void wr_counters_drop_features(wr_counter_list *list) {
  while (list->count && list->items[list->count - 1] >> 8 >= wr_counters_edge_count())
    list->count--;
}

UNSANITIZED void wr_counters_restore(const wr_counter_list *list) {
  size_t edge_count = wr_counters_edge_count();
  for (size_t i = 0; i < list->count; i++) {
    size_t index = list->items[i] >> 8;
    *(index < edge_count ? &__start___sancov_cntrs[index]
                         : &features[(index - edge_count) % sizeof features]) =
        (uint8_t)list->items[i];
  }
}
