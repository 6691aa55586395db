#include "triage/causes/cause.h"

#include "tests/support/test.h"
#include "triage/causes/suppressions.h"

static const char *cause_of(wr_arena *arena, const char *line) {
  return wr_cause_of(arena, wr_suppression_parse(arena, line));
}

#define assert_one(first, second) \
  assert_string_equal(cause_of(arena, first), cause_of(arena, second))
#define assert_two(first, second) \
  assert_string_not_equal(cause_of(arena, first), cause_of(arena, second))

WR_TEST(passes_that_share_code_share_its_causes) {
  assert_one("miscompile | --ccp | OpSMod", "miscompile | --simplify-instructions | OpSMod");
  assert_two("miscompile | --ccp | OpSMod", "miscompile | --simplify-instructions | OpSRem");
  assert_two("invalid-output | --ccp | no id", "invalid-output | --loop-unroll | no id");
  assert_two("invalid-output | --strip-debug | ID # has not been defined | debug-info",
             "invalid-output | --merge-blocks | ID # has not been defined | debug-info");
  assert_one("invalid-output | --merge-return | late variable | debug-info",
             "invalid-output | --scalar-replacement | late variable | debug-info");
}

WR_TEST(a_frame_is_one_place_whichever_pass_gets_there) {
  assert_one("crash | --loop-fusion | A < B", "crash | --loop-fission | A < B");
  assert_one("crash | --ccp | A < B", "crash | --ccp | A < C");
  assert_two("crash | --ccp | A < B", "crash | --ccp | C < B");
  assert_two("crash | --ccp | TypeManager::Get < B", "crash | --ccp | TypeManager::Get < C");
  assert_two("crash | glslang | A < B | in call()", "crash | glslang | A < B | in mul()");
  assert_two("crash | --ccp | SIGSEGV", "crash | --loop-unroll | SIGSEGV");
}

WR_TEST(what_notices_a_wrong_value_makes_no_new_cause) {
  assert_one("invalid-output | --ccp | bad store | OpIAdd",
             "invalid-output | --ccp | bad phi | OpIAdd");
  assert_two("invalid-output | --ccp | bad store | OpIAdd",
             "invalid-output | --ccp | bad store | OpUDiv");
  assert_one("invalid-output | --loop-unroll | Id # is defined more than once",
             "invalid-output | --loop-unroll | ID # does not dominate its use");
  assert_two("invalid-output | --loop-unroll | Id # is defined more than once",
             "invalid-output | --loop-unroll-partial | Id # is defined more than once");
  assert_one("miscompile | --ccp | effects | Min", "miscompile | --ccp | Min");
  assert_two("miscompile | --ccp | effects | volatile", "miscompile | --ccp");
}

WR_TEST(all_that_follows_from_stale_state_is_one_cause) {
  assert_one("crash | --ccp | A < B | after --loop-fusion",
             "invalid-output | --merge-blocks | no id | after --loop-fusion");
  assert_two("crash | --ccp | A < B | after --loop-fusion", "crash | --ccp | A < B");
}
