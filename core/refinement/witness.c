#include "core/refinement/witness.h"

#include <inttypes.h>

wr_witness *wr_witness_describe(wr_arena *arena, const char *place, const char *expected,
                                const char *actual) {
  wr_witness *witness = wr_witness_create(arena);
  witness->place = wr_arena_string(arena, place);
  witness->expected = wr_arena_string(arena, expected);
  witness->actual = wr_arena_string(arena, actual);
  return witness;
}

wr_verdict *wr_witness_finding(wr_arena *arena, wr_kind kind, const char *detail,
                               wr_witness *witness, const wr_input *input) {
  const char *reason = wr_arena_format(arena, "%s: expected %s, got %s", witness->place,
                                       witness->expected, witness->actual);
  wr_verdict *finding = wr_verdict_finding(arena, kind, detail, reason);
  finding->witness = witness;
  witness->input = wr_input_clone(arena, input);
  return finding;
}

wr_run_options wr_witness_fill_undefined(wr_run_options options, size_t attempt) {
  static const uint64_t patterns[WR_FILL_PATTERN_COUNT] = {0, UINT64_MAX, 0x4049a5a540493ca5};
  options.fill_undefined = true;
  options.fill_pattern = patterns[attempt];
  return options;
}

void wr_witness_note_filling(wr_arena *arena, wr_verdict *finding, const wr_run_options *options) {
  finding->witness->needs_undefined_value = true;
  finding->reason =
      wr_arena_format(arena, "%s, where the output's undefined values have the bits 0x%" PRIx64,
                      finding->reason, options->fill_pattern);
}
