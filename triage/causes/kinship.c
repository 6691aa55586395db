#include "triage/causes/kinship.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/features.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/cause.h"
#include "triage/causes/rewrite.h"

// Reduction may stop at a case that has more than the bug needs.
static bool has_all_evidence_of(const wr_signature *later, const wr_signature *earlier) {
  return wr_signature_has_all(later, WR_FIELD_STRINGS(earlier, evidence));
}

// A type, a statement or a family of operations is handled in many places, each of which fails in
// its own way. One operation is handled in one, however that shows.
static bool names_single_operations(const wr_signature *signature) {
  for (size_t i = 0; i < signature->n_evidence; i++) {
    const char *name = signature->evidence[i];
    if (!strchr(name, '(') || wr_string_starts_with(name, WR_HLSL_FAMILY)) return false;
  }
  return true;
}

// Reduction prefers constants, and an operation that is translated wrongly is wrong on those too.
static wr_signature on_any_operands(wr_arena *arena, const wr_signature *signature) {
  wr_strings names = {0};
  for (size_t i = 0; i < signature->n_evidence; i++) {
    const char *name = signature->evidence[i];
    size_t length = strcspn(name, "(");
    wr_strings traits = wr_string_split(arena, name + length, "(,)"), others = {0};
    WR_FOREACH(trait, &traits) {
      if (strcmp(*trait, "constant")) WR_PUSH(arena, &others, *trait);
    }
    WR_PUSH(arena, &names, name);
    WR_PUSH(
        arena, &names,
        wr_arena_format(arena, "%.*s(%s)", (int)length, name, wr_strings_join(arena, others, ",")));
  }
  return wr_signature_with(signature, names);
}

// The same stack or message, for another operation on operands that are odd in the same way.
static bool fails_alike_on_same_operands(const wr_signature *earlier, const wr_signature *later) {
  if (earlier->n_evidence != 1 || later->n_evidence != 1 ||
      earlier->symptom->kind == WR_KIND(MISCOMPILE))
    return false;
  const char *first = strchr(earlier->evidence[0], '('), *second = strchr(later->evidence[0], '(');
  return first && second && strchr(first, ',') && !strcmp(first, second) &&
         wr_symptom_equal(earlier->symptom, later->symptom);
}

// Wrong code that passes for right is the worst symptom, and is never mixed with milder ones.
static bool is_akin_in_source(wr_arena *arena, const wr_signature *earlier,
                              const wr_signature *later) {
  wr_kind first = earlier->symptom->kind, second = later->symptom->kind;
  if (fails_alike_on_same_operands(earlier, later)) return true;
  wr_signature wider = on_any_operands(arena, later);
  return has_all_evidence_of(&wider, earlier) &&
         (first == second || (names_single_operations(earlier) && first != WR_KIND(MISCOMPILE) &&
                              second != WR_KIND(MISCOMPILE)));
}

// A wrong constant or trip count makes a later division or access undefined just as well.
static bool has_rewrite_of(wr_arena *arena, const wr_finding *finding,
                           const wr_signature *miscompile) {
  wr_verdict verdict = *finding->verdict;
  verdict.symptom = miscompile->symptom;
  const wr_signature *own = wr_signature_of(arena, finding->reduced, &verdict);
  return own->n_evidence == miscompile->n_evidence && has_all_evidence_of(own, miscompile);
}

static bool shares_a_need(const wr_signature *earlier, const wr_signature *later) {
  wr_strings needs = wr_signature_needs(earlier);
  WR_FOREACH(name, &needs) {
    if (wr_strings_contain(wr_signature_needs(later), *name)) return true;
  }
  return false;
}

// One check of the validator fills in the name of a decoration, an opcode or a set. A message may
// also quote an instruction, with any number of ids.
static bool differ_in_a_word(wr_arena *arena, const char *first, const char *second) {
  enum { FEWEST_WORDS = 6 };
  wr_strings ones = wr_string_split(arena, first, " #"),
             others = wr_string_split(arena, second, " #");
  if (ones.count != others.count || !strcmp(first, second)) return false;
  size_t differences = 0;
  for (size_t i = 0; i < ones.count; i++) differences += !!strcmp(ones.items[i], others.items[i]);
  return !differences || (differences == 1 && ones.count >= FEWEST_WORDS);
}

static bool has_rewrite(const wr_signature *signature) {
  return signature->n_evidence > wr_signature_needs(signature).count;
}

// Reduction prefers constants, and a rule that gives the wrong type for any operand does so for
// them.
static bool is_same_fold_on_constants(wr_arena *arena, const wr_signature *earlier,
                                      const wr_signature *later) {
  return later->symptom->kind == WR_KIND(INVALID_OUTPUT) && has_rewrite(earlier) &&
         !strcmp(wr_signature_evidence_text(arena, later),
                 wr_arena_format(arena, "%s" WR_OF_CONSTANTS,
                                 wr_signature_evidence_text(arena, earlier)));
}

static bool is_akin_in_pass(wr_arena *arena, const wr_signature *earlier,
                            const wr_finding *finding) {
  const wr_signature *later = finding->signature;
  const wr_symptom *old = earlier->symptom, *new = later->symptom;
  if (old->kind != new->kind)
    return old->kind == WR_KIND(MISCOMPILE) && new->kind == WR_KIND(INTRODUCED_UB) &&
           has_rewrite_of(arena, finding, earlier);
  // Only a pass that folds has code of its own for each opcode.
  if (new->kind == WR_KIND(INTRODUCED_UB))
    return !wr_pass_has(new->pass, WR_PASS_FOLDS) || shares_a_need(earlier, later) ||
           !strcmp(old->complaint, new->complaint);
  if (is_same_fold_on_constants(arena, earlier, later)) return true;
  if (new->kind != WR_KIND(MISCOMPILE))
    return !has_rewrite(earlier) && !has_rewrite(later) &&
           (differ_in_a_word(arena, old->complaint, new->complaint) ||
            (wr_symptom_equal(old, new) && shares_a_need(earlier, later)));
  // A lost effect and a wrong value may need the same part, and still have two causes.
  if (old->difference != new->difference) return false;
  // Elsewhere than in a loop, one more operation in a rewrite is another rule.
  return shares_a_need(earlier, later) ||
         (wr_pass_has(new->pass, WR_PASS_RESHAPES_LOOPS) && has_all_evidence_of(later, earlier));
}

// All passes lean on the same managers for a module's optional parts, and on the code that reads
// and writes a module, where a crash has no frame of the pass.
static bool is_akin_in_manager(const wr_signature *earlier, const wr_signature *later) {
  const wr_symptom *old = earlier->symptom, *new = later->symptom;
  if (new->kind != old->kind || strcmp(old->tool, new->tool) || !shares_a_need(earlier, later))
    return false;
  if (new->kind == WR_KIND(CRASH))
    return old->n_frames == 1 && new->n_frames == 1 && !strcmp(*old->frames, *new->frames);
  return new->kind == WR_KIND(INVALID_OUTPUT) && !strcmp(old->complaint, new->complaint) &&
         !wr_cause_is_undefined_id(new->complaint);
}

wr_kinship wr_kinship_of(const wr_signature *earlier, const wr_finding *finding) {
  WR_SCOPED_ARENA(arena);
  const wr_signature *later = finding->signature;
  if (!strcmp(wr_cause_of(&arena, earlier), wr_cause_of(&arena, later))) return WR_SAME_CAUSE;
  if (*earlier->after_pass || *later->after_pass) return WR_UNRELATED;
  if (is_akin_in_manager(earlier, later)) return WR_AKIN;
  if (strcmp(wr_cause_code_of(wr_symptom_culprit(earlier->symptom)),
             wr_cause_code_of(wr_symptom_culprit(later->symptom))))
    return WR_UNRELATED;
  bool is_akin = earlier->is_of_source
                     ? is_akin_in_source(&arena, earlier, later)
                     : *later->symptom->pass && is_akin_in_pass(&arena, earlier, finding);
  return is_akin ? WR_AKIN : WR_UNRELATED;
}
