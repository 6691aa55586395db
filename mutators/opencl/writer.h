// Writes well-typed OpenCL C. Expressions have no side effects, so their order never matters.
//
// Each part of a kernel has a few types, operations and kinds of statement only, so that one which
// the compiler always gets wrong is absent from most parts and hides nothing.
#pragma once

#include "core/base/random.h"
#include "core/base/text.h"

// Each unsigned type follows its signed twin.
typedef enum {
  WR_CL_CHAR,
  WR_CL_UCHAR,
  WR_CL_SHORT,
  WR_CL_USHORT,
  WR_CL_INT,
  WR_CL_UINT,
  WR_CL_LONG,
  WR_CL_ULONG,
  WR_CL_FLOAT,
} wr_cl_scalar;

enum { WR_CL_SOURCE_WORDS = 16 }; // In `src`, which every function takes.

typedef struct {
  wr_cl_scalar scalar;
  unsigned width; // 1 for a scalar.
} wr_cl_type;

// A scalar or vector that can be named, or an array of them.
typedef struct {
  const char *text;
  wr_cl_type type;
  unsigned length; // 0 unless it is an array.
  bool is_writable, is_volatile;
} wr_cl_place;
typedef WR_VECTOR(wr_cl_place) wr_cl_places;

// A struct or a union.
typedef struct {
  const char *name;
  wr_cl_places members;
  bool is_union;
} wr_cl_record;

// `result name(src, value, record, target *)`. The record is there if `record` is.
typedef struct {
  const char *name;
  wr_cl_type result, value, target;
  const wr_cl_record *record;
} wr_cl_function;

typedef struct {
  wr_arena *arena;
  wr_random *random;
  wr_text code;
  unsigned name_count, word_count, real_count; // The last two are used of `words` and `reals`.

  WR_VECTOR(wr_cl_scalar) scalars;
  wr_words widths, operations, statements; // The last two are rows of their tables.
  wr_cl_places places;
  WR_VECTOR(wr_cl_record *) records;
  WR_VECTOR(wr_cl_function) functions;
  bool has_results, in_loop; // The first is whether `words` and `reals` are in scope.
} wr_cl_writer;

#define WR_CL_CHANCE(writer, percent) wr_random_percent((writer)->random, percent)
#define WR_CL_BELOW(writer, limit) wr_random_below((writer)->random, limit)
#define WR_CL_PICK(writer, vector) ((vector).items[WR_CL_BELOW(writer, (vector).count)])
#define WR_CL_TEXT(writer, ...) wr_arena_format((writer)->arena, __VA_ARGS__)
#define WR_CL_EMIT(writer, ...) wr_text_format(&(writer)->code, __VA_ARGS__)

static inline unsigned wr_cl_bits(wr_cl_scalar scalar) {
  return scalar == WR_CL_FLOAT ? 32 : 8U << (scalar / 2);
}
static inline bool wr_cl_is_unsigned(wr_cl_scalar scalar) { return scalar % 2; }

// terms.c. Each text can be an operand as it stands.
const char *wr_cl_name(wr_cl_writer *writer, char initial);
const char *wr_cl_spell(wr_cl_writer *writer, wr_cl_type type);
// "uchar4 name[3]"
const char *wr_cl_declarator(wr_cl_writer *writer, wr_cl_place place);
wr_cl_type wr_cl_pick_type(wr_cl_writer *writer);
wr_cl_scalar wr_cl_pick_integer(wr_cl_writer *writer);
const char *wr_cl_number(wr_cl_writer *writer, wr_cl_type type, int64_t number);
const char *wr_cl_constant(wr_cl_writer *writer, wr_cl_type type);
// The place itself, or some element of an array.
const char *wr_cl_element(wr_cl_writer *writer, wr_cl_place place, unsigned depth);
// `count` components of a vector, as in "v.s20". With `are_distinct` they can be assigned.
const char *wr_cl_swizzle(wr_cl_writer *writer, const char *vector, unsigned width, unsigned count,
                          bool are_distinct);
const char *wr_cl_leaf(wr_cl_writer *writer, wr_cl_type type, unsigned depth);

// expressions.c
void wr_cl_choose_operations(wr_cl_writer *writer);
const char *wr_cl_expression(wr_cl_writer *writer, wr_cl_type type, unsigned depth);
// The pattern with its placeholders filled in for the type. expressions.c lists them.
const char *wr_cl_fill(wr_cl_writer *writer, const char *pattern, wr_cl_type type, unsigned depth);

// statements.c
void wr_cl_choose_statements(wr_cl_writer *writer);
void wr_cl_emit_statements(wr_cl_writer *writer, unsigned count, unsigned depth);
// The value or the list in braces for a place.
const char *wr_cl_initializer(wr_cl_writer *writer, wr_cl_place place, bool is_constant);
void wr_cl_add_members(wr_cl_writer *writer, const wr_cl_record *record, const char *owner);
// Stores the places from `first` on where they can be compared.
void wr_cl_observe_from(wr_cl_writer *writer, size_t first);
