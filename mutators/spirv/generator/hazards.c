// One place is read, overwritten, and then its old value is used: what any pass that moves, merges
// or forwards an access must keep in order.
#include <spirv/unified1/GLSL.std.450.h>

#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef struct {
  wr_gen_place *place;
  uint32_t pointer, type; // Of the part that was read.
  uint32_t old;
} hazard;

typedef void hazard_step(wr_gen *gen, const hazard *self);

// The same pointer, or a new one, which may have another index or go through another view.
static uint32_t pointer_again(wr_gen *gen, const hazard *self, bool for_writing) {
  if (wr_gen_chance(gen, 55)) return self->pointer;
  return wr_gen_pointer(gen, self->place, self->type, for_writing);
}

static uint32_t new_value(wr_gen *gen, const hazard *self) {
  return wr_gen_value(gen, wr_gen_plain_type(gen, self->type));
}

static bool by_store(wr_gen *gen, const hazard *self) {
  uint32_t pointer = pointer_again(gen, self, true);
  wr_gen_write(gen, pointer, new_value(gen, self));
  return true;
}

// To a smaller or a larger part.
static bool by_overlapping_store(wr_gen *gen, const hazard *self) {
  wr_gen_store_into(gen, self->place, wr_gen_chance(gen, 50) ? self->place->type : 0);
  return true;
}

static bool by_copy(wr_gen *gen, const hazard *self) {
  if (wr_gen_plain_type(gen, self->type) != self->type) return false;
  uint32_t source = wr_gen_new_local(gen, self->type)->root;
  wr_gen_copy_memory(gen, self->pointer, source);
  return true;
}

static bool by_atomic(wr_gen *gen, const hazard *self) {
  uint32_t storage = self->place->storage;
  bool is_shared = storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
                   storage == SpvStorageClassWorkgroup;
  if (!is_shared || wr_module_opcode_of(gen->module, self->type) != SpvOpTypeInt ||
      wr_type_width(gen->module, self->type) != 32)
    return false;
  uint32_t opcode = WR_PICK_WORD(gen, SpvOpAtomicStore, SpvOpAtomicExchange, SpvOpAtomicIAdd);
  wr_words operands = WR_WORDS(self->pointer, wr_gen_u32(gen, SpvScopeDevice), 0, 0);
  operands.items[2] = wr_gen_u32(gen, SpvMemorySemanticsMaskNone);
  operands.items[3] = new_value(gen, self);
  wr_gen_emit(gen, opcode, opcode == SpvOpAtomicStore ? 0 : self->type, operands);
  return true;
}

static bool by_extended_instruction(wr_gen *gen, const hazard *self) {
  if (!wr_type_component_count(gen->module, self->type) ||
      !wr_type_is_float(gen->module, self->type) || WR_HAS(gen, KERNEL) ||
      self->place->storage == SpvStorageClassPhysicalStorageBuffer)
    return false;
  wr_gen_emit_extended(gen, WR_GLSL_SET, GLSLstd450Modf, self->type,
                       WR_WORDS(wr_gen_exact_value(gen, self->type), self->pointer));
  return true;
}

static bool may_be_argument(const wr_gen *gen, const hazard *self) {
  uint32_t storage = self->place->storage;
  if (WR_HAS(gen, KERNEL)) return true;
  // A parameter would have to repeat the qualifiers of the memory.
  if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassWorkgroup)
    return WR_HAS(gen, VARIABLE_POINTERS) && !WR_HAS(gen, MATRICES) && !WR_HAS(gen, VOLATILE);
  bool is_whole = wr_module_opcode_of(gen->module, self->pointer) == SpvOpVariable;
  return (is_whole || (WR_HAS(gen, ILLEGAL_HLSL) && !WR_HAS(gen, LOOSE_ARGUMENTS))) &&
         (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate);
}

static bool is_global(const wr_gen *gen, const wr_gen_place *place) {
  return place->buffer || (place->storage != SpvStorageClassFunction &&
                           wr_module_opcode_of(gen->module, place->root) == SpvOpVariable);
}

// A function that stores its first argument: through its second, or else to the place by name.
static uint32_t setter(wr_gen *gen, const hazard *self, wr_words arguments) {
  wr_words types = {0};
  WR_FOREACH(argument, &arguments) WR_PUSH(gen->arena, &types, wr_gen_type_of(gen, *argument));
  wr_gen caller = *gen;
  wr_gen_function *function = wr_gen_open_function(gen, 0, types);
  const wr_instruction *value = function->definition->next;
  gen->mode.constant = true;
  uint32_t target =
      types.count > 1 ? value->next->result : wr_gen_pointer(gen, self->place, self->type, true);
  wr_gen_write(gen, target, value->result);
  wr_gen_emit(gen, SpvOpReturn, 0, WR_NO_WORDS);
  wr_gen_declare_function_type(gen, function);
  wr_gen_resume(gen, &caller);
  return function->id;
}

static bool by_call(wr_gen *gen, const hazard *self) {
  bool is_passed = may_be_argument(gen, self) && wr_gen_chance(gen, 70);
  if (!is_passed && !is_global(gen, self->place)) return false;
  wr_words operands = WR_WORDS(new_value(gen, self));
  if (is_passed) WR_PUSH(gen->arena, &operands, self->pointer);
  if (is_passed && WR_HAS(gen, VARIABLE_POINTERS))
    wr_gen_require(gen, SpvCapabilityVariablePointers);
  uint32_t callee = setter(gen, self, operands);
  WR_INSERT_AT(gen->arena, &operands, 0, callee);
  wr_gen_emit(gen, SpvOpFunctionCall, wr_builder_type_void(&gen->builder), operands);
  return true;
}

static const struct {
  bool (*write)(wr_gen *gen, const hazard *self);
  uint32_t weight;
  wr_features needs;
} WRITERS[] = {
    {by_store, 10, 0},
    {by_overlapping_store, 5, 0},
    {by_copy, 3, 0},
    {by_atomic, 8, WR_FEATURE(ATOMICS)},
    {by_extended_instruction, 8, WR_FEATURE(EXTENDED)},
    {by_call, 12, WR_FEATURE(CALLS)},
};

static void overwrite(wr_gen *gen, const hazard *self) {
  uint32_t weights[WR_COUNT_OF(WRITERS)];
  for (size_t i = 0; i < WR_COUNT_OF(WRITERS); i++)
    weights[i] = wr_gen_weight(gen, i, WRITERS[i].weight, WRITERS[i].needs);
  for (;;) {
    size_t row = wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights));
    if (WRITERS[row].write(gen, self)) return;
    weights[row] = 0;
  }
}

static void read_again(wr_gen *gen, const hazard *self) {
  wr_gen_offer(gen, wr_gen_read(gen, pointer_again(gen, self, false)));
}

static void use_old_value(wr_gen *gen, const hazard *self) {
  if (wr_gen_chance(gen, 20))
    wr_gen_write(gen, pointer_again(gen, self, true), self->old);
  else
    wr_gen_output(gen, wr_gen_offer(gen, self->old));
}

static void perhaps(wr_gen *gen, const hazard *self, hazard_step *step) {
  uint32_t condition = wr_gen_condition(gen);
  wr_gen_join *arm = wr_gen_join_create(gen, WR_NO_WORDS);
  wr_gen_join *merge = wr_gen_join_create(gen, WR_NO_WORDS);
  WR_EMIT(gen, SelectionMerge, 0, wr_gen_arrive(gen, merge), SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, condition, wr_gen_arrive(gen, arm), merge->label);
  wr_gen_join_open(gen, arm);
  step(gen, self);
  wr_gen_leave_for(gen, arm->scope, merge);
  wr_gen_join_open(gen, merge);
}

// In this block, in a later one, or in a branch.
static void take_step(wr_gen *gen, const hazard *self, hazard_step *step) {
  if (wr_gen_has_room(gen) && wr_gen_chance(gen, 15)) wr_gen_statement(gen);
  bool has_blocks = WR_HAS(gen, SELECTIONS);
  if (has_blocks && wr_gen_chance(gen, 25)) wr_gen_split_block(gen);
  if (has_blocks && wr_gen_chance(gen, 25))
    perhaps(gen, self, step);
  else
    step(gen, self);
}

bool wr_gen_hazard(wr_gen *gen) {
  hazard self = {wr_gen_place_to_write(gen)};
  uint32_t part = wr_gen_chance(gen, 25) ? self.place->type : 0;
  self.pointer = wr_gen_pointer(gen, self.place, part, true);
  self.type = wr_type_pointee(gen->module, wr_gen_type_of(gen, self.pointer));
  self.old = wr_gen_read(gen, pointer_again(gen, &self, false));
  gen->site.nesting++;
  take_step(gen, &self, overwrite);
  if (wr_gen_chance(gen, 50)) take_step(gen, &self, read_again);
  take_step(gen, &self, use_old_value);
  gen->site.nesting--;
  return true;
}
