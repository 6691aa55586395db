// Guesses, from an operand's name in the grammar, what sort of id it wants, and supplies one.
#include "core/base/text.h"
#include "core/spirv/types.h"
#include "mutators/tasks/walker.h"

enum { DEEPEST_TYPE = 3, WILD_PERCENT = 6 };

typedef enum { VALUE, POINTER_TO, DEFINITION, SMALL_CONSTANT, TYPE, DECORATABLE } id_sort;

// The first row whose text is in the operand's name applies. For a value or a pointer the opcode is
// its type's, and OpNop stands for the instruction's common type.
static const struct {
  const char *text;
  id_sort sort;
  uint32_t opcode;
} HINTS[] = {
    {"Image Type", TYPE, SpvOpTypeImage},
    {"Column Type", TYPE, SpvOpTypeVector},
    {"Component Type", TYPE, SpvOpTypeFloat},
    {"Sampled Type", TYPE, SpvOpTypeFloat},
    {"Structure Type", TYPE, SpvOpTypeStruct},
    {"Type", TYPE},
    {"type", TYPE},
    {"Entry Point", DEFINITION, SpvOpFunction},
    {"Function", DEFINITION, SpvOpFunction},
    {"Invoke", DEFINITION, SpvOpFunction},
    {"Label", DEFINITION, SpvOpLabel},
    {"Default", DEFINITION, SpvOpLabel},
    {"Merge Block", DEFINITION, SpvOpLabel},
    {"Continue Target", DEFINITION, SpvOpLabel},
    {"Decoration Group", DEFINITION, SpvOpDecorationGroup},
    {"File", DEFINITION, SpvOpString},
    {"Name", DEFINITION, SpvOpString},
    {"Text", DEFINITION, SpvOpString},
    {"Parent", DEFINITION, SpvOpExtInst},
    {"Scope", DEFINITION, SpvOpExtInst},
    {"Target", DECORATABLE},
    {"Sampled Image", VALUE, SpvOpTypeSampledImage},
    {"Image", VALUE, SpvOpTypeImage},
    {"Sampler", VALUE, SpvOpTypeSampler},
    {"Pipe", VALUE, SpvOpTypePipe},
    {"Reserve Id", VALUE, SpvOpTypeReserveId},
    {"Queue", VALUE, SpvOpTypeQueue},
    {"Events", POINTER_TO, SpvOpTypeDeviceEvent},
    {"Event", VALUE, SpvOpTypeEvent},
    {"Named Barrier", VALUE, SpvOpTypeNamedBarrier},
    {"Accel", VALUE, SpvOpTypeAccelerationStructureKHR},
    {"RayQuery", POINTER_TO, SpvOpTypeRayQueryKHR},
    {"Payload", POINTER_TO},
    {"Pointer", POINTER_TO},
    {"Structure", POINTER_TO, SpvOpTypeStruct},
    {"Interface", POINTER_TO},
    {"Predicate", VALUE, SpvOpTypeBool},
    {"Condition", VALUE, SpvOpTypeBool},
    {"Coordinate", VALUE, SpvOpTypeVector},
    {"Origin", VALUE, SpvOpTypeVector},
    {"Ray Direction", VALUE, SpvOpTypeVector},
    {"Matrix", VALUE, SpvOpTypeMatrix},
    {"Ray Tm", VALUE, SpvOpTypeFloat},
    {"RayTM", VALUE, SpvOpTypeFloat},
    {"Hit", VALUE, SpvOpTypeFloat},
    {"Length", SMALL_CONSTANT},
    {"Index", SMALL_CONSTANT},
    {"Size", SMALL_CONSTANT},
    {"size", SMALL_CONSTANT},
    {"Count", SMALL_CONSTANT},
    {"Offset", SMALL_CONSTANT},
    {"Stride", SMALL_CONSTANT},
    {"Mask", SMALL_CONSTANT},
    {"Flags", SMALL_CONSTANT},
    {"Alignment", SMALL_CONSTANT},
    {"Intersection", SMALL_CONSTANT},
    {"Stream", SMALL_CONSTANT},
    {"Component", SMALL_CONSTANT},
    {"Direction", SMALL_CONSTANT},
    {"Delta", SMALL_CONSTANT},
    {"Rows", SMALL_CONSTANT},
    {"Column", SMALL_CONSTANT},
    {"Line", SMALL_CONSTANT},
    {"Id", SMALL_CONSTANT},
};

static uint32_t scalar_type(wr_walker *walker, uint32_t opcode) {
  static const uint32_t WIDTHS[] = {32, 32, 32, 32, 32, 64, 16, 8};
  if (opcode == SpvOpTypeBool) return wr_builder_type_bool(&walker->builder);
  uint32_t width = WR_RANDOM_PICK(walker->random, WIDTHS);
  if (opcode == SpvOpTypeFloat) return wr_builder_type_float(&walker->builder, WR_MAX(width, 16U));
  bool is_signed = !wr_module_has_capability(walker->module, SpvCapabilityKernel) &&
                   wr_random_percent(walker->random, 30);
  return wr_builder_type_integer(&walker->builder, width, is_signed);
}

static uint32_t image_type(wr_walker *walker) {
  wr_random *random = walker->random;
  bool is_kernel = wr_module_has_capability(walker->module, SpvCapabilityKernel);
  uint32_t texel = is_kernel ? wr_builder_type_void(&walker->builder)
                             : scalar_type(walker, SpvOpTypeInt + wr_random_below(random, 2));
  uint32_t dimensions = wr_random_percent(random, 50) ? SpvDim2D : wr_random_below(random, 7);
  const wr_enumerant *dim = wr_enumerant_find(wr_operand_kind_find("Dim"), dimensions);
  wr_walker_require(walker, &dim->requirements);
  wr_words words = WR_WORDS(texel, dimensions);
  for (int flag = 0; flag < 3; flag++)
    WR_PUSH(walker->module->arena, &words, wr_random_percent(random, 15));
  WR_PUSH(walker->module->arena, &words, is_kernel ? 0 : 1 + wr_random_below(random, 2));
  WR_PUSH(walker->module->arena, &words,
          wr_random_percent(random, 70) ? 0 : wr_random_below(random, 42));
  if (is_kernel) {
    wr_builder_capability(&walker->builder, SpvCapabilityImageBasic);
    WR_PUSH(walker->module->arena, &words, wr_random_below(random, 2));
  }
  return wr_builder_declare(&walker->builder, SpvOpTypeImage, 0, words);
}

static uint32_t pointer_type(wr_walker *walker, uint32_t pointee) {
  const wr_operand_kind *kind = wr_operand_kind_find("StorageClass");
  const wr_enumerant *storage =
      wr_random_percent(walker->random, 40)
          ? wr_enumerant_find(kind, SpvStorageClassWorkgroup)
          : &kind->enumerants[wr_random_below(walker->random, kind->enumerant_count)];
  wr_walker_require(walker, &storage->requirements);
  return wr_builder_type_pointer(&walker->builder, storage->value, pointee);
}

static uint32_t vector_type(wr_walker *walker, uint32_t scalar_opcode) {
  uint32_t scalar = scalar_type(walker, scalar_opcode);
  return wr_builder_type_vector(&walker->builder, scalar, 2 + wr_random_below(walker->random, 3));
}

static uint32_t make_type(wr_walker *walker, uint32_t opcode) {
  switch (opcode) {
  case SpvOpTypeBool:
  case SpvOpTypeInt:
  case SpvOpTypeFloat: return scalar_type(walker, opcode);
  case SpvOpTypeVector:
    return vector_type(walker, SpvOpTypeInt + wr_random_below(walker->random, 2));
  case SpvOpTypeImage: return image_type(walker);
  case SpvOpTypePointer: return pointer_type(walker, wr_walker_any_type(walker));
  case SpvOpTypeMatrix: {
    uint32_t column = vector_type(walker, SpvOpTypeFloat);
    wr_builder_capability(&walker->builder, SpvCapabilityMatrix);
    return wr_builder_declare(&walker->builder, opcode, 0,
                              WR_WORDS(column, 2 + wr_random_below(walker->random, 3)));
  }
  default: return wr_walker_declare(walker, opcode, 0);
  }
}

uint32_t wr_walker_type(wr_walker *walker, uint32_t opcode) {
  walker->depth++;
  uint32_t type = make_type(walker, walker->depth > DEEPEST_TYPE ? SpvOpTypeInt : opcode);
  walker->depth--;
  return type;
}

uint32_t wr_walker_any_type(wr_walker *walker) {
  static const uint32_t COMMON[] = {
      SpvOpTypeInt,    SpvOpTypeInt,    SpvOpTypeInt,     SpvOpTypeFloat,  SpvOpTypeFloat,
      SpvOpTypeVector, SpvOpTypeVector, SpvOpTypeVector,  SpvOpTypeBool,   SpvOpTypeMatrix,
      SpvOpTypeArray,  SpvOpTypeStruct, SpvOpTypePointer, SpvOpTypeStruct,
  };
  for (int attempt = 0; attempt < 20 && wr_random_percent(walker->random, attempt ? 100 : 8);
       attempt++) {
    const wr_opcode_info *info =
        &wr_core_set.opcodes[wr_random_below(walker->random, wr_core_set.opcode_count)];
    if (wr_opcode_is_type(info->opcode) && info->has_result)
      return wr_walker_type(walker, info->opcode);
  }
  return wr_walker_type(walker, WR_RANDOM_PICK(walker->random, COMMON));
}

uint32_t wr_walker_result_type(wr_walker *walker, const wr_opcode_info *info) {
  bool tests = info->opcode_class == WR_CLASS_RELATIONAL_AND_LOGICAL || strstr(info->name, "All") ||
               strstr(info->name, "Any") || strstr(info->name, "Elect");
  if (tests && wr_random_percent(walker->random, 80))
    return wr_builder_type_vector(
        &walker->builder, wr_builder_type_bool(&walker->builder),
        WR_MAX(wr_type_component_count(walker->module, walker->common_type), 1U));
  if (info->opcode_class == WR_CLASS_IMAGE && wr_random_percent(walker->random, 60))
    return wr_builder_type_vector(&walker->builder, wr_builder_type_float(&walker->builder, 32), 4);
  if (wr_string_starts_with(info->name, "Debug")) return wr_builder_type_void(&walker->builder);
  if (info->opcode == SpvOpVariable) return pointer_type(walker, walker->common_type);
  return wr_random_percent(walker->random, 70) ? walker->common_type : wr_walker_any_type(walker);
}

// A result from the globals or from earlier in the cursor's block, of an opcode or a type; or 0.
static uint32_t find_existing(wr_walker *walker, uint32_t opcode, uint32_t type) {
  wr_words found = {0};
  bool anywhere = opcode == SpvOpFunction || opcode == SpvOpLabel;
  WR_FOREACH_INSTRUCTION(each, walker->module) {
    if (each->opcode == SpvOpFunction && !anywhere) break;
    if (each->result && (each->opcode == opcode || (type && each->type == type)))
      WR_PUSH(walker->module->arena, &found, each->result);
  }
  for (const wr_instruction *each = walker->builder.cursor ? walker->builder.cursor->previous
                                                           : NULL;
       each && each->opcode != SpvOpLabel; each = each->previous) {
    if (type && each->type == type) WR_PUSH(walker->module->arena, &found, each->result);
  }
  return found.count ? found.items[wr_random_below(walker->random, found.count)] : 0;
}

static uint32_t add_variable(wr_walker *walker, uint32_t type) {
  wr_module *module = walker->module;
  uint32_t storage = wr_type_storage_class(module, type), id = wr_module_fresh_id(module);
  wr_instruction *variable =
      wr_instruction_create(module, SpvOpVariable, type, id, WR_WORDS(storage));
  wr_instruction *label = wr_module_find(module, SpvOpLabel);
  if (storage == SpvStorageClassFunction && label) {
    wr_module_insert(module, label->next, variable);
    return id;
  }
  wr_module_add_global(module, variable);
  wr_instruction *entry = wr_module_entry_point(module, "");
  if (entry && (module->version >= WR_SPIRV_VERSION(1, 4) || storage == SpvStorageClassInput ||
                storage == SpvStorageClassOutput))
    wr_instruction_splice(module, entry, entry->operand_count, 0, WR_WORDS(id));
  return id;
}

static uint32_t value_of(wr_walker *walker, uint32_t type) {
  const wr_module *module = walker->module;
  uint32_t existing = find_existing(walker, SpvOpNop, type);
  if (existing && wr_random_percent(walker->random, 60)) return existing;
  if (wr_type_pointee(module, type)) return add_variable(walker, type);
  uint32_t count = wr_type_component_count(module, type);
  if (count && count <= 4 && wr_random_percent(walker->random, 80))
    return wr_builder_constant(&walker->builder, type, wr_random_below(walker->random, 5));
  return wr_builder_declare(&walker->builder, SpvOpUndef, type, WR_NO_WORDS);
}

// Scopes and memory semantics are constants that hold an enumerant.
static uint32_t enumerant_constant(wr_walker *walker, const char *kind_name, uint32_t usual) {
  const wr_operand_kind *kind = wr_operand_kind_find(kind_name);
  if (wr_random_percent(walker->random, 50))
    return wr_builder_constant_u32(&walker->builder, usual);
  uint32_t value = 0;
  for (int picks = kind->category == WR_OPERAND_MASK ? 2 : 1; picks; picks--)
    value |= kind->enumerants[wr_random_below(walker->random, kind->enumerant_count)].value;
  return wr_builder_constant_u32(&walker->builder, value);
}

static uint32_t hinted_id(wr_walker *walker, id_sort sort, uint32_t opcode) {
  switch (sort) {
  case SMALL_CONSTANT:
    return wr_builder_constant_u32(&walker->builder, wr_random_percent(walker->random, 10)
                                                         ? 0
                                                         : 1 + wr_random_below(walker->random, 4));
  case TYPE: return opcode ? wr_walker_type(walker, opcode) : wr_walker_any_type(walker);
  case DECORATABLE:
    return wr_random_percent(walker->random, 30)
               ? walker->common_type
               : value_of(walker, pointer_type(walker, walker->common_type));
  case DEFINITION: {
    uint32_t id = find_existing(walker, opcode, 0);
    if (id) return id;
    bool can_declare = opcode == SpvOpString || opcode == SpvOpDecorationGroup;
    return can_declare ? wr_walker_declare(walker, opcode, 0)
                       : value_of(walker, walker->common_type);
  }
  default: {
    uint32_t type = opcode ? wr_walker_type(walker, opcode) : walker->common_type;
    return value_of(walker, sort == POINTER_TO ? pointer_type(walker, type) : type);
  }
  }
}

uint32_t wr_walker_id(wr_walker *walker, const wr_operand_rule *rule) {
  if (wr_random_percent(walker->random, WILD_PERCENT))
    return wr_random_percent(walker->random, 50)
               ? 1 + wr_random_below(walker->random, walker->module->bound - 1)
               : value_of(walker, wr_walker_any_type(walker));
  if (!strcmp(rule->kind->name, "IdScope"))
    return enumerant_constant(walker, "Scope", SpvScopeSubgroup);
  if (!strcmp(rule->kind->name, "IdMemorySemantics"))
    return enumerant_constant(walker, "MemorySemantics", SpvMemorySemanticsMaskNone);
  for (size_t i = 0; i < WR_COUNT_OF(HINTS); i++) {
    if (strstr(rule->name, HINTS[i].text)) return hinted_id(walker, HINTS[i].sort, HINTS[i].opcode);
  }
  return value_of(walker, wr_random_percent(walker->random, 80) ? walker->common_type
                                                                : wr_walker_any_type(walker));
}
