#include "core/hlsl/dialects.h"

#include "core/base/text.h"

static const struct {
  const char *qualifiers, *attributes;
} words[] = {
    [WR_DIALECT_HLSL] =
        {"const static uniform extern volatile shared groupshared precise inline export typedef "
         "unsigned in out inout row_major column_major snorm unorm linear centroid nointerpolation "
         "noperspective sample globallycoherent point line triangle lineadj triangleadj indices "
         "vertices primitives payload",
         ""},
    [WR_DIALECT_GLSL] =
        {"const in out inout uniform buffer shared attribute varying centroid sample patch flat "
         "smooth noperspective invariant precise precision highp mediump lowp coherent volatile "
         "restrict readonly writeonly devicecoherent queuefamilycoherent workgroupcoherent "
         "subgroupcoherent shadercallcoherent nonprivate nonuniformEXT rayPayloadEXT "
         "rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT rayPayloadNV "
         "rayPayloadInNV hitAttributeNV perprimitiveEXT perprimitiveNV perviewNV taskNV "
         "pervertexEXT taskPayloadSharedEXT",
         "layout"},
    [WR_DIALECT_OPENCL] = {"const static extern volatile inline typedef restrict __restrict kernel "
                           "__kernel global __global local __local constant __constant private "
                           "__private generic __generic read_only __read_only write_only "
                           "__write_only read_write __read_write",
                           "__attribute__"},
};

// A scalar's first row has its usual name. Bytes count as 16 bits, which is near enough for a
// guess.
static const struct {
  wr_hlsl_scalar scalar;
  const char *glsl, *glsl_prefix, *opencl;
} scalars[] = {
    {WR_HLSL_BOOL, "bool", "b", "bool"},          {WR_HLSL_INT, "int", "i", "int"},
    {WR_HLSL_UINT, "uint", "u", "uint"},          {WR_HLSL_FLOAT, "float", "", "float"},
    {WR_HLSL_DOUBLE, "double", "d", "double"},    {WR_HLSL_HALF, "float16_t", "f16", "half"},
    {WR_HLSL_INT16, "int16_t", "i16", "short"},   {WR_HLSL_UINT16, "uint16_t", "u16", "ushort"},
    {WR_HLSL_INT64, "int64_t", "i64", "long"},    {WR_HLSL_UINT64, "uint64_t", "u64", "ulong"},
    {WR_HLSL_INT16, "int8_t", "i8", "char"},      {WR_HLSL_UINT16, "uint8_t", "u8", "uchar"},
    {WR_HLSL_INT, "int32_t", "i32", "signed"},    {WR_HLSL_UINT, "uint32_t", "u32", "unsigned"},
    {WR_HLSL_FLOAT, "float32_t", "f32", "float"}, {WR_HLSL_UINT64, "uint64_t", "u64", "size_t"},
};

bool wr_dialect_is_qualifier(wr_dialect dialect, const char *word) {
  return wr_hlsl_word_in(word, words[dialect].qualifiers);
}

bool wr_dialect_is_attribute(wr_dialect dialect, const char *word) {
  return wr_hlsl_word_in(word, words[dialect].attributes);
}

static wr_hlsl_type numeric(wr_hlsl_scalar scalar, uint32_t rows, uint32_t columns) {
  wr_hlsl_shape shape = rows > 1      ? WR_HLSL_SHAPE_MATRIX
                        : columns > 1 ? WR_HLSL_SHAPE_VECTOR
                                      : WR_HLSL_SHAPE_SCALAR;
  return (wr_hlsl_type){shape, scalar, rows, columns, rows * columns};
}

static bool read_glsl(size_t row, const char *name, wr_hlsl_type *type) {
  wr_hlsl_scalar scalar = scalars[row].scalar;
  *type = numeric(scalar, 1, 1);
  if (!strcmp(name, scalars[row].glsl)) return true;
  if (!wr_string_starts_with(name, scalars[row].glsl_prefix)) return false;
  name += strlen(scalars[row].glsl_prefix);
  bool is_vector = wr_string_starts_with(name, "vec");
  if (!is_vector && !wr_string_starts_with(name, "mat")) return false;
  const char *size = name + strlen("vec");
  if (!wr_hlsl_word_in(size, is_vector ? "2 3 4" : "2 3 4 2x2 2x3 2x4 3x2 3x3 3x4 4x2 4x3 4x4"))
    return false;
  *type = numeric(scalar, is_vector ? 1 : (uint32_t)(size[0] - '0'),
                  (uint32_t)(size[strlen(size) - 1] - '0'));
  return true;
}

static bool read_opencl(size_t row, const char *name, wr_hlsl_type *type) {
  if (!wr_string_starts_with(name, scalars[row].opencl)) return false;
  const char *size = name + strlen(scalars[row].opencl);
  uint64_t count = 1;
  if (*size && !(wr_hlsl_word_in(size, "2 3 4 8 16") && wr_string_to_number(size, &count)))
    return false;
  *type = numeric(scalars[row].scalar, 1, (uint32_t)count);
  return true;
}

bool wr_dialect_type_from_name(wr_dialect dialect, const char *name, wr_hlsl_type *type) {
  if (dialect == WR_DIALECT_HLSL) return wr_hlsl_type_from_name(name, type);
  for (size_t row = 0; row < WR_COUNT_OF(scalars); row++) {
    if ((dialect == WR_DIALECT_GLSL ? read_glsl : read_opencl)(row, name, type)) return true;
  }
  *type = *wr_hlsl_void_type();
  return !strcmp(name, "void");
}

const char *wr_dialect_type_name(wr_arena *arena, wr_dialect dialect, const wr_hlsl_type *type) {
  if (dialect == WR_DIALECT_HLSL || !wr_hlsl_type_is_numeric(type))
    return wr_hlsl_type_name(arena, type);
  size_t row = 0;
  while (scalars[row].scalar != type->scalar) row++;
  bool is_glsl = dialect == WR_DIALECT_GLSL;
  if (type->slot_count == 1) return is_glsl ? scalars[row].glsl : scalars[row].opencl;
  if (!is_glsl) return wr_arena_format(arena, "%s%u", scalars[row].opencl, type->columns);
  const char *prefix = scalars[row].glsl_prefix;
  if (type->rows == 1) return wr_arena_format(arena, "%svec%u", prefix, type->columns);
  return type->rows == type->columns
             ? wr_arena_format(arena, "%smat%u", prefix, type->rows)
             : wr_arena_format(arena, "%smat%ux%u", prefix, type->rows, type->columns);
}
