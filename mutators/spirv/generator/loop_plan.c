#include "mutators/spirv/generator/loop_plan.h"

#include "core/numeric/scalar.h"
#include "mutators/spirv/generator/values.h"

enum { TRIP_LIMIT = 9 };

static bool compare(uint32_t opcode, int64_t left, int64_t right) {
  // Sign extension keeps the unsigned order too.
  uint64_t unsigned_left = (uint64_t)left, unsigned_right = (uint64_t)right;
  switch (opcode) {
  case SpvOpIEqual: return left == right;
  case SpvOpINotEqual: return left != right;
  case SpvOpUGreaterThan: return unsigned_left > unsigned_right;
  case SpvOpSGreaterThan: return left > right;
  case SpvOpUGreaterThanEqual: return unsigned_left >= unsigned_right;
  case SpvOpSGreaterThanEqual: return left >= right;
  case SpvOpULessThan: return unsigned_left < unsigned_right;
  case SpvOpSLessThan: return left < right;
  case SpvOpULessThanEqual: return unsigned_left <= unsigned_right;
  default: return left <= right;
  }
}

static bool goes_on(const wr_gen_loop_plan *plan, int64_t counter) {
  bool holds = plan->bound_first ? compare(plan->comparison, plan->bound, counter)
                                 : compare(plan->comparison, counter, plan->bound);
  return holds != plan->exits_on_true;
}

// Fills in what the body sees. False when the loop does not end soon.
static bool run(wr_gen_loop_plan *plan, uint32_t width) {
  bool tests_last = plan->position >= WR_TEST_IN_LATCH;
  int64_t counter = plan->lowest = plan->highest = plan->start;
  for (plan->trips = 0; plan->trips <= TRIP_LIMIT;) {
    int64_t next = wr_sign_extend((uint64_t)counter + (uint64_t)plan->step, width);
    bool ends =
        !goes_on(plan, plan->tests_next ? next : counter) && !(plan->skips_odd && counter & 1);
    if (ends && !tests_last) return true;
    plan->trips++;
    plan->lowest = WR_MIN(plan->lowest, counter);
    plan->highest = WR_MAX(plan->highest, counter);
    if (ends) return true;
    counter = next;
  }
  return false;
}

static void draw_shape(wr_gen *gen, wr_gen_loop_plan *plan, bool is_odd) {
  plan->position = wr_gen_chance(gen, 50) ? WR_TEST_IN_OWN_BLOCK : WR_TEST_IN_HEADER;
  if (wr_gen_chance(gen, is_odd ? 28 : 12))
    plan->position = wr_gen_chance(gen, 65) ? WR_TEST_IN_LATCH : WR_TEST_IN_ONLY_BLOCK;
  else if (wr_gen_chance(gen, is_odd || WR_HAS(gen, SUBGROUPS) ? 30 : 10))
    plan->position = WR_TEST_IN_BODY;
  plan->skips_odd = wr_gen_chance(gen, is_odd ? 35 : 10);
  plan->steps_early = wr_gen_chance(gen, is_odd ? 15 : 3);
  plan->tests_next = wr_gen_chance(gen, plan->position >= WR_TEST_IN_LATCH ? 45 : 30);
  plan->exits_on_true = is_odd && wr_gen_chance(gen, 25);
  plan->bound_first = is_odd && wr_gen_chance(gen, 15);
  plan->in_variable = WR_HAS(gen, LOCALS) && !plan->steps_early && wr_gen_chance(gen, 30);
  if (wr_gen_chance(gen, 88))
    plan->control =
        wr_gen_chance(gen, 95) ? SpvLoopControlUnrollMask : SpvLoopControlDontUnrollMask;
}

static void draw_counting(wr_gen *gen, wr_gen_loop_plan *plan, bool over_array, bool is_odd) {
  uint32_t width = wr_type_width(gen->module, plan->type);
  bool mixes_signs = is_odd && wr_gen_chance(gen, 35);
  bool is_signed = wr_type_is_signed(gen->module, plan->type) != mixes_signs;
  uint64_t trips = over_array ? 2 + wr_gen_below(gen, 3) : wr_gen_below(gen, 8);
  int64_t stride = wr_gen_chance(gen, over_array ? 90 : 65) ? 1 : wr_gen_between(gen, 2, 3);
  uint64_t excess = wr_gen_below(gen, (size_t)stride);
  // So long that the counter may jump past its bound and wrap around.
  if (is_odd && !over_array && wr_gen_chance(gen, 12)) stride <<= width - 3;
  bool descends = wr_gen_chance(gen, 22);
  uint64_t start = (uint64_t)(wr_gen_chance(gen, mixes_signs ? 20 : 55)
                                  ? 0
                                  : wr_gen_between(gen, -4, mixes_signs ? 1 : 4));
  // Near where signed and unsigned numbers part.
  if (is_odd && !over_array && wr_gen_chance(gen, 8)) start += UINT64_C(1) << (width - 1);
  if (descends) start += trips * (uint64_t)stride;
  plan->step = descends ? -stride : stride;
  plan->subtracts = wr_gen_chance(gen, descends ? 60 : 4);
  plan->start = wr_sign_extend(start, width);
  uint64_t end = start + trips * (uint64_t)plan->step + excess;
  plan->bound = wr_sign_extend(end, width);
  bool is_greater = descends ^ plan->exits_on_true ^ plan->bound_first;
  plan->comparison = (is_greater ? SpvOpUGreaterThan : SpvOpULessThan) + is_signed;
  if (wr_gen_chance(gen, 30)) plan->comparison += SpvOpULessThanEqual - SpvOpULessThan;
  if (wr_gen_chance(gen, 7)) plan->comparison = plan->exits_on_true ? SpvOpIEqual : SpvOpINotEqual;
}

static bool allows_dynamic_bound(const wr_gen_loop_plan *plan) {
  bool is_less = plan->comparison >= SpvOpULessThan && !plan->exits_on_true && !plan->bound_first;
  return is_less && plan->step > 0 && plan->start >= 0 && plan->start < 3;
}

// Drops what does not go with the test's position, runs the plan, and says whether it will do.
static bool settle(const wr_gen *gen, wr_gen_loop_plan *plan, bool over_array) {
  plan->skips_odd &= plan->position == WR_TEST_IN_BODY;
  plan->tests_next &= plan->position >= WR_TEST_IN_LATCH || plan->steps_early;
  if (!run(plan, wr_type_width(gen->module, plan->type))) return false;
  uint64_t range = (uint64_t)plan->highest - (uint64_t)plan->lowest;
  if (over_array) return range < 4 && plan->trips > 1;
  // A counter that leaps or wraps around has no range to speak of, and so indexes nothing.
  if (range >= 64) {
    plan->lowest = INT32_MIN;
    plan->highest = INT32_MAX;
  }
  return true;
}

wr_gen_loop_plan wr_gen_plan_loop(wr_gen *gen, bool over_array) {
  for (;;) {
    bool is_odd = WR_HAS(gen, ODD_LOOPS) && (!over_array || wr_gen_chance(gen, 25));
    wr_gen_loop_plan plan = {.type = gen->integer_types.items[wr_gen_chance(gen, 70)]};
    if (wr_gen_chance(gen, is_odd ? 40 : 10)) plan.type = WR_PICK_ITEM(gen, gen->integer_types);
    draw_shape(gen, &plan, is_odd);
    // The passes that analyse dependences give up on most other shapes.
    if (over_array && wr_gen_chance(gen, 70)) plan.position = WR_TEST_IN_OWN_BLOCK;
    draw_counting(gen, &plan, over_array, is_odd);
    plan.dynamic_bound = allows_dynamic_bound(&plan) && wr_gen_chance(gen, over_array ? 15 : 25);
    if (plan.dynamic_bound) plan.bound = 3;
    if (settle(gen, &plan, over_array)) return plan;
  }
}

wr_gen_loop_plan wr_gen_vary_loop_plan(wr_gen *gen, wr_gen_loop_plan plan) {
  wr_gen_loop_plan varied = plan;
  int64_t change = wr_gen_chance(gen, 50) ? 1 : -1;
  switch (wr_gen_below(gen, 6)) {
  case 0: varied.start += change; break;
  case 1: varied.bound += plan.dynamic_bound ? 0 : change; break;
  case 2: varied.step += change; break;
  case 3:
    varied.comparison = (uint32_t)wr_gen_between(gen, SpvOpUGreaterThan, SpvOpSLessThanEqual);
    break;
  case 4: varied.steps_early = varied.tests_next = !plan.tests_next && !plan.in_variable; break;
  default:
    varied.position = plan.position == WR_TEST_IN_LATCH ? WR_TEST_IN_HEADER : WR_TEST_IN_LATCH;
  }
  bool fits = !varied.dynamic_bound || allows_dynamic_bound(&varied);
  return fits && settle(gen, &varied, true) ? varied : plan;
}
