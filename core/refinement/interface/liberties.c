// Looks for live instructions that let a driver do more than the original did. Passes copy, move
// and rewrite instructions, so one is known by its sort and by the places that it flows into, or
// where that leaves several, by the values that it computes.
// A liberty is gained when nothing that it could have come from had it.
#include "core/refinement/interface/interface.h"
#include "core/spirv/newer_names.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

typedef enum {
  NOT_NAN, // These four have the bits of FPFastMathMode.
  NOT_INF,
  NO_SIGNED_ZERO,
  RECIPROCAL,
  REGROUPING,
  RELAXED,
  NO_SIGNED_WRAP,
  NO_UNSIGNED_WRAP,
  LIBERTY_COUNT
} liberty;

enum {
  SPECIAL_VALUES = 1 << NOT_NAN | 1 << NOT_INF | 1 << NO_SIGNED_ZERO,
  FAST_MATH = SPECIAL_VALUES | 1 << RECIPROCAL | 1 << REGROUPING
};

static const struct {
  const char *complaint, *consequence;
} LIBERTIES[] = {
    [NOT_NAN] = {"a fast-math flag is gained", "may now assume that there is no NaN"},
    [NOT_INF] = {"a fast-math flag is gained", "may now assume that there is no infinity"},
    [NO_SIGNED_ZERO] = {"a fast-math flag is gained", "may now ignore the sign of zero"},
    [RECIPROCAL] = {"NoContraction or its like is lost", "may now use a reciprocal"},
    [REGROUPING] = {"NoContraction or its like is lost", "may now be fused or regrouped"},
    [RELAXED] = {"RelaxedPrecision is gained", "may now have 16 bits"},
    [NO_SIGNED_WRAP] = {"NoSignedWrap is gained", "is now undefined where it overflows"},
    [NO_UNSIGNED_WRAP] = {"NoUnsignedWrap is gained", "is now undefined where it overflows"},
};

// Folding turns an instruction only into another of its family. MOVE computes nothing.
typedef enum { SUM, PRODUCT, OTHER_COMPUTATION, MOVE, FAMILY_COUNT } family;

static family family_of(const wr_instruction *instruction) {
  switch (instruction->opcode) {
  case SpvOpFAdd:
  case SpvOpFSub: return SUM;
  case SpvOpFMul:
  case SpvOpFDiv:
  case SpvOpVectorTimesScalar:
  case SpvOpMatrixTimesScalar:
  case SpvOpVectorTimesMatrix:
  case SpvOpMatrixTimesVector:
  case SpvOpMatrixTimesMatrix:
  case SpvOpOuterProduct:
  case SpvOpDot: return PRODUCT;
  case SpvOpExtInst: return OTHER_COMPUTATION;
  default: break;
  }
  wr_opcode_class sort = wr_opcode_class_of(instruction->opcode);
  return sort == WR_CLASS_ARITHMETIC || sort == WR_CLASS_BIT || sort == WR_CLASS_DERIVATIVE
             ? OTHER_COMPUTATION
             : MOVE;
}

static unsigned from_mask(uint64_t mask) {
  enum { REGROUPS = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask };
  if (mask & SpvFPFastMathModeFastMask) return FAST_MATH;
  return (unsigned)(mask & (SPECIAL_VALUES | 1 << RECIPROCAL)) |
         (mask & REGROUPS ? 1U << REGROUPING : 0);
}

static unsigned default_fast_math(const wr_flow *flow, uint32_t type) {
  bool is_kernel = wr_instruction_operand(flow->entry, 0) == SpvExecutionModelKernel;
  unsigned allowed = is_kernel ? 1U << REGROUPING : FAST_MATH;
  WR_FOREACH_MODE(mode, flow) {
    uint32_t which = wr_instruction_operand(mode, 1), target = wr_instruction_operand(mode, 2);
    uint64_t mask = UINT32_MAX;
    if (which == SpvExecutionModeSignedZeroInfNanPreserve &&
        target == wr_type_width(flow->module, type))
      allowed &= ~(unsigned)SPECIAL_VALUES;
    if (which != SpvExecutionModeFPFastMathDefault) continue;
    // Once one type has a default, the others allow nothing.
    allowed = 0;
    if (target != wr_type_scalar(flow->module, type)) continue;
    wr_constant_bits(flow->module, wr_instruction_operand(mode, 3), &mask);
    return from_mask(mask);
  }
  return allowed;
}

static unsigned fast_math(const wr_flow *flow, const wr_instruction *instruction) {
  if (family_of(instruction) == MOVE || !wr_type_is_float(flow->module, instruction->type))
    return 0;
  uint32_t mask = wr_flow_value(flow, instruction->result, SpvDecorationFPFastMathMode);
  unsigned allowed =
      mask == UINT32_MAX ? default_fast_math(flow, instruction->type) : from_mask(mask);
  return wr_flow_has(flow, instruction->result, SpvDecorationNoContraction)
             ? allowed & ~(1U << REGROUPING | 1U << RECIPROCAL)
             : allowed;
}

static unsigned liberties_of(const wr_flow *flow, const wr_instruction *instruction) {
  uint32_t id = instruction->result;
  return fast_math(flow, instruction) |
         (wr_flow_has(flow, id, SpvDecorationRelaxedPrecision) ? 1U << RELAXED : 0) |
         (wr_flow_has(flow, id, SpvDecorationNoSignedWrap) ? 1U << NO_SIGNED_WRAP : 0) |
         (wr_flow_has(flow, id, SpvDecorationNoUnsignedWrap) ? 1U << NO_UNSIGNED_WRAP : 0);
}

// The places that instructions flow into, by their family and by what they allow.
typedef struct {
  wr_places all[FAMILY_COUNT], with[LIBERTY_COUNT][FAMILY_COUNT];
} census;

static census take_census(const wr_flow *flow) {
  census taken = {0};
  WR_FOREACH_INSTRUCTION(each, flow->module) {
    if (each->opcode == SpvOpMemberDecorate &&
        wr_instruction_operand(each, 2) == SpvDecorationRelaxedPrecision)
      taken.with[RELAXED][MOVE] = WR_ALL_PLACES;
    wr_places places = wr_flow_reach(flow, each->result);
    if (!places) continue;
    unsigned liberties = liberties_of(flow, each);
    taken.all[family_of(each)] |= places;
    for (unsigned i = 0; i < LIBERTY_COUNT; i++) {
      if (liberties >> i & 1) taken.with[i][family_of(each)] |= places;
    }
  }
  return taken;
}

static wr_places in_any_family(const wr_places by_family[FAMILY_COUNT]) {
  return by_family[SUM] | by_family[PRODUCT] | by_family[OTHER_COMPUTATION] | by_family[MOVE];
}

static bool may_regroup(const wr_flow *flow, const wr_instruction *instruction) {
  return instruction && family_of(instruction) <= PRODUCT &&
         fast_math(flow, instruction) >> REGROUPING & 1;
}

// One operation alone has nothing to be fused or regrouped with.
static bool has_partner(const wr_flow *flow, const wr_instruction *instruction) {
  if (instruction->opcode >= SpvOpVectorTimesMatrix && instruction->opcode != SpvOpOuterProduct)
    return true;
  WR_FOREACH_ID_OPERAND(operand, flow->module, instruction) {
    if (may_regroup(flow, wr_module_definition(flow->module, *operand->words))) return true;
  }
  for (const wr_instruction *user = instruction->next; user && user->opcode != SpvOpLabel;
       user = user->next) {
    if ((wr_instruction_operand(user, 0) == instruction->result ||
         wr_instruction_operand(user, 1) == instruction->result) &&
        wr_flow_reach(flow, user->result) && may_regroup(flow, user))
      return true;
  }
  return false;
}

static bool applies(const wr_flow *flow, const wr_instruction *instruction, liberty which) {
  switch (which) {
  case RELAXED: return wr_type_width(flow->module, instruction->type) == 32;
  case RECIPROCAL: return instruction->opcode == SpvOpFDiv;
  case NO_SIGNED_WRAP:
  case NO_UNSIGNED_WRAP: return true;
  default: return family_of(instruction) <= PRODUCT;
  }
}

static bool is_gained(const census *old, liberty which, family sort, wr_places places) {
  // A new sum or product that stands for no old one is not a lost promise.
  if (which <= REGROUPING) return places & old->all[sort] && !(places & old->with[which][sort]);
  return !(places & (sort == MOVE ? in_any_family(old->with[which]) : old->with[which][sort]));
}

// Whether the live instructions that gave its values most often all lacked the liberty.
static bool origins_lack(const wr_interfaces *pair, const wr_instruction *new, liberty which) {
  WR_SCOPED_ARENA(scratch);
  const wr_flow *before = &pair->before;
  wr_origin_list origins = wr_origins_of(&scratch, pair->origins, new->result);
  uint32_t with = 0, without = 0;
  WR_FOREACH(origin, &origins) {
    const wr_instruction *old = wr_module_definition(before->module, origin->instruction->result);
    if (liberties_of(before, old) >> which & 1)
      with = WR_MAX(with, origin->matches);
    else if (wr_flow_reach(before, old->result))
      without = WR_MAX(without, origin->matches);
  }
  return without > with;
}

static wr_certainty certainty_of(const wr_interfaces *pair, const census *old,
                                 const wr_instruction *new, liberty which) {
  wr_places places = wr_flow_reach(&pair->after, new->result);
  // The values may be too small to wrap or to lose bits.
  if (which > RELAXED || (which == RELAXED && !wr_type_is_float(new->module, new->type)))
    return WR_SUSPECT;
  // Float controls are for one width, and RelaxedPrecision let a driver choose the other already.
  if (SPECIAL_VALUES >> which & 1 && wr_type_width(new->module, new->type) == 16 &&
      places & old->with[RELAXED][family_of(new)])
    return WR_SUSPECT;
  if (which == REGROUPING && !has_partner(&pair->after, new)) return WR_SUSPECT;
  // A person's rewrite may turn an instruction into one of another family.
  bool keeps_families = pair->contract.passes.count && which != RELAXED &&
                        !(places & old->with[which][OTHER_COMPUTATION]);
  return keeps_families || !(places & in_any_family(old->with[which])) ? WR_CERTAIN : WR_SUSPECT;
}

static unsigned excused_liberties(const wr_interfaces *pair) {
  if (wr_interfaces_allow(pair, WR_CLAUSE_TRANSLATES)) return ~(1U << REGROUPING);
  return wr_interfaces_allow(pair, WR_CLAUSE_RELAXES_FLOATS) ? 1U << RELAXED : 0;
}

void wr_compare_liberties(wr_interfaces *pair) {
  const wr_flow *after = &pair->after;
  census old = take_census(&pair->before);
  unsigned excused = excused_liberties(pair);
  WR_FOREACH_LIVE(new, after) {
    unsigned liberties = pair->complaint ? 0 : liberties_of(after, new) & ~excused;
    for (liberty which = 0; which < LIBERTY_COUNT; which++) {
      if (!(liberties >> which & 1) || !applies(after, new, which)) continue;
      bool is_plain = is_gained(&old, which, family_of(new), wr_flow_reach(after, new->result));
      if (is_plain || origins_lack(pair, new, which))
        wr_interfaces_report(pair, is_plain ? certainty_of(pair, &old, new, which) : WR_SUSPECT,
                             LIBERTIES[which].complaint, "an %s %s", wr_opcode_name(new->opcode),
                             LIBERTIES[which].consequence);
    }
  }
}
