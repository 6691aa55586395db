// Functions and calls. A helper is written when a call first wants it.
#include "core/base/hash.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

enum { HELPER_LIMIT = 4 };

static uint32_t result_type(wr_gen *gen, const wr_gen_function *function) {
  return function->return_type ? function->return_type : wr_builder_type_void(&gen->builder);
}

static void add_parameter(wr_gen *gen, uint32_t type, bool is_aliased) {
  uint32_t parameter = wr_builder_emit(&gen->builder, SpvOpFunctionParameter, type, WR_NO_WORDS);
  uint32_t pointee = wr_type_pointee(gen->module, type);
  if (!pointee || wr_type_storage_class(gen->module, type) == SpvStorageClassUniformConstant) {
    wr_gen_offer(gen, wr_gen_set_span(gen, parameter, WR_SPAN_ROUGH));
    return;
  }
  if (is_aliased) wr_gen_decorate(gen, parameter, SpvDecorationAliased);
  wr_gen_offer_place(gen, wr_gen_variable_place(gen, parameter));
}

// Without the decoration, a function may assume that its pointers are to different variables.
static void add_parameters(wr_gen *gen, wr_words types) {
  size_t local_count = 0;
  WR_FOREACH(type, &types) {
    local_count += wr_type_pointee(gen->module, *type) &&
                   wr_type_storage_class(gen->module, *type) == SpvStorageClassFunction;
  }
  WR_FOREACH(type, &types) add_parameter(gen, *type, local_count > 1);
}

wr_gen_function *wr_gen_open_function(wr_gen *gen, uint32_t return_type, wr_words parameter_types) {
  wr_gen_function *function = WR_NEW(gen->arena, wr_gen_function);
  *function = (wr_gen_function){.id = wr_module_fresh_id(gen->module),
                                .return_type = return_type,
                                .parameter_types = parameter_types,
                                .repeats = 1};
  uint32_t type = result_type(gen, function);
  gen->builder.cursor = NULL;
  function->definition = wr_builder_emit_as(&gen->builder, SpvOpFunction, type, function->id,
                                            WR_WORDS(SpvFunctionControlMaskNone, 0));
  gen->builder.cursor = wr_builder_emit_as(&gen->builder, SpvOpFunctionEnd, 0, 0, WR_NO_WORDS);
  gen->site = (wr_gen_site){.function = function, .may_return = true, .repeats = 1};
  gen->mode = (wr_gen_mode){0};
  while (gen->scope->outer) gen->scope = gen->scope->outer;
  add_parameters(gen, parameter_types);
  wr_gen_start_block(gen, wr_module_fresh_id(gen->module));
  function->entry = wr_module_definition(gen->module, gen->block);
  return function;
}

void wr_gen_resume(wr_gen *gen, const wr_gen *caller) {
  gen->builder.cursor = caller->builder.cursor;
  gen->block = caller->block;
  gen->scope = caller->scope;
  gen->site = caller->site;
  gen->mode = caller->mode;
}

void wr_gen_declare_function_type(wr_gen *gen, wr_gen_function *function) {
  wr_words operands = WR_WORDS(result_type(gen, function));
  WR_APPEND(gen->arena, &operands, function->parameter_types.items,
            function->parameter_types.count);
  function->definition->operands[1] =
      wr_builder_declare(&gen->builder, SpvOpTypeFunction, 0, operands);
}

static wr_words choose_parameters(wr_gen *gen) {
  wr_words types = {0};
  for (uint32_t count = wr_gen_below(gen, 3); count; count--)
    WR_PUSH(gen->arena, &types, wr_gen_any_type(gen));
  if (wr_gen_chance(gen, WR_HAS(gen, LOOSE_ARGUMENTS) ? 90 : WR_HAS(gen, LOCALS) ? 55 : 15)) {
    bool is_aggregate =
        WR_HAS(gen, AGGREGATES) && wr_gen_chance(gen, WR_HAS(gen, LOOSE_ARGUMENTS) ? 80 : 35);
    uint32_t pointee = is_aggregate ? wr_gen_aggregate_type(gen) : wr_gen_any_type(gen);
    uint32_t storage = WR_HAS(gen, PRIVATES) && wr_gen_chance(gen, 40) ? SpvStorageClassPrivate
                                                                       : SpvStorageClassFunction;
    if (WR_HAS(gen, WORKGROUP) && !WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 40))
      storage = SpvStorageClassWorkgroup;
    uint32_t pointer = wr_builder_type_pointer(&gen->builder, storage, pointee);
    for (int count = 1 + wr_gen_chance(gen, 25); count; count--)
      WR_INSERT_AT(gen->arena, &types, wr_gen_below(gen, types.count + 1), pointer);
  }
  if (WR_HAS(gen, IMAGES) && wr_gen_chance(gen, 60))
    WR_PUSH(gen->arena, &types,
            wr_gen_chance(gen, 60) ? wr_gen_texture_type(gen) : wr_gen_texture_pointer_type(gen));
  return types;
}

static void helper_body(wr_gen *gen) {
  // The caller looks at what its pointer argument points to.
  const wr_gen_scope *start = gen->scope;
  if (WR_HAS(gen, EXITS) && wr_gen_chance(gen, WR_IS_FOR(gen, EXITS) ? 75 : 35))
    wr_gen_conditional_exit(gen);
  // Only an access chain, or an aggregate with a layout, shows that a pointer's type is wrong.
  wr_gen_place *argument = WR_HAS(gen, LOOSE_ARGUMENTS) ? wr_gen_find_place(gen, 0, true) : NULL;
  if (argument) wr_gen_store_into(gen, argument, 0);
  // State that outlives the call.
  if ((WR_HAS(gen, PRIVATES) || wr_gen_find_place(gen, 0, true)) && wr_gen_chance(gen, 55))
    wr_gen_update(gen);
  if (WR_HAS(gen, ILLEGAL_HLSL) && wr_gen_chance(gen, 50)) wr_gen_stage_statement(gen);
  if (WR_HAS(gen, UNIVERSAL) && wr_gen_chance(gen, 60)) wr_gen_call_import(gen);
  if (WR_HAS(gen, PRECISE) && wr_gen_chance(gen, 60)) wr_gen_rounding_chain(gen);
  wr_gen_statements(gen, 3);
  if (wr_gen_chance(gen, 50)) wr_gen_flush_globals(gen);
  if (WR_HAS(gen, EXITS) && wr_gen_chance(gen, 25))
    wr_gen_exit_both_ways(gen, start);
  else
    wr_gen_return(gen, start);
}

wr_gen_function *wr_gen_helper(wr_gen *gen, uint32_t return_type) {
  wr_gen caller = *gen;
  wr_gen_function *function = wr_gen_open_function(gen, return_type, choose_parameters(gen));
  gen->site.nesting = 1;
  gen->site.call_depth = caller.site.call_depth + 1;
  // The caller's own loops count against the limit.
  gen->site.repeats = function->repeats = caller.site.repeats;
  size_t budget = wr_gen_share_budget(gen, 60);
  helper_body(gen);
  gen->budget = budget;
  function->repeats /= caller.site.repeats;
  if (wr_gen_chance(gen, 20) && !WR_HAS(gen, RESOURCE_COPIES) && !WR_HAS(gen, LOOSE_ARGUMENTS))
    function->definition->operands[0] =
        WR_PICK_WORD(gen, SpvFunctionControlInlineMask, SpvFunctionControlDontInlineMask);
  if (WR_HAS(gen, RARE) && wr_gen_chance(gen, 15) &&
      wr_gen_may_require(gen, SpvCapabilityOptNoneINTEL)) {
    wr_gen_require(gen, SpvCapabilityOptNoneINTEL);
    function->definition->operands[0] = SpvFunctionControlOptNoneINTELMask;
  }
  wr_gen_declare_function_type(gen, function);
  WR_PUSH(gen->arena, &gen->functions, function);
  wr_gen_resume(gen, &caller);
  return function;
}

static uint32_t pointer_argument(wr_gen *gen, uint32_t type) {
  wr_gen_place *place = wr_gen_find_place(gen, type, true);
  bool is_local = place && place->storage == SpvStorageClassFunction;
  // It may stand for a pointer into other memory, which the callee's other calls do not pass.
  if (is_local && WR_HAS(gen, LOOSE_ARGUMENTS) && gen->site.function != gen->main) is_local = false;
  // Only with physical addresses, or before legalisation, may an argument point into the middle of
  // a variable.
  bool is_inner = WR_HAS(gen, KERNEL) || (WR_HAS(gen, ILLEGAL_HLSL) && wr_gen_chance(gen, 50));
  if (is_inner && !wr_gen_is_aggregate(gen, type)) {
    if (!is_local) place = wr_gen_new_local(gen, wr_gen_array_type(gen, type, 2));
    return wr_gen_pointer(gen, place, type, true);
  }
  if (!is_local || place->type != type ||
      wr_module_opcode_of(gen->module, place->root) == SpvOpAccessChain)
    place = wr_gen_new_local(gen, type);
  place->dirty = true;
  return place->root;
}

// It is new, so that the callee has no other name for it.
static wr_gen_place *global_argument(wr_gen *gen, uint32_t storage, uint32_t type) {
  wr_gen_place *place = wr_gen_initialise(gen, wr_gen_global_variable(gen, storage, type));
  place->dirty = true;
  return place;
}

// As DXC has an `inout` argument that is static, groupshared or in a buffer.
static uint32_t loose_argument(wr_gen *gen, wr_gen_function *callee, uint32_t type) {
  wr_gen_place *first = callee->first_argument, *place = first;
  if (!first && wr_gen_chance(gen, 55)) place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, type);
  if (!place || !place->buffer) {
    bool is_shared = gen->stage == SpvExecutionModelGLCompute && wr_gen_chance(gen, 60);
    uint32_t storage = is_shared ? SpvStorageClassWorkgroup : SpvStorageClassPrivate;
    place = global_argument(gen, first ? first->storage : storage, type);
  }
  callee->first_argument = place;
  return wr_gen_pointer(gen, place, place->type, true);
}

static uint32_t argument(wr_gen *gen, wr_gen_function *callee, uint32_t type) {
  if (wr_module_opcode_of(gen->module, type) == SpvOpTypeSampledImage) return wr_gen_texture(gen);
  uint32_t pointee = wr_type_pointee(gen->module, type);
  if (!pointee) return wr_gen_value(gen, type);
  uint32_t storage = wr_type_storage_class(gen->module, type);
  if (storage == SpvStorageClassUniformConstant) return wr_gen_texture_pointer(gen);
  if (storage != SpvStorageClassFunction) return global_argument(gen, storage, pointee)->root;
  bool is_loose = WR_HAS(gen, LOOSE_ARGUMENTS) && wr_hash_number(gen->salt + callee->id) % 4;
  return is_loose ? loose_argument(gen, callee, pointee) : pointer_argument(gen, pointee);
}

static uint32_t call(wr_gen *gen, wr_gen_function *callee) {
  wr_words operands = WR_WORDS(callee->id);
  gen->mode.depth++;
  WR_FOREACH(type, &callee->parameter_types) {
    WR_PUSH(gen->arena, &operands, argument(gen, callee, *type));
  }
  gen->mode.depth--;
  wr_gen_function *caller = gen->site.function;
  caller->repeats = WR_MAX(caller->repeats, gen->site.repeats * callee->repeats);
  uint32_t result = wr_gen_emit(gen, SpvOpFunctionCall, result_type(gen, callee), operands);
  return wr_gen_set_span(gen, result, WR_SPAN_ROUGH);
}

static bool is_quick_enough(const wr_gen *gen, const wr_gen_function *callee) {
  return gen->site.repeats * callee->repeats <= WR_REPEAT_LIMIT;
}

static bool may_add_helper(const wr_gen *gen) {
  return gen->functions.count < HELPER_LIMIT && gen->site.call_depth < 2 && wr_gen_has_room(gen);
}

uint32_t wr_gen_call_for_value(wr_gen *gen, uint32_t type) {
  if (gen->mode.exact) return 0;
  for (size_t i = 0; i < gen->functions.count; i++) {
    wr_gen_function *known = gen->functions.items[i];
    if (known->return_type == type && is_quick_enough(gen, known) && wr_gen_chance(gen, 80))
      return call(gen, known);
  }
  return may_add_helper(gen) ? call(gen, wr_gen_helper(gen, type)) : 0;
}

bool wr_gen_call(wr_gen *gen) {
  wr_gen_function *callee = NULL;
  if (gen->functions.count && wr_gen_chance(gen, 60)) callee = WR_PICK_ITEM(gen, gen->functions);
  if (!callee && may_add_helper(gen))
    callee = wr_gen_helper(gen, wr_gen_chance(gen, 35) ? 0 : wr_gen_any_type(gen));
  if (!callee || !is_quick_enough(gen, callee)) return false;
  for (int count = wr_gen_chance(gen, 35) ? 2 : 1; count; count--) {
    uint32_t result = call(gen, callee);
    if (callee->return_type) wr_gen_offer(gen, result);
  }
  return true;
}
