// The checker for a step that must give its input back, as disassembling and assembling must. What
// text does not carry may differ: the header, the numbers of ids, padding and the payloads of NaNs.
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/refinement/checker.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

typedef struct {
  wr_arena *arena;
  const wr_module *before;
  wr_map forward, backward;
} renaming;

// Ids may be renumbered, but one to one.
static bool same_id(renaming *ids, uint32_t old, uint32_t new) {
  uint64_t *forward = &wr_map_insert(ids->arena, &ids->forward, old)->number;
  uint64_t *backward = &wr_map_insert(ids->arena, &ids->backward, new)->number;
  if (!*forward && !*backward) {
    *forward = new;
    *backward = old;
  }
  return *forward == new &&*backward == old;
}

static uint64_t number_at(const uint32_t *words, uint32_t width) {
  return width > 32 ? (uint64_t)words[1] << 32 | words[0]
                    : words[0] & (UINT64_MAX >> (64 - WR_MAX(width, 1U)));
}

static bool is_nan(uint64_t bits, uint32_t width) {
  uint64_t infinity = width == 16 ? 0x7c00 : width == 32 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
  return (bits & ~(UINT64_C(1) << (width - 1))) > infinity;
}

static bool same_number(const wr_module *module, const wr_operand *operand, const uint32_t *new) {
  const wr_instruction *owner = operand->instruction;
  uint32_t type = owner->type ? owner->type : wr_type_of(module, owner->operands[0]);
  uint32_t width = wr_type_width(module, type);
  if (!width || width > 64 || operand->word_count != (width + 31) / 32) return false;
  uint64_t old_bits = number_at(operand->words, width), new_bits = number_at(new, width);
  return old_bits == new_bits ||
         (wr_type_is_float(module, type) && is_nan(old_bits, width) && is_nan(new_bits, width));
}

static bool same_operand(renaming *ids, const wr_operand *operand, const uint32_t *new) {
  size_t size = operand->word_count * sizeof(uint32_t);
  if (operand->category == WR_OPERAND_ID) return same_id(ids, *operand->words, *new);
  if (operand->category == WR_OPERAND_STRING)
    return !strncmp((const char *)operand->words, (const char *)new, size);
  return !memcmp(operand->words, new, size) ||
         (operand->category == WR_OPERAND_TYPED_NUMBER && same_number(ids->before, operand, new));
}

static wr_verdict *changed(wr_arena *arena, const char *what) {
  return wr_verdict_finding(
      arena, WR_KIND(ROUND_TRIP), what,
      wr_arena_format(arena, "disassembling and assembling changes %s", what));
}

static wr_verdict *compare_instruction(renaming *ids, const wr_instruction *old,
                                       const wr_instruction *new) {
  wr_arena *arena = ids->arena;
  const char *name = wr_opcode_name(old->opcode);
  if (old->opcode != new->opcode || old->operand_count != new->operand_count)
    return changed(arena, wr_arena_format(arena, "the opcode or length of %s", name));
  if (!same_id(ids, old->type, new->type) || !same_id(ids, old->result, new->result))
    return changed(arena, "which ids are the same");
  WR_FOREACH_OPERAND(operand, ids->before, old) {
    if (same_operand(ids, operand, new->operands + operand->index)) continue;
    if (!operand->kind)
      return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED),
                                     "a word of %s changed that may be an id", name);
    return changed(arena, wr_arena_format(arena, "a %s of %s", operand->kind->name, name));
  }
  return NULL;
}

static uint64_t census(const wr_module *module) {
  uint64_t sum = 0;
  WR_FOREACH_INSTRUCTION(each, module) sum += wr_hash_combine(each->opcode, each->operand_count);
  return sum;
}

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (!(question->contract.clauses & WR_CLAUSE_KEEPS_INSTRUCTIONS)) return so_far;
  wr_words before = wr_case_words(question->before), after = wr_case_words(question->after);
  // Then only the kinds of instructions are counted.
  bool blocks_were_reordered =
      wr_strings_contain(wr_case_options(question->before), "--reorder-blocks");
  renaming ids = {arena, wr_module_parse(arena, before, NULL)};
  if (!ids.before)
    return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED), "the module is beyond our limits");
  const wr_module *again = wr_module_parse(arena, after, NULL);
  if (!again || again->instruction_count != ids.before->instruction_count ||
      (blocks_were_reordered && census(again) != census(ids.before)))
    return changed(arena, "which instructions there are");
  for (const wr_instruction *old = ids.before->first, *new = again->first;
       old && !blocks_were_reordered; old = old->next, new = new->next) {
    wr_verdict *verdict = compare_instruction(&ids, old, new);
    if (verdict) return verdict;
  }
  return wr_verdict_create(arena, WR_OUTCOME(OK), "the module came through unchanged");
}

const wr_checker wr_identity_checker = {check};
