// Types, and where their parts lie in each layout.
#include "core/interpreter/program.h"

#define SIZE_LIMIT (UINT64_C(1) << 32)

static uint64_t saturate(uint64_t size) { return WR_MIN(size, SIZE_LIMIT); }
static uint64_t align(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

static void make_leaf(wr_type *type, wr_field_kind kind, uint32_t width) {
  bool is_usual = width == 8 || width == 16 || width == 32 || width == 64 || kind == WR_FIELD_BOOL;
  type->is_unsupported |= !is_usual || (kind == WR_FIELD_FLOAT && width == 8);
  type->kind = kind;
  type->width = is_usual ? width : 64;
  type->alignment = wr_leaf_size(type);
  type->size[WR_LAYOUT_CELLS] = 1;
  type->size[WR_LAYOUT_NATURAL] = type->size[WR_LAYOUT_EXPLICIT] = type->alignment;
}

static void make_float(wr_type *type, uint32_t width, uint32_t encoding) {
  if (type->instruction->operand_count > 1) {
    if (encoding == SpvFPEncodingBFloat16KHR && width == 16) type->encoding = WR_ENCODING_BFLOAT16;
    if (encoding == SpvFPEncodingFloat8E4M3EXT && width == 8) type->encoding = WR_ENCODING_E4M3;
    if (encoding == SpvFPEncodingFloat8E5M2EXT && width == 8) type->encoding = WR_ENCODING_E5M2;
    type->is_unsupported = !type->encoding;
  }
  make_leaf(type, type->encoding ? WR_FIELD_UNSIGNED : WR_FIELD_FLOAT, width);
}

static void contain(wr_type *type, const wr_type *part) {
  type->has_volatile_member |= part->has_volatile_member;
  type->depth = WR_MAX(type->depth, part->depth + 1);
  type->alignment = WR_MAX(type->alignment, part->alignment);
  type->is_unsupported |= part->is_unsupported;
}

static void make_sequence(wr_program *program, wr_type *type, uint64_t length) {
  const wr_type *element = wr_program_type(program, type->instruction->operands[0]);
  type->element = element;
  type->length = (uint32_t)WR_MIN(length, INT32_MAX);
  type->kind = element->kind;
  type->width = element->width;
  type->encoding = element->encoding;
  type->descriptor_count =
      (uint32_t)WR_MIN((uint64_t)element->descriptor_count * WR_MAX(type->length, 1), INT32_MAX);
  contain(type, element);
  memcpy(type->stride, element->size, sizeof type->stride);
  uint32_t stride = wr_program_decoration(program, type->id, SpvDecorationArrayStride, 0);
  if (stride) type->stride[WR_LAYOUT_EXPLICIT] = stride;
  for (int layout = 0; layout < WR_LAYOUT_COUNT; layout++)
    type->size[layout] = saturate(type->stride[layout] * type->length);
}

static void make_vector(wr_program *program, wr_type *type, uint32_t length) {
  make_sequence(program, type, length);
  type->opcode = SpvOpTypeVector;
  type->is_unsupported |= !length || length > WR_VECTOR_LIMIT;
  if (length == 3) type->size[WR_LAYOUT_NATURAL] = 4 * type->stride[WR_LAYOUT_NATURAL];
  type->alignment = (uint32_t)WR_MAX(WR_MIN(type->size[WR_LAYOUT_NATURAL], 128), 1);
}

static void make_cooperative_matrix(wr_program *program, wr_type *type) {
  wr_matrix_shape shape = wr_matrix_shape_of(program, type);
  uint64_t count = (uint64_t)shape.rows * shape.columns;
  make_sequence(program, type,
                WR_MAX((count + program->matrix_sharers - 1) / program->matrix_sharers, 1));
  type->is_cooperative = program->has_cooperative_matrices = true;
  type->is_unsupported |=
      !count || type->element->scalar_count != 1 ||
      wr_program_constant(program, wr_instruction_operand(type->instruction, 1)) !=
          SpvScopeSubgroup;
}

static void make_array(wr_program *program, wr_type *type, uint32_t length_id) {
  const wr_type *length_type = wr_program_type(program, length_id);
  uint64_t length = wr_program_constant(program, length_id);
  if (!length || (length_type->kind == WR_FIELD_SIGNED && length >> (length_type->width - 1))) {
    program->has_empty_array = true;
    length = 1;
  }
  make_sequence(program, type, length);
}

static uint32_t member_decoration(const wr_program *program, const wr_type *type, uint32_t index,
                                  uint32_t decoration, uint32_t otherwise) {
  return wr_decorations_value(&program->decorations, type->id, index, decoration, otherwise);
}

// Returns the member's size in the explicit layout, to which a matrix's stride may add.
static uint64_t lay_out_matrix(wr_program *program, wr_type *type, uint32_t index) {
  wr_member *member = &type->members[index];
  const wr_type *matrix = wr_type_innermost(member->type);
  uint64_t size = member->type->size[WR_LAYOUT_EXPLICIT];
  if (matrix->opcode != SpvOpTypeMatrix) return size;
  uint32_t stride = member_decoration(program, type, index, SpvDecorationMatrixStride, 0);
  bool row_major =
      wr_decorations_has(&program->decorations, type->id, index, SpvDecorationRowMajor);
  if (stride % 2 || stride >= WR_MATRIX_LIMIT)
    wr_program_refuse(program, "a matrix stride of %u bytes", stride);
  if (!stride) return size;
  member->matrix = stride | row_major;
  if (matrix != member->type) return size;
  return (uint64_t)stride * (row_major ? matrix->element->length : matrix->length);
}

static void add_member(wr_program *program, wr_type *type, uint32_t index, bool is_packed) {
  wr_member *member = &type->members[index];
  member->type = wr_program_type(program, type->instruction->operands[index]);
  member->is_volatile =
      wr_decorations_has(&program->decorations, type->id, index, SpvDecorationVolatile);
  contain(type, member->type);
  type->has_volatile_member |= member->is_volatile;
  uint64_t natural = align(type->size[WR_LAYOUT_NATURAL], is_packed ? 1 : member->type->alignment);
  member->offset[WR_LAYOUT_CELLS] = type->size[WR_LAYOUT_CELLS];
  member->offset[WR_LAYOUT_NATURAL] = natural;
  member->offset[WR_LAYOUT_EXPLICIT] =
      member_decoration(program, type, index, SpvDecorationOffset, (uint32_t)natural);
  for (int layout = 0; layout < WR_LAYOUT_COUNT; layout++) {
    uint64_t size = layout == WR_LAYOUT_EXPLICIT ? lay_out_matrix(program, type, index)
                                                 : member->type->size[layout];
    type->size[layout] = WR_MAX(type->size[layout], saturate(member->offset[layout] + size));
  }
}

static void make_struct(wr_program *program, wr_type *type) {
  bool is_packed = wr_program_decorates(program, type->id, SpvDecorationCPacked);
  type->length = type->instruction->operand_count;
  type->members = WR_NEW_ARRAY(program->arena, wr_member, type->length);
  for (uint32_t i = 0; i < type->length; i++) add_member(program, type, i, is_packed);
  if (is_packed) type->alignment = 1;
  type->size[WR_LAYOUT_NATURAL] = saturate(align(type->size[WR_LAYOUT_NATURAL], type->alignment));
  type->descriptor_count = wr_program_decorates(program, type->id, SpvDecorationBlock) ||
                           wr_program_decorates(program, type->id, SpvDecorationBufferBlock);
}

static wr_layout layout_of(const wr_program *program, uint32_t storage_class) {
  switch (storage_class) {
  case SpvStorageClassUniform:
  case SpvStorageClassStorageBuffer:
  case SpvStorageClassPushConstant:
  case SpvStorageClassPhysicalStorageBuffer:
  case SpvStorageClassShaderRecordBufferKHR:
  case SpvStorageClassImage: return WR_LAYOUT_EXPLICIT;
  case SpvStorageClassWorkgroup:
    return program->has_explicit_workgroups ? WR_LAYOUT_EXPLICIT : WR_LAYOUT_NATURAL;
  case SpvStorageClassInput: return WR_LAYOUT_CELLS;
  default: return program->is_kernel ? WR_LAYOUT_NATURAL : WR_LAYOUT_CELLS;
  }
}

static void make_pointer(wr_program *program, wr_type *type, uint32_t storage_class,
                         const wr_type *pointee) {
  make_leaf(type, WR_FIELD_ADDRESS, 64);
  type->opcode = SpvOpTypePointer;
  type->storage_class = storage_class;
  type->layout = layout_of(program, storage_class);
  type->element = pointee;
  memcpy(type->stride, pointee->size, sizeof type->stride);
  uint32_t stride = wr_program_decoration(program, type->id, SpvDecorationArrayStride, 0);
  if (stride) type->stride[WR_LAYOUT_EXPLICIT] = stride;
}

static void make_type(wr_program *program, wr_type *type, uint32_t first, uint32_t second) {
  switch (type->opcode) {
  case SpvOpTypeVoid:
  case SpvOpTypeFunction: break;
  case SpvOpTypeBool: make_leaf(type, WR_FIELD_BOOL, 1); break;
  case SpvOpTypeInt: make_leaf(type, second ? WR_FIELD_SIGNED : WR_FIELD_UNSIGNED, first); break;
  case SpvOpTypeFloat: make_float(type, first, second); break;
  case SpvOpTypeVectorIdEXT:
    make_vector(program, type, (uint32_t)wr_program_constant(program, second));
    break;
  case SpvOpTypeCooperativeMatrixKHR:
  case SpvOpTypeCooperativeMatrixNV: make_cooperative_matrix(program, type); break;
  case SpvOpTypeUntypedPointerKHR:
    make_pointer(program, type, first, &program->no_type);
    type->is_untyped = true;
    break;
  case SpvOpTypeVector: make_vector(program, type, second); break;
  case SpvOpTypeMatrix:
    make_sequence(program, type, second);
    type->is_unsupported |= second > 4 || type->element->length > 4;
    break;
  case SpvOpTypeArray: make_array(program, type, second); break;
  case SpvOpTypeRuntimeArray: make_sequence(program, type, 0); break;
  case SpvOpTypeStruct: make_struct(program, type); break;
  case SpvOpTypePointer:
    make_pointer(program, type, first, wr_program_type(program, second));
    break;
  case SpvOpTypeForwardPointer: make_pointer(program, type, second, &program->no_type); break;
  case SpvOpTypeImage:
  case SpvOpTypeSampledImage:
    type->element = wr_program_type(program, first);
    make_leaf(type, WR_FIELD_ADDRESS, 64);
    break;
  case SpvOpTypeSampler:
  case SpvOpTypeAccelerationStructureKHR: make_leaf(type, WR_FIELD_ADDRESS, 64); break;
  case SpvOpTypeRayQueryKHR: make_leaf(type, WR_FIELD_UNSIGNED, 64); break;
  default: make_leaf(type, WR_FIELD_UNSIGNED, 0); break;
  }
}

void wr_decode_type(wr_program *program, const wr_instruction *instruction) {
  uint32_t first = wr_instruction_operand(instruction, 0);
  uint32_t id = instruction->opcode == SpvOpTypeForwardPointer ? first : instruction->result;
  wr_id *entry = wr_program_id(program, id);
  // Structs already refer to a pointer that was declared ahead.
  wr_type *type = entry->type ? (wr_type *)entry->type : WR_NEW(program->arena, wr_type);
  *type = (wr_type){.instruction = instruction,
                    .opcode = instruction->opcode,
                    .id = id,
                    .width = 64,
                    .element = &program->no_type,
                    .alignment = 1};
  make_type(program, type, first, wr_instruction_operand(instruction, 1));
  type->scalar_count =
      (uint32_t)WR_MIN(type->size[WR_LAYOUT_CELLS], WR_INTERPRETER_SCALAR_LIMIT + 1);
  if (type->depth > WR_INTERPRETER_NESTING_LIMIT)
    wr_program_refuse(program, "types nest more than %d deep", WR_INTERPRETER_NESTING_LIMIT);
  if (entry != program->ids) entry->type = type;
}

const wr_type *wr_type_pointing_to(wr_program *program, const wr_type *pointer,
                                   const wr_type *pointee) {
  if (!pointer->is_untyped) return pointer;
  wr_type *typed = wr_arena_copy(program->arena, pointer, sizeof *pointer);
  make_pointer(program, typed, pointer->storage_class, pointee);
  typed->is_untyped = false;
  return typed;
}

static bool is_array(const wr_type *type) {
  return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
}

const wr_type *wr_type_innermost(const wr_type *type) {
  while (is_array(type)) type = type->element;
  return type;
}

const wr_member *wr_type_runtime_member(const wr_type *type) {
  for (uint32_t i = 0; type->members && i < type->length; i++)
    if (type->members[i].type->opcode == SpvOpTypeRuntimeArray) return &type->members[i];
  return NULL;
}

uint64_t wr_type_step(const wr_type *type, wr_layout layout, uint32_t *matrix) {
  if (!*matrix || is_array(type)) return type->stride[layout];
  uint32_t stride = *matrix & ~1U;
  bool is_row_major = *matrix & 1;
  if (type->opcode == SpvOpTypeMatrix && is_row_major) return type->width / 8;
  *matrix = 0;
  return stride;
}

void wr_type_walk(wr_walk *walk, const wr_type *type, uint64_t offset, uint32_t matrix) {
  if (!type->scalar_count) return;
  if (type->members) {
    for (const wr_member *member = type->members; member < type->members + type->length; member++)
      wr_type_walk(walk, member->type, offset + member->offset[walk->layout],
                   walk->layout == WR_LAYOUT_EXPLICIT ? member->matrix : 0);
  } else if (type->length) {
    uint64_t stride = wr_type_step(type, walk->layout, &matrix);
    for (uint32_t i = 0; i < type->length; i++)
      wr_type_walk(walk, type->element, offset + i * stride, matrix);
  } else {
    walk->visit(walk, type, offset);
  }
}

typedef struct {
  wr_walk walk;
  const wr_type **leaves;
} leaf_walk;

static void note_leaf(wr_walk *walk, const wr_type *leaf, uint64_t cell) {
  ((leaf_walk *)walk)->leaves[cell] = leaf;
}

const wr_type *const *wr_type_leaves(const wr_program *program, const wr_type *type) {
  if (!type->leaves) {
    leaf_walk walk = {{WR_LAYOUT_CELLS, note_leaf},
                      WR_NEW_ARRAY(program->arena, const wr_type *, type->scalar_count)};
    wr_type_walk(&walk.walk, type, 0, 0);
    ((wr_type *)type)->leaves = walk.leaves;
  }
  return type->leaves;
}

void wr_type_undefine(const wr_program *program, const wr_type *type, wr_scalar *value) {
  const wr_type *const *leaves = wr_type_leaves(program, type);
  for (uint32_t i = 0; i < type->scalar_count; i++)
    value[i] = wr_program_uninitialized(program, leaves[i]->width);
}
