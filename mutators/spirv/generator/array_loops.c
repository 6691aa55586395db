// Adjacent and nested loops over a few arrays, for dependence analysis.
#include "mutators/spirv/generator/loops.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

enum { ARRAY_COUNT = 3, ARRAY_LENGTH = 4 };

static void loops_over(wr_gen *gen, wr_gen_place **arrays, bool nests);

static uint32_t element_pointer(wr_gen *gen, const wr_gen_loop_state *self, bool for_writing) {
  wr_gen_place *array = self->arrays[wr_gen_below(gen, ARRAY_COUNT)];
  uint32_t element = array->type;
  while (wr_gen_is_aggregate(gen, element)) element = wr_type_element(gen->module, element, 0);
  return wr_gen_pointer(gen, array, element, for_writing);
}

// a[f(i)] = b[g(i)], perhaps plus something.
static void array_statement(wr_gen *gen, const wr_gen_loop_state *self) {
  uint32_t value = wr_gen_read(gen, element_pointer(gen, self, false));
  uint32_t type = wr_gen_type_of(gen, value);
  if (wr_gen_chance(gen, 60)) {
    uint32_t other = wr_gen_chance(gen, 50) ? wr_gen_read(gen, element_pointer(gen, self, false))
                                            : wr_gen_constant(gen, type);
    value = wr_gen_combine(gen, value, other);
  }
  wr_gen_write(gen, element_pointer(gen, self, true), value);
}

// Dependence analysis must also allow for whatever else a loop does.
void wr_gen_array_loop_body(wr_gen *gen, const wr_gen_loop_state *self) {
  if (self->nests && self->plan.position != WR_TEST_IN_ONLY_BLOCK && wr_gen_has_room(gen)) {
    loops_over(gen, self->arrays, false);
    return;
  }
  for (int count = 1 + wr_gen_chance(gen, 45); count; count--) {
    if (wr_gen_chance(gen, 82))
      array_statement(gen, self);
    else if (self->plan.position == WR_TEST_IN_ONLY_BLOCK)
      wr_gen_simple_statement(gen);
    else
      wr_gen_statement(gen);
  }
}

static wr_gen_place *array_for_loops(wr_gen *gen, uint32_t element, size_t index) {
  // With one element, it carries a value from one pass to the next.
  uint32_t length = index && wr_gen_chance(gen, 30) ? 1 : ARRAY_LENGTH + wr_gen_below(gen, 2);
  wr_gen_place *place = NULL;
  if (wr_gen_chance(gen, index ? 35 : 60)) {
    // Only a buffer can be large at no cost in instructions.
    bool is_table = wr_gen_chance(gen, 35);
    uint32_t row = is_table ? wr_gen_array_type(gen, element, 2 * ARRAY_LENGTH - 1) : element;
    uint32_t rows = length + (length > 1 && !is_table ? wr_gen_below(gen, 5) : 0);
    place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, wr_gen_array_type(gen, row, rows));
  }
  if (place) return place;
  gen->mode.constant = true;
  place = wr_gen_new_local(gen, wr_gen_array_type(gen, element, length));
  gen->mode.constant = false;
  return place;
}

static void statement_between_loops(wr_gen *gen, wr_gen_place *array) {
  if (array->buffer || wr_gen_chance(gen, 40))
    wr_gen_simple_statement(gen);
  else
    wr_gen_write(gen, wr_gen_pointer(gen, array, array->type, true),
                 wr_gen_constant(gen, array->type));
}

// Loops that count alike or nearly so, one straight after the other.
static void loops_over(wr_gen *gen, wr_gen_place **arrays, bool nests) {
  wr_gen_loop_plan plan = wr_gen_plan_loop(gen, true);
  uint32_t bound = wr_gen_loop_bound(gen, &plan);
  uint32_t shift = wr_gen_chance(gen, 20) ? wr_gen_masked_value(gen, plan.type, 1, 0) : 0;
  for (int count = wr_gen_chance(gen, nests ? 35 : 75) ? 2 : 1; count; count--) {
    wr_words carried = wr_gen_chance(gen, 25) ? WR_WORDS(gen->uint_type) : WR_NO_WORDS;
    wr_gen_loop_state self = wr_gen_prepare_loop(gen, plan, bound, carried, WR_NO_WORDS);
    self.arrays = arrays;
    self.nests = nests;
    // Nothing may stand between two loops that are to be fused.
    self.has_no_room = true;
    self.counter.shift = shift;
    WR_EMIT(gen, Branch, 0, wr_gen_loop_entry(gen, &self));
    wr_gen_emit_loop(gen, &self);
    if (count == 1) break;
    if (wr_gen_chance(gen, 8)) statement_between_loops(gen, arrays[wr_gen_below(gen, ARRAY_COUNT)]);
    if (wr_gen_chance(gen, 25)) plan = wr_gen_vary_loop_plan(gen, plan);
    if (!plan.dynamic_bound) bound = wr_gen_loop_bound(gen, &plan);
  }
}

// Such loops, which read and write a few arrays.
bool wr_gen_array_loops(wr_gen *gen) {
  if (!wr_gen_has_time_for_loop(gen)) return false;
  uint32_t element = wr_gen_chance(gen, 70) ? gen->uint_type : wr_gen_numeric_type(gen);
  wr_gen_place *arrays[ARRAY_COUNT];
  for (size_t i = 0; i < ARRAY_COUNT; i++)
    arrays[i] =
        i && wr_gen_chance(gen, i == 2 ? 50 : 20) ? arrays[0] : array_for_loops(gen, element, i);
  loops_over(gen, arrays, gen->site.repeats == 1 && wr_gen_chance(gen, 30));
  return true;
}
