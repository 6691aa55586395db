// A real driver's float results must lie inside the bounds.
#include <math.h>

#include "core/base/random.h"
#include "core/case/message.h"
#include "core/device/compare.h"
#include "core/device/device.h"
#include "tests/support/test.h"

enum { ROWS = 400, ROW_SIZE = 128, VECTOR_SIZE = 32 };

static const char *const instructions[] = {
    "OpFDiv %vector %a %b",
    "OpFMod %vector %a %b",
    "OpFRem %vector %a %b",
#define GLSL(operands) "OpExtInst %vector %glsl " operands
    GLSL("Round %a"),
    GLSL("RoundEven %a"),
    GLSL("Fract %a"),
    GLSL("FSign %a"),
    GLSL("Radians %a"),
    GLSL("Sin %a"),
    GLSL("Cos %a"),
    GLSL("Tan %a"),
    GLSL("Asin %a"),
    GLSL("Acos %a"),
    GLSL("Atan %a"),
    GLSL("Sinh %a"),
    GLSL("Cosh %a"),
    GLSL("Tanh %a"),
    GLSL("Asinh %a"),
    GLSL("Acosh %a"),
    GLSL("Atanh %a"),
    GLSL("Atan2 %a %b"),
    GLSL("Pow %a %b"),
    GLSL("Exp %a"),
    GLSL("Log %a"),
    GLSL("Exp2 %a"),
    GLSL("Log2 %a"),
    GLSL("Sqrt %a"),
    GLSL("InverseSqrt %a"),
    GLSL("FClamp %a %b %c"),
    GLSL("FMix %a %b %c"),
    GLSL("Step %a %b"),
    GLSL("SmoothStep %a %b %c"),
    GLSL("Fma %a %b %c"),
    GLSL("Cross %a %b"),
    GLSL("Normalize %a"),
    GLSL("FaceForward %a %b %c"),
    GLSL("Reflect %a %b"),
    GLSL("Refract %a %b %scalar"),
};

static wr_input *random_operands(wr_arena *arena, unsigned width) {
  wr_random random = wr_random_from_seed(width);
  uint8_t *data = wr_arena_allocate(arena, ROWS, ROW_SIZE);
  for (size_t i = 0; i < ROWS * ROW_SIZE / VECTOR_SIZE * 3; i++) {
    double value = (double)(int64_t)wr_random_bits(&random) * 0x1p-63;
    value = i % 24 < 6 ? round(value * 8) / 4 : ldexp(value, wr_random_between(&random, -6, 5));
    uint64_t bits = wr_float_encode(value, width);
    memcpy(data + i / 3 * VECTOR_SIZE + i % 3 * width / 8, &bits, width / 8);
  }
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, (wr_bytes){data, ROWS * ROW_SIZE});
  WR_FIELD_APPEND(arena, input, workgroups, ROWS);
  return input;
}

// NULL when they agree on enough results.
static const char *disagreement(wr_arena *arena, wr_device *device, const char *text,
                                unsigned width) {
  wr_words words =
      wr_test_assemble(arena, wr_test_replace(arena, text, "$WIDTH", width == 16 ? "16" : "32"));
  wr_input *input = random_operands(arena, width);
  wr_program *program = wr_program_load(arena, wr_module_parse(arena, words, NULL), "");
  wr_run *run = wr_program_run(arena, program, input, &(wr_run_options){.for_device = true});
  wr_device_result result = wr_device_run(arena, device, words, "", input);
  if (run->status || result.status) return run->status ? run->reason : result.reason;
  wr_run_comparison comparison = wr_device_compare(arena, run, &result);
  if (comparison.difference) return wr_device_difference_text(arena, comparison.difference);
  return comparison.compared_bytes < ROWS * width / 32 ? "hardly anything was compared" : NULL;
}

WR_TEST(a_device_stays_inside_the_bounds) {
  const char *frame =
      wr_test_read_text(arena, wr_test_source_path(arena, "tests/core/numeric/operation.spvasm"));
  wr_device *device = wr_device_create("llvmpipe", 0);
  bool is_open = wr_device_open(device, NULL);
  wr_text failures = {.arena = arena};
  for (size_t i = 0; is_open && i < WR_COUNT_OF(instructions); i++) {
    const char *text = wr_test_replace(arena, frame, "$INSTRUCTION", instructions[i]);
    for (unsigned width = 16; width <= 32; width *= 2) {
      const char *reason = disagreement(arena, device, text, width);
      if (reason) wr_text_format(&failures, "%s, %u bits: %s\n", instructions[i], width, reason);
    }
  }
  wr_device_destroy(device);
  if (!is_open) skip();
  assert_string_equal(wr_text_string(&failures), "");
}
