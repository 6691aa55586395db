// All families of passes, in the order in which the search tries them.
#pragma once

#include "reducer/pass.h"

extern const wr_pass_family wr_pipeline_family, wr_spirv_family, wr_word_family, wr_text_family,
    wr_tree_family, wr_directive_family, wr_input_family;

typedef struct {
  const wr_pass_family *family;
  bool edits_shader; // Then it is run on each attachment too, as if that were the shader.
} wr_family_row;

extern const wr_family_row wr_families[];
extern const size_t wr_family_count;

static inline bool wr_case_is_like_c(const wr_case *test_case) {
  return test_case->language != WR_LANGUAGE(SPIRV) &&
         test_case->language != WR_LANGUAGE(SPIRV_ASSEMBLY);
}

// A pass that works on the case itself.
typedef struct {
  wr_reduction_pass pass;
  void (*run)(const wr_attempt *attempt);
} wr_case_pass;

// Defines a family from an array of wr_case_pass.
#define WR_CASE_PASS_FAMILY(family, applies, rows) \
  static const wr_reduction_pass *family##_pass(size_t index) { \
    return index < WR_COUNT_OF(rows) ? &(rows)[index].pass : NULL; \
  } \
  static void family##_run(const wr_attempt *attempt, size_t index) { \
    (rows)[index].run(attempt); \
  } \
  const wr_pass_family family = {applies, family##_pass, family##_run}
