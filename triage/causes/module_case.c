#include "triage/causes/module_case.h"

// What a front end makes of HLSL is valid only by the laxer rules.
void wr_case_start_from_module(wr_arena *arena, wr_case *test_case, ProtobufCBinaryData module) {
  if (test_case->language == WR_LANGUAGE(HLSL))
    wr_case_add_option(arena, test_case, "--before-hlsl-legalization");
  test_case->language = WR_LANGUAGE(SPIRV);
  test_case->shader = module;
  test_case->compiler = "";
  test_case->n_attachments = 0;
}
