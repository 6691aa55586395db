#include "triage/title.h"

#include "tests/support/test.h"
#include "triage/causes/suppressions.h"
#include "triage/citation.h"

// The first release stored a finding's signature as such a line.
WR_TEST(a_title_has_no_placeholders_or_names_that_only_wringer_knows) {
  static const char *const rows[][2] = {
      {"crash | --strip-debug | Instruction::GetOperand | debug-info",
       "spirv-opt --strip-debug crashes on code that has debug-info in Instruction::GetOperand"},
      {"miscompile | glslang | in *(matrix,constant)",
       "glslang miscompiles the operator * with a matrix and constants"},
      {"miscompile | --loop-unroll | ResultInTest",
       "spirv-opt --loop-unroll miscompiles a loop with work before the exit test"},
      {"invalid-output | --ccp | Pointer <id> #s type has to be # | OpIMul",
       "spirv-opt --ccp emits an invalid module for OpIMul: Pointer's type has to be N"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_string_equal(wr_title_of(arena, wr_suppression_parse(arena, rows[i][0])), rows[i][1]);
}

WR_TEST(a_changed_interface_cites_its_own_rule_and_a_wrong_value_none) {
  static const char *const rows[][2] = {{"interpolation differs", "Interpolation Decorations"},
                                        {"RelaxedPrecision is gained", "Precision"},
                                        {"a sampling coordinate loses precision", "Precision"},
                                        {"an image's format differs", "Image View"},
                                        {"NoContraction or its like is lost", "NoContraction"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_symptom symptom = {.kind = WR_KIND(MISCOMPILE),
                          .difference = WR_DIFFERENCE(INTERFACE),
                          .complaint = (char *)rows[i][0]};
    assert_contains(wr_citation_of(arena, &symptom).source, rows[i][1]);
  }
  assert_null(
      wr_citation_of(arena, wr_suppression_parse(arena, "miscompile | --ccp")->symptom).source);
}
