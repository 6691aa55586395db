// Constructs that are a line of source each, and that no other rule arrives at.
//
// In a pattern, # is an expression of the wanted type, and $ a fresh name that letters may extend.
// After @ comes T for the type's name, or a letter for an expression of another type:
//   b i u f   a bool, int, uint or float        I F   the type's shape, of ints or floats
//   s         the type's scalar                 4 m   four of it, as a vector or a matrix
#include "mutators/hlsl/builder.h"

enum {
  BOOL = 1 << WR_HLSL_BOOL,
  UINT = 1 << WR_HLSL_UINT,
  FLOAT = 1 << WR_HLSL_FLOAT,
  INTEGERS = 1 << WR_HLSL_INT | UINT,
  NUMBERS = INTEGERS | FLOAT,
  // Bit `1 << count` for each number of components.
  ONE = 1 << 1,
  FOUR = 1 << 4,
  FEW = 1 << 2 | 1 << 3,
  ANY = ONE | FEW | FOUR,
};

#define NEEDS(name) .feature = WR_HLSL_HAS_##name

typedef struct {
  uint16_t scalars;
  uint8_t counts;
  const char *pattern;
  bool needs_buffers;
  wr_hlsl_feature feature; // One that it needs. The first in the list, FLOATS, stands for none.
} idiom;

static const idiom expressions[] = {
    {NUMBERS | BOOL, ANY, "(@i ? # : #)"},
    {NUMBERS | BOOL, ANY, "(@i, #)"},
    {NUMBERS, ANY, "(@b ? 2 : #)"},
    {NUMBERS, ANY, "(@b ? # : @s)"},
    {FLOAT, ANY, "(@b ? (@I & 7) : #)"},
    {NUMBERS, FEW, "(# - @4)"},
    {NUMBERS, FEW, "(@b ? @4 : #)"},
    {FLOAT, FOUR, "@T(@m)", NEEDS(MATRIX_CASTS)},
    {FLOAT, ANY, "(abs(#) % 2)"},
    {BOOL, ANY, "(!@I)"},
    {BOOL, ANY, "(!@F)"},
    {BOOL, ONE, "(@I && @F)"},
    {BOOL, ANY, "((@T)(# ^ #))"},
    {BOOL, ANY, "(# < #)"},
    {INTEGERS, ONE, "((@T)(@b + @b))", NEEDS(BOOL_SUMS)},
    {INTEGERS, ONE, "((@T)(@b << (@u & 15)))", NEEDS(BOOL_SUMS)},
    {INTEGERS, ONE, "(# >> (@u & 15u))"},
    {UINT, ONE, "src.Load(@u & 15)", true},
};

// Each declares $, of the type. Of 64-bit integers glslang has only variables of type uint64_t: no
// casts to it, and no literals.
static const idiom statements[] = {
    {NUMBERS | BOOL, ANY, "@T $a = #, $b = $a;\n@T $ = $a = $b = #;"},
    {NUMBERS, ANY,
     "@T $a[] = {#, #};\nint $i = 0;\n$a[$i++] += #;\n@T $ = $a[0] - $a[1] + (@T)$i;"},
    {NUMBERS, ANY, "@T $ = #;\n{\n@T $ = #;\n$ += 1;\n}"},
    {NUMBERS, ANY, "@T $ = #;\nfor (int $i = 0, $j = 3; $i < $j; $i++, $j--) $ += #;"},
    {NUMBERS, FOUR, "@T $ = #;\n$.wxzy = $;\n$.yx -= $.xy;"},
    {NUMBERS, FOUR, "@T $ = #;\n$.wz[@u % 2u] = @s;"},
    {NUMBERS, FEW, "@T $ = #;\n$ += @4;"},
    {INTEGERS, ANY, "@T $ = # & 255;\n$ %= (# & 7) + 1;"},
    {FLOAT, ANY, "@T $ = abs(#);\n$ %= 4.0;"},
    {NUMBERS, ANY,
     "struct $S { @T a; int b[2]; };\n$S $s = ($S)(@i & 7);\n@T $ = $s.a + (@T)$s.b[1];"},
    {NUMBERS, ANY,
     "struct $S { @T a, b; };\nint $i = 1;\n$S $s = ($S)$i++;\n@T $ = $s.b + (@T)$i;"},
    {NUMBERS, ANY, "int $i = 1;\n@T $ = (@T)$i++;\n$ += (@T)$i;"},
    {NUMBERS | BOOL, ANY,
     "typedef @T $A[2];\n$A $a = {#, #};\n$A $b = $a;\n$b[0] = #;\n@T $ = $a[0];"},
    {FLOAT, ONE,
     "float2x2 $m = @m;\nint $i = 1;\n$m._m01_m10 = (float2)$i++;\nfloat $ = $m[1][0] + $i;",
     NEEDS(MATRIX_SWIZZLES)},
    {FLOAT, ONE, "float $ = #;\nfloat2x2 $m = @m;\n$m += $++;\n$ += $m[1][1];",
     NEEDS(MATRIX_OPERATORS)},
    {UINT, ONE, "uint64_t $w = #;\n$w <<= 31;\n$w += #;\n$w--;\nuint $ = (uint)($w >> 16);",
     NEEDS(WIDE_VARIABLES)},
    {UINT, ONE, "uint64_t $w = #;\nuint $ = (uint)($w * # >> 32);", NEEDS(WIDE_VARIABLES)},
    {UINT, ONE, "uint64_t $w = @i;\nuint $ = ($w - #) >> (@u & 63);", NEEDS(WIDE_VARIABLES)},
    {UINT, ONE, "uint64_t $w = #;\nuint $ = uint((~$w << 20 | #) / ($w % 7 + 1));",
     NEEDS(WIDE_VARIABLES)},
    {BOOL, ONE, "uint64_t $w = @u;\nbool $ = ($w << 31) > @u;", NEEDS(WIDE_VARIABLES)},
    {BOOL, ONE, "uint64_t $w = @u;\nbool $ = $w << 32;", NEEDS(WIDE_VARIABLES)},
    {FLOAT, ONE, "uint64_t $w = @u & 15u;\nfloat $ = $w << 34;", NEEDS(WIDE_VARIABLES)},
    {INTEGERS, ONE,
     "struct $S { @T a : 3; int b : 7; uint c : 22; };\n$S $s = {#, @i, @u};\n$s.b += @i & "
     "255;\n@T $ = (@T)$s.a + (@T)$s.b * (@T)$s.c;",
     NEEDS(BIT_FIELDS)},
    {INTEGERS, ONE,
     "struct $S { @T a : 17; @T b : 16; int c : 1; };\n$S $s = ($S)0;\n$s.b = #;\n$s.c = @i;\n@T $ "
     "= ($s.a = #);\n$ ^= (@T)$s.b - (@T)$s.c;",
     NEEDS(BIT_FIELDS)},
    {UINT, ONE, "uint $a, $b;\nsrc.GetDimensions($a, $b);\nuint $ = $a * $b;", true},
};

static const wr_hlsl_type *type_of_letter(wr_arena *arena, char letter, const wr_hlsl_type *type) {
  switch (letter) {
  case 'I': return wr_hlsl_letter_type(arena, 'i', type);
  case 'F': return wr_hlsl_letter_type(arena, 'f', type);
  case 'm': return wr_hlsl_matrix_type(arena, type->scalar, 2, 2);
  default: return wr_hlsl_letter_type(arena, letter, wr_hlsl_scalar_type(type->scalar));
  }
}

// Without side effects, because a pattern may skip an operand or repeat it.
static const char *expand(wr_hlsl_builder *builder, const char *pattern, const wr_hlsl_type *type,
                          const char *name, unsigned depth) {
  const wr_hlsl_type *reserved = builder->reserved_type;
  builder->reserved_type = NULL;
  wr_text text = {.arena = builder->arena};
  for (; *pattern; pattern++) {
    if (*pattern == '#')
      wr_text_append(&text, wr_hlsl_expression(builder, type, depth));
    else if (*pattern == '$')
      wr_text_append(&text, name);
    else if (*pattern != '@')
      wr_text_append_span(&text, pattern, 1);
    else if (*++pattern == 'T')
      wr_text_append(&text, wr_hlsl_spell(builder, type));
    else
      wr_text_append(&text, wr_hlsl_expression(
                                builder, type_of_letter(builder->arena, *pattern, type), depth));
  }
  builder->reserved_type = reserved;
  return wr_text_string(&text);
}

static bool mentions_what_lacks(const wr_hlsl_builder *builder, const char *pattern) {
  WR_FOREACH(word, &builder->profile.lacks)
    if (strstr(pattern, *word)) return true;
  return false;
}

// NULL when none fits.
static const char *pick_pattern(wr_hlsl_builder *builder, const idiom *rows, size_t count,
                                const wr_hlsl_type *type) {
  if (!WR_HAS(builder, IDIOMS) || type->shape > WR_HLSL_SHAPE_VECTOR ||
      (type->shape == WR_HLSL_SHAPE_VECTOR && type->columns == 1))
    return NULL;
  wr_strings fitting = {0};
  for (const idiom *row = rows; row < rows + count; row++) {
    if (row->scalars >> type->scalar & 1 && row->counts >> type->columns & 1 &&
        (builder->has_buffers || !row->needs_buffers) &&
        (!row->feature || builder->has[row->feature]) &&
        !mentions_what_lacks(builder, row->pattern))
      WR_PUSH(builder->arena, &fitting, row->pattern);
  }
  return fitting.count ? fitting.items[WR_BELOW(builder, fitting.count)] : NULL;
}

const char *wr_hlsl_idiom(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  const char *pattern = pick_pattern(builder, expressions, WR_COUNT_OF(expressions), type);
  return pattern ? expand(builder, pattern, type, "", depth) : NULL;
}

bool wr_hlsl_emit_idiom(wr_hlsl_builder *builder, unsigned depth) {
  const wr_hlsl_type *type = wr_hlsl_pick_numeric_type(builder);
  const char *pattern = pick_pattern(builder, statements, WR_COUNT_OF(statements), type);
  if (!pattern) return false;
  const char *name = wr_hlsl_fresh_name(builder, 'v');
  WR_EMIT(builder, "%s\n", expand(builder, pattern, type, name, WR_MIN(depth, 1)));
  wr_hlsl_add_variable(builder, (wr_hlsl_term){name, type}, true, true);
  return true;
}
