#include "core/oracle/worker/death.h"

#include "core/oracle/fault.h"
#include "tests/support/test.h"

static wr_death crash_in(wr_strings frames) {
  return (wr_death){WR_KIND(CRASH), .frames = frames, .log = ""};
}

WR_TEST(the_stack_tells_which_pass_was_running) {
  wr_death death = crash_in(WR_STRINGS("LoopFissionImpl::Split", "LoopFissionPass::Process"));
  assert_int_equal(wr_death_passes_run(&death, WR_STRINGS("--ccp", "--loop-fission=1", "--ccp")),
                   2);
  assert_int_equal(wr_death_passes_run(&death, WR_STRINGS("--loop-fission=1", "-O")), 2);
  assert_int_equal(wr_death_passes_run(&death, WR_STRINGS("--ccp", "--loop-unroll")), 2);
}

WR_TEST(crashes_that_share_only_a_helper_are_two_faults) {
  wr_death first = crash_in(WR_STRINGS("MakeUnique", "A::Run", "Process"));
  wr_death second = crash_in(WR_STRINGS("MakeUnique", "B::Run", "Process"));
  assert_string_not_equal(wr_fault_of(arena, wr_death_verdict(arena, &first, "--ccp")->key),
                          wr_fault_of(arena, wr_death_verdict(arena, &second, "--ccp")->key));
}
