// Expressions over bit vectors. Equal ones are one object and constants are folded, so most of what
// two programs share is seen to be equal without the solver. A Boolean has the width 1.
#pragma once

#include <setjmp.h>

#include "core/base/map.h"
#include "core/base/vector.h"

typedef enum {
  WR_TERM_CONSTANT,
  WR_TERM_NOT,
  WR_TERM_AND,
  WR_TERM_OR,
  WR_TERM_XOR,
  WR_TERM_ADD,
  WR_TERM_MULTIPLY,
  // Division by zero and wide shifts give what SMT-LIB says.
  WR_TERM_UNSIGNED_DIVIDE,
  WR_TERM_UNSIGNED_REMAINDER,
  WR_TERM_SIGNED_DIVIDE,
  WR_TERM_SIGNED_REMAINDER,
  WR_TERM_SHIFT_LEFT,
  WR_TERM_SHIFT_RIGHT,
  WR_TERM_SHIFT_RIGHT_SIGNED,
  WR_TERM_EQUAL,
  WR_TERM_UNSIGNED_LESS,
  WR_TERM_SIGNED_LESS,
  WR_TERM_CONCATENATE, // The high part comes first.
  WR_TERM_EXTRACT,     // From the bit `value` on.
  WR_TERM_CHOOSE,
  // The rest are uninterpreted functions, which their kind and `value` name.
  WR_TERM_INPUT, // Something that the shader reads.
  WR_TERM_FUNCTION,
  WR_TERM_FLOAT_SUM,
  WR_TERM_FLOAT_PRODUCT,
  WR_TERM_FLOAT_RECIPROCAL,
  WR_TERM_FLOAT_PRECISE, // The wr_operation `value`, rounded to nearest even.
} wr_term_kind;

typedef enum { WR_BEFORE, WR_AFTER, WR_SIDE_COUNT } wr_side;

typedef struct wr_term {
  struct wr_terms *owner;
  wr_term_kind kind;
  uint32_t width, count;
  uint64_t value;
  uint64_t hash; // Of its structure, so it is the same among other owners.
  // Its value at one random point, where each choice takes the greater side. Two terms that only
  // the solver can find equal mostly agree in it, so operands are sorted and paired by it.
  uint64_t likeness;
  uint8_t sides;           // A bit for each wr_side that has built it.
  uint8_t constant_leaves; // Of a small tree of choices among constants; otherwise 0.
  bool is_relaxed;         // Rounding it to relaxed precision changes nothing.
  bool assumed_truth;
  uint64_t assumed_at;
  struct wr_term *is_nonzero, *next_of_hash;
  struct wr_term *operands[];
} wr_term;
typedef WR_VECTOR(wr_term *) wr_term_list;

typedef struct wr_terms {
  wr_arena *arena;
  wr_side side; // WR_SIDE_COUNT while neither program is running.
  uint64_t steps, step_limit;
  jmp_buf *escape;     // Where wr_terms_refuse goes.
  const char *refusal; // And why it did.
  wr_map by_hash, precedents;
  wr_map usual_inputs; // By name: the value that a guess should give an input.
  uint64_t assumption;
} wr_terms;

_Noreturn void wr_terms_refuse(wr_terms *terms, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Counts work and memory, a step for each few words, and refuses past the limit.
void wr_terms_charge(wr_terms *terms, uint64_t steps);
// For what the output may do only if the original does: the original notes the key and gets true,
// and the output gets whether it was noted.
bool wr_terms_have_precedent(wr_terms *terms, uint64_t key);

// As given, with no simplification.
wr_term *wr_term_make(wr_terms *terms, wr_term_kind kind, uint32_t width, uint64_t value,
                      wr_term_list operands);
#define WR_TERMS(...) \
  ((wr_term_list){(wr_term *[]){__VA_ARGS__}, \
                  sizeof((wr_term *[]){__VA_ARGS__}) / sizeof(wr_term *), 0})
wr_term *wr_term_constant(wr_terms *terms, uint32_t width, uint64_t bits);
wr_term *wr_term_function(wr_terms *terms, uint32_t width, uint64_t name, wr_term_list operands);
// The order of commutative operands. Constants come last.
bool wr_term_precedes(const wr_term *first, const wr_term *second);
// The result of a kind from WR_TERM_AND to WR_TERM_SIGNED_LESS on operands of that width.
uint64_t wr_term_fold(wr_term_kind kind, uint32_t width, uint64_t a, uint64_t b);

// The value of a term that is no uninterpreted function, from those of its operands.
uint64_t wr_term_evaluate(const wr_term *term, const uint64_t *operands);
// The root and all below it, operands first, each also as a key of `seen`. It does not look into a
// term for which `is_leaf`, if given, holds. Empty if there are more than `limit`.
wr_term_list wr_terms_in_order(wr_arena *arena, wr_term *root, wr_map *seen, size_t limit,
                               bool (*is_leaf)(const void *context, const wr_term *term),
                               const void *context);

// These simplify.
wr_term *wr_term_binary(wr_term_kind kind, wr_term *a, wr_term *b);
wr_term *wr_term_not(wr_term *a);
wr_term *wr_term_choose(wr_term *condition, wr_term *if_true, wr_term *if_false);
wr_term *wr_term_extract(wr_term *a, uint32_t offset, uint32_t width);
wr_term *wr_term_concatenate(wr_term *high, wr_term *low);
wr_term *wr_term_resize(wr_term *a, uint32_t width, bool is_signed);
wr_term *wr_term_is_nonzero(wr_term *a);

// Until the next call, wr_term_resolve takes the Boolean to be true.
void wr_terms_assume(wr_term *condition);
// The term without the outermost choices that the assumption decides.
wr_term *wr_term_resolve(wr_term *term);

static inline bool wr_term_is_shared(const wr_term *a) {
  return a->sides & 1 << WR_BEFORE && a->sides & 1 << WR_AFTER;
}
static inline bool wr_term_is_constant(const wr_term *a) { return a->kind == WR_TERM_CONSTANT; }
static inline bool wr_term_is_zero(const wr_term *a) { return wr_term_is_constant(a) && !a->value; }
static inline bool wr_term_is_ones(const wr_term *a) {
  return wr_term_is_constant(a) && a->value == UINT64_MAX >> (64 - a->width);
}
// A constant as wide as `like`.
static inline wr_term *wr_term_like(const wr_term *like, uint64_t bits) {
  return wr_term_constant(like->owner, like->width, bits);
}
static inline wr_term *wr_term_truth(wr_terms *terms, bool truth) {
  return wr_term_constant(terms, 1, truth);
}

#define WR_TERM_SHORTHAND(name, kind) \
  static inline wr_term *wr_term_##name(wr_term *a, wr_term *b) { \
    return wr_term_binary(WR_TERM_##kind, a, b); \
  }
WR_TERM_SHORTHAND(and, AND)
WR_TERM_SHORTHAND(or, OR)
WR_TERM_SHORTHAND(xor, XOR)
WR_TERM_SHORTHAND(add, ADD)
WR_TERM_SHORTHAND(multiply, MULTIPLY)
WR_TERM_SHORTHAND(equal, EQUAL)
WR_TERM_SHORTHAND(below, UNSIGNED_LESS)
WR_TERM_SHORTHAND(less, SIGNED_LESS)
#undef WR_TERM_SHORTHAND

static inline wr_term *wr_term_negate(wr_term *a) {
  return wr_term_multiply(a, wr_term_like(a, UINT64_MAX));
}
static inline wr_term *wr_term_subtract(wr_term *a, wr_term *b) {
  return wr_term_add(a, wr_term_negate(b));
}
static inline wr_term *wr_term_differs(wr_term *a, wr_term *b) {
  return wr_term_not(wr_term_equal(a, b));
}
static inline wr_term *wr_term_and_not(wr_term *a, wr_term *b) {
  return wr_term_and(a, wr_term_not(b));
}
// All ones where the condition holds, and otherwise zero.
static inline wr_term *wr_term_spread(wr_term *condition, uint32_t width) {
  return wr_term_choose(condition, wr_term_constant(condition->owner, width, UINT64_MAX),
                        wr_term_constant(condition->owner, width, 0));
}
