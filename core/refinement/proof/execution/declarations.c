// Decorations and types.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/types.h"

// What means nothing, or is read where it matters.
static bool is_left_out(uint32_t decoration) {
  switch (decoration) {
  case SpvDecorationUserSemantic:
  case SpvDecorationUserTypeGOOGLE:
  case SpvDecorationCounterBuffer:
  case SpvDecorationOffset:
  case SpvDecorationArrayStride:
  case SpvDecorationMatrixStride:
  case SpvDecorationRowMajor:
  case SpvDecorationColMajor:
  case SpvDecorationDescriptorSet:
  case SpvDecorationBinding: return true;
  default: return false;
  }
}

static unsigned flag_of(uint32_t decoration) {
  switch (decoration) {
  case SpvDecorationVolatile: return WR_MARK_VOLATILE;
  case SpvDecorationAliased:
  case SpvDecorationAliasedPointer: return WR_MARK_ALIASED;
  case SpvDecorationRelaxedPrecision: return WR_MARK_RELAXED;
  case SpvDecorationNonUniform: return WR_MARK_NON_UNIFORM;
  case SpvDecorationNonWritable: return WR_MARK_READ_ONLY;
  case SpvDecorationCoherent: return WR_MARK_COHERENT;
  case SpvDecorationNoContraction: return WR_MARK_NO_CONTRACTION;
  case SpvDecorationNoSignedWrap: return WR_MARK_NO_SIGNED_WRAP;
  case SpvDecorationNoUnsignedWrap: return WR_MARK_NO_UNSIGNED_WRAP;
  case SpvDecorationFPRoundingMode:
  case SpvDecorationFPFastMathMode: return WR_MARK_FLOAT_CONTROL;
  default: return WR_MARK_OTHER;
  }
}

static wr_marks *marks_for(wr_symbolic_run *run, uint32_t id, uint32_t member) {
  wr_map_value *slot = wr_map_insert(run->arena, &run->marks, (uint64_t)id << 32 | member);
  if (!slot->pointer) slot->pointer = WR_NEW(run->arena, wr_marks);
  return slot->pointer;
}

wr_marks wr_marks_of(const wr_symbolic_run *run, uint32_t id, uint32_t member) {
  const wr_map_value *slot = wr_map_find(&run->marks, (uint64_t)id << 32 | member);
  return slot ? *(const wr_marks *)slot->pointer : (wr_marks){0};
}

// Offset also places an output in a buffer of transform feedback.
static void add_mark(wr_symbolic_run *run, const wr_instruction *annotation, bool is_of_member,
                     bool has_feedback) {
  uint32_t first = 1 + is_of_member, decoration = annotation->operands[first];
  if (is_left_out(decoration) && !(has_feedback && decoration == SpvDecorationOffset)) return;
  if (annotation->opcode == SpvOpDecorateId) wr_refuse_instruction(run, annotation);
  uint64_t hash = 0;
  for (uint32_t i = first; i < annotation->operand_count; i++)
    hash = wr_hash_combine(hash, annotation->operands[i]);
  wr_marks *marks = marks_for(run, annotation->operands[0],
                              is_of_member ? annotation->operands[1] : WR_NO_MEMBER);
  *marks = wr_marks_join(*marks, (wr_marks){flag_of(decoration), hash});
}

static void apply_group(wr_symbolic_run *run, const wr_instruction *annotation) {
  bool has_members = annotation->opcode == SpvOpGroupMemberDecorate;
  wr_marks group = wr_marks_of(run, annotation->operands[0], WR_NO_MEMBER);
  for (uint32_t i = 1; i + has_members < annotation->operand_count; i += 1 + has_members) {
    wr_marks *marks = marks_for(run, annotation->operands[i],
                                has_members ? annotation->operands[i + 1] : WR_NO_MEMBER);
    *marks = wr_marks_join(*marks, group);
  }
}

void wr_collect_marks(wr_symbolic_run *run) {
  bool has_feedback = wr_module_has_capability(run->module, SpvCapabilityTransformFeedback);
  WR_FOREACH_INSTRUCTION(each, run->module) {
    uint32_t opcode = each->opcode;
    if (opcode == SpvOpDecorate || opcode == SpvOpDecorateString || opcode == SpvOpDecorateId)
      add_mark(run, each, false, has_feedback);
    if (opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString)
      add_mark(run, each, true, has_feedback);
  }
  WR_FOREACH_INSTRUCTION(each, run->module) {
    if (each->opcode == SpvOpGroupDecorate || each->opcode == SpvOpGroupMemberDecorate)
      apply_group(run, each);
  }
}

const wr_shape *wr_shape_of(wr_symbolic_run *run, uint32_t id) {
  const wr_instruction *definition = wr_module_definition(run->module, id);
  const wr_shape *shape = definition ? run->shapes[definition->type ? definition->type : id] : NULL;
  if (!shape) WR_REFUSE(run, "%%%u has no type that the prover knows", id);
  return shape;
}

static void make_leaf(wr_shape *shape, uint32_t width) {
  shape->width = width;
  shape->leaf_count = 1;
  shape->is_whole = true;
}

static void add_parts(wr_shape *shape, const wr_shape *part, uint64_t count) {
  uint64_t leaves = shape->leaf_count + count * part->leaf_count;
  shape->depth = WR_MAX(shape->depth, part->depth + 1);
  shape->is_whole &=
      part->is_whole && count && leaves <= WR_MOST_LEAVES && shape->depth <= WR_DEEPEST_NESTING;
  shape->leaf_count = shape->is_whole ? (uint32_t)leaves : 0;
  shape->hash = wr_hash_combine(wr_hash_combine(shape->hash, part->hash), count);
}

// A physical pointer may be named before it is declared.
static const wr_shape *part_named(wr_symbolic_run *run, uint32_t id) {
  if (!run->shapes[id] && wr_module_opcode_of(run->module, id) == SpvOpTypePointer)
    wr_declare_type(run, wr_module_definition(run->module, id));
  return wr_shape_of(run, id);
}

static void declare_sequence(wr_symbolic_run *run, wr_shape *shape, const wr_instruction *type) {
  shape->element = part_named(run, type->operands[0]);
  shape->length = wr_instruction_operand(type, 1);
  if (type->opcode == SpvOpTypeArray) {
    wr_term *length = wr_scalar_of(run, type->operands[1]).bits;
    bool is_fixed = wr_term_is_constant(length) && length->value <= INT32_MAX;
    shape->length = is_fixed ? (uint32_t)length->value : 0;
    shape->open_length = is_fixed ? NULL : length;
    shape->hash = wr_hash_combine(shape->hash, is_fixed ? 0 : length->hash);
  }
  shape->is_whole = true;
  add_parts(shape, shape->element, shape->length);
}

static void declare_struct(wr_symbolic_run *run, wr_shape *shape, const wr_instruction *type) {
  shape->length = type->operand_count;
  shape->members = WR_NEW_ARRAY(run->arena, const wr_shape *, shape->length);
  shape->is_whole = true;
  for (uint32_t i = 0; i < shape->length; i++) {
    shape->members[i] = part_named(run, type->operands[i]);
    add_parts(shape, shape->members[i], 1);
    shape->hash = wr_hash_combine(shape->hash, wr_marks_of(run, shape->id, i).hash);
  }
}

static void hash_words(wr_shape *shape, const wr_instruction *type, uint32_t first) {
  for (uint32_t i = first; i < type->operand_count; i++)
    shape->hash = wr_hash_combine(shape->hash, type->operands[i]);
}

static void declare_number(wr_shape *shape, const wr_instruction *type) {
  uint32_t width = type->operands[0];
  bool is_ieee = type->operand_count == 1 && width >= 16;
  hash_words(shape, type, 0);
  if ((type->opcode == SpvOpTypeInt || is_ieee) && width >= 8 && width <= 64 &&
      !(width & width - 1))
    make_leaf(shape, width);
}

void wr_declare_type(wr_symbolic_run *run, const wr_instruction *declaration) {
  wr_shape *shape = WR_NEW(run->arena, wr_shape);
  *shape = (wr_shape){declaration->result, declaration->opcode};
  shape->hash = wr_hash_combine(shape->opcode, wr_marks_of(run, shape->id, WR_NO_MEMBER).hash);
  switch (shape->opcode) {
  case SpvOpTypeBool: make_leaf(shape, 1); break;
  case SpvOpTypeInt:
  case SpvOpTypeFloat: declare_number(shape, declaration); break;
  case SpvOpTypeVector:
  case SpvOpTypeMatrix:
  case SpvOpTypeArray:
  case SpvOpTypeRuntimeArray: declare_sequence(run, shape, declaration); break;
  case SpvOpTypeStruct: declare_struct(run, shape, declaration); break;
  case SpvOpTypeImage:
  case SpvOpTypeSampledImage:
    shape->hash = wr_hash_combine(shape->hash, wr_shape_of(run, declaration->operands[0])->hash);
    hash_words(shape, declaration, 1);
    make_leaf(shape, 64);
    break;
  case SpvOpTypeSampler:
  case SpvOpTypeAccelerationStructureKHR:
  case SpvOpTypeRayQueryKHR: make_leaf(shape, 64); break;
  case SpvOpTypePointer:
    if (declaration->operands[0] == SpvStorageClassPhysicalStorageBuffer) make_leaf(shape, 64);
    break;
  default: break;
  }
  run->shapes[shape->id] = shape;
}

const wr_shape *wr_shape_part(wr_symbolic_run *run, const wr_shape *shape, uint32_t index,
                              uint32_t *leaf) {
  if (index >= shape->length) WR_REFUSE(run, "an index is past the end of a composite");
  if (!shape->members) {
    *leaf += index * shape->element->leaf_count;
    return shape->element;
  }
  wr_terms_charge(run->terms, index / 16);
  for (uint32_t i = 0; i < index; i++) *leaf += shape->members[i]->leaf_count;
  return shape->members[index];
}

static wr_symbolic *undefine(wr_symbolic_run *run, const wr_shape *shape, wr_symbolic *next) {
  if (shape->width) *next++ = wr_symbolic_undefined(run->terms, shape->width);
  for (uint32_t i = 0; shape->leaf_count && i < shape->length; i++)
    next = undefine(run, shape->members ? shape->members[i] : shape->element, next);
  return next;
}

void wr_require_whole(wr_symbolic_run *run, const wr_shape *shape) {
  if (shape->opcode == SpvOpTypePointer && !shape->is_whole)
    WR_REFUSE(run, "the prover does not model variable pointers");
  if (!shape->is_whole)
    WR_REFUSE(run, "the prover does not model a value of this %s", wr_opcode_name(shape->opcode));
}

wr_datum *wr_undefined_datum(wr_symbolic_run *run, const wr_shape *shape) {
  wr_require_whole(run, shape);
  wr_datum *datum = wr_datum_create(run, shape->leaf_count);
  undefine(run, shape, datum->leaves);
  return datum;
}
