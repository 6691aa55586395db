// Crossover. A donor's function is copied with its control flow, arithmetic and local variables.
// What it read from outside now derives from one parameter, and what it wrote is summed into its
// result, so any function of any stage fits into any module.
#include "mutators/spirv/mutations/mutator.h"
#include "mutators/spirv/newer_capabilities.h"

enum { LONGEST_FUNCTION = 400 };

typedef struct {
  wr_mutator *mutator;
  const wr_module *donor;
  wr_map ids;    // The donor's ids to ours.
  wr_map locals; // The donor's pointers that are copied.
  uint32_t seed, sum, sum_type;
} transplant;

static uint32_t *mapped(transplant *copy, uint32_t id) {
  wr_map_value *value = wr_map_insert(copy->mutator->arena, &copy->ids, id);
  if (!value->pointer) value->pointer = WR_NEW(copy->mutator->arena, uint32_t);
  return value->pointer;
}

static uint32_t import_type(transplant *copy, uint32_t type);

static uint32_t declare_type(transplant *copy, const wr_instruction *type) {
  wr_builder *builder = &copy->mutator->builder;
  const uint32_t *operands = type->operands;
  switch (type->opcode) {
  case SpvOpTypeBool: return wr_builder_type_bool(builder);
  case SpvOpTypeInt: return wr_builder_type_integer(builder, operands[0], operands[1]);
  case SpvOpTypeFloat: return wr_builder_type_float(builder, operands[0]);
  case SpvOpTypePointer:
    return wr_builder_type_pointer(builder, operands[0], import_type(copy, operands[1]));
  case SpvOpTypeVector:
  case SpvOpTypeMatrix:
    return wr_builder_declare(builder, type->opcode, 0,
                              WR_WORDS(import_type(copy, operands[0]), operands[1]));
  default: break;
  }
  // Arrays and structs are new, because ours may have a layout.
  wr_words parts = {0};
  for (uint32_t i = 0; i < (type->opcode == SpvOpTypeArray ? 1 : type->operand_count); i++)
    WR_PUSH(copy->mutator->arena, &parts, import_type(copy, operands[i]));
  if (type->opcode == SpvOpTypeArray)
    WR_PUSH(copy->mutator->arena, &parts,
            wr_builder_constant_u32(builder, wr_type_element_count(copy->donor, type->result)));
  return wr_builder_add_global(builder, type->opcode, 0, parts);
}

// For a data type, or a pointer to one.
static uint32_t import_type(transplant *copy, uint32_t type) {
  uint32_t *ours = mapped(copy, type);
  if (!*ours) *ours = declare_type(copy, wr_module_definition(copy->donor, type));
  return *ours;
}

static uint32_t null_of(transplant *copy, uint32_t type) {
  return wr_builder_declare(&copy->mutator->builder, SpvOpConstantNull, type, WR_NO_WORDS);
}

// By its type, which bounds the depth. A specialisation constant gives its default.
static uint32_t import_constant(transplant *copy, const wr_instruction *constant, uint32_t type) {
  wr_mutator *mutator = copy->mutator;
  uint32_t ours = import_type(copy, type), opcode = constant ? constant->opcode : SpvOpNop;
  if (opcode == SpvOpConstantTrue || opcode == SpvOpConstantFalse)
    return wr_builder_declare(&mutator->builder, opcode, ours, WR_NO_WORDS);
  if (opcode == SpvOpConstant || opcode == SpvOpSpecConstant)
    return wr_builder_declare(&mutator->builder, SpvOpConstant, ours,
                              wr_instruction_operands(constant));
  if (opcode != SpvOpConstantComposite)
    return opcode != SpvOpConstantNull && wr_is_simple(copy->donor, type)
               ? wr_mutator_number(mutator, ours, 1)
               : null_of(copy, ours);
  wr_words parts = {0};
  for (uint32_t i = 0; i < wr_type_element_count(copy->donor, type); i++) {
    const wr_instruction *part =
        wr_module_definition(copy->donor, wr_instruction_operand(constant, i));
    WR_PUSH(mutator->arena, &parts,
            import_constant(copy, part, wr_type_element(copy->donor, type, i)));
  }
  return wr_builder_declare(&mutator->builder, SpvOpConstantComposite, ours, parts);
}

// The function's own ids were all mapped beforehand, so any other is global.
static uint32_t import_id(transplant *copy, uint32_t id) {
  uint32_t *ours = mapped(copy, id), type = wr_type_of(copy->donor, id);
  if (*ours) return *ours;
  if (wr_module_opcode_of(copy->donor, id) == SpvOpExtInstImport)
    *ours = wr_builder_import(&copy->mutator->builder, "GLSL.std.450");
  else if (wr_is_data(copy->donor, type))
    *ours = import_constant(copy, wr_module_definition(copy->donor, id), type);
  return *ours;
}

static bool is_local(const transplant *copy, uint32_t pointer) {
  return wr_map_find(&copy->locals, pointer);
}

static void copy_instruction(transplant *copy, const wr_instruction *original, uint32_t count) {
  wr_module *module = copy->mutator->module;
  wr_instruction *added = wr_instruction_copy(module, original);
  added->operand_count = count;
  WR_FOREACH_ID_OPERAND(operand, copy->donor, original) {
    if (operand->index < count) added->operands[operand->index] = import_id(copy, *operand->words);
  }
  added->type = original->type ? import_type(copy, original->type) : 0;
  added->result = original->result ? *mapped(copy, original->result) : 0;
  // Later versions' loop controls have parameters, which were cut off.
  if (added->opcode == SpvOpLoopMerge) added->operands[2] &= 3;
  wr_module_insert(module, NULL, added);
}

// A value from 1 to 4 in every component, which is harmless as a bound or a divisor.
static void emit_stand_in(transplant *copy, const wr_instruction *original) {
  wr_mutator *mutator = copy->mutator;
  uint32_t type = import_type(copy, original->type), result = *mapped(copy, original->result);
  wr_words parts = {0};
  if (wr_is_number(copy->donor, original->type)) {
    uint32_t part = wr_mutator_convert(mutator, copy->seed, wr_type_scalar(mutator->module, type));
    while (parts.count < wr_type_component_count(mutator->module, type))
      WR_PUSH(mutator->arena, &parts, part);
  } else {
    WR_PUSH(mutator->arena, &parts, wr_mutator_constant(mutator, type));
  }
  wr_builder_emit_as(&mutator->builder, parts.count > 1 ? SpvOpCompositeConstruct : SpvOpCopyObject,
                     type, result, parts);
}

static uint32_t add(wr_mutator *mutator, uint32_t type, uint32_t left, uint32_t right) {
  return WR_EMIT(mutator, wr_type_is_float(mutator->module, type) ? SpvOpFAdd : SpvOpIAdd, type,
                 left, right);
}

static void add_to_sum(transplant *copy, uint32_t donor_value) {
  wr_mutator *mutator = copy->mutator;
  const wr_module *module = mutator->module;
  if (!wr_is_number(copy->donor, wr_type_of(copy->donor, donor_value))) return;
  uint32_t value = import_id(copy, donor_value), type = wr_type_of(module, value);
  if (!type || (wr_type_is_float(module, type) && !wr_type_is_float(module, copy->sum_type)))
    return;
  if (!wr_type_is_scalar(module, type))
    value = WR_EMIT(mutator, SpvOpCompositeExtract, wr_type_scalar(module, type), value,
                    wr_random_below(mutator->random, wr_type_component_count(module, type)));
  value = wr_mutator_convert(mutator, value, copy->sum_type);
  uint32_t old = WR_EMIT(mutator, SpvOpLoad, copy->sum_type, copy->sum);
  WR_EMIT(mutator, SpvOpStore, 0, copy->sum, add(mutator, copy->sum_type, old, value));
}

// Whether it is valid in every module that has the Shader capability.
static bool is_portable(const transplant *copy, const wr_instruction *instruction) {
  const wr_module *donor = copy->donor;
  if (!wr_is_pure(donor, instruction)) return false;
  const wr_requirements *needs = &wr_opcode_find(instruction->opcode)->requirements;
  if (instruction->opcode == SpvOpSelect)
    return wr_is_simple(donor, instruction->type) &&
           wr_type_component_count(donor, instruction->type) ==
               wr_type_component_count(donor, wr_type_of(donor, instruction->operands[0]));
  // Vulkan has these for 32 bits only.
  if (instruction->opcode >= SpvOpBitFieldInsert && instruction->opcode <= SpvOpBitCount)
    return wr_type_width(donor, wr_type_of(donor, instruction->operands[0])) == 32;
  return needs->version == WR_SPIRV_VERSION(1, 0);
}

static void copy_body_instruction(transplant *copy, const wr_instruction *each) {
  uint32_t opcode = each->opcode, first = wr_instruction_operand(each, 0);
  bool is_data = wr_is_data(copy->donor, each->type);
  if (opcode == SpvOpLoopMerge) {
    copy_instruction(copy, each, 3);
  } else if ((opcode == SpvOpLoad || opcode == SpvOpStore) && is_local(copy, first) &&
             is_data == (opcode == SpvOpLoad)) {
    copy_instruction(copy, each, opcode == SpvOpLoad ? 1 : 2);
  } else if (opcode == SpvOpLabel || opcode == SpvOpSelectionMerge || opcode == SpvOpBranch ||
             opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ||
             opcode == SpvOpUnreachable || (opcode == SpvOpPhi && is_data) ||
             (opcode == SpvOpAccessChain && is_local(copy, each->result)) ||
             is_portable(copy, each)) {
    copy_instruction(copy, each, each->operand_count);
  } else if (wr_opcode_is_terminator(opcode)) {
    if (opcode == SpvOpReturnValue) add_to_sum(copy, first);
    WR_EMIT(copy->mutator, SpvOpReturnValue, 0,
            WR_EMIT(copy->mutator, SpvOpLoad, copy->sum_type, copy->sum));
  } else if (opcode == SpvOpStore) {
    add_to_sum(copy, each->operands[1]);
  } else if (is_data) {
    emit_stand_in(copy, each);
  }
}

static bool points_to_local_data(const wr_module *donor, const wr_instruction *instruction) {
  return wr_type_storage_class(donor, instruction->type) == SpvStorageClassFunction &&
         wr_is_data(donor, wr_type_pointee(donor, instruction->type));
}

static uint32_t emit_variable(transplant *copy, uint32_t id, uint32_t type) {
  wr_builder *builder = &copy->mutator->builder;
  uint32_t pointer = wr_builder_type_pointer(builder, SpvStorageClassFunction, type);
  wr_builder_emit_as(builder, SpvOpVariable, pointer, id,
                     WR_WORDS(SpvStorageClassFunction, null_of(copy, type)));
  return id;
}

// Gives the function's results their ids, and declares its variables and pointer parameters.
static void declare_locals(transplant *copy, const wr_function *function) {
  wr_mutator *mutator = copy->mutator;
  for (const wr_instruction *each = function->definition->next; each != function->end;
       each = each->next) {
    if (!each->result || wr_opcode_is_type(each->opcode)) continue;
    uint32_t id = *mapped(copy, each->result) = wr_module_fresh_id(mutator->module);
    if (!points_to_local_data(copy->donor, each)) continue;
    if (each->opcode == SpvOpVariable || each->opcode == SpvOpFunctionParameter)
      emit_variable(copy, id, import_type(copy, wr_type_pointee(copy->donor, each->type)));
    else if (each->opcode != SpvOpAccessChain || !is_local(copy, each->operands[0]))
      continue;
    wr_map_insert(mutator->arena, &copy->locals, each->result);
  }
}

static uint32_t copy_function(transplant *copy, const wr_function *function, uint32_t word) {
  wr_mutator *mutator = copy->mutator;
  const wr_instruction *first_label = function->blocks.items[0]->label;
  wr_words parameters = WR_WORDS(word);
  uint32_t id = wr_mutator_begin_function(mutator, copy->sum_type, parameters);
  wr_mutator_label(mutator, wr_module_fresh_id(mutator->module));
  declare_locals(copy, function);
  copy->sum = emit_variable(copy, wr_module_fresh_id(mutator->module), copy->sum_type);
  uint32_t low_bits = WR_EMIT(mutator, SpvOpBitwiseAnd, word, parameters.items[0],
                              wr_mutator_number(mutator, word, 3));
  copy->seed = add(mutator, word, low_bits, wr_mutator_number(mutator, word, 1));
  WR_FOREACH(parameter, &function->parameters) {
    if (wr_is_data(copy->donor, (*parameter)->type)) emit_stand_in(copy, *parameter);
  }
  WR_EMIT(mutator, SpvOpBranch, 0, import_id(copy, first_label->result));
  for (const wr_instruction *each = first_label; each != function->end; each = each->next)
    copy_body_instruction(copy, each);
  wr_builder_emit(&mutator->builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  return id;
}

// SPIR-V 1.6 forbids a conditional branch with equal targets.
static bool has_legal_branches(const wr_module *module, const wr_function *function) {
  if (module->version < WR_SPIRV_VERSION(1, 6)) return true;
  for (const wr_instruction *each = function->definition; each != function->end; each = each->next)
    if (each->opcode == SpvOpBranchConditional && each->operands[1] == each->operands[2])
      return false;
  return true;
}

static const wr_function *pick_function(wr_mutator *mutator) {
  wr_cfg cfg = wr_cfg_build(mutator->arena, mutator->donor);
  const wr_function *picked = NULL;
  size_t shortest = SIZE_MAX, seen = 0;
  WR_FOREACH(function, &cfg.functions) {
    if (!(*function)->blocks.count || !has_legal_branches(mutator->module, *function)) continue;
    size_t length = 0;
    for (const wr_instruction *each = (*function)->definition; each != (*function)->end;
         each = each->next)
      length++;
    if (length <= LONGEST_FUNCTION ? !wr_random_below(mutator->random, ++seen) : length < shortest)
      picked = *function;
    shortest = WR_MIN(shortest, length);
  }
  return picked;
}

bool wr_splice_function(wr_mutator *mutator, const wr_site *site) {
  wr_module *module = mutator->module;
  wr_slot slot;
  if (mutator->is_shader == wr_module_has_capability(mutator->donor, SpvCapabilityKernel) ||
      wr_module_has_capability(mutator->donor, WR_LONG_VECTOR) ||
      !wr_mutator_take_slot(mutator, site, wr_is_number, &slot))
    return false;
  const wr_function *function = pick_function(mutator);
  if (!function) return false;
  transplant copy = {mutator, mutator->donor, .sum_type = wr_type_scalar(module, slot.type)};
  uint32_t word = wr_builder_type_integer(&mutator->builder, 32, false);
  uint32_t argument = wr_mutator_value(mutator, &slot.place, word);
  uint32_t callee = copy_function(&copy, function, word);
  mutator->builder.cursor = slot.place.instruction;
  uint32_t result = WR_EMIT(mutator, SpvOpFunctionCall, copy.sum_type, callee, argument);
  *slot.word = wr_type_is_scalar(module, slot.type)
                   ? add(mutator, slot.type, slot.value, result)
                   : WR_EMIT(mutator, SpvOpCompositeInsert, slot.type, result, slot.value, 0);
  return true;
}
