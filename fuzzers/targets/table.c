#include "fuzzers/targets/target.h"

extern const wr_fuzz_target wr_target_optimizer;
extern const wr_fuzz_target wr_target_performance;
extern const wr_fuzz_target wr_target_size;
extern const wr_fuzz_target wr_target_legalization;
extern const wr_fuzz_target wr_target_hlsl;
extern const wr_fuzz_target wr_target_flags;
extern const wr_fuzz_target wr_target_validator;
extern const wr_fuzz_target wr_target_parser;
extern const wr_fuzz_target wr_target_assembler;
extern const wr_fuzz_target wr_target_disassembler;
extern const wr_fuzz_target wr_target_linker;

// The first is the default.
const wr_fuzz_target *const wr_fuzz_targets[] = {
    &wr_target_optimizer,    &wr_target_performance, &wr_target_size,   &wr_target_legalization,
    &wr_target_flags,        &wr_target_validator,   &wr_target_parser, &wr_target_assembler,
    &wr_target_disassembler, &wr_target_linker,      &wr_target_hlsl,
};
const size_t wr_fuzz_target_count = WR_COUNT_OF(wr_fuzz_targets);
_Static_assert(WR_COUNT_OF(wr_fuzz_targets) <= WR_FUZZ_TARGET_LIMIT, "the board needs more room");

size_t wr_fuzz_target_find(const char *name) {
  size_t index = 0;
  while (index < wr_fuzz_target_count && strcmp(wr_fuzz_targets[index]->name, name)) index++;
  return index;
}

size_t wr_fuzz_target_of(const wr_case *test_case) {
  size_t general = 0;
  for (size_t i = wr_fuzz_target_count; i--;) {
    const wr_fuzz_target *target = wr_fuzz_targets[i];
    if (target->task != test_case->task) continue;
    if (target->task == WR_TASK(OPTIMIZE) && target->language != test_case->language) continue;
    if (!target->recipe)
      general = i;
    else if (test_case->n_passes == 1 && !strcmp(test_case->passes[0], target->recipe))
      return i;
  }
  return general;
}
