// Compares execution modes, and the workgroup size however it is stated.
#include "core/refinement/interface/interface.h"
#include "core/refinement/interface/slots.h"
#include "core/spirv/newer_names.h"
#include "core/spirv/types.h"

// When a mode's loss or gain can be observed.
typedef enum { ALWAYS, NEVER, WITH_DEPTH, WITH_FLOATS, WITH_SUBGROUPS, UNLESS_ONE } condition;

// A mode without a row may be neither lost nor gained.
static const struct mode_rule {
  uint32_t mode;
  condition loss, gain;
  unsigned clauses; // They allow both.
} RULES[] = {
    {SpvExecutionModeLocalSize, NEVER, NEVER},
    {SpvExecutionModeLocalSizeId, NEVER, NEVER},
    {SpvExecutionModeLocalSizeHint, NEVER, NEVER},
    {SpvExecutionModeLocalSizeHintId, NEVER, NEVER},
    {SpvExecutionModeVecTypeHint, NEVER, NEVER},
    {SpvExecutionModeFPFastMathDefault, NEVER, NEVER}, // It is compared at each instruction.
    {SpvExecutionModeInvocations, UNLESS_ONE, UNLESS_ONE},
    {SpvExecutionModeDepthReplacing, WITH_DEPTH, WITH_DEPTH},
    {SpvExecutionModeDepthGreater, NEVER, WITH_DEPTH},
    {SpvExecutionModeDepthLess, NEVER, WITH_DEPTH},
    {SpvExecutionModeDepthUnchanged, NEVER, WITH_DEPTH},
    {SpvExecutionModeContractionOff, WITH_FLOATS, NEVER},
    {SpvExecutionModeDenormPreserve, WITH_FLOATS, NEVER},
    {SpvExecutionModeDenormFlushToZero, WITH_FLOATS, NEVER},
    {SpvExecutionModeSignedZeroInfNanPreserve, WITH_FLOATS, NEVER},
    {SpvExecutionModeRoundingModeRTE, WITH_FLOATS, NEVER},
    {SpvExecutionModeRoundingModeRTZ, WITH_FLOATS, NEVER},
    {SpvExecutionModeSubgroupUniformControlFlowKHR, WITH_SUBGROUPS, NEVER},
    {SpvExecutionModeMaximallyReconvergesKHR, WITH_SUBGROUPS, NEVER, WR_CLAUSE_SETS_RECONVERGENCE},
};

const wr_instruction *wr_next_mode(const wr_flow *flow, const wr_instruction *last) {
  for (const wr_instruction *each = last->next;
       each && wr_section_of(each->opcode) <= WR_SECTION_EXECUTION_MODES; each = each->next) {
    if (each->opcode != SpvOpEntryPoint &&
        wr_instruction_operand(each, 0) == wr_instruction_operand(flow->entry, 1))
      return each;
  }
  return NULL;
}

static uint32_t mode_of(const wr_instruction *mode) { return wr_instruction_operand(mode, 1); }

// A number that a module states, perhaps as a specialisation constant.
typedef struct {
  bool is_known;
  uint32_t value, spec_id;
} number;

static number constant_number(const wr_flow *flow, uint32_t id) {
  const wr_instruction *constant = wr_module_definition(flow->module, id);
  uint64_t bits = 0;
  if (constant && constant->opcode == SpvOpSpecConstant)
    return (number){true, wr_instruction_operand(constant, 0),
                    wr_flow_value(flow, id, SpvDecorationSpecId)};
  bool is_known = wr_constant_bits(flow->module, id, &bits);
  return (number){is_known, (uint32_t)bits, UINT32_MAX};
}

static number mode_number(const wr_flow *flow, const wr_instruction *mode, size_t index) {
  uint32_t word = wr_instruction_operand(mode, 2 + index);
  return mode->opcode == SpvOpExecutionModeId ? constant_number(flow, word)
                                              : (number){true, word, UINT32_MAX};
}

static bool numbers_differ(const wr_interfaces *pair, number old, number new) {
  if (!old.is_known || !new.is_known) return false;
  if (old.spec_id != UINT32_MAX && wr_interfaces_allow(pair, WR_CLAUSE_SETS_SPEC_DEFAULTS))
    return old.spec_id != new.spec_id;
  return old.value != new.value ||
         (old.spec_id != new.spec_id &&
          !wr_interfaces_allow(pair, WR_CLAUSE_FIXES_SPEC_CONSTANTS | WR_CLAUSE_TRANSLATES));
}

static bool has_mode(const wr_interfaces *pair, const wr_flow *flow, const wr_instruction *wanted) {
  bool is_after = flow == &pair->after;
  WR_FOREACH_MODE(each, flow) {
    bool is_same = mode_of(each) == mode_of(wanted) && each->operand_count == wanted->operand_count;
    for (size_t i = 0; is_same && i + 2 < each->operand_count; i++)
      is_same = !numbers_differ(pair, mode_number(&pair->before, is_after ? wanted : each, i),
                                mode_number(&pair->after, is_after ? each : wanted, i));
    if (is_same) return true;
  }
  return false;
}

static bool is_float_of(const wr_module *module, uint32_t type, uint32_t width) {
  return wr_type_is_float(module, type) && (!width || wr_type_width(module, type) == width);
}

// Whether it computes with floats of that width, or with any for 0.
static bool computes_floats(const wr_flow *flow, uint32_t width) {
  const wr_module *module = flow->module;
  WR_FOREACH_LIVE(each, flow) {
    wr_opcode_class sort = wr_opcode_class_of(each->opcode);
    bool computes = sort == WR_CLASS_ARITHMETIC || sort == WR_CLASS_RELATIONAL_AND_LOGICAL ||
                    (sort == WR_CLASS_CONVERSION && each->opcode != SpvOpBitcast) ||
                    each->opcode == SpvOpExtInst;
    if (computes &&
        (is_float_of(module, each->type, width) ||
         is_float_of(module, wr_type_of(module, wr_instruction_operand(each, 0)), width)))
      return true;
  }
  return false;
}

static bool uses_subgroups(const wr_flow *flow) {
  WR_FOREACH_LIVE(each, flow) {
    wr_opcode_class sort = wr_opcode_class_of(each->opcode);
    if (sort == WR_CLASS_NON_UNIFORM || sort == WR_CLASS_GROUP) return true;
  }
  return false;
}

static bool holds(const wr_flow *after, condition when, const wr_instruction *mode) {
  switch (when) {
  case ALWAYS: return true;
  case WITH_DEPTH: return wr_interface_slots_write_built_in(after, SpvBuiltInFragDepth);
  case WITH_FLOATS: return computes_floats(after, wr_instruction_operand(mode, 2));
  case WITH_SUBGROUPS: return uses_subgroups(after);
  case UNLESS_ONE: return wr_instruction_operand(mode, 2) != 1;
  default: return false;
  }
}

static bool has_fast_math_default(const wr_flow *flow) {
  WR_FOREACH_MODE(each, flow) {
    if (mode_of(each) == SpvExecutionModeFPFastMathDefault) return true;
  }
  return false;
}

static void compare_mode(wr_interfaces *pair, const wr_instruction *mode, bool is_old) {
  struct mode_rule rule = {0};
  for (size_t i = 0; i < WR_COUNT_OF(RULES); i++) {
    if (RULES[i].mode == mode_of(mode)) rule = RULES[i];
  }
  if (wr_interfaces_allow(pair, rule.clauses) ||
      has_mode(pair, is_old ? &pair->after : &pair->before, mode) ||
      !holds(&pair->after, is_old ? rule.loss : rule.gain, mode))
    return;
  // That mode is the newer way to say these two.
  if ((rule.mode == SpvExecutionModeSignedZeroInfNanPreserve ||
       rule.mode == SpvExecutionModeContractionOff) &&
      has_fast_math_default(&pair->after))
    return;
  const char *name = rule.mode == SpvExecutionModeMaximallyReconvergesKHR
                         ? "MaximallyReconvergesKHR"
                         : wr_enumerant_name("ExecutionMode", mode_of(mode));
  wr_interfaces_report(pair, WR_CERTAIN, "an execution mode differs", "%s is %s", name,
                       is_old ? "lost or changed" : "new");
}

// The built-in constant outranks the modes. False for an entry point that states no size.
static bool workgroup_size(const wr_flow *flow, number size[3]) {
  bool is_stated = false;
  WR_FOREACH_MODE(mode, flow) {
    if (mode_of(mode) != SpvExecutionModeLocalSize && mode_of(mode) != SpvExecutionModeLocalSizeId)
      continue;
    for (size_t i = 0; i < 3; i++) size[i] = mode_number(flow, mode, i);
    is_stated = true;
  }
  if (!is_stated && wr_instruction_operand(flow->entry, 0) != SpvExecutionModelGLCompute)
    return false;
  WR_FOREACH_INSTRUCTION(each, flow->module) {
    if (each->opcode == SpvOpFunction) break;
    if (!wr_opcode_is_constant(each->opcode) ||
        wr_flow_value(flow, each->result, SpvDecorationBuiltIn) != SpvBuiltInWorkgroupSize)
      continue;
    bool is_list =
        each->opcode == SpvOpConstantComposite || each->opcode == SpvOpSpecConstantComposite;
    for (size_t i = 0; i < 3; i++)
      size[i] = constant_number(flow, is_list ? wr_instruction_operand(each, i) : 0);
    return true;
  }
  return is_stated;
}

static void compare_workgroup_size(wr_interfaces *pair) {
  static const char complaint[] = "the workgroup size differs";
  number old[3], new[3];
  if (!pair->after.has_effects || !workgroup_size(&pair->before, old)) return;
  if (!workgroup_size(&pair->after, new)) {
    wr_interfaces_report(pair, WR_CERTAIN, complaint, "it is no longer stated");
    return;
  }
  for (size_t i = 0; i < 3; i++) {
    if (!numbers_differ(pair, old[i], new[i])) continue;
    if (old[i].value == new[i].value)
      wr_interfaces_report(pair, WR_CERTAIN, complaint, "its %c has another SpecId, or none",
                           "xyz"[i]);
    else
      wr_interfaces_report(pair, WR_CERTAIN, complaint, "its %c was %u and is %u", "xyz"[i],
                           old[i].value, new[i].value);
  }
}

void wr_compare_modes(wr_interfaces *pair) {
  WR_FOREACH_MODE(mode, &pair->before) compare_mode(pair, mode, true);
  WR_FOREACH_MODE(mode, &pair->after) compare_mode(pair, mode, false);
  compare_workgroup_size(pair);
}
