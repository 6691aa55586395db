#include "core/refinement/sampling/origins.h"

#include "core/base/hash.h"

enum {
  SIGHTINGS = 8, // Of each block.
  STEPS_FOR_A_RUN = 100000,
  TOTAL_STEPS = 2000000,
  MOST_SHARERS = 16,    // A value that more instructions give tells nothing.
  KEPT_FLOAT_BITS = 22, // From the top. Regrouping further up changes the others.
};

typedef struct {
  uint32_t runs, latest_run;
  wr_origin_list origins; // Of an instruction of the output.
} history;

struct wr_origins {
  wr_arena *arena;
  wr_map originals, outputs; // A history for each id.
  uint8_t *sightings;
  uint32_t runs;
  uint64_t steps;
};

typedef WR_VECTOR(const wr_instruction *) sharers;

typedef struct {
  wr_arena *arena;
  wr_origins *origins;
  wr_map values; // The original's `sharers` of each.
} lesson;

static bool sets_computations_apart(const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) break;
    if (each->opcode != SpvOpDecorate) continue;
    uint32_t decoration = wr_instruction_operand(each, 1);
    if (decoration == SpvDecorationNoContraction || decoration == SpvDecorationRelaxedPrecision ||
        decoration == SpvDecorationFPFastMathMode || decoration == SpvDecorationNoSignedWrap ||
        decoration == SpvDecorationNoUnsignedWrap)
      return true;
  }
  return false;
}

wr_origins *wr_origins_create(wr_arena *arena, const wr_pair *pair) {
  const wr_runner *before = pair->before, *after = pair->after;
  if (before == after || !before->is_traced || !after->is_traced ||
      !(sets_computations_apart(before->module) || sets_computations_apart(after->module)))
    return NULL;
  wr_origins *origins = WR_NEW(arena, wr_origins);
  origins->arena = arena;
  origins->sightings =
      WR_NEW_ARRAY(arena, uint8_t, wr_program_interface(after->program)->block_count);
  return origins;
}

// 0 for what computes nothing, and for zeros, which too much comes to.
static uint64_t fingerprint(const wr_instruction *instruction, wr_typed_scalars result) {
  wr_opcode_class sort = wr_opcode_class_of(instruction->opcode);
  bool is_extended = instruction->opcode == SpvOpExtInst, is_zero = true;
  if (sort != WR_CLASS_ARITHMETIC && sort != WR_CLASS_BIT && sort != WR_CLASS_DERIVATIVE &&
      !is_extended)
    return 0;
  uint64_t hash = wr_hash_combine(instruction->opcode,
                                  is_extended ? wr_instruction_operand(instruction, 1) : 0);
  WR_FOREACH(each, &result) {
    uint64_t bits = wr_scalar_is_undefined(each->scalar) ? 0 : each->scalar.bits;
    if (each->kind == WR_FIELD_FLOAT && each->width > KEPT_FLOAT_BITS)
      bits = ((bits >> (each->width - KEPT_FLOAT_BITS - 1)) + 1) >> 1;
    is_zero &= !bits;
    hash = wr_hash_combine(hash, bits);
  }
  return is_zero ? 0 : hash;
}

// NULL if this run has been counted already.
static history *count_run(wr_origins *origins, wr_map *histories, uint32_t id) {
  wr_map_value *slot = wr_map_insert(origins->arena, histories, id);
  if (!slot->pointer) slot->pointer = WR_NEW(origins->arena, history);
  history *past = slot->pointer;
  if (past->latest_run == origins->runs) return NULL;
  past->latest_run = origins->runs;
  past->runs++;
  return past;
}

// All its values count, for a pass may make an instruction of any one of them.
static void note_original(void *context, uint32_t invocation, const wr_instruction *instruction,
                          wr_typed_scalars result) {
  (void)invocation;
  lesson *state = context;
  uint64_t value = fingerprint(instruction, result);
  if (!value) return;
  count_run(state->origins, &state->origins->originals, instruction->result);
  wr_map_value *slot = wr_map_insert(state->arena, &state->values, value);
  if (!slot->pointer) slot->pointer = WR_NEW(state->arena, sharers);
  sharers *known = slot->pointer;
  WR_FOREACH(each, known) {
    if (*each == instruction) return;
  }
  if (known->count <= MOST_SHARERS) WR_PUSH(state->arena, known, instruction);
}

static void add_match(wr_arena *arena, wr_origin_list *list, const wr_instruction *original) {
  WR_FOREACH(each, list) {
    if (each->instruction != original) continue;
    each->matches++;
    return;
  }
  WR_PUSH(arena, list, {original, 1});
}

// Only its first telling value in a run counts.
static void note_output(void *context, uint32_t invocation, const wr_instruction *instruction,
                        wr_typed_scalars result) {
  (void)invocation;
  lesson *state = context;
  uint64_t value = fingerprint(instruction, result);
  const wr_map_value *slot = wr_map_find(&state->values, value);
  const sharers *known = slot ? slot->pointer : &(sharers){0};
  if (!value || known->count > MOST_SHARERS) return;
  history *past = count_run(state->origins, &state->origins->outputs, instruction->result);
  for (size_t i = 0; past && i < known->count; i++)
    add_match(state->origins->arena, &past->origins, known->items[i]);
}

void wr_origins_learn(wr_origins *origins, const wr_pair *pair, const wr_input *input,
                      const wr_input *output_input, const wr_run *after) {
  bool is_new = false;
  for (size_t i = 0;
       i < WR_MIN(after->block_count, wr_program_interface(pair->after->program)->block_count);
       i++) {
    if (!after->reached[i] || origins->sightings[i] == SIGHTINGS) continue;
    origins->sightings[i]++;
    is_new = true;
  }
  if (!is_new || origins->steps > TOTAL_STEPS) return;
  WR_SCOPED_ARENA(scratch);
  origins->runs++;
  wr_run_options options = {STEPS_FOR_A_RUN, note_original, &(lesson){&scratch, origins},
                            .only_order = 1, .follow_uncertain = true};
  origins->steps += wr_pair_run_original(&scratch, pair, input, options)->steps;
  options.trace = note_output;
  wr_pair_run_output(&scratch, pair, output_input, options);
}

wr_origin_list wr_origins_of(wr_arena *arena, const wr_origins *origins, uint32_t output_id) {
  enum { BEYOND_CHANCE = 4 };
  wr_origin_list likely = {0};
  const wr_map_value *slot = origins ? wr_map_find(&origins->outputs, output_id) : NULL;
  const history *output = slot ? slot->pointer : &(history){0};
  WR_FOREACH(each, &output->origins) {
    const history *original = wr_map_find(&origins->originals, each->instruction->result)->pointer;
    // One that was hoisted runs more often than the original did.
    uint32_t runs =
        each->matches < BEYOND_CHANCE ? output->runs : WR_MIN(output->runs, original->runs);
    if (4 * each->matches >= 3 * runs) WR_PUSH(arena, &likely, *each);
  }
  return likely;
}
