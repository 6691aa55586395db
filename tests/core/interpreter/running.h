// How the interpreter's suites load and run their shaders.
#pragma once

#include "core/import/export.h"
#include "core/import/import.h"
#include "core/interpreter/interpreter.h"
#include "tests/support/test.h"

#define FOLDER "tests/core/interpreter/"

static inline wr_program *load_words(wr_arena *arena, wr_words words) {
  wr_error error;
  wr_module *module = wr_module_parse(arena, words, &error);
  if (!module) fail_msg("%s", error.message);
  return wr_program_load(arena, module, "");
}

static inline wr_program *load_path(wr_arena *arena, const char *path, const char *target_env) {
  wr_error error;
  wr_case *shader =
      wr_import_file(arena, path, &(wr_import_options){.target_env = target_env}, NULL, &error);
  if (shader) shader = wr_export_runnable(arena, &(wr_toolchain){0}, shader, &error);
  if (!shader) fail_msg("%s", error.message);
  return load_words(arena, wr_case_words(shader));
}

static inline wr_program *load(wr_arena *arena, const char *name) {
  const char *path = wr_test_source_path(arena, wr_arena_format(arena, FOLDER "stages/%s", name));
  return load_path(arena, path, wr_string_ends_with(name, ".rgen") ? "vulkan1.2" : NULL);
}

static inline wr_run *run_ok(wr_arena *arena, wr_program *program, const wr_input *input,
                             const wr_run_options *options) {
  wr_run *run = wr_program_run(arena, program, input, options);
  if (run->status) fail_msg("%s: %s", wr_run_status_name(run->status), run->reason);
  return run;
}

static inline uint32_t bits_of(double value) { return (uint32_t)wr_float_encode(value, 32); }

static inline wr_scalar word_at(const wr_run *run, uint32_t set, uint32_t binding, size_t index) {
  const wr_memory *memory = wr_run_memory(run, WR_RESOURCE(BUFFER), set, binding, 0);
  assert_non_null(memory);
  return wr_memory_read(memory, 4 * index, WR_FIELD_UNSIGNED, 32);
}

#define assert_known(scalar, expected) \
  do { \
    assert_int_equal((scalar).unknown, 0); \
    assert_int_equal((scalar).bits, (expected)); \
  } while (0)

static inline wr_resource *add_words(wr_arena *arena, wr_input *input, wr_resource_kind kind,
                                     uint32_t binding, wr_words words) {
  return wr_input_add(arena, input, kind, 0, binding, wr_words_as_bytes(words));
}

static inline wr_scalar output_at(const wr_outputs *outputs, wr_output key) {
  const wr_output *output = wr_outputs_find(outputs, &key);
  assert_non_null(output);
  return output->value.scalar;
}
#define LOCATION(outputs, ...) output_at(outputs, (wr_output){WR_OUTPUT_LOCATION, __VA_ARGS__})
