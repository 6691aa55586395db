// What the reducer's tests share.
#pragma once

#include "core/import/export.h"
#include "core/import/import.h"
#include "tests/support/test.h"

// busy.comp, as a SPIR-V case.
static inline wr_case *busy_case(wr_arena *arena) {
  wr_error error;
  wr_words words = {0};
  wr_case *source = wr_import_file(arena, wr_test_source_path(arena, "tests/reducer/busy.comp"),
                                   &(wr_import_options){0}, NULL, &error);
  if (!source || !wr_export_module(arena, &(wr_toolchain){0}, source, &words, &error))
    fail_msg("%s", error.message);
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, words);
  return test_case;
}
