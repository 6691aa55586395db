#include "fuzzers/baseline/library.h"

#include "core/tools/spirv_tools/shim.h"

const wr_baseline_library wr_baseline = {WRINGER_BASELINE, wr_shim_optimize};

// The baseline has coverage counters too, and the engine must not hear of them.
// NOLINTBEGIN(bugprone-reserved-identifier)
void __sanitizer_cov_8bit_counters_init(const void *start, const void *stop);
void __sanitizer_cov_pcs_init(const void *start, const void *stop);
void __sanitizer_cov_8bit_counters_init(const void *start, const void *stop) {
  (void)start, (void)stop;
}
void __sanitizer_cov_pcs_init(const void *start, const void *stop) { (void)start, (void)stop; }
// NOLINTEND(bugprone-reserved-identifier)
