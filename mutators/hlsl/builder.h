// Writes well-typed HLSL. The builder knows what is in scope, and each rule asks it for terms of
// the types that it wants.
//
// Each program has a few features and a few intrinsics only (swarm testing), so that a construct
// that the compiler always gets wrong is absent from most programs and hides nothing.
#pragma once

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/hlsl/intrinsics.h"
#include "core/hlsl/profile.h"

#define WR_HAS(builder, name) ((builder)->has[WR_HLSL_HAS_##name])

enum {
  WR_HLSL_SOURCE_WORDS = 16, // In `src` and in `ratios`.
  WR_HLSL_RESULT_WORDS = 96, // For each invocation, in `words` and in `reals`.
  WR_HLSL_PARAMETER_LIMIT = 4,
};

// An expression that can be an operand as it stands.
typedef struct {
  const char *text;
  const wr_hlsl_type *type;
} wr_hlsl_term;

typedef struct {
  wr_hlsl_term term;
  bool is_writable, is_local;
} wr_hlsl_variable;

typedef struct {
  const char *name;
  const wr_hlsl_type *result, *types[WR_HLSL_PARAMETER_LIMIT];
  uint32_t directions[WR_HLSL_PARAMETER_LIMIT];
  size_t count, required_count;
  bool is_pure, is_overloaded;
  const wr_hlsl_type *owner; // Of a method, which may be named "operator+".
} wr_hlsl_function;

typedef struct {
  wr_arena *arena;
  wr_random *random;
  wr_hlsl_profile profile;
  bool has[WR_HLSL_FEATURE_COUNT];
  WR_VECTOR(const wr_hlsl_intrinsic *) intrinsics;
  const char *stage;
  uint32_t invocation_count;
  wr_text code;
  unsigned name_count, result_count;
  unsigned first_result; // Each part of a batch has results of its own.

  WR_VECTOR(wr_hlsl_variable) variables;
  WR_VECTOR(wr_hlsl_term) resources; // Textures and byte-address buffers.
  WR_VECTOR(wr_hlsl_function) functions;
  WR_VECTOR(const wr_hlsl_type *) structs;
  bool has_buffers; // `src`, `ratios`, `words` and `reals` exist.

  const wr_hlsl_function *function; // The one being written; NULL for the entry point.
  bool in_loop, in_branch;
  // The one variable that the current statement may change as a side effect, and mention only so.
  const char *reserved_name;
  const wr_hlsl_type *reserved_type; // NULL once that has happened, and where it must not.
} wr_hlsl_builder;

// builder.c
// `profile` is as wr_mutation_settings has it.
wr_hlsl_builder wr_hlsl_builder_create(wr_arena *arena, wr_random *random, const char *profile,
                                       const char *stage);
// Whether the compiler does not take a stage, intrinsic, resource type, semantic or keyword.
static inline bool wr_hlsl_lacks(const wr_hlsl_builder *builder, const char *word) {
  return wr_strings_contain(builder->profile.lacks, word);
}
// Whether `&&`, `||` and `?:` take scalars only, and `and`, `or` and `select` exist.
static inline bool wr_hlsl_is_2021(const wr_hlsl_builder *builder) {
  return builder->profile.version >= 2021;
}
static inline bool wr_hlsl_has_byte_atomics(const wr_hlsl_builder *builder) {
  return WR_HAS(builder, BYTE_ATOMICS) && !wr_hlsl_lacks(builder, "RWByteAddressBuffer");
}
#define WR_CHANCE(builder, percent) wr_random_percent((builder)->random, percent)
#define WR_BELOW(builder, limit) wr_random_below((builder)->random, limit)
#define WR_TEXT(builder, ...) wr_arena_format((builder)->arena, __VA_ARGS__)
#define WR_EMIT(builder, ...) wr_text_append(&(builder)->code, WR_TEXT(builder, __VA_ARGS__))
// One of the words in a list separated by spaces; NULL if the compiler lacks them all.
const char *wr_hlsl_pick_word(wr_hlsl_builder *builder, const char *words);
const char *wr_hlsl_fresh_name(wr_hlsl_builder *builder, char initial);
const char *wr_hlsl_spell(wr_hlsl_builder *builder, const wr_hlsl_type *type);
// The text with a cast around each number, where a plain one would widen a 16-bit value or leave
// the compiler unsure of an overload.
const char *wr_hlsl_with_numbers_of(wr_hlsl_builder *builder, wr_hlsl_scalar scalar,
                                    const char *text);
// "float2 name[3]"
const char *wr_hlsl_declarator(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                               const char *name);
bool wr_hlsl_allows(const wr_hlsl_builder *builder, const wr_hlsl_type *type);
wr_hlsl_scalar wr_hlsl_pick_scalar(wr_hlsl_builder *builder);
const wr_hlsl_type *wr_hlsl_pick_matrix(wr_hlsl_builder *builder, wr_hlsl_scalar scalar);
const wr_hlsl_type *wr_hlsl_pick_numeric_type(wr_hlsl_builder *builder);
const wr_hlsl_type *wr_hlsl_pick_type(wr_hlsl_builder *builder);
void wr_hlsl_add_variable(wr_hlsl_builder *builder, wr_hlsl_term term, bool is_writable,
                          bool is_local);
// NULL when there is none.
const wr_hlsl_variable *wr_hlsl_pick_variable(wr_hlsl_builder *builder, bool must_be_writable);

// terms.c
const char *wr_hlsl_constant(wr_hlsl_builder *builder, const wr_hlsl_type *type);
// Some numeric part of a term. With `is_written`, one that can be assigned.
wr_hlsl_term wr_hlsl_pick_part(wr_hlsl_builder *builder, wr_hlsl_term whole, bool is_written,
                               unsigned depth);
// A numeric term, reshaped and converted to exactly the type.
const char *wr_hlsl_fit(wr_hlsl_builder *builder, wr_hlsl_term term, const wr_hlsl_type *type);
const char *wr_hlsl_leaf(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth);
const char *wr_hlsl_index_below(wr_hlsl_builder *builder, uint32_t limit, unsigned depth);

// expressions.c. One of a struct or array type may first emit the declaration of a variable.
const char *wr_hlsl_expression(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth);
// One that converts to the type implicitly.
const char *wr_hlsl_convertible(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth);
// The pattern with an expression of the type for each '#'.
const char *wr_hlsl_fill(wr_hlsl_builder *builder, const char *pattern, const wr_hlsl_type *type,
                         unsigned depth);
const char *wr_hlsl_initializer(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                bool is_constant);
// An operator, and a right operand with which it is defined for any left one.
const char *wr_hlsl_pick_operation(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                   unsigned depth, const char **operand);

// calls.c. A term without text is none. With `is_statement` a call may have effects, and first
// emits the declarations of its results' variables.
wr_hlsl_term wr_hlsl_call_intrinsic(wr_hlsl_builder *builder, const wr_hlsl_type *hint,
                                    bool is_statement, unsigned depth);
wr_hlsl_term wr_hlsl_call_function(wr_hlsl_builder *builder, bool is_statement, unsigned depth);
wr_hlsl_term wr_hlsl_read_resource(wr_hlsl_builder *builder, unsigned depth);
bool wr_hlsl_emit_resource_statement(wr_hlsl_builder *builder);
bool wr_hlsl_emit_atomic(wr_hlsl_builder *builder);

// functions.c. Each emits a declaration, and offers it to what follows.
void wr_hlsl_emit_function(wr_hlsl_builder *builder);
// Inside the braces of the struct, after its members.
void wr_hlsl_emit_methods(wr_hlsl_builder *builder, const wr_hlsl_type *owner);
void wr_hlsl_emit_template(wr_hlsl_builder *builder);

// idioms.c. Both decline where no idiom fits.
const char *wr_hlsl_idiom(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth);
bool wr_hlsl_emit_idiom(wr_hlsl_builder *builder, unsigned depth);

// statements.c
static inline bool wr_hlsl_may_have_effects(const wr_hlsl_builder *builder) {
  return !builder->function || !builder->function->is_pure;
}
// Emits a local with a value, and returns its name.
const char *wr_hlsl_declare(wr_hlsl_builder *builder, const wr_hlsl_type *type, const char *value);
void wr_hlsl_emit_statement(wr_hlsl_builder *builder, unsigned depth);
// Stores the variables from `first` on where they can be compared.
void wr_hlsl_observe_from(wr_hlsl_builder *builder, size_t first);
// "3", or "base + 3" where there are several invocations.
const char *wr_hlsl_next_result(wr_hlsl_builder *builder);
