// A workgroup's memory. Several invocations hand values to each other, with barriers between the
// writes and the reads. Then all but the first return, so that the rest of the shader cannot race.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef struct {
  wr_gen_place *slots; // A word for each invocation.
  uint32_t own;        // This one's index.
} exchange;

static uint32_t slot(wr_gen *gen, const exchange *self, uint32_t index) {
  wr_gen_place *slots = self->slots;
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, slots->storage, gen->uint_type);
  if (!slots->buffer) return WR_EMIT(gen, AccessChain, pointer, slots->root, index);
  uint32_t variable = wr_gen_buffer_variable(gen, slots->buffer, true);
  return WR_EMIT(gen, AccessChain, pointer, variable, wr_gen_u32(gen, slots->member), index);
}

static void barrier(wr_gen *gen, const exchange *self) {
  uint32_t scope = wr_gen_u32(gen, SpvScopeWorkgroup);
  uint32_t memory = self->slots->buffer ? SpvMemorySemanticsUniformMemoryMask
                                        : SpvMemorySemanticsWorkgroupMemoryMask;
  WR_EMIT(gen, ControlBarrier, 0, scope, scope,
          wr_gen_u32(gen, SpvMemorySemanticsAcquireReleaseMask | memory));
}

static exchange start(wr_gen *gen) {
  uint32_t type = wr_gen_array_type(gen, gen->uint_type, gen->invocations);
  exchange self = {wr_gen_chance(gen, 40) ? wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type)
                                          : NULL};
  if (!self.slots)
    self.slots =
        wr_gen_variable_place(gen, wr_gen_global_variable(gen, SpvStorageClassWorkgroup, type));
  self.own = WR_EMIT(gen, Load, gen->uint_type,
                     wr_gen_built_in_variable(gen, SpvBuiltInLocalInvocationIndex,
                                              SpvStorageClassInput, gen->uint_type));
  return self;
}

static void dismiss_others(wr_gen *gen, const exchange *self) {
  uint32_t is_other = WR_EMIT(gen, INotEqual, gen->bool_type, self->own, wr_gen_u32(gen, 0));
  uint32_t leave = wr_module_fresh_id(gen->module), rest = wr_module_fresh_id(gen->module);
  WR_EMIT(gen, SelectionMerge, 0, rest, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, is_other, leave, rest);
  wr_gen_start_block(gen, leave);
  wr_gen_end_function(gen);
  wr_gen_start_block(gen, rest);
}

// Four invocations form a quad. The result is used only after the other three have returned.
static void take_derivative(wr_gen *gen, const exchange *self) {
  wr_gen_require(gen, SpvCapabilityComputeDerivativeGroupLinearNV);
  WR_PUSH(gen->arena, &gen->modes, SpvExecutionModeDerivativeGroupLinearNV);
  uint32_t type = wr_gen_float_type(gen, 32, 1), own = WR_EMIT(gen, ConvertUToF, type, self->own);
  uint32_t opcode = (uint32_t)wr_gen_between(gen, SpvOpDPdx, SpvOpFwidth);
  wr_gen_offer(gen,
               wr_gen_set_span(gen, wr_gen_emit(gen, opcode, type, WR_WORDS(own)), WR_SPAN_ROUGH));
}

// Who takes part may be left to the implementation, so nothing else depends on the result.
static void output_divergence(wr_gen *gen, uint32_t own, uint32_t value) {
  uint32_t type = wr_gen_array_type(gen, gen->uint_type, gen->invocations);
  exchange results = {wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type), own};
  if (!results.slots) return;
  value = wr_gen_through_divergence(gen, own, value);
  wr_gen_write(gen, slot(gen, &results, own), value);
}

void wr_gen_exchange_values(wr_gen *gen) {
  exchange self = start(gen);
  uint32_t word = gen->uint_type;
  // Not just any input: one with an index might call a function, in which the invocations race.
  wr_gen_place *input = wr_gen_buffer_place(gen, WR_BUFFER_INPUT, word);
  uint32_t value = wr_gen_combine(gen, wr_gen_read_part(gen, input, word), self.own);
  if (wr_gen_may_require(gen, SpvCapabilityGroupNonUniformArithmetic) && wr_gen_chance(gen, 60))
    output_divergence(gen, self.own, value);
  uint32_t next = WR_EMIT(gen, IAdd, word, self.own, wr_gen_u32(gen, 1));
  next = WR_EMIT(gen, UMod, word, next, wr_gen_u32(gen, gen->invocations));
  // One pointer for every round makes the loads look alike.
  uint32_t own_slot = slot(gen, &self, self.own), next_slot = slot(gen, &self, next);
  for (int rounds = wr_gen_between(gen, 1, 3); rounds; rounds--) {
    wr_gen_write(gen, own_slot, value);
    barrier(gen, &self);
    uint32_t received = wr_gen_offer(gen, wr_gen_read(gen, next_slot));
    barrier(gen, &self);
    if (rounds > 1) value = wr_gen_combine(gen, value, received);
  }
  // What was received last is used only after this has overwritten it.
  wr_gen_write(gen, own_slot, self.own);
  barrier(gen, &self);
  // A built-in constant may give the workgroup's size, and validators look only at the mode.
  bool has_plain_size =
      !WR_HAS(gen, SPEC_CONSTANTS) && !WR_HAS(gen, DECORATIONS) && !WR_HAS(gen, UNUSED);
  if (gen->invocations == 4 && has_plain_size &&
      wr_gen_may_require(gen, SpvCapabilityComputeDerivativeGroupLinearNV))
    take_derivative(gen, &self);
  dismiss_others(gen, &self);
  wr_gen_offer_place(gen, self.slots);
}

static uint32_t block_member(wr_gen *gen, uint32_t type) {
  uint32_t block = wr_gen_laid_out_struct(gen, WR_WORDS(type), false);
  uint32_t variable = wr_gen_global_variable(gen, SpvStorageClassWorkgroup, block);
  wr_gen_decorate(gen, block, SpvDecorationBlock);
  wr_gen_decorate(gen, variable, SpvDecorationAliased);
  uint32_t pointer = wr_builder_type_pointer(&gen->builder, SpvStorageClassWorkgroup, type);
  return WR_EMIT(gen, AccessChain, pointer, variable, wr_gen_u32(gen, 0));
}

bool wr_gen_workgroup_blocks(wr_gen *gen) {
  // These make other Workgroup variables, which would all have to be blocks.
  wr_features others = WR_FEATURE(WORKGROUP) | WR_FEATURE(INVOCATIONS) | WR_FEATURE(UNIVERSAL) |
                       WR_FEATURE(LOOSE_ARGUMENTS);
  if (gen->stage != SpvExecutionModelGLCompute || gen->features & others ||
      !wr_gen_version_from(gen, 4) ||
      !wr_gen_may_require(gen, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR))
    return false;
  wr_gen_require(gen, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
  uint32_t pair = wr_gen_integer_type(gen, 32, true, 2), value = wr_gen_value(gen, pair);
  wr_gen_write(gen, block_member(gen, pair), value);
  wr_gen_offer(gen, wr_gen_read(gen, block_member(gen, gen->uint_type)));
  return true;
}
