#include "triage/reach/exposure.h"

#include "core/spirv/builder.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"

enum { VERSION_1_3 = 0x10300, VERSION_1_4 = 0x10400, MOST_ELEMENTS = 4, MOST_WORDS = 256 };

typedef struct {
  wr_arena *arena;
  wr_module *module;
  wr_builder builder;
  wr_instruction *first_label; // Of the current function.
  uint32_t word_type, storage_class, binding, buffer;
  wr_words contents; // What the buffer must hold at first.
} editor;

static uint32_t emit(editor *edit, uint32_t opcode, uint32_t type, wr_words operands) {
  return wr_builder_emit(&edit->builder, opcode, type, operands);
}

static uint32_t word_constant(editor *edit, uint32_t value) {
  return wr_builder_constant_u32(&edit->builder, value);
}

static void add_buffer(editor *edit) {
  wr_builder *builder = &edit->builder;
  bool is_old = edit->module->version < VERSION_1_3;
  edit->storage_class = is_old ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
  edit->word_type = wr_builder_type_integer(builder, 32, false);
  uint32_t array =
      wr_builder_add_global(builder, SpvOpTypeRuntimeArray, 0, WR_WORDS(edit->word_type));
  uint32_t block = wr_builder_add_global(builder, SpvOpTypeStruct, 0, WR_WORDS(array));
  edit->buffer = wr_builder_add_global(builder, SpvOpVariable,
                                       wr_builder_type_pointer(builder, edit->storage_class, block),
                                       WR_WORDS(edit->storage_class));
  WR_FOREACH_INSTRUCTION(each, edit->module) {
    if (each->opcode == SpvOpDecorate && wr_instruction_operand(each, 1) == SpvDecorationBinding)
      edit->binding = WR_MAX(edit->binding, wr_instruction_operand(each, 2) + 1);
    if (each->opcode == SpvOpEntryPoint && edit->module->version >= VERSION_1_4)
      wr_instruction_splice(edit->module, each, each->operand_count, 0, WR_WORDS(edit->buffer));
  }
  wr_builder_decorate(builder, array, WR_WORDS(SpvDecorationArrayStride, sizeof(uint32_t)));
  wr_builder_decorate(builder, block,
                      WR_WORDS(is_old ? SpvDecorationBufferBlock : SpvDecorationBlock));
  wr_builder_decorate_member(builder, block, 0, WR_WORDS(SpvDecorationOffset, 0));
  wr_builder_decorate(builder, edit->buffer, WR_WORDS(SpvDecorationDescriptorSet, 0));
  wr_builder_decorate(builder, edit->buffer, WR_WORDS(SpvDecorationBinding, edit->binding));
}

static uint32_t next_word(editor *edit, uint32_t initial_value) {
  if (!edit->buffer) add_buffer(edit);
  WR_PUSH(edit->arena, &edit->contents, initial_value);
  uint32_t type = wr_builder_type_pointer(&edit->builder, edit->storage_class, edit->word_type);
  return emit(edit, SpvOpAccessChain, type,
              WR_WORDS(edit->buffer, word_constant(edit, 0),
                       word_constant(edit, (uint32_t)edit->contents.count - 1)));
}

static uint32_t scalar_as_word(editor *edit, uint32_t value, uint32_t type) {
  const wr_module *module = edit->module;
  if (wr_type_is_bool(module, type))
    return emit(edit, SpvOpSelect, edit->word_type,
                WR_WORDS(value, word_constant(edit, 1), word_constant(edit, 0)));
  if (wr_type_width(module, type) != 32 && !wr_type_is_float(module, type))
    return emit(edit, SpvOpUConvert, edit->word_type, WR_WORDS(value));
  if (wr_type_width(module, type) != 32)
    value = emit(edit, SpvOpFConvert, wr_builder_type_float(&edit->builder, 32), WR_WORDS(value));
  return type == edit->word_type ? value
                                 : emit(edit, SpvOpBitcast, edit->word_type, WR_WORDS(value));
}

static void store(editor *edit, uint32_t value, uint32_t type) {
  const wr_module *module = edit->module;
  if (edit->contents.count >= MOST_WORDS) return;
  if (wr_type_is_scalar(module, type)) {
    uint32_t pointer = next_word(edit, 0);
    emit(edit, SpvOpStore, 0, WR_WORDS(pointer, scalar_as_word(edit, value, type)));
  }
  for (uint32_t i = 0; i < WR_MIN(wr_type_element_count(module, type), MOST_ELEMENTS); i++) {
    uint32_t element = wr_type_element(module, type, i);
    store(edit, emit(edit, SpvOpCompositeExtract, element, WR_WORDS(value, i)), element);
  }
}

static uint32_t word_as_scalar(editor *edit, uint32_t word, uint32_t type) {
  const wr_module *module = edit->module;
  if (wr_type_is_bool(module, type))
    return emit(edit, SpvOpINotEqual, type, WR_WORDS(word, word_constant(edit, 0)));
  uint32_t opcode = wr_type_width(module, type) == 32 ? SpvOpBitcast
                    : wr_type_is_float(module, type)  ? SpvOpConvertUToF
                                                      : SpvOpSConvert;
  return type == edit->word_type ? word : emit(edit, opcode, type, WR_WORDS(word));
}

// Only a scalar of 32 bits is sure to keep its value, and the others may as well have any.
static uint32_t from_buffer(editor *edit, uint32_t constant, uint32_t type) {
  const wr_module *module = edit->module;
  if (wr_module_opcode_of(module, type) == SpvOpTypeVector) {
    wr_words parts = {0};
    while (parts.count < wr_type_component_count(module, type))
      WR_PUSH(edit->arena, &parts, from_buffer(edit, 0, wr_type_scalar(module, type)));
    return emit(edit, SpvOpCompositeConstruct, type, parts);
  }
  if (!wr_type_is_scalar(module, type)) return constant;
  uint64_t bits = 1;
  wr_constant_bits(module, constant, &bits);
  uint32_t pointer = next_word(edit, (uint32_t)bits);
  return word_as_scalar(edit, emit(edit, SpvOpLoad, edit->word_type, WR_WORDS(pointer)), type);
}

static uint32_t from_variable(editor *edit, uint32_t constant, uint32_t type) {
  wr_instruction *cursor = edit->builder.cursor;
  edit->builder.cursor = edit->first_label->next;
  uint32_t variable = emit(edit, SpvOpVariable,
                           wr_builder_type_pointer(&edit->builder, SpvStorageClassFunction, type),
                           WR_WORDS(SpvStorageClassFunction));
  edit->builder.cursor = cursor;
  emit(edit, SpvOpStore, 0, WR_WORDS(variable, constant));
  return emit(edit, SpvOpLoad, type, WR_WORDS(variable));
}

static uint32_t from_select(editor *edit, uint32_t constant, uint32_t type) {
  wr_builder *builder = &edit->builder;
  const wr_module *module = edit->module;
  bool is_vector = wr_module_opcode_of(module, type) == SpvOpTypeVector;
  if (!is_vector && !wr_type_is_scalar(module, type)) return constant;
  uint32_t condition_type = wr_builder_type_vector(builder, wr_builder_type_bool(builder),
                                                   wr_type_component_count(module, type));
  uint32_t other = from_buffer(edit, constant, type);
  return emit(edit, SpvOpSelect, type,
              WR_WORDS(wr_builder_constant(builder, condition_type, 1), constant, other));
}

static void reroute(editor *edit, uint32_t *operand, wr_constant_origin origin) {
  const wr_module *module = edit->module;
  uint32_t opcode = wr_module_opcode_of(module, *operand), type = wr_type_of(module, *operand);
  // A recipe folds away whatever takes an undefined value.
  if (opcode == SpvOpUndef) origin = WR_FROM_BUFFER;
  if (!origin || !(wr_opcode_is_constant(opcode) || opcode == SpvOpUndef)) return;
  *operand = origin == WR_FROM_BUFFER     ? from_buffer(edit, *operand, type)
             : origin == WR_FROM_VARIABLE ? from_variable(edit, *operand, type)
                                          : from_select(edit, *operand, type);
}

static bool takes_any_values(uint32_t opcode) {
  switch (wr_opcode_class_of(opcode)) {
  case WR_CLASS_ARITHMETIC:
  case WR_CLASS_BIT:
  case WR_CLASS_CONVERSION:
  case WR_CLASS_COMPOSITE:
  case WR_CLASS_RELATIONAL_AND_LOGICAL: return true;
  default: return opcode == SpvOpExtInst;
  }
}

static void reroute_operands(editor *edit, wr_instruction *user, wr_exposure exposure) {
  uint32_t before = user->previous->opcode;
  edit->builder.cursor =
      before == SpvOpSelectionMerge || before == SpvOpLoopMerge ? user->previous : user;
  bool has_condition = user->opcode == SpvOpBranchConditional || user->opcode == SpvOpSwitch ||
                       user->opcode == SpvOpSelect;
  if (has_condition && user->operand_count) reroute(edit, user->operands, exposure.conditions);
  if (has_condition || !takes_any_values(user->opcode) ||
      wr_module_opcode_of(edit->module, user->type) == SpvOpTypeVoid)
    return;
  uint32_t first = user->opcode == SpvOpExtInst ? 2 : 0;
  if (exposure.feeds_first && first < user->operand_count &&
      wr_instruction_takes_only_constants(edit->module, user))
    reroute(edit, &user->operands[first], WR_FROM_BUFFER);
  WR_FOREACH_ID_OPERAND(operand, edit->module, user)
    reroute(edit, operand->words, exposure.operands);
}

static void store_result(editor *edit, wr_instruction *instruction) {
  wr_instruction *place = instruction->next;
  while (place && (place->opcode == SpvOpPhi || place->opcode == SpvOpVariable))
    place = place->next;
  edit->builder.cursor = place;
  store(edit, instruction->result, instruction->type);
}

static void edit_functions(editor *edit, wr_exposure exposure) {
  wr_uses uses = wr_uses_collect(edit->arena, edit->module);
  WR_VECTOR(wr_instruction *) code = {0};
  for (wr_instruction *each = wr_module_find(edit->module, SpvOpFunction); each; each = each->next)
    WR_PUSH(edit->arena, &code, each);
  WR_FOREACH(item, &code) {
    wr_instruction *each = *item;
    if (each->opcode == SpvOpFunction) edit->first_label = NULL;
    if (each->opcode == SpvOpLabel && !edit->first_label) edit->first_label = each;
    if (!edit->first_label) continue;
    bool is_stored =
        exposure.results == WR_STORE_ALL || (exposure.results && !wr_uses_any(&uses, each->result));
    reroute_operands(edit, each, exposure);
    if (each->result && each->type && each->opcode != SpvOpUndef && is_stored)
      store_result(edit, each);
  }
}

wr_case *wr_expose(wr_arena *arena, const wr_case *test_case, wr_exposure exposure) {
  wr_module *module = test_case->language == WR_LANGUAGE(SPIRV)
                          ? wr_module_parse(arena, wr_case_words(test_case), NULL)
                          : NULL;
  if (!module || wr_module_has_capability(module, SpvCapabilityKernel)) return NULL;
  editor edit = {arena, module, wr_builder_create(module)};
  edit_functions(&edit, exposure);
  if (exposure.names_extension) wr_builder_extension(&edit.builder, "SPV_KHR_float_controls");
  wr_case *exposed = wr_case_clone(arena, test_case);
  wr_case_set_words(exposed, wr_module_write(arena, module));
  for (size_t i = 0; edit.buffer && i < exposed->n_inputs; i++)
    wr_input_add(arena, exposed->inputs[i], WR_RESOURCE(BUFFER), 0, edit.binding,
                 wr_words_as_bytes(edit.contents));
  return exposed;
}
