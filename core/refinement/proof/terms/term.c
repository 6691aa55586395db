// The table of terms, its limits, and what is assumed of them.
#include "core/refinement/proof/terms/term.h"

#include "core/base/hash.h"
#include "core/numeric/scalar.h"

enum { STEPS_FOR_A_TERM = 8, MOST_CONSTANT_LEAVES = 8, DEPTH_OF_DEDUCTION = 3 };

void wr_terms_refuse(wr_terms *terms, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  terms->refusal = wr_arena_format_list(terms->arena, format, arguments);
  va_end(arguments);
  longjmp(*terms->escape, 1);
}

void wr_terms_charge(wr_terms *terms, uint64_t steps) {
  terms->steps += steps;
  if (terms->steps > terms->step_limit)
    wr_terms_refuse(terms, "it is too large for the effort allowed");
}

bool wr_terms_have_precedent(wr_terms *terms, uint64_t key) {
  if (terms->side == WR_BEFORE) wr_map_insert(terms->arena, &terms->precedents, key);
  return wr_map_find(&terms->precedents, key);
}

static void describe_choice(wr_term *term) {
  const wr_term *first = term->operands[1], *second = term->operands[2];
  unsigned leaves = first->constant_leaves + second->constant_leaves;
  term->likeness = WR_MAX(first->likeness, second->likeness);
  if (first->constant_leaves && second->constant_leaves && leaves <= MOST_CONSTANT_LEAVES)
    term->constant_leaves = (uint8_t)leaves;
}

static void describe(wr_term *term, uint64_t head) {
  uint64_t values[3] = {0};
  for (uint32_t i = 0; i < term->count; i++) {
    values[i % 3] = term->operands[i]->likeness & wr_width_mask(term->operands[i]->width);
    head = wr_hash_combine(head, term->operands[i]->likeness);
  }
  // One bit would tell too few Booleans apart.
  term->likeness = term->width == 1 && !wr_term_is_constant(term) ? head
                   : term->kind >= WR_TERM_INPUT ? head & wr_width_mask(term->width)
                                                 : wr_term_evaluate(term, values);
  term->constant_leaves = wr_term_is_constant(term);
  if (term->kind == WR_TERM_CHOOSE) describe_choice(term);
}

static bool has_operands(const wr_term *term, wr_term_list operands) {
  return term->count == operands.count &&
         (!term->count || !memcmp(term->operands, operands.items, term->count * sizeof(wr_term *)));
}

wr_term *wr_term_make(wr_terms *terms, wr_term_kind kind, uint32_t width, uint64_t value,
                      wr_term_list operands) {
  uint64_t head = wr_hash_combine(wr_hash_number(kind << 8 | width), value), hash = head;
  WR_FOREACH(operand, &operands) hash = wr_hash_combine(hash, (*operand)->hash);
  wr_map_value *slot = wr_map_insert(terms->arena, &terms->by_hash, hash);
  wr_term *term = slot->pointer;
  while (term && !(term->kind == kind && term->width == width && term->value == value &&
                   has_operands(term, operands)))
    term = term->next_of_hash;
  if (!term) {
    wr_terms_charge(terms, STEPS_FOR_A_TERM + operands.count);
    term = wr_arena_allocate(terms->arena, 1, sizeof(wr_term) + operands.count * sizeof(wr_term *));
    *term = (wr_term){terms, kind, width, (uint32_t)operands.count, value, hash};
    for (size_t i = 0; i < operands.count; i++) term->operands[i] = operands.items[i];
    describe(term, head);
    term->next_of_hash = slot->pointer;
    slot->pointer = term;
  }
  term->sides |= 1 << terms->side;
  return term;
}

wr_term *wr_term_constant(wr_terms *terms, uint32_t width, uint64_t bits) {
  return wr_term_make(terms, WR_TERM_CONSTANT, width, bits & wr_width_mask(width),
                      (wr_term_list){0});
}

wr_term *wr_term_function(wr_terms *terms, uint32_t width, uint64_t name, wr_term_list operands) {
  return wr_term_make(terms, WR_TERM_FUNCTION, width, name, operands);
}

bool wr_term_precedes(const wr_term *first, const wr_term *second) {
  if (wr_term_is_constant(first) != wr_term_is_constant(second)) return wr_term_is_constant(second);
  return first->likeness != second->likeness ? first->likeness < second->likeness
                                             : first->hash < second->hash;
}

// Terms may be too deep for recursion.
wr_term_list wr_terms_in_order(wr_arena *arena, wr_term *root, wr_map *seen, size_t limit,
                               bool (*is_leaf)(const void *context, const wr_term *term),
                               const void *context) {
  enum { UNSEEN, OPEN, LISTED };
  wr_term_list stack = {0}, order = {0};
  WR_PUSH(arena, &stack, root);
  while (stack.count) {
    wr_term *term = stack.items[stack.count - 1];
    uint64_t *state = &wr_map_insert(arena, seen, (uintptr_t)term)->number;
    if (seen->count > limit) return (wr_term_list){0};
    if (*state == UNSEEN) {
      *state = OPEN;
      if (!is_leaf || !is_leaf(context, term))
        WR_APPEND(arena, &stack, term->operands, term->count);
      continue;
    }
    if (*state == OPEN) WR_PUSH(arena, &order, term);
    *state = LISTED;
    stack.count--;
  }
  return order;
}

static uint64_t signed_quotient(int64_t a, int64_t b) {
  if (!b) return a < 0 ? 1 : UINT64_MAX;
  return b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

uint64_t wr_term_fold(wr_term_kind kind, uint32_t width, uint64_t a, uint64_t b) {
  int64_t signed_a = wr_sign_extend(a, width), signed_b = wr_sign_extend(b, width);
  switch (kind) {
  case WR_TERM_AND: return a & b;
  case WR_TERM_OR: return a | b;
  case WR_TERM_XOR: return a ^ b;
  case WR_TERM_ADD: return a + b;
  case WR_TERM_MULTIPLY: return a * b;
  case WR_TERM_UNSIGNED_DIVIDE: return b ? a / b : UINT64_MAX;
  case WR_TERM_UNSIGNED_REMAINDER: return b ? a % b : a;
  case WR_TERM_SIGNED_DIVIDE: return signed_quotient(signed_a, signed_b);
  case WR_TERM_SIGNED_REMAINDER: return a - signed_quotient(signed_a, signed_b) * b;
  case WR_TERM_SHIFT_LEFT: return b < width ? a << b : 0;
  case WR_TERM_SHIFT_RIGHT: return b < width ? a >> b : 0;
  case WR_TERM_SHIFT_RIGHT_SIGNED: return (uint64_t)(signed_a >> WR_MIN(b, 63));
  case WR_TERM_EQUAL: return a == b;
  case WR_TERM_UNSIGNED_LESS: return a < b;
  default: return signed_a < signed_b;
  }
}

uint64_t wr_term_evaluate(const wr_term *term, const uint64_t *operands) {
  uint64_t bits;
  switch (term->kind) {
  case WR_TERM_CONSTANT: bits = term->value; break;
  case WR_TERM_NOT: bits = ~operands[0]; break;
  case WR_TERM_CONCATENATE: bits = operands[0] << term->operands[1]->width | operands[1]; break;
  case WR_TERM_EXTRACT: bits = operands[0] >> term->value; break;
  case WR_TERM_CHOOSE: bits = operands[operands[0] ? 1 : 2]; break;
  default: bits = wr_term_fold(term->kind, term->operands[0]->width, operands[0], operands[1]);
  }
  return bits & wr_width_mask(term->width);
}

static void assume(wr_term *term, bool truth) {
  for (; term->assumed_at != term->owner->assumption; term = term->operands[0]) {
    wr_terms_charge(term->owner, 1);
    term->assumed_at = term->owner->assumption;
    term->assumed_truth = truth;
    if (term->kind == WR_TERM_NOT)
      truth = !truth;
    else if (term->kind == WR_TERM_AND && truth)
      assume(term->operands[1], true);
    else
      return;
  }
}

void wr_terms_assume(wr_term *condition) {
  condition->owner->assumption++;
  if (!wr_term_is_constant(condition)) assume(condition, true);
}

typedef enum { KNOWN_FALSE = -1, NOT_KNOWN, KNOWN_TRUE } knowledge;

static knowledge deduce(const wr_term *term, unsigned depth) {
  if (term->assumed_at && term->assumed_at == term->owner->assumption)
    return term->assumed_truth ? KNOWN_TRUE : KNOWN_FALSE;
  if (term->kind == WR_TERM_NOT) return -deduce(term->operands[0], depth);
  if (term->kind != WR_TERM_AND || !depth) return NOT_KNOWN;
  knowledge first = deduce(term->operands[0], depth - 1);
  knowledge second = deduce(term->operands[1], depth - 1);
  return WR_MIN(first, second);
}

wr_term *wr_term_resolve(wr_term *term) {
  knowledge known;
  while (term->kind == WR_TERM_CHOOSE && (known = deduce(term->operands[0], DEPTH_OF_DEDUCTION)))
    term = term->operands[known == KNOWN_TRUE ? 1 : 2];
  known = term->width == 1 ? deduce(term, DEPTH_OF_DEDUCTION) : NOT_KNOWN;
  return known ? wr_term_truth(term->owner, known == KNOWN_TRUE) : term;
}
