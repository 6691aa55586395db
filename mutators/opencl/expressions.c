// Expressions, from a table of patterns. For a wanted type T, a pattern's placeholders are:
//
//   $x  an expression of T          $1 $2  two such, each the same wherever it stands
//   $s $u $f  of T's signed, unsigned and float twins       $a  of any integers of T's width
//   $h $l  of half T's bits, like T and unsigned            $b  of any type of T's size
//   $e  of T's component      $d  of twice T's width        $i  a uint       $c  a condition
//   $k  a constant of T       #7  that number as a T        $B  T's bits as a T
//   $T  T's name       $N  its width       $R(...)  a twin's bits as a T
#include <stdlib.h>

#include "mutators/opencl/writer.h"

enum {
  SIGNED = 1 << 0,
  UNSIGNED = 1 << 1,
  FLOAT = 1 << 2,
  INTEGER = SIGNED | UNSIGNED,
  ANY = INTEGER | FLOAT,
  // Each of these narrows a row down.
  SCALAR = 1 << 3,
  VECTOR = 1 << 4,
  NOT_THREE = 1 << 5,
  HALVES = 1 << 6, // There is a vector of twice the width.
  NOT_BYTES = 1 << 7,
  WORDS = 1 << 8,
  ALWAYS = 1 << 9, // Every part has the row.
};

// Signed arithmetic must not overflow, and C promotes a scalar ushort to int.
static const struct {
  unsigned types;
  const char *pattern;
} ROWS[] = {
    {UNSIGNED | FLOAT | ALWAYS, "$x + $x"},
    {UNSIGNED | FLOAT | ALWAYS, "$x - $x"},
    {SIGNED | ALWAYS, "$R($u - $u)"},
    {INTEGER | ALWAYS, "$x ^ $x"},
    {INTEGER, "$x & $x"},
    {INTEGER, "$x | $k"},
    {INTEGER, "~$x"},
    {UNSIGNED | FLOAT, "-$x"},
    {UNSIGNED | SCALAR, "$x * 1u * $x"},
    {UNSIGNED | VECTOR, "$x * $x"},
    {SIGNED, "$x % #11 * ($x % #11)"},
    {SIGNED, "($x >> #2) + ($x >> #1)"},
    {SIGNED, "-($x >> #1)"},
    {INTEGER, "$x << $x"},
    {INTEGER, "$x >> $x"},
    {INTEGER, "$x >> $k"},
    {INTEGER, "$x / (($x & #63) + #1)"},
    {INTEGER, "$x % (($x & #63) + #1)"},
    {INTEGER, "$x / #8"},
    {INTEGER, "$x % #7"},
    {SIGNED, "$x / (#-2 - ($x & #7))"},
    {SIGNED, "$x % (#-2 - ($x & #7))"},
    {INTEGER, "$R($x < $x)"},
    {INTEGER, "$R($x >= $k)"},
    {INTEGER, "$R($x == $x)"},
    {INTEGER, "$R(!$x)"},
    {INTEGER, "$R($x && $x)"},
    {INTEGER, "$R(($x > $x) || ($x != $x))"},
    {INTEGER, "$R(($x <= $x) != ($x < $k))"},
    {ANY, "$c ? $x : $x"},
    {ANY, "$x < $x ? $x : $x"},
    {ANY, "$x > $k ? $k : $k"},

    // What optimisers turn into operations of their own, which the back end must then spell out.
    {ANY, "$1 < $2 ? $1 : $2"},
    {ANY, "$1 > $2 ? $1 : $2"},
    {SIGNED, "($1 | #1) < #0 ? -($1 | #1) : ($1 | #1)"},
    {INTEGER, "$R($1 > $2) - $R($1 < $2)"},
    {INTEGER | SCALAR, "$1 < $2 ? -1 : $1 != $2"},
    {UNSIGNED, "$1 > $2 ? $1 - $2 : #0"},
    {UNSIGNED, "$1 > $2 ? $1 - $2 : $2 - $1"},
    {UNSIGNED, "$R($1 + $2) < $1 ? #-1 : $1 + $2"},
    {UNSIGNED, "$R($R($1 + $2) < $1)"},
    {UNSIGNED | SCALAR, "$1 && $R($1 * 1u * $2) / $1 != $2"},
    {UNSIGNED, "$x << #3 | $x >> ($B - #3)"},
    {UNSIGNED, "$1 << ($2 & ($B - #1)) | $1 >> (-$2 & ($B - #1))"},
    {UNSIGNED, "$1 >> ($2 & ($B - #1)) | $1 << (-$2 & ($B - #1))"},
    {UNSIGNED, "$R(($1 & ($1 - #1)) == #0)"},
    {UNSIGNED, "$1 & -$1"},
    {UNSIGNED | WORDS, "$1 << #24 | ($1 & #65280) << #8 | ($1 >> #8 & #65280) | $1 >> #24"},
    {UNSIGNED | SCALAR | WORDS, "(uint)((ulong)$x * $x >> 32)"},
    {SIGNED | SCALAR | WORDS, "(int)((long)$x * $x >> 32)"},
    {SIGNED | SCALAR | WORDS, "(int)((long)$1 + $2 > INT_MAX ? INT_MAX : (long)$1 + $2 < INT_MIN ? "
                              "INT_MIN : (long)$1 + $2)"},

    {ANY | SCALAR, "($T)(char)$a"},
    {INTEGER | SCALAR, "($T)$a"},
    {INTEGER | SCALAR, "($T)(bool)$a"},
    {INTEGER | SCALAR, "($T)clamp($f, 0.0f, 100.0f)"},
    {INTEGER, "convert_$T($a)"},
    {INTEGER, "convert_$T_sat($a)"},
    {INTEGER, "convert_$T_sat_rte($f)"},
    {INTEGER, "convert_$T_sat_rtn($f)"},
    {INTEGER, "convert_$T_rtp(clamp($f, 0.0f, 100.0f))"},
    {INTEGER | NOT_THREE, "as_$T($b)"},
    {ANY | VECTOR, "($T)($e)"},
    {ANY | HALVES, "$d.lo"},
    {ANY | HALVES, "$d.odd"},
    {ANY | SCALAR, "$d[$i % 2]"},
    {INTEGER | SCALAR, "$d.x + 1ul + $d.y"},
    {SIGNED | SCALAR, "any($x)"},
    {SIGNED | SCALAR, "any($d)"},
    {SIGNED | SCALAR, "all($d)"},
    {ANY | VECTOR | NOT_THREE, "shuffle($x, $u)"},
    {ANY | VECTOR | NOT_THREE, "shuffle2($x, $x, $u)"},
    {UNSIGNED | VECTOR | WORDS, "vload$N(0, src + $i % (17 - $N))"},
    {ANY, "select($x, $x, $s)"},
    {ANY, "select($x, $x, $u)"},
    {INTEGER, "bitselect($x, $x, $x)"},

    {UNSIGNED, "abs($s)"},
    {UNSIGNED, "abs($x)"},
    {UNSIGNED, "abs_diff($s, $s)"},
    {UNSIGNED, "abs_diff($x, $x)"},
    {INTEGER, "add_sat($x, $x)"},
    {INTEGER, "sub_sat($x, $x)"},
    {INTEGER, "hadd($x, $x)"},
    {INTEGER, "rhadd($x, $x)"},
    {INTEGER, "clz($x)"},
    {INTEGER, "popcount($x)"},
    {INTEGER, "rotate($x, $x)"},
    {INTEGER, "mul_hi($x, $x)"},
    {UNSIGNED, "mad_hi($x, $x, $x)"},
    {INTEGER, "mad_sat($x, $x, $x)"},
    {INTEGER | WORDS, "mul24($x % #4096, $x % #4096)"},
    {INTEGER | WORDS, "mad24($x % #4096, $x % #4096, $x % #4096)"},
    {INTEGER | NOT_BYTES, "upsample($h, $l)"},
    {ANY, "min($x, $x)"},
    {ANY, "max($x, $e)"},
    {ANY, "clamp($x, #2, #100)"},

    // These keep floats exact, so that a branch may depend on them.
    {FLOAT, "fmin($x, #64) * fmin($x, #64)"},
    {FLOAT, "$x * 0.25f"},
    {FLOAT, "fmax($x, $e)"},
    {FLOAT, "fabs($x)"},
    {FLOAT, "floor($x * 0.25f)"},
    {FLOAT, "ceil($x * 0.25f)"},
    {FLOAT, "trunc($x * 0.25f)"},
    {FLOAT, "rint($x * 0.5f)"},
    {FLOAT, "round($x * 0.5f)"},
    {FLOAT, "copysign($x, $x + 0.125f)"},
    {FLOAT, "sign($x)"},
    {FLOAT, "step($e, $x)"},
    {FLOAT, "fma($x, $k, $x)"},
    {SIGNED | WORDS, "$f <= $f"},
    {SIGNED | WORDS, "!($f > $f)"},
    {SIGNED | WORDS, "isgreater($f, $f)"},
    {SIGNED | WORDS, "isnotequal($f, $f)"},
    {SIGNED | WORDS, "isfinite($f)"},
    {SIGNED | WORDS, "signbit($f + 0.125f)"},
};

static bool suits(unsigned types, wr_cl_type type) {
  unsigned bits = wr_cl_bits(type.scalar);
  unsigned family = type.scalar == WR_CL_FLOAT       ? FLOAT
                    : wr_cl_is_unsigned(type.scalar) ? UNSIGNED
                                                     : SIGNED;
  unsigned unmet = (type.width == 1 ? VECTOR : SCALAR) | (type.width == 3 ? NOT_THREE : 0) |
                   (type.width == 3 || type.width == 16 ? HALVES : 0) |
                   (bits == 8 ? NOT_BYTES : 0) | (bits != 32 ? WORDS : 0);
  return types & family && !(types & unmet);
}

void wr_cl_choose_operations(wr_cl_writer *writer) {
  enum { ROW_PERCENT = 10 };
  for (uint32_t row = 0; row < WR_COUNT_OF(ROWS); row++) {
    if (ROWS[row].types & ALWAYS || WR_CL_CHANCE(writer, ROW_PERCENT))
      WR_PUSH(writer->arena, &writer->operations, row);
  }
}

static wr_cl_type of_same_size(wr_cl_writer *writer, wr_cl_type type) {
  wr_cl_scalar scalar = (wr_cl_scalar)WR_CL_BELOW(writer, WR_CL_FLOAT);
  unsigned width = type.width * wr_cl_bits(type.scalar) / wr_cl_bits(scalar);
  return width && width <= 16 ? (wr_cl_type){scalar, width} : type;
}

static wr_cl_type operand_type(wr_cl_writer *writer, char letter, wr_cl_type type) {
  unsigned twin = type.scalar == WR_CL_FLOAT ? WR_CL_INT : type.scalar & ~1U;
  switch (letter) {
  case 's': return (wr_cl_type){twin, type.width};
  case 'u': return (wr_cl_type){twin + 1, type.width};
  case 'f': return (wr_cl_type){WR_CL_FLOAT, type.width};
  case 'a': return (wr_cl_type){wr_cl_pick_integer(writer), type.width};
  case 'h': return (wr_cl_type){type.scalar - 2, type.width};
  case 'l': return (wr_cl_type){twin - 1, type.width};
  case 'b': return of_same_size(writer, type);
  case 'e': return (wr_cl_type){type.scalar, 1};
  case 'd': return (wr_cl_type){type.scalar, 2 * type.width};
  case 'i': return (wr_cl_type){WR_CL_UINT, 1};
  default: return type;
  }
}

// With an input in it, each goes both ways on a few random ones, and the search reaches all blocks.
static const char *condition(wr_cl_writer *writer, unsigned depth) {
  static const char *const patterns[] = {"(($x ^ src[%u]) & 1)", "(($x ^ src[%u]) & 6)",
                                         "((int)($x ^ src[%u]) < 3)", "(($x ^ src[%u]) %% 3 == 1)"};
  const char *pattern = WR_RANDOM_PICK(writer->random, patterns);
  pattern = WR_CL_TEXT(writer, pattern, WR_CL_BELOW(writer, WR_CL_SOURCE_WORDS));
  return wr_cl_fill(writer, pattern, (wr_cl_type){wr_cl_pick_integer(writer), 1}, depth);
}

static const char *placeholder(wr_cl_writer *writer, char letter, wr_cl_type type, unsigned depth) {
  switch (letter) {
  case 'T': return wr_cl_spell(writer, type);
  case 'N': return WR_CL_TEXT(writer, "%u", type.width);
  case 'R': return WR_CL_TEXT(writer, type.width > 1 ? "as_%s" : "(%s)", wr_cl_spell(writer, type));
  case 'B': return wr_cl_number(writer, type, wr_cl_bits(type.scalar));
  case 'k': return wr_cl_constant(writer, type);
  case 'c': return condition(writer, depth);
  default: return wr_cl_expression(writer, operand_type(writer, letter, type), depth);
  }
}

const char *wr_cl_fill(wr_cl_writer *writer, const char *pattern, wr_cl_type type, unsigned depth) {
  wr_text text = {.arena = writer->arena};
  const char *repeated[2] = {0};
  while (*pattern) {
    char *rest = (char *)pattern + 2;
    if (*pattern == '#') {
      wr_text_append(&text, wr_cl_number(writer, type, strtol(pattern + 1, &rest, 10)));
    } else if (*pattern != '$') {
      wr_text_append_span(&text, pattern, 1);
      rest--;
    } else if (pattern[1] == '1' || pattern[1] == '2') {
      const char **shared = &repeated[pattern[1] - '1'];
      if (!*shared) *shared = wr_cl_leaf(writer, type, 0);
      wr_text_append(&text, *shared);
    } else {
      wr_text_append(&text, placeholder(writer, pattern[1], type, depth));
    }
    pattern = rest;
  }
  return wr_text_string(&text);
}

const char *wr_cl_expression(wr_cl_writer *writer, wr_cl_type type, unsigned depth) {
  if (!depth || WR_CL_CHANCE(writer, 15)) return wr_cl_leaf(writer, type, depth);
  uint32_t row;
  do row = WR_CL_PICK(writer, writer->operations);
  while (!suits(ROWS[row].types, type));
  const char *text = wr_cl_fill(writer, ROWS[row].pattern, type, depth - 1);
  // Scalars are promoted, and a built-in function needs the exact type.
  return type.width > 1 || type.scalar == WR_CL_FLOAT
             ? WR_CL_TEXT(writer, "(%s)", text)
             : WR_CL_TEXT(writer, "((%s)(%s))", wr_cl_spell(writer, type), text);
}
