#include "core/hlsl/types.h"

#include "core/base/text.h"

#define SCALAR(name) [name] = {WR_HLSL_SHAPE_SCALAR, name, 1, 1, 1}
static const wr_hlsl_type scalar_types[] = {
    SCALAR(WR_HLSL_BOOL),  SCALAR(WR_HLSL_INT16), SCALAR(WR_HLSL_UINT16), SCALAR(WR_HLSL_INT),
    SCALAR(WR_HLSL_UINT),  SCALAR(WR_HLSL_INT64), SCALAR(WR_HLSL_UINT64), SCALAR(WR_HLSL_HALF),
    SCALAR(WR_HLSL_FLOAT), SCALAR(WR_HLSL_DOUBLE)};

// A scalar's first row has its usual name.
static const struct {
  const char *name;
  wr_hlsl_scalar scalar;
} scalar_names[] = {
    {"bool", WR_HLSL_BOOL},       {"int", WR_HLSL_INT},          {"uint", WR_HLSL_UINT},
    {"float", WR_HLSL_FLOAT},     {"double", WR_HLSL_DOUBLE},    {"half", WR_HLSL_HALF},
    {"min16int", WR_HLSL_INT16},  {"min16uint", WR_HLSL_UINT16}, {"int64_t", WR_HLSL_INT64},
    {"uint64_t", WR_HLSL_UINT64}, {"dword", WR_HLSL_UINT},       {"int32_t", WR_HLSL_INT},
    {"uint32_t", WR_HLSL_UINT},   {"int16_t", WR_HLSL_INT16},    {"uint16_t", WR_HLSL_UINT16},
    {"float16_t", WR_HLSL_HALF},  {"float32_t", WR_HLSL_FLOAT},  {"float64_t", WR_HLSL_DOUBLE},
    {"min16float", WR_HLSL_HALF}, {"min10float", WR_HLSL_HALF},  {"min12int", WR_HLSL_INT16},
};

static const wr_hlsl_resource_kind resource_kinds[] = {
    {"ConstantBuffer", WR_HLSL_CONSTANT_BUFFER},
    {"StructuredBuffer", WR_HLSL_STRUCTURED_BUFFER, 1},
    {"RWStructuredBuffer", WR_HLSL_STRUCTURED_BUFFER, 1, true},
    {"ByteAddressBuffer", WR_HLSL_BYTE_BUFFER},
    {"RWByteAddressBuffer", WR_HLSL_BYTE_BUFFER, 0, true},
    {"Buffer", WR_HLSL_TYPED_BUFFER, 1},
    {"RWBuffer", WR_HLSL_TYPED_BUFFER, 1, true},
    {"Texture1D", WR_HLSL_TEXTURE, 1},
    {"Texture1DArray", WR_HLSL_TEXTURE, 2},
    {"Texture2D", WR_HLSL_TEXTURE, 2},
    {"Texture2DArray", WR_HLSL_TEXTURE, 3},
    {"Texture3D", WR_HLSL_TEXTURE, 3},
    {"RWTexture1D", WR_HLSL_TEXTURE, 1, true},
    {"RWTexture1DArray", WR_HLSL_TEXTURE, 2, true},
    {"RWTexture2D", WR_HLSL_TEXTURE, 2, true},
    {"RWTexture2DArray", WR_HLSL_TEXTURE, 3, true},
    {"RWTexture3D", WR_HLSL_TEXTURE, 3, true},
    {"TextureCube", WR_HLSL_OTHER_RESOURCE},
    {"TextureCubeArray", WR_HLSL_OTHER_RESOURCE},
    {"Texture2DMS", WR_HLSL_OTHER_RESOURCE},
    {"Texture2DMSArray", WR_HLSL_OTHER_RESOURCE},
    {"TextureBuffer", WR_HLSL_OTHER_RESOURCE},
    {"SamplerState", WR_HLSL_OTHER_RESOURCE},
    {"SamplerComparisonState", WR_HLSL_OTHER_RESOURCE},
    {"SubpassInput", WR_HLSL_OTHER_RESOURCE},
    {"AppendStructuredBuffer", WR_HLSL_OTHER_RESOURCE},
    {"ConsumeStructuredBuffer", WR_HLSL_OTHER_RESOURCE},
};

unsigned wr_hlsl_scalar_width(wr_hlsl_scalar scalar) {
  static const uint8_t widths[] = {1, 16, 16, 32, 32, 64, 64, 16, 32, 64, 64};
  return widths[scalar];
}

char wr_hlsl_register_class(const wr_hlsl_resource_kind *kind) {
  if (kind->is_writable) return 'u';
  if (kind->class == WR_HLSL_CONSTANT_BUFFER) return 'b';
  return wr_string_starts_with(kind->name, "Sampler") ? 's' : 't';
}

static bool is_dimension(char digit) { return digit >= '1' && digit <= '4'; }

static bool numeric_from_suffix(wr_hlsl_scalar scalar, const char *suffix, wr_hlsl_type *type) {
  *type = scalar_types[scalar];
  if (!*suffix) return true;
  if (!is_dimension(suffix[0])) return false;
  type->shape = WR_HLSL_SHAPE_VECTOR;
  type->slot_count = type->columns = (uint32_t)(suffix[0] - '0');
  if (!suffix[1]) return true;
  if (suffix[1] != 'x' || !is_dimension(suffix[2]) || suffix[3]) return false;
  type->shape = WR_HLSL_SHAPE_MATRIX;
  type->rows = type->columns;
  type->columns = (uint32_t)(suffix[2] - '0');
  type->slot_count = type->rows * type->columns;
  return true;
}

bool wr_hlsl_type_from_name(const char *name, wr_hlsl_type *type) {
  static const wr_hlsl_type float4 = {WR_HLSL_SHAPE_VECTOR, WR_HLSL_FLOAT, 1, 4, 4};
  for (size_t i = 0; i < WR_COUNT_OF(scalar_names); i++)
    if (*name == *scalar_names[i].name && wr_string_starts_with(name, scalar_names[i].name) &&
        numeric_from_suffix(scalar_names[i].scalar, name + strlen(scalar_names[i].name), type))
      return true;
  for (size_t i = 0; i < WR_COUNT_OF(resource_kinds); i++) {
    if (*name != *resource_kinds[i].name || strcmp(name, resource_kinds[i].name)) continue;
    *type = (wr_hlsl_type){WR_HLSL_SHAPE_RESOURCE, WR_HLSL_HANDLE, .slot_count = 1,
                           .element = &float4, .resource = &resource_kinds[i]};
    return true;
  }
  if (!strcmp(name, "vector")) return numeric_from_suffix(WR_HLSL_FLOAT, "4", type);
  if (!strcmp(name, "matrix")) return numeric_from_suffix(WR_HLSL_FLOAT, "4x4", type);
  *type = *wr_hlsl_void_type();
  return !strcmp(name, "void");
}

const wr_hlsl_type *wr_hlsl_void_type(void) {
  static const wr_hlsl_type nothing = {WR_HLSL_SHAPE_VOID};
  return &nothing;
}

const wr_hlsl_type *wr_hlsl_scalar_type(wr_hlsl_scalar scalar) { return &scalar_types[scalar]; }

static const wr_hlsl_type *keep(wr_arena *arena, wr_hlsl_type type) {
  return wr_arena_copy(arena, &type, sizeof type);
}

const wr_hlsl_type *wr_hlsl_vector_type(wr_arena *arena, wr_hlsl_scalar scalar, uint32_t count) {
  if (count == 1) return &scalar_types[scalar];
  return keep(arena, (wr_hlsl_type){WR_HLSL_SHAPE_VECTOR, scalar, 1, count, count});
}

const wr_hlsl_type *wr_hlsl_matrix_type(wr_arena *arena, wr_hlsl_scalar scalar, uint32_t rows,
                                        uint32_t columns) {
  return keep(arena, (wr_hlsl_type){WR_HLSL_SHAPE_MATRIX, scalar, rows, columns, rows * columns});
}

const wr_hlsl_type *wr_hlsl_type_with_scalar(wr_arena *arena, const wr_hlsl_type *type,
                                             wr_hlsl_scalar scalar) {
  if (type->scalar == scalar) return type;
  return keep(arena,
              (wr_hlsl_type){type->shape, scalar, type->rows, type->columns, type->slot_count});
}

const wr_hlsl_type *wr_hlsl_array_type(wr_arena *arena, const wr_hlsl_type *element,
                                       int64_t length) {
  if (length < 1 || !element->slot_count || length > WR_HLSL_SLOT_LIMIT / element->slot_count ||
      element->depth == WR_HLSL_TYPE_DEPTH_LIMIT)
    return NULL;
  return keep(arena, (wr_hlsl_type){WR_HLSL_SHAPE_ARRAY, .length = (uint32_t)length,
                                    .slot_count = (uint32_t)length * element->slot_count,
                                    .depth = element->depth + 1, .element = element});
}

const wr_hlsl_type *wr_hlsl_struct_type(wr_arena *arena, const char *name, wr_hlsl_nodes members) {
  wr_hlsl_type type = {WR_HLSL_SHAPE_STRUCT, .name = name, .members = members};
  WR_FOREACH(member, &members) {
    (*member)->slot = type.slot_count;
    type.slot_count += (*member)->type->slot_count;
    type.depth = WR_MAX(type.depth, (*member)->type->depth + 1);
    if (type.slot_count > WR_HLSL_SLOT_LIMIT || type.depth > WR_HLSL_TYPE_DEPTH_LIMIT) return NULL;
  }
  return type.slot_count ? keep(arena, type) : NULL;
}

const wr_hlsl_type *wr_hlsl_type_without_arrays(const wr_hlsl_type *type) {
  while (type->shape == WR_HLSL_SHAPE_ARRAY) type = type->element;
  return type;
}

// The innermost member that holds the slot, or NULL outside any struct.
static const wr_hlsl_node *member_at(const wr_hlsl_type *type, uint32_t slot) {
  type = wr_hlsl_type_without_arrays(type);
  if (type->shape != WR_HLSL_SHAPE_STRUCT) return NULL;
  slot %= type->slot_count;
  wr_hlsl_node *const *member = type->members.items;
  for (size_t count = type->members.count; count > 1; count -= count / 2)
    if (member[count / 2]->slot <= slot) member += count / 2;
  const wr_hlsl_node *inner = member_at((*member)->type, slot - (*member)->slot);
  return inner ? inner : *member;
}

wr_hlsl_scalar wr_hlsl_type_scalar_at(const wr_hlsl_type *type, uint32_t slot) {
  const wr_hlsl_node *member = member_at(type, slot);
  return wr_hlsl_type_without_arrays(member ? member->type : type)->scalar;
}

unsigned wr_hlsl_type_bit_width_at(const wr_hlsl_type *type, uint32_t slot) {
  const wr_hlsl_node *member = member_at(type, slot);
  return member ? member->bit_width : 0;
}

bool wr_hlsl_type_has_bit_field(const wr_hlsl_type *type) {
  WR_FOREACH(member, &wr_hlsl_type_without_arrays(type)->members)
    if ((*member)->bit_width || wr_hlsl_type_has_bit_field((*member)->type)) return true;
  return false;
}

bool wr_hlsl_type_has_resource(const wr_hlsl_type *type) {
  type = wr_hlsl_type_without_arrays(type);
  WR_FOREACH(member, &type->members)
    if (wr_hlsl_type_has_resource((*member)->type)) return true;
  return type->shape == WR_HLSL_SHAPE_RESOURCE;
}

bool wr_hlsl_types_equal(const wr_hlsl_type *first, const wr_hlsl_type *second) {
  if (first == second) return true;
  return first->shape == second->shape && first->scalar == second->scalar &&
         first->rows == second->rows && first->slot_count == second->slot_count &&
         first->resource == second->resource && first->members.items == second->members.items &&
         (!first->element || wr_hlsl_types_equal(first->element, second->element));
}

static bool numeric_converts(const wr_hlsl_type *from, const wr_hlsl_type *to) {
  if (from->slot_count == 1 || to->slot_count == 1) return true;
  if (from->shape == to->shape) return from->rows >= to->rows && from->columns >= to->columns;
  return from->slot_count == to->slot_count;
}

bool wr_hlsl_type_converts(const wr_hlsl_type *from, const wr_hlsl_type *to, bool is_cast) {
  if (!from->slot_count || !to->slot_count) return false;
  if (wr_hlsl_type_is_numeric(from) && wr_hlsl_type_is_numeric(to))
    return numeric_converts(from, to);
  if (wr_hlsl_types_equal(from, to)) return true;
  return is_cast && !wr_hlsl_type_has_resource(from) && !wr_hlsl_type_has_resource(to) &&
         (from->shape == WR_HLSL_SHAPE_SCALAR || from->slot_count >= to->slot_count);
}

const wr_hlsl_type *wr_hlsl_common_shape(wr_arena *arena, const wr_hlsl_type *first,
                                         const wr_hlsl_type *second) {
  if (!wr_hlsl_type_is_numeric(first) || !wr_hlsl_type_is_numeric(second)) return NULL;
  if (second->slot_count == 1) return first;
  if (first->slot_count == 1) return wr_hlsl_type_with_scalar(arena, second, first->scalar);
  if (first->shape != second->shape) return NULL;
  uint32_t rows = WR_MIN(first->rows, second->rows);
  uint32_t columns = WR_MIN(first->columns, second->columns);
  return keep(arena, (wr_hlsl_type){first->shape, first->scalar, rows, columns, rows * columns});
}

static const char *scalar_name(wr_hlsl_scalar scalar) {
  size_t row = 0;
  while (scalar_names[row].scalar != scalar) row++;
  return scalar_names[row].name;
}

const char *wr_hlsl_type_name(wr_arena *arena, const wr_hlsl_type *type) {
  switch (type->shape) {
  case WR_HLSL_SHAPE_VOID: return "void";
  case WR_HLSL_SHAPE_SCALAR: return scalar_name(type->scalar);
  case WR_HLSL_SHAPE_VECTOR:
    return wr_arena_format(arena, "%s%u", scalar_name(type->scalar), type->columns);
  case WR_HLSL_SHAPE_MATRIX:
    return wr_arena_format(arena, "%s%ux%u", scalar_name(type->scalar), type->rows, type->columns);
  case WR_HLSL_SHAPE_STRUCT: return type->name;
  case WR_HLSL_SHAPE_RESOURCE: return type->resource->name;
  default: break;
  }
  const char *name = wr_hlsl_type_name(arena, wr_hlsl_type_without_arrays(type));
  for (; type->shape == WR_HLSL_SHAPE_ARRAY; type = type->element)
    name = wr_arena_format(arena, "%s[%u]", name, type->length);
  return name;
}

static uint32_t matrix_swizzle(const wr_hlsl_type *type, const char *text, uint32_t slots[4]) {
  uint32_t count = 0;
  for (; *text; text += 2) {
    if (count == 4 || *text++ != '_') return 0;
    char origin = *text == 'm' ? '0' : '1';
    text += *text == 'm';
    uint32_t row = (uint32_t)(text[0] - origin);
    if (row >= type->rows || (uint32_t)(text[1] - origin) >= type->columns) return 0;
    slots[count++] = row * type->columns + (uint32_t)(text[1] - origin);
  }
  return count;
}

uint32_t wr_hlsl_swizzle(const wr_hlsl_type *type, const char *text, uint32_t slots[4]) {
  if (type->shape == WR_HLSL_SHAPE_MATRIX) return matrix_swizzle(type, text, slots);
  const char *letters = strchr("xyzw", *text) ? "xyzw" : "rgba";
  uint32_t count = 0;
  for (; *text; text++) {
    const char *letter = strchr(letters, *text);
    if (count == 4 || !letter || (uint32_t)(letter - letters) >= type->columns) return 0;
    slots[count++] = (uint32_t)(letter - letters);
  }
  return count;
}
