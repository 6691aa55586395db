// Subgroup operations among invocations that take different ways. A pass that moves, shares or
// copies one changes who takes part, and so its result.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

enum { DEPTH_LIMIT = 2 };

typedef struct {
  uint32_t own;             // The invocation's index.
  uint32_t opcode, operand; // The same every time, so that each looks redundant and invariant.
} crowd;

static uint32_t diverge(wr_gen *gen, const crowd *self, uint32_t value, int depth);

static uint32_t reduction(wr_gen *gen, const crowd *self) {
  return wr_gen_emit(
      gen, self->opcode, gen->uint_type,
      WR_WORDS(wr_gen_u32(gen, SpvScopeSubgroup), SpvGroupOperationReduce, self->operand));
}

static uint32_t step(wr_gen *gen, const crowd *self, uint32_t value, int depth) {
  if (depth < DEPTH_LIMIT && wr_gen_chance(gen, 25)) return diverge(gen, self, value, depth);
  return wr_gen_combine(gen, value, reduction(gen, self));
}

static uint32_t through_selection(wr_gen *gen, const crowd *self, uint32_t value, int depth) {
  uint32_t arm = wr_module_fresh_id(gen->module), merge = wr_module_fresh_id(gen->module);
  uint32_t header = gen->block;
  // An arm that holds nothing else may be flattened.
  bool is_bare = wr_gen_chance(gen, 40);
  uint32_t condition = WR_EMIT(gen, ULessThan, gen->bool_type, self->own,
                               wr_gen_u32(gen, 1 + wr_gen_below(gen, gen->invocations - 1)));
  WR_EMIT(gen, SelectionMerge, 0, merge, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, condition, arm, merge);
  wr_gen_start_block(gen, arm);
  uint32_t taken = is_bare ? reduction(gen, self) : step(gen, self, value, depth),
           last = gen->block;
  WR_EMIT(gen, Branch, 0, merge);
  wr_gen_start_block(gen, merge);
  return WR_EMIT(gen, Phi, gen->uint_type, taken, last, value, header);
}

// Each invocation leaves in an iteration of its own, through a block that is still inside the loop.
static uint32_t through_loop(wr_gen *gen, const crowd *self, uint32_t value, int depth) {
  uint32_t word = gen->uint_type;
  wr_gen_join *header = wr_gen_join_create(gen, WR_WORDS(word, word));
  uint32_t test = wr_module_fresh_id(gen->module), exit = wr_module_fresh_id(gen->module);
  uint32_t body = wr_module_fresh_id(gen->module), latch = wr_module_fresh_id(gen->module);
  uint32_t merge = wr_module_fresh_id(gen->module);
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, header, WR_WORDS(wr_gen_u32(gen, 0), value)));
  const wr_gen_scope *outer = gen->scope;
  wr_gen_join_open(gen, header);
  uint32_t counter = header->phis.items[0], carried = header->phis.items[1];
  WR_EMIT(gen, LoopMerge, 0, merge, latch, SpvLoopControlMaskNone);
  WR_EMIT(gen, Branch, 0, test);
  wr_gen_start_block(gen, test);
  uint32_t is_done = WR_EMIT(gen, UGreaterThanEqual, gen->bool_type, counter, self->own);
  WR_EMIT(gen, SelectionMerge, 0, body, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, is_done, exit, body);
  wr_gen_start_block(gen, exit);
  uint32_t result = wr_gen_chance(gen, 50) ? step(gen, self, carried, DEPTH_LIMIT) : carried;
  WR_EMIT(gen, Branch, 0, merge);
  wr_gen_start_block(gen, body);
  carried = step(gen, self, carried, depth);
  WR_EMIT(gen, Branch, 0, latch);
  wr_gen_start_block(gen, latch);
  uint32_t next = WR_EMIT(gen, IAdd, word, counter, wr_gen_u32(gen, 1));
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, header, WR_WORDS(next, carried)));
  wr_gen_start_block(gen, merge);
  gen->scope = outer;
  return result;
}

static uint32_t diverge(wr_gen *gen, const crowd *self, uint32_t value, int depth) {
  value = (wr_gen_chance(gen, 50) ? through_selection : through_loop)(gen, self, value, depth + 1);
  return wr_gen_chance(gen, 60) ? step(gen, self, value, DEPTH_LIMIT) : value;
}

uint32_t wr_gen_through_divergence(wr_gen *gen, uint32_t own, uint32_t value) {
  wr_gen_require(gen, SpvCapabilityGroupNonUniformArithmetic);
  uint32_t opcode = WR_PICK_WORD(gen, SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformIAdd,
                                 SpvOpGroupNonUniformBitwiseXor);
  crowd self = {own, opcode, wr_gen_chance(gen, 50) ? value : wr_gen_u32(gen, 1)};
  if (wr_gen_chance(gen, 40)) value = step(gen, &self, value, DEPTH_LIMIT);
  return diverge(gen, &self, value, 0);
}
