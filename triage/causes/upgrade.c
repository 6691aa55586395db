#include "triage/causes/upgrade.h"

static const char *const RETIRED[][2] = {
    {"work-before-test", "unroll_last_test peeling_volatile_before_test"},
    {"inclusive-bound", "unroll_partial_inclusive"},
    {"negative-or-huge-bound", "unroll_bound_signedness"},
    {"other-than-one-exit", "unroll_skipped_test"},
    {"exit-on-true", "unroll_exit_on_true"},
    {"counts-down", ""},
    {"loads", "fission_unknown_distance fusion_fixed_address fusion_store_between_loops "
              "fusion_work_in_continue"},
    {"null-component", "fold_null_component"},
    {"postfix()", "postfix_null_node"},
    {"operator()", ""},
};

const char *wr_upgrade_records_of(const char *word) {
  for (size_t i = 0; i < WR_COUNT_OF(RETIRED); i++) {
    if (!strcmp(RETIRED[i][0], word)) return RETIRED[i][1];
  }
  return NULL;
}

bool wr_upgrade_knew_part(const char *name) {
  return wr_strings_contain(
      WR_STRINGS("decoration-group", "debug-info", "aliased", "volatile", "no-contraction"), name);
}
