// A value comes back unchanged from a trip through variables, aggregates, arguments and results.
// The same steps serve numbers, pointers and resources, as far as each may take them.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

enum { DEPTH_LIMIT = 2 };

// What travels, which may by now be inside aggregates.
typedef enum {
  DATA = 1,
  ADDRESS = 2,          // Of a physical storage buffer.
  VARIABLE_POINTER = 4, // It may be in no aggregate.
  RESOURCE = 8,         // Only before legalisation: an image or a sampler,
  BUFFER = 16,          // or any logical pointer.
  ANY = 31,
} cargo;

typedef struct {
  cargo cargo;
  int depth;
} trip;

static uint32_t travel(wr_gen *gen, uint32_t value, trip self);

static bool holds_address(const wr_gen *gen, uint32_t type) {
  while (wr_module_opcode_of(gen->module, type) == SpvOpTypeArray)
    type = wr_type_element(gen->module, type, 0);
  return wr_type_storage_class(gen->module, type) == SpvStorageClassPhysicalStorageBuffer;
}

// Validators want such a parameter to be Aliased, and allow that only on a pointer.
static bool is_array_of_addresses(const wr_gen *gen, uint32_t type) {
  return holds_address(gen, type) && !wr_type_pointee(gen->module, type);
}

static uint32_t new_variable(wr_gen *gen, uint32_t type, bool may_be_private) {
  bool is_private = may_be_private && !WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 25);
  uint32_t variable = is_private ? wr_gen_global_variable(gen, SpvStorageClassPrivate, type)
                                 : wr_gen_local_variable(gen, type);
  // What it holds is then used under no other name.
  bool is_restricted = WR_HAS(gen, RARE) && wr_gen_chance(gen, 30);
  if (holds_address(gen, type))
    wr_gen_decorate(gen, variable,
                    is_restricted ? SpvDecorationRestrictPointer : SpvDecorationAliasedPointer);
  return variable;
}

// Legalisation makes a Private variable local only where one function uses it, as here.
static uint32_t through_variable(wr_gen *gen, uint32_t value, trip self) {
  uint32_t type = wr_gen_type_of(gen, value), variable = new_variable(gen, type, true);
  WR_EMIT(gen, Store, 0, variable, value);
  if (self.cargo & (DATA | ADDRESS) && wr_gen_chance(gen, 20)) {
    uint32_t source = variable;
    variable = new_variable(gen, type, true);
    WR_EMIT(gen, CopyMemory, 0, variable, source);
  }
  return WR_EMIT(gen, Load, type, variable);
}

// With a kernel's lifetime markers, a copy by size or a generic pointer.
static uint32_t through_kernel_variable(wr_gen *gen, uint32_t value, trip self) {
  uint32_t type = wr_gen_type_of(gen, value), width = wr_type_width(gen->module, type);
  if (self.cargo != DATA || !WR_HAS(gen, KERNEL)) return 0;
  uint32_t variable = wr_gen_local_variable(gen, type), pointer = variable;
  WR_EMIT(gen, LifetimeStart, 0, variable, 0);
  WR_EMIT(gen, Store, 0, variable, value);
  if (width && wr_gen_chance(gen, 50)) {
    uint32_t size = wr_gen_u32(gen, width / 8 * wr_type_component_count(gen->module, type));
    pointer = wr_gen_local_variable(gen, type);
    WR_EMIT(gen, CopyMemorySized, 0, pointer, variable, size);
  }
  if (WR_HAS(gen, UNIVERSAL)) {
    wr_gen_require(gen, SpvCapabilityGenericPointer);
    uint32_t generic = wr_builder_type_pointer(&gen->builder, SpvStorageClassGeneric, type);
    pointer = WR_EMIT(gen, PtrCastToGeneric, generic, pointer);
    if (wr_gen_chance(gen, 50))
      pointer = WR_EMIT(gen, GenericCastToPtr, wr_gen_type_of(gen, variable), pointer);
  }
  value = WR_EMIT(gen, Load, type, pointer);
  WR_EMIT(gen, LifetimeStop, 0, variable, 0);
  return value;
}

// A struct without members, alone or in an array or another struct.
static uint32_t empty_value(wr_gen *gen) {
  wr_builder *builder = &gen->builder;
  uint32_t type = wr_builder_declare(builder, SpvOpTypeStruct, 0, WR_NO_WORDS);
  uint32_t value =
      wr_gen_chance(gen, 40)
          ? wr_gen_emit(gen, SpvOpCompositeConstruct, type, WR_NO_WORDS)
          : wr_builder_declare(
                builder, WR_PICK_WORD(gen, SpvOpConstantComposite, SpvOpConstantNull, SpvOpUndef),
                type, WR_NO_WORDS);
  if (wr_gen_chance(gen, 60)) return value;
  type = wr_gen_chance(gen, 50)
             ? wr_builder_declare(builder, SpvOpTypeArray, 0, WR_WORDS(type, wr_gen_u32(gen, 2)))
             : wr_builder_declare(builder, SpvOpTypeStruct, 0, WR_WORDS(type, type));
  return WR_EMIT(gen, CompositeConstruct, type, value, value);
}

typedef struct {
  uint32_t type, index; // The value is parts.items[index].
  wr_words parts;
} package;

static package pack(wr_gen *gen, uint32_t value, trip self) {
  uint32_t type = wr_gen_type_of(gen, value);
  bool is_array = wr_gen_chance(gen, 30);
  package made = {0};
  wr_words types = {0};
  for (uint32_t count = wr_gen_below(gen, 3); count; count--)
    WR_PUSH(gen->arena, &made.parts,
            is_array                 ? value
            : wr_gen_chance(gen, 40) ? travel(gen, empty_value(gen), (trip){DATA, self.depth})
                                     : wr_gen_constant(gen, wr_gen_numeric_type(gen)));
  made.index = wr_gen_below(gen, made.parts.count + 1);
  WR_INSERT_AT(gen->arena, &made.parts, made.index, value);
  WR_FOREACH(part, &made.parts) WR_PUSH(gen->arena, &types, wr_gen_type_of(gen, *part));
  made.type = wr_builder_add_global(
      &gen->builder, is_array ? SpvOpTypeArray : SpvOpTypeStruct, 0,
      is_array ? WR_WORDS(type, wr_gen_u32(gen, (uint32_t)types.count)) : types);
  return made;
}

static uint32_t through_aggregate(wr_gen *gen, uint32_t value, trip self) {
  package made = pack(gen, value, self);
  uint32_t whole = wr_gen_emit(gen, SpvOpCompositeConstruct, made.type, made.parts);
  if (wr_gen_chance(gen, 30)) {
    uint32_t index = wr_gen_below(gen, made.parts.count);
    whole = WR_EMIT(gen, CompositeInsert, made.type, made.parts.items[index], whole, index);
  }
  return WR_EMIT(gen, CompositeExtract, wr_gen_type_of(gen, value), travel(gen, whole, self),
                 made.index);
}

static uint32_t member_pointer(wr_gen *gen, uint32_t variable, const package *made, size_t index) {
  uint32_t storage = wr_type_storage_class(gen->module, wr_gen_type_of(gen, variable));
  uint32_t type = wr_gen_type_of(gen, made->parts.items[index]);
  return WR_EMIT(gen, AccessChain, wr_builder_type_pointer(&gen->builder, storage, type), variable,
                 wr_gen_member_index(gen, (uint32_t)index));
}

// The other members may stay undefined.
static uint32_t through_member(wr_gen *gen, uint32_t value, trip self) {
  package made = pack(gen, value, self);
  uint32_t variable = new_variable(gen, made.type, true);
  for (size_t i = 0; i < made.parts.count; i++) {
    if (i == made.index || wr_gen_chance(gen, 60))
      WR_EMIT(gen, Store, 0, member_pointer(gen, variable, &made, i), made.parts.items[i]);
  }
  if (wr_gen_chance(gen, 50)) {
    uint32_t whole = travel(gen, WR_EMIT(gen, Load, made.type, variable), self);
    variable = new_variable(gen, made.type, true);
    WR_EMIT(gen, Store, 0, variable, whole);
  }
  return WR_EMIT(gen, Load, wr_gen_type_of(gen, value),
                 member_pointer(gen, variable, &made, made.index));
}

static void decorate_parameter(wr_gen *gen, const wr_instruction *parameter) {
  if (holds_address(gen, parameter->type))
    wr_gen_decorate(gen, parameter->result, SpvDecorationAliased);
  if (holds_address(gen, wr_type_pointee(gen->module, parameter->type)))
    wr_gen_decorate(gen, parameter->result, SpvDecorationAliasedPointer);
}

// It takes a value or a pointer to one, and returns that or stores it through a second parameter.
static uint32_t identity_function(wr_gen *gen, uint32_t type, wr_words arguments, trip self) {
  wr_words types = {0};
  WR_FOREACH(argument, &arguments) WR_PUSH(gen->arena, &types, wr_gen_type_of(gen, *argument));
  wr_gen caller = *gen;
  wr_gen_function *function = wr_gen_open_function(gen, types.count > 1 ? 0 : type, types);
  const wr_instruction *first = function->definition->next;
  for (const wr_instruction *each = first; each != function->entry; each = each->next)
    decorate_parameter(gen, each);
  uint32_t value = first->type == type ? first->result : WR_EMIT(gen, Load, type, first->result);
  value = travel(gen, value, self);
  if (types.count > 1) WR_EMIT(gen, Store, 0, first->next->result, value);
  wr_gen_emit(gen, types.count > 1 ? SpvOpReturn : SpvOpReturnValue, 0,
              types.count > 1 ? WR_NO_WORDS : WR_WORDS(value));
  wr_gen_declare_function_type(gen, function);
  wr_gen_resume(gen, &caller);
  return function->id;
}

static uint32_t through_call(wr_gen *gen, uint32_t value, trip self) {
  uint32_t type = wr_gen_type_of(gen, value);
  wr_words operands = WR_WORDS(value);
  // Front ends pass every argument in a variable of its own.
  if (self.cargo == BUFFER || is_array_of_addresses(gen, type) || wr_gen_chance(gen, 50)) {
    operands.items[0] = new_variable(gen, type, false);
    WR_EMIT(gen, Store, 0, operands.items[0], value);
  }
  uint32_t out = wr_gen_chance(gen, 30) ? new_variable(gen, type, false) : 0;
  if (out) WR_PUSH(gen->arena, &operands, out);
  uint32_t callee = identity_function(gen, type, operands, self);
  WR_INSERT_AT(gen->arena, &operands, 0, callee);
  if (!out) return wr_gen_emit(gen, SpvOpFunctionCall, type, operands);
  wr_gen_emit(gen, SpvOpFunctionCall, wr_builder_type_void(&gen->builder), operands);
  return WR_EMIT(gen, Load, type, out);
}

// A function returns its argument from one arm, and from the other what is never used.
static uint32_t choosing_function(wr_gen *gen, uint32_t type, trip self) {
  wr_gen caller = *gen;
  wr_gen_function *function = wr_gen_open_function(gen, type, WR_WORDS(type, gen->bool_type));
  const wr_instruction *value = function->definition->next;
  uint32_t arm = wr_module_fresh_id(gen->module), merge = wr_module_fresh_id(gen->module);
  uint32_t other = self.cargo == VARIABLE_POINTER ? SpvOpConstantNull : SpvOpUndef;
  other = wr_builder_declare(&gen->builder, other, type, WR_NO_WORDS);
  uint32_t header = gen->block;
  bool joins = self.cargo != RESOURCE && wr_gen_chance(gen, 50);
  decorate_parameter(gen, value);
  WR_EMIT(gen, SelectionMerge, 0, merge, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, value->next->result, arm, merge);
  wr_gen_start_block(gen, arm);
  wr_gen_emit(gen, joins ? SpvOpBranch : SpvOpReturnValue, 0,
              WR_WORDS(joins ? merge : value->result));
  wr_gen_start_block(gen, merge);
  if (joins) other = WR_EMIT(gen, Phi, type, value->result, arm, other, header);
  WR_EMIT(gen, ReturnValue, 0, other);
  wr_gen_declare_function_type(gen, function);
  wr_gen_resume(gen, &caller);
  return function->id;
}

static uint32_t through_choice(wr_gen *gen, uint32_t value, trip self) {
  uint32_t type = wr_gen_type_of(gen, value);
  if (is_array_of_addresses(gen, type)) return 0;
  uint32_t callee = choosing_function(gen, type, self);
  uint32_t yes = wr_builder_constant(&gen->builder, gen->bool_type, 1);
  return WR_EMIT(gen, FunctionCall, type, callee, value, yes);
}

static const struct {
  uint32_t (*take)(wr_gen *gen, uint32_t value, trip self); // 0 where it does not apply.
  uint32_t weight;
  unsigned cargoes;
} STEPS[] = {
    {through_variable, 10, ANY},
    {through_kernel_variable, 20, DATA},
    {through_aggregate, 8, ANY & ~VARIABLE_POINTER},
    {through_member, 10, ANY & ~VARIABLE_POINTER},
    {through_call, 8, ANY},
    // Promoting the result would need a phi of logical pointers, which is never valid.
    {through_choice, 3, ANY & ~BUFFER},
};

static uint32_t travel(wr_gen *gen, uint32_t value, trip self) {
  if (self.depth == DEPTH_LIMIT || (self.depth && wr_gen_chance(gen, 40))) return value;
  self.depth++;
  uint32_t weights[WR_COUNT_OF(STEPS)];
  for (size_t i = 0; i < WR_COUNT_OF(STEPS); i++)
    weights[i] = STEPS[i].cargoes & self.cargo ? STEPS[i].weight : 0;
  for (;;) {
    size_t row = wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights));
    uint32_t result = STEPS[row].take(gen, value, self);
    if (result) return result;
  }
}

uint32_t wr_gen_detour(wr_gen *gen, uint32_t value) {
  unsigned span = wr_gen_facts_of(gen, value)->span;
  return wr_gen_set_span(gen, travel(gen, value, (trip){DATA}), span);
}

uint32_t wr_gen_detoured_value(wr_gen *gen, uint32_t type) {
  return wr_gen_has_room(gen) ? wr_gen_detour(gen, wr_gen_value(gen, type)) : 0;
}

uint32_t wr_gen_detoured_pointer(wr_gen *gen, uint32_t pointer) {
  if (wr_gen_chance(gen, WR_HAS(gen, CALLS) ? 25 : 50)) return pointer;
  bool is_address = holds_address(gen, wr_gen_type_of(gen, pointer));
  return travel(gen, pointer, (trip){is_address ? ADDRESS : VARIABLE_POINTER});
}

uint32_t wr_gen_detoured_resource(wr_gen *gen, uint32_t resource) {
  if (!WR_HAS(gen, RESOURCE_COPIES) || wr_gen_chance(gen, 25)) return resource;
  bool is_buffer = wr_type_pointee(gen->module, wr_gen_type_of(gen, resource));
  return travel(gen, resource, (trip){is_buffer ? BUFFER : RESOURCE});
}
