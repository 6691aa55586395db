#include "triage/causes/kinship.h"

#include "core/case/message.h"
#include "tests/support/test.h"
#include "triage/causes/suppressions.h"

WR_TEST(signatures_are_akin_only_in_what_one_cause_varies_in) {
  static const struct {
    const char *earlier, *later;
    bool is_akin;
  } rows[] = {
      {"miscompile | --loop-unroll | ResultInTest",
       "miscompile | --loop-unroll | OpLoad ResultInTest", true},
      {"miscompile | --loop-unroll | ResultInTest", "miscompile | --loop-unroll | OpLoad", false},
      {"miscompile | --loop-unroll", "miscompile | --loop-unroll | OpLoad", false},
      {"miscompile | --ccp | OpUDiv", "miscompile | --ccp | OpSNegate OpUDiv", false},
      {"miscompile | --ccp | volatile", "miscompile | --ccp | aliased volatile", true},
      {"miscompile | --ccp | effects | volatile", "miscompile | --ccp | aliased volatile", false},
      {"miscompile | --ccp | volatile", "miscompile | --code-sink | volatile", false},
      {"introduced-ub | --vector-dce | OpSDiv", "introduced-ub | --vector-dce | OpUMod", true},
      {"introduced-ub | --ccp | OpSDiv", "introduced-ub | --ccp | OpIMul", false},
      {"invalid-output | --ccp | A may not be put on this",
       "invalid-output | --ccp | B may not be put on this", true},
      {"rejects-valid | --ccp | cannot take # #", "rejects-valid | --ccp | cannot take #", true},
      {"invalid-output | --ccp | bad store", "invalid-output | --ccp | bad load", false},
      {"invalid-output | --ccp | twice | debug-info line",
       "invalid-output | --code-sink | twice | line", true},
      {"invalid-output | --ccp | ID # has not been defined | line",
       "invalid-output | --code-sink | ID # has not been defined | line", false},
      {"invalid-output | --ccp | bad type | OpIAdd",
       "invalid-output | --ccp | bad use | OpIAdd(constants)", true},
      {"miscompile | --ccp | OpIAdd", "miscompile | --ccp | OpIAdd(constants)", false},
      {"miscompile | glslang | in *(matrix)", "miscompile | glslang | in *(matrix,constant)", true},
      {"miscompile | glslang | in %(constant)", "miscompile | glslang | in %()", false},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_finding later = {.signature = wr_suppression_parse(arena, rows[i].later)};
    if (wr_kinship_of(wr_suppression_parse(arena, rows[i].earlier), &later) !=
        (rows[i].is_akin ? WR_AKIN : WR_UNRELATED))
      fail_msg("'%s' after '%s'", rows[i].later, rows[i].earlier);
  }
}

static wr_signature *crash_in(wr_arena *arena, const char *pass, char *frame, const char *need) {
  wr_signature *signature =
      wr_suppression_parse(arena, wr_arena_format(arena, "crash | %s | any | %s", pass, need));
  signature->symptom->complaint = "";
  WR_FIELD_APPEND(arena, signature->symptom, frames, frame);
  return signature;
}

WR_TEST(a_crash_outside_the_pass_is_akin_under_any_pass_if_it_needs_the_same_part) {
  const wr_signature *earlier = crash_in(arena, "--ccp", "Optimizer::Run", "line");
  wr_finding later = {.signature = crash_in(arena, "--code-sink", "Optimizer::Run", "line")};
  assert_int_equal(wr_kinship_of(earlier, &later), WR_AKIN);
  later.signature = crash_in(arena, "--code-sink", "Optimizer::Run", "name");
  assert_int_equal(wr_kinship_of(earlier, &later), WR_UNRELATED);
  later.signature = crash_in(arena, "--code-sink", "Module::ToBinary", "line");
  assert_int_equal(wr_kinship_of(earlier, &later), WR_UNRELATED);
}
