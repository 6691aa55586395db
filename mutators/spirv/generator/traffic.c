// Control flow that holds nothing but loads and stores of a few variables, so that many of them
// fit in a module: the work of SSA construction and of the passes that forward stores.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

// The last variable sums what is read from the others, so that every load shows.
static void touch_variable(wr_gen *gen) {
  wr_words variables = gen->site.busy_variables;
  uint32_t word = gen->uint_type, sum = variables.items[--variables.count];
  uint32_t variable = WR_PICK_ITEM(gen, variables), choice = wr_gen_below(gen, 10);
  uint32_t value = wr_gen_u32(gen, 2 + wr_gen_below(gen, 30));
  if (choice < 4) {
    value = WR_EMIT(gen, Load, word, variable);
    WR_EMIT(gen, Store, 0, sum, wr_gen_combine(gen, WR_EMIT(gen, Load, word, sum), value));
    return;
  }
  if (choice < 7) {
    uint32_t old = WR_EMIT(gen, Load, word, WR_PICK_ITEM(gen, variables));
    value = choice == 4 ? old : WR_EMIT(gen, IAdd, word, old, value);
  }
  WR_EMIT(gen, Store, 0, variable, value);
}

// A bit of the input, or of that plus the loop's counter.
uint32_t wr_gen_busy_condition(wr_gen *gen) {
  uint32_t word = gen->uint_type, value = gen->site.busy_input;
  const wr_gen_counter *loop = gen->site.counter;
  if (loop && loop->type == word)
    value = WR_EMIT(gen, IAdd, word, value, wr_gen_counter_value(gen, loop));
  value =
      WR_EMIT(gen, BitwiseAnd, word, value, wr_gen_u32(gen, 1 << wr_gen_below(gen, loop ? 2 : 5)));
  return WR_EMIT(gen, IEqual, gen->bool_type, value, wr_gen_u32(gen, 0));
}

void wr_gen_busy_statement(wr_gen *gen, bool may_start_blocks) {
  static bool (*const constructs[])(wr_gen *) = {wr_gen_if,
                                                 wr_gen_if,
                                                 wr_gen_if,
                                                 wr_gen_loop,
                                                 wr_gen_loop,
                                                 wr_gen_switch,
                                                 wr_gen_conditional_exit};
  if (wr_gen_chance(gen, 60)) touch_variable(gen);
  bool nests = may_start_blocks && wr_gen_chance(gen, 85 - 20 * gen->site.nesting) &&
               WR_RANDOM_PICK(gen->random, constructs)(gen);
  if (!nests || wr_gen_chance(gen, 60)) touch_variable(gen);
}

bool wr_gen_variable_traffic(wr_gen *gen) {
  if (gen->site.nesting > 1 || gen->is_guest) return false;
  wr_gen_site outer = gen->site;
  wr_words variables = {0};
  gen->mode.constant = true;
  for (int count = wr_gen_between(gen, 2, 3); count; count--) {
    wr_gen_place *place = wr_gen_new_local(gen, gen->uint_type);
    place->dirty = true;
    WR_PUSH(gen->arena, &variables, place->root);
  }
  gen->mode.constant = false;
  uint32_t input = wr_gen_input(gen, gen->uint_type);
  gen->site.busy_input = input ? input : wr_gen_value(gen, gen->uint_type);
  gen->site.busy_variables = variables;
  // A return would leave the variables unseen.
  gen->site.may_return = false;
  gen->site.nesting = 0;
  gen->budget += wr_gen_below(gen, 30);
  wr_gen_statements(gen, 3);
  gen->site = outer;
  return true;
}
