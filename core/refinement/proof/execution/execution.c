// Sets up a run from the module's declarations, and hands each instruction to its family.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/operands.h"

void wr_refuse_instruction(wr_symbolic_run *run, const wr_instruction *instruction) {
  const wr_opcode_info *extended = wr_instruction_extended_info(run->module, instruction, NULL);
  WR_REFUSE(run, "the prover does not model %s",
            extended ? extended->name : wr_opcode_name(instruction->opcode));
}

void wr_object(wr_symbolic_run *run, const char *objection) {
  if (!run->execution->objection) run->execution->objection = objection;
}

const char *wr_extended_set_of(const wr_symbolic_run *run, const wr_instruction *instruction) {
  bool is_extended =
      instruction->opcode == SpvOpExtInst || instruction->opcode == WR_EXT_INST_WITH_FORWARD_REFS;
  const wr_instruction *import =
      is_extended ? wr_module_definition(run->module, instruction->operands[0]) : NULL;
  return import ? wr_instruction_string(import, 0) : "";
}

uint32_t wr_glsl_opcode(const wr_symbolic_run *run, const wr_instruction *instruction) {
  return strcmp(wr_extended_set_of(run, instruction), "GLSL.std.450") ? UINT32_MAX
                                                                      : instruction->operands[1];
}

static bool means_nothing(const wr_symbolic_run *run, const wr_instruction *instruction) {
  const char *set = wr_extended_set_of(run, instruction);
  uint32_t opcode = instruction->opcode;
  return opcode == SpvOpNop || opcode == SpvOpLine || opcode == SpvOpNoLine ||
         opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge ||
         (*set && (wr_import_is_debug_info(set) || strstr(set, "NonSemantic.") == set));
}

wr_term *wr_index_of(wr_symbolic_run *run, uint32_t id) {
  wr_symbolic index = wr_scalar_of(run, id);
  wr_fault_if(run, wr_symbolic_is_undefined(index), "an undefined index");
  return index.bits;
}

// Even a value that is only passed on may be changed by a promise that it is no NaN.
static const wr_datum *under_controls(wr_symbolic_run *run, const wr_datum *datum, wr_marks marks) {
  wr_datum *result = wr_datum_copy(run, datum);
  for (wr_symbolic *leaf = result->leaves; leaf < result->leaves + result->count; leaf++)
    leaf->bits = wr_term_function(run->terms, leaf->bits->width, marks.hash, WR_TERMS(leaf->bits));
  return result;
}

const wr_datum *wr_apply_marks(wr_symbolic_run *run, uint32_t id, const wr_datum *datum) {
  wr_marks marks = wr_marks_of(run, id, WR_NO_MEMBER);
  if (!datum || !marks.flags || wr_opcode_is_constant(wr_module_opcode_of(run->module, id)))
    return datum;
  if (marks.flags & WR_MARK_OTHER)
    WR_REFUSE(run, "the prover does not model a decoration of this %s",
              wr_opcode_name(wr_module_opcode_of(run->module, id)));
  if (marks.flags & WR_MARK_FLOAT_CONTROL) datum = under_controls(run, datum, marks);
  if (!datum->pointer) return marks.flags & WR_MARK_RELAXED ? wr_datum_relax(run, datum) : datum;
  wr_reference reference = *datum->pointer;
  enum { OF_VALUES = WR_MARK_NON_UNIFORM | WR_MARK_READ_ONLY };
  reference.marks.flags |= marks.flags & ~OF_VALUES;
  return wr_reference_datum(run, reference);
}

static const wr_datum *call(wr_symbolic_run *run, const wr_instruction *instruction) {
  const wr_function *function = wr_cfg_function(&run->cfg, instruction->operands[0]);
  for (uint32_t i = 0; function && i < function->parameters.count; i++) {
    uint32_t parameter = function->parameters.items[i]->result;
    const wr_datum *argument = wr_datum_of(run, wr_instruction_operand(instruction, i + 1));
    wr_set_slot(run, run->state, parameter, wr_apply_marks(run, parameter, argument));
  }
  const wr_datum *result = wr_execute_function(run, function);
  return wr_apply_marks(run, instruction->operands[0], result);
}

const wr_datum *wr_execute_instruction(wr_symbolic_run *run, const wr_instruction *instruction) {
  static wr_instruction_family *const FAMILIES[] = {wr_execute_access, wr_execute_composite,
                                                    wr_execute_arithmetic, wr_execute_opaque};
  if (means_nothing(run, instruction)) return NULL;
  if (instruction->opcode == SpvOpAssumeTrueKHR) {
    wr_fault_if(run, wr_term_not(wr_index_of(run, instruction->operands[0])), "an assumption");
    return NULL;
  }
  if (instruction->opcode == SpvOpFunctionCall)
    return wr_apply_marks(run, instruction->result, call(run, instruction));
  const wr_datum *result = NULL;
  for (size_t i = 0; i < WR_COUNT_OF(FAMILIES); i++)
    if (FAMILIES[i](run, instruction, &result))
      return wr_apply_marks(run, instruction->result, result);
  wr_refuse_instruction(run, instruction);
}

// What would be undefined behaviour in a function makes the constant undefined.
static const wr_datum *operate_on_constants(wr_symbolic_run *run, const wr_instruction *constant) {
  wr_instruction inner = *constant;
  inner.opcode = constant->operands[0];
  inner.operands++;
  inner.operand_count--;
  wr_obligations *faults = &run->trace->faults;
  const wr_datum *value = NULL;
  if (!wr_execute_composite(run, &inner, &value) && !wr_execute_arithmetic(run, &inner, &value))
    wr_refuse_instruction(run, &inner);
  wr_datum *result = wr_datum_copy(run, value);
  for (; faults->count; faults->count--) {
    wr_term *fails = faults->items[faults->count - 1].condition;
    if (result->count > 1) WR_REFUSE(run, "a vector of specialisation constants may be undefined");
    result->leaves[0] = wr_symbolic_derive(result->leaves[0].bits, fails, result->leaves, 1);
  }
  return result;
}

static void declare(wr_symbolic_run *run, const wr_instruction *each) {
  if (wr_opcode_is_type(each->opcode)) {
    if (each->result && !run->shapes[each->result]) wr_declare_type(run, each);
  } else if (each->opcode == SpvOpVariable) {
    wr_declare_symbolic_variable(run, each);
  } else if (each->opcode == SpvOpUndef || wr_opcode_is_constant(each->opcode)) {
    if (!wr_shape_of(run, each->type)->is_whole) return;
    run->constants[each->result] = each->opcode == SpvOpSpecConstantOp
                                       ? operate_on_constants(run, each)
                                       : wr_execute_instruction(run, each);
  } else if (!means_nothing(run, each)) {
    wr_refuse_instruction(run, each);
  }
}

static bool is_mode_of_entry(const wr_symbolic_run *run, const wr_instruction *each) {
  return (each->opcode == SpvOpExecutionMode || each->opcode == SpvOpExecutionModeId) &&
         each->operands[0] == run->trace->entry->operands[1];
}

static bool controls_floats(uint32_t mode) {
  return (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ) ||
         mode == SpvExecutionModeFPFastMathDefault || mode == SpvExecutionModeContractionOff;
}

static uint64_t hash_mode(wr_symbolic_run *run, const wr_instruction *mode) {
  uint64_t hash = wr_hash_number(mode->operands[1] + 1);
  for (uint32_t i = 2; i < mode->operand_count; i++) {
    uint32_t word = mode->operands[i];
    hash = wr_hash_combine(hash, mode->opcode == SpvOpExecutionMode ? word
                                 : wr_opcode_is_type(wr_module_opcode_of(run->module, word))
                                     ? wr_shape_of(run, word)->hash
                                     : wr_scalar_of(run, word).bits->hash);
  }
  return hash;
}

static void read_size(wr_symbolic_run *run, const wr_instruction *each, wr_term *size[3]) {
  for (uint32_t i = 0; i < 3; i++) {
    wr_term *word = each->opcode == SpvOpExecutionMode ? wr_word_term(run, each->operands[2 + i])
                    : each->opcode == SpvOpExecutionModeId
                        ? wr_scalar_of(run, each->operands[2 + i]).bits
                        : wr_datum_of(run, each->result)->leaves[i].bits;
    size[i] = wr_term_resize(word, 32, false);
  }
}

// A constant that is the WorkgroupSize comes after the modes, and overrides them.
static void read_modes(wr_symbolic_run *run) {
  wr_term *size[3] = {0};
  uint64_t *modes = &run->trace->modes;
  for (const wr_instruction *each = run->module->first; each->opcode != SpvOpFunction;
       each = each->next) {
    if (each->opcode == SpvOpMemoryModel)
      *modes += wr_hash_combine(each->operands[0], each->operands[1]);
    uint32_t mode = is_mode_of_entry(run, each) ? each->operands[1] : UINT32_MAX;
    if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId ||
        (wr_opcode_is_constant(each->opcode) && wr_shape_of(run, each->type)->leaf_count == 3 &&
         wr_decorations_value(&run->decorations, each->result, WR_NO_MEMBER, SpvDecorationBuiltIn,
                              0) == SpvBuiltInWorkgroupSize))
      read_size(run, each, size);
    else if (mode != UINT32_MAX)
      *modes += hash_mode(run, each);
  }
  for (size_t i = 0; size[0] && i < 3; i++) *modes = wr_hash_combine(*modes, size[i]->hash);
  if (size[0] && run->side == WR_BEFORE) wr_relate_built_ins(run, size);
}

static void survey(wr_symbolic_run *run) {
  WR_FOREACH_INSTRUCTION(each, run->module) {
    run->float_controls |= is_mode_of_entry(run, each) && controls_floats(each->operands[1]);
    run->has_physical_pointers |= each->opcode == SpvOpTypePointer &&
                                  each->operands[0] == SpvStorageClassPhysicalStorageBuffer;
    if (!wr_opcode_find(each->opcode)) wr_refuse_instruction(run, each);
  }
  if (run->stage == SpvExecutionModelKernel) WR_REFUSE(run, "the prover does not model kernels");
  if (wr_module_has_capability(run->module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR))
    WR_REFUSE(run, "the prover does not model workgroup memory with a layout");
}

static void start(wr_symbolic_run *run) {
  size_t id_count = run->module->definitions.count;
  wr_terms_charge(run->terms, 2 * id_count + run->module->instruction_count);
  survey(run);
  run->cfg = wr_cfg_build(run->arena, run->module);
  run->decorations = wr_decorations_collect(run->arena, run->module);
  run->shapes = WR_NEW_ARRAY(run->arena, const wr_shape *, id_count);
  run->constants = WR_NEW_ARRAY(run->arena, const wr_datum *, id_count);
  wr_collect_marks(run);
  wr_state_enter(run, wr_state_create(run));
  run->trace->is_cut = run->trace->returns = run->trace->ends = wr_term_truth(run->terms, false);
  run->execution->effects =
      wr_area_named(run, 0, (wr_area){.title = "the effects", .starts_undefined = true});
  for (const wr_instruction *each = run->module->first; each->opcode != SpvOpFunction;
       each = each->next)
    if (wr_section_of(each->opcode) == WR_SECTION_GLOBALS) declare(run, each);
  read_modes(run);
}

void wr_execute_side(wr_execution *execution, wr_side side) {
  wr_trace_of_run *trace = &execution->runs[side];
  wr_symbolic_run run = {execution, &execution->terms,    execution->terms.arena,   side,
                         trace,     trace->entry->module, trace->entry->operands[0]};
  run.terms->side = side;
  if (side == WR_BEFORE) execution->facts = wr_term_truth(run.terms, true);
  start(&run);
  wr_execute_function(&run, wr_cfg_function(&run.cfg, trace->entry->operands[1]));
  if (run.state) {
    trace->returns = wr_guard(&run);
    if (run.stage != SpvExecutionModelGeometry) wr_publish_outputs(&run);
  }
  wr_terms_assume(wr_term_truth(run.terms, true));
  run.terms->side = WR_SIDE_COUNT;
}
