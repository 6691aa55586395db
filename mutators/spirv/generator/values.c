// Finds or makes a value of any type.
#include "mutators/spirv/generator/values.h"

#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"

enum { DEPTH_LIMIT = 3 };

uint32_t wr_gen_selection(wr_gen *gen, uint32_t type, bool of_constants) {
  bool is_leaf = wr_type_component_count(gen->module, type);
  if (!is_leaf && !wr_gen_version_from(gen, 4)) return 0;
  bool is_whole = !is_leaf || (wr_gen_version_from(gen, 4) && wr_gen_chance(gen, 40));
  uint32_t condition = is_whole ? gen->bool_type : wr_gen_shaped_like(gen, gen->bool_type, type);
  wr_words operands = wr_gen_values(gen, WR_WORDS(condition));
  for (int arm = 0; arm < 2; arm++)
    WR_PUSH(gen->arena, &operands,
            arm && wr_gen_chance(gen, 5) ? operands.items[1]
            : of_constants               ? wr_gen_constant(gen, type)
                                         : wr_gen_values(gen, WR_WORDS(type)).items[0]);
  return wr_gen_emit(gen, SpvOpSelect, type, operands);
}

static uint32_t selection(wr_gen *gen, uint32_t type) {
  return wr_gen_selection(gen, type, wr_gen_chance(gen, 30));
}

static uint32_t copy(wr_gen *gen, uint32_t type) {
  return WR_EMIT(gen, CopyObject, type, wr_gen_value(gen, type));
}

// The result may be another, but is still defined.
static bool may_swap_operands(const wr_gen *gen, const wr_instruction *each) {
  uint32_t opcode = each->opcode;
  bool is_total = (opcode >= SpvOpIAdd && opcode <= SpvOpFMul) ||
                  (opcode >= SpvOpLogicalEqual && opcode <= SpvOpLogicalAnd) ||
                  (opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual) ||
                  (opcode >= SpvOpBitwiseOr && opcode <= SpvOpBitwiseAnd);
  return is_total &&
         wr_gen_type_of(gen, each->operands[0]) == wr_gen_type_of(gen, each->operands[1]);
}

// Computes a value again. Memory may have changed since, which is the point of loading it again.
static uint32_t repetition(wr_gen *gen, uint32_t type) {
  const wr_instruction *original = wr_module_definition(gen->module, wr_gen_find(gen, type, false));
  if (!original || gen->is_guest) return 0;
  wr_opcode_class opcode_class = wr_opcode_class_of(original->opcode);
  bool is_pure = opcode_class >= WR_CLASS_CONVERSION && opcode_class < WR_CLASS_DERIVATIVE;
  if (!is_pure && original->opcode != SpvOpLoad && original->opcode != SpvOpExtInst) return 0;
  unsigned span = wr_gen_facts_of(gen, original->result)->span;
  wr_words operands = wr_instruction_operands(original);
  bool swaps = may_swap_operands(gen, original) && wr_gen_chance(gen, 35);
  uint32_t result = wr_gen_emit(gen, original->opcode, type,
                                swaps ? WR_WORDS(operands.items[1], operands.items[0]) : operands);
  return wr_gen_set_span(gen, result, span);
}

static uint32_t counter(wr_gen *gen, uint32_t type) {
  const wr_gen_counter *loop = gen->site.counter;
  return loop && loop->type == type ? wr_gen_counter_value(gen, loop) : 0;
}

static uint32_t undefined_where_dead(wr_gen *gen, uint32_t type) {
  return gen->site.dead ? wr_gen_undefined(gen, type) : 0;
}

static const struct {
  uint32_t (*produce)(wr_gen *gen, uint32_t type);
  uint32_t weight;
  wr_features needs;
  bool folds; // With constant operands, its result is a constant.
} PRODUCERS[] = {
    {wr_gen_operation, 90, 0, true},
    {wr_gen_conversion, 7, 0, true},
    {wr_gen_bitcast, 6, 0, true},
    {wr_gen_packing, 2, WR_FEATURE(EXTENDED) | WR_FEATURE(FLOATS), true},
    {selection, 6, 0, true},
    {copy, 1, 0, true},
    {wr_gen_matrix_operation, 40, WR_FEATURE(MATRICES), true},
    {wr_gen_reduction, 6, WR_FEATURE(VECTORS), true},
    {wr_gen_paired_result, 4, WR_FEATURE(EXTENDED), true},
    {wr_gen_construct, 10, 0, true},
    {wr_gen_insert, 8, 0, true},
    {wr_gen_extract, 8, 0, true},
    {wr_gen_shuffle, 8, 0, true},
    {wr_gen_insert, 30, WR_FEATURE(COMPOSITE_CHAINS), true},
    {wr_gen_extract, 25, WR_FEATURE(COMPOSITE_CHAINS), true},
    {wr_gen_shuffle, 25, WR_FEATURE(COMPOSITE_CHAINS), true},
    {wr_gen_insert_all, 15, WR_FEATURE(COMPOSITE_CHAINS), true},
    {wr_gen_wrap_and_extract, 25, WR_FEATURE(COMPOSITE_CHAINS), true},
    {wr_gen_copy_of_twin, 30, WR_FEATURE(TWINS), true},
    {wr_gen_spec_constant, 25, WR_FEATURE(SPEC_CONSTANTS)},
    {wr_gen_through_odd_array, 12, WR_FEATURE(SPEC_CONSTANTS)},
    {wr_gen_through_odd_array, 1, WR_FEATURE(AGGREGATES) | WR_FEATURE(LOCALS)},
    {wr_gen_through_long_vector, 6, WR_FEATURE(KERNEL) | WR_FEATURE(VECTORS)},
    {wr_gen_through_long_vector, 8, WR_FEATURE(NEWER_FORMS) | WR_FEATURE(VECTORS)},
    {repetition, 25, WR_FEATURE(REPEATS)},
    {counter, 20, 0},
    {undefined_where_dead, 8, WR_FEATURE(UNDEFINED), true},
    {wr_gen_input, 8, 0},
    {wr_gen_input, 6, WR_FEATURE(UNIFORMS)},
    {wr_gen_input, 6, WR_FEATURE(VERTEX)},
    {wr_gen_load, 25, 0},
    {wr_gen_load_through_choice, 15, WR_FEATURE(VARIABLE_POINTERS)},
    {wr_gen_atomic, 12, WR_FEATURE(ATOMICS)},
    {wr_gen_runtime_array_value, 8, WR_FEATURE(BUFFER_STATE)},
    {wr_gen_call_for_value, 12, WR_FEATURE(CALLS)},
    {wr_gen_descriptor_load, 20, WR_FEATURE(DESCRIPTOR_ARRAYS)},
    {wr_gen_image_value, 20, WR_FEATURE(IMAGES)},
    {wr_gen_subgroup_value, 25, WR_FEATURE(SUBGROUPS)},
    {wr_gen_amd_value, 25, WR_FEATURE(AMD)},
    {wr_gen_fragment_value, 8, WR_FEATURE(FRAGMENT)},
    {wr_gen_fragment_value, 30, WR_FEATURE(VERTEX) | WR_FEATURE(UNUSED)},
    {wr_gen_fragment_value, 30, WR_FEATURE(RARE) | WR_FEATURE(UNUSED)},
    {wr_gen_detoured_value, 14, WR_FEATURE(DETOURS)},
};

static uint32_t produce(wr_gen *gen, uint32_t type) {
  uint32_t weights[WR_COUNT_OF(PRODUCERS)];
  for (size_t i = 0; i < WR_COUNT_OF(PRODUCERS); i++) {
    bool fits = PRODUCERS[i].folds || !gen->mode.constant;
    weights[i] = fits ? wr_gen_weight(gen, i, PRODUCERS[i].weight, PRODUCERS[i].needs) : 0;
  }
  for (;;) {
    size_t row = wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights));
    if (row == WR_COUNT_OF(weights)) return 0;
    uint32_t value = PRODUCERS[row].produce(gen, type);
    if (value) return value;
    weights[row] = 0;
  }
}

uint32_t wr_gen_fresh_value(wr_gen *gen, uint32_t type) {
  wr_gen_mode outer = gen->mode;
  gen->mode.depth++;
  if (!outer.constant && WR_HAS(gen, CONSTANT_OPERANDS) && wr_gen_chance(gen, 30))
    gen->mode.constant = true;
  uint32_t value = outer.family ? wr_gen_operation(gen, type) : 0;
  gen->mode.family = 0;
  if (!value) value = produce(gen, type);
  gen->mode = outer;
  return wr_gen_offer(gen, value);
}

static uint32_t leaf(wr_gen *gen, uint32_t type) {
  uint32_t value = wr_gen_chance(gen, 75) ? wr_gen_find(gen, type, false) : 0;
  if (value) return value;
  wr_gen_mode outer = gen->mode;
  gen->mode.depth = WR_MAX(outer.depth, DEPTH_LIMIT) + 1;
  if (wr_gen_chance(gen, 40)) value = wr_gen_load(gen, type);
  if (!value && wr_gen_chance(gen, 80)) value = wr_gen_input(gen, type);
  gen->mode = outer;
  return value ? wr_gen_offer(gen, value) : wr_gen_constant(gen, type);
}

uint32_t wr_gen_value(wr_gen *gen, uint32_t type) {
  uint32_t depth = gen->mode.depth + (wr_gen_has_room(gen) ? 0 : 2);
  if (gen->mode.constant)
    return depth < DEPTH_LIMIT && wr_gen_chance(gen, 18) ? wr_gen_fresh_value(gen, type)
                                                         : wr_gen_constant(gen, type);
  if (gen->mode.family && depth <= DEPTH_LIMIT) return wr_gen_fresh_value(gen, type);
  uint32_t unused = wr_gen_chance(gen, 70) ? wr_gen_find(gen, type, true) : 0;
  if (unused) return unused;
  if (depth < DEPTH_LIMIT && wr_gen_chance(gen, 65 - 20 * depth))
    return wr_gen_fresh_value(gen, type);
  // A leaf's index or conversion needs a leaf in turn, and this ends that.
  if (gen->mode.depth < DEPTH_LIMIT + 3) return leaf(gen, type);
  uint32_t found = wr_gen_find(gen, type, false);
  return found ? found : wr_gen_constant(gen, type);
}

wr_words wr_gen_values(wr_gen *gen, wr_words types) {
  wr_words values = {0};
  WR_FOREACH(type, &types) {
    uint32_t value = wr_gen_value(gen, *type);
    // Or the next one would most likely be the same.
    wr_gen_facts_of(gen, value)->used = true;
    WR_PUSH(gen->arena, &values, value);
  }
  return values;
}

uint32_t wr_gen_exact_value(wr_gen *gen, uint32_t type) {
  if (gen->mode.edges) return wr_gen_constant(gen, type);
  wr_gen_mode outer = gen->mode;
  gen->mode.exact = true;
  uint32_t value = wr_gen_value(gen, type);
  if (wr_gen_facts_of(gen, value)->span == WR_SPAN_ROUGH) {
    value = gen->mode.constant ? 0 : wr_gen_find(gen, type, false);
    if (!value) value = wr_gen_constant(gen, type);
  }
  gen->mode = outer;
  return value;
}

uint32_t wr_gen_masked_value(wr_gen *gen, uint32_t type, uint64_t keep, uint64_t set) {
  if (gen->mode.constant) return wr_gen_masked_constant(gen, type, keep, set);
  if (WR_HAS(gen, SPEC_CONSTANTS) && !set && !wr_gen_is_vector(gen, type) && wr_gen_chance(gen, 30))
    return wr_gen_spec_number(gen, type, keep, 0);
  uint32_t value = wr_gen_value(gen, type);
  if (keep != UINT64_MAX)
    value = WR_EMIT(gen, BitwiseAnd, type, value, wr_builder_constant(&gen->builder, type, keep));
  if (set)
    value = WR_EMIT(gen, BitwiseOr, type, value, wr_builder_constant(&gen->builder, type, set));
  return value;
}

uint32_t wr_gen_counter_value(wr_gen *gen, const wr_gen_counter *loop) {
  return loop->value ? loop->value : WR_EMIT(gen, Load, loop->type, loop->variable);
}

static uint32_t counter_constant(wr_gen *gen, const wr_gen_counter *loop, int64_t number) {
  return wr_builder_constant(&gen->builder, loop->type, (uint64_t)number);
}

// scale * counter + offset, which is what dependence analysis understands; or 0.
static uint32_t affine_index(wr_gen *gen, const wr_gen_counter *loop, uint32_t limit) {
  int64_t range = loop->highest - loop->lowest;
  if (range >= limit || loop->lowest < -64 || loop->lowest > 64) return 0;
  int64_t scale = wr_gen_chance(gen, 12) ? -1 : 2 * range < limit && wr_gen_chance(gen, 25) ? 2 : 1;
  int64_t first = scale < 0 ? -loop->highest : scale * loop->lowest;
  int64_t slack = limit - (scale == 2 ? 2 * range : range);
  int64_t offset = wr_gen_below(gen, (size_t)slack) - first;
  if (first >= 0 && first < slack && wr_gen_chance(gen, 55)) offset = 0;
  uint32_t index = wr_gen_counter_value(gen, loop);
  if (scale < 0) return WR_EMIT(gen, ISub, loop->type, counter_constant(gen, loop, offset), index);
  if (scale > 1) index = WR_EMIT(gen, IMul, loop->type, index, counter_constant(gen, loop, scale));
  if (offset < 0)
    return WR_EMIT(gen, ISub, loop->type, index, counter_constant(gen, loop, -offset));
  return offset ? WR_EMIT(gen, IAdd, loop->type, index, counter_constant(gen, loop, offset))
                : index;
}

// That, sometimes plus the next loop's counter or a term that the loop does not change; or 0.
static uint32_t subscript(wr_gen *gen, const wr_gen_counter *loop, uint32_t limit) {
  const wr_gen_counter *outer = loop->outer;
  int64_t spare = (int64_t)limit - 1 - (loop->highest - loop->lowest);
  bool adds_outer = outer && outer->type == loop->type && outer->lowest >= 0 &&
                    outer->highest <= spare && wr_gen_chance(gen, 35);
  bool adds_shift = !adds_outer && loop->shift && spare > 0 && wr_gen_chance(gen, 50);
  uint32_t index =
      affine_index(gen, loop, limit - (adds_outer ? (uint32_t)outer->highest : adds_shift));
  if (!index || !(adds_outer || adds_shift)) return index;
  uint32_t term = adds_outer ? wr_gen_counter_value(gen, outer) : loop->shift;
  return WR_EMIT(gen, IAdd, loop->type, index, term);
}

uint32_t wr_gen_member_index(wr_gen *gen, uint32_t member) {
  uint32_t type = wr_gen_chance(gen, 75) ? gen->uint_type : WR_PICK_ITEM(gen, gen->integer_types);
  return wr_builder_constant(&gen->builder, type, member);
}

uint32_t wr_gen_index(wr_gen *gen, uint32_t limit) {
  for (const wr_gen_counter *loop = gen->site.counter; loop; loop = loop->outer) {
    uint32_t index = wr_gen_chance(gen, 70) ? subscript(gen, loop, limit) : 0;
    if (index) return index;
  }
  uint32_t type = wr_gen_chance(gen, 70) ? gen->uint_type : WR_PICK_ITEM(gen, gen->integer_types);
  // Out of bounds, but not negative, which the validator refuses even where it never runs.
  if (gen->site.dead && wr_gen_chance(gen, 30))
    return wr_builder_constant(&gen->builder, type, limit + wr_gen_below(gen, 64));
  if (gen->mode.constant || wr_gen_chance(gen, gen->site.counter || limit == 1 ? 85 : 45))
    return wr_gen_constant_of_bits(gen, type, wr_gen_below(gen, limit));
  if (WR_HAS(gen, SPEC_CONSTANTS) && wr_gen_chance(gen, 40))
    return wr_gen_spec_number(gen, type, limit > 1, 0);
  wr_gen_mode outer = gen->mode;
  gen->mode = (wr_gen_mode){.depth = WR_MAX(outer.depth, 2)};
  uint32_t index = wr_gen_value(gen, limit & (limit - 1) ? gen->uint_type : type);
  gen->mode = outer;
  if (limit & (limit - 1)) return WR_EMIT(gen, UMod, gen->uint_type, index, wr_gen_u32(gen, limit));
  return WR_EMIT(gen, BitwiseAnd, type, index, wr_builder_constant(&gen->builder, type, limit - 1));
}

// True for a loop's first or last few passes, as peeling wants it.
static uint32_t counter_condition(wr_gen *gen, const wr_gen_counter *loop) {
  uint32_t opcode = (uint32_t)wr_gen_between(gen, SpvOpIEqual, SpvOpSLessThanEqual);
  // Unsigned, for a counter at the edge of its type wraps.
  uint64_t step = wr_gen_below(gen, 3);
  int64_t number = (int64_t)(wr_gen_chance(gen, 50) ? loop->lowest + step : loop->highest - step);
  uint32_t value = wr_gen_counter_value(gen, loop), bound = counter_constant(gen, loop, number);
  return wr_gen_emit(gen, opcode, gen->bool_type,
                     wr_gen_chance(gen, 75) ? WR_WORDS(value, bound) : WR_WORDS(bound, value));
}

uint32_t wr_gen_condition(wr_gen *gen) {
  if (gen->site.busy_variables.count) return wr_gen_busy_condition(gen);
  const wr_gen_counter *loop = gen->site.counter;
  if (loop && loop->uniform_condition && wr_gen_chance(gen, 60)) return loop->uniform_condition;
  if (loop && wr_gen_chance(gen, WR_IS_FOR(gen, LOOPS) ? 75 : 50))
    return counter_condition(gen, loop);
  if (wr_gen_chance(gen, WR_HAS(gen, DEAD_CODE) ? 25 : 3))
    return wr_gen_constant(gen, gen->bool_type);
  uint32_t found = wr_gen_chance(gen, 30) ? wr_gen_find(gen, gen->bool_type, false) : 0;
  if (found) return found;
  gen->mode.depth++;
  uint32_t condition = wr_gen_fresh_value(gen, gen->bool_type);
  gen->mode.depth--;
  return condition;
}

uint32_t wr_gen_combine(wr_gen *gen, uint32_t first, uint32_t second) {
  uint32_t type = wr_gen_type_of(gen, first);
  if (!wr_type_component_count(gen->module, type)) return second;
  if (wr_type_is_bool(gen->module, type)) return WR_EMIT(gen, LogicalNotEqual, type, first, second);
  if (wr_type_is_float(gen->module, type)) {
    uint32_t opcode = WR_PICK_WORD(gen, SpvOpFAdd, SpvOpFAdd, SpvOpFSub);
    return wr_gen_set_span(gen, wr_gen_emit(gen, opcode, type, WR_WORDS(second, first)),
                           WR_SPAN_ROUGH);
  }
  // With a factor, the order and number of the steps shows in the result.
  if (first == second || wr_gen_chance(gen, 45))
    first = WR_EMIT(gen, IMul, type, first, wr_builder_constant(&gen->builder, type, 3));
  return WR_EMIT(gen, IAdd, type, first, second);
}
