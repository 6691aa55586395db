// Turns the functions that the entry point can reach into one list of ops.
#include "core/interpreter/instructions/instructions.h"
#include "core/spirv/operands.h"

typedef struct {
  wr_program *program;
  wr_words queue;
  uint32_t block;
  // The phis of the current block, where one of them reads another: all read before any writes.
  bool phis_interfere;
  WR_VECTOR(wr_op) phi_copies;
} decoder;

static wr_row core_row(uint32_t opcode) {
  static wr_row (*const families[])(uint32_t) = {
      wr_pointer_row,   wr_chain_row,  wr_arithmetic_row, wr_control_row,
      wr_composite_row, wr_atomic_row, wr_group_row,      wr_image_row,
      wr_sampling_row,  wr_stage_row,  wr_derivative_row, wr_cooperative_row,
  };
  wr_row row = {0};
  for (size_t i = 0; i < WR_COUNT_OF(families) && !row.run; i++) row = families[i](opcode);
  return row;
}

static wr_import import_of(const wr_program *program, const wr_instruction *instruction) {
  return wr_program_id(program, wr_instruction_operand(instruction, 0))->index;
}

static wr_row extended_row(const wr_program *program, const wr_instruction *instruction) {
  static wr_row (*const sets[])(uint32_t) = {
      [WR_IMPORT_GLSL] = wr_glsl_row,
      [WR_IMPORT_OPENCL] = wr_opencl_row,
      [WR_IMPORT_AMD_MIN_MAX] = wr_amd_min_max_row,
      [WR_IMPORT_AMD_GCN] = wr_amd_gcn_row,
      [WR_IMPORT_AMD_BALLOT] = wr_amd_ballot_row,
      [WR_IMPORT_AMD_VERTEX] = wr_amd_vertex_row,
  };
  wr_import import = import_of(program, instruction);
  if (import >= WR_COUNT_OF(sets) || !sets[import]) return (wr_row){wr_run_unsupported};
  return sets[import](wr_instruction_operand(instruction, 1));
}

wr_op wr_op_create(wr_program *program, const wr_instruction *instruction, uint32_t opcode,
                   uint8_t skipped) {
  const wr_type *type = wr_program_type(program, instruction->type);
  wr_row row = opcode == SpvOpExtInst ? extended_row(program, instruction) : core_row(opcode);
  if (!row.run) row = wr_unknown_row(opcode);
  if (type->is_unsupported) row = (wr_row){wr_run_unsupported};
  program->has_groups |= row.company != WR_ALONE;
  return (wr_op){.run = row.company ? wr_run_wait : row.run,
                 .result = wr_program_id(program, instruction->result)->slot,
                 .count = type->scalar_count,
                 .variant = row.variant,
                 .cost = 1,
                 .opcode = (uint16_t)opcode,
                 .skipped = skipped,
                 .company = row.company,
                 .type = type,
                 .instruction = instruction,
                 .prepare = row.prepare,
                 .together = row.run};
}

void wr_op_link(wr_program *program, wr_op *op) {
  uint32_t largest = op->count;
  for (uint32_t i = 0; i < WR_COUNT_OF(op->slots) && i < wr_op_operand_count(op); i++)
    op->slots[i] = wr_program_id(program, wr_op_word(op, i))->slot;
  const wr_type *first = wr_op_operand_type(program, op, 0);
  if (op->opcode == SpvOpStore || op->opcode == SpvOpCopyMemory || op->opcode == SpvOpVariable)
    largest = (op->opcode == SpvOpVariable ? op->type : first)->element->scalar_count;
  op->cost += largest / WR_SCALARS_IN_A_STEP;
  op->width = (uint8_t)first->width;
  op->mode = wr_op_mode(program, op);
  if (op->prepare) op->prepare(program, op);
}

static void emit(decoder *decode, wr_op op) {
  op.block = decode->block;
  WR_PUSH(decode->program->arena, &decode->program->ops, op);
}

// An op that goes with `op`, and whose operands are not the instruction's.
static wr_op companion(wr_op op, wr_handler *run) {
  op.run = run;
  op.skipped = UINT8_MAX;
  op.prepare = NULL;
  op.company = WR_ALONE;
  op.cost = 0;
  return op;
}

static void enqueue(decoder *decode, uint32_t function) {
  wr_id *id = wr_program_id(decode->program, function);
  if (!id->is_queued) WR_PUSH(decode->program->arena, &decode->queue, function);
  id->is_queued = true;
}

static bool is_ignored(const wr_program *program, const wr_instruction *instruction) {
  switch (instruction->opcode) {
  case SpvOpNop:
  case SpvOpLine:
  case SpvOpNoLine:
  case SpvOpLoopMerge:
  case SpvOpSelectionMerge:
  case SpvOpLifetimeStart:
  case SpvOpLifetimeStop:
  case WR_EXT_INST_WITH_FORWARD_REFS: return true;
  case SpvOpExtInst: return import_of(program, instruction) == WR_IMPORT_NON_SEMANTIC;
  default: return false;
  }
}

static bool phis_interfere(wr_program *program, const wr_instruction *label) {
  for (const wr_instruction *phi = label->next;
       phi && (phi->opcode == SpvOpPhi || is_ignored(program, phi)); phi = phi->next) {
    if (phi->opcode != SpvOpPhi) continue;
    for (uint32_t i = 0; i < phi->operand_count; i += 2)
      if (wr_module_opcode_of(program->module, phi->operands[i]) == SpvOpPhi &&
          wr_program_id(program, phi->operands[i])->index == label->result)
        return true;
    wr_program_id(program, phi->result)->index = label->result;
  }
  return false;
}

static void start_block(decoder *decode, const wr_instruction *label) {
  wr_program *program = decode->program;
  wr_program_id(program, label->result)->index = (uint32_t)program->ops.count;
  decode->block = program->interface.block_count++;
  WR_PUSH(program->arena, &program->interface.labels, label);
  decode->phis_interfere = phis_interfere(program, label);
}

// Whether the op passes floats on without arithmetic, which would have seen to RelaxedPrecision.
static bool only_moves_floats(const wr_op *op) {
  if (op->type->kind != WR_FIELD_FLOAT || op->type->width != 32) return false;
  return op->opcode == SpvOpLoad || op->opcode == SpvOpPhi || op->opcode == SpvOpSelect ||
         wr_opcode_class_of(op->opcode) == WR_CLASS_COMPOSITE ||
         wr_opcode_class_of(op->opcode) == WR_CLASS_IMAGE;
}

static void emit_with_precision(decoder *decode, wr_op op) {
  bool relaxes = only_moves_floats(&op) && wr_op_is_relaxed(decode->program, &op);
  wr_op relax = companion(op, wr_run_relax);
  op.is_silent |= relaxes;
  emit(decode, op);
  if (relaxes) emit(decode, relax);
}

static void emit_interfering_phi(decoder *decode, wr_op phi) {
  wr_op copy = companion(phi, wr_run_copy);
  phi.result = copy.slots[0] = wr_program_allocate(decode->program, phi.count);
  phi.is_silent = true;
  emit(decode, phi);
  WR_PUSH(decode->program->arena, &decode->phi_copies, copy);
}

static bool has_body(const wr_program *program, uint32_t function) {
  const wr_instruction *each = wr_module_definition(program->module, function);
  while (each && each->opcode != SpvOpLabel && each->opcode != SpvOpFunctionEnd) each = each->next;
  return each && each->opcode == SpvOpLabel;
}

static void run_import(wr_machine *machine, const wr_op *op) {
  (void)op;
  wr_stop(machine, WR_RUN_UNSUPPORTED, "it calls a function that has no body");
}

static void emit_call(decoder *decode, wr_op call) {
  wr_op result = companion(call, wr_run_call_result);
  if (has_body(decode->program, wr_op_word(&call, 0)))
    enqueue(decode, wr_op_word(&call, 0));
  else
    call.run = run_import;
  wr_type_parameters(decode->program, call.instruction);
  call.is_silent = true;
  emit(decode, call);
  emit(decode, result);
}

static void emit_instruction(decoder *decode, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  wr_op op = wr_op_create(decode->program, instruction, opcode, opcode == SpvOpExtInst ? 2 : 0);
  if (op.type->opcode == SpvOpTypePointer)
    op.type = wr_program_type(decode->program, instruction->result);
  if (opcode == SpvOpPhi && decode->phis_interfere) {
    emit_interfering_phi(decode, op);
    return;
  }
  WR_FOREACH(copy, &decode->phi_copies) emit_with_precision(decode, *copy);
  decode->phi_copies.count = 0;
  if (opcode == SpvOpFunctionCall)
    emit_call(decode, op);
  else
    emit_with_precision(decode, op);
}

// Invocations wait for one another at the end of an iteration, so that they stay converged.
static void emit_rendezvous(decoder *decode, const wr_instruction *branch) {
  wr_op op = companion(wr_op_create(decode->program, branch, SpvOpNop, 0), wr_run_wait);
  op.together = wr_run_nothing;
  op.company = WR_WITH_SUBGROUP;
  op.is_silent = true;
  decode->program->has_groups = true;
  emit(decode, op);
}

static bool may_branch_back(const wr_program *program, const wr_instruction *branch) {
  if (branch->opcode != SpvOpBranch && branch->opcode != SpvOpBranchConditional) return false;
  for (uint32_t i = 0; i < WR_MIN(branch->operand_count, 3); i++)
    if (wr_module_opcode_of(program->module, branch->operands[i]) == SpvOpLabel &&
        wr_program_id(program, branch->operands[i])->index)
      return true;
  return false;
}

static bool is_by_value(const wr_program *program, const wr_instruction *parameter) {
  if (!wr_program_decorates(program, parameter->result, SpvDecorationFuncParamAttr)) return false;
  WR_FOREACH_INSTRUCTION(each, program->module) {
    if (each->opcode == SpvOpDecorate && each->operands[0] == parameter->result &&
        wr_instruction_operand(each, 1) == SpvDecorationFuncParamAttr &&
        wr_instruction_operand(each, 2) == SpvFunctionParameterAttributeByVal)
      return true;
  }
  return false;
}

static void emit_copies_by_value(decoder *decode, const wr_instruction *first_label) {
  for (const wr_instruction *each = first_label->previous; each->opcode != SpvOpFunction;
       each = each->previous) {
    if (each->opcode != SpvOpFunctionParameter || !is_by_value(decode->program, each)) continue;
    wr_op copy = companion(wr_op_create(decode->program, each, SpvOpNop, 0), wr_run_by_value);
    copy.variant = wr_program_allocate(decode->program, 1);
    copy.is_silent = true;
    emit(decode, copy);
  }
}

static void decode_function(decoder *decode, uint32_t function, bool has_subgroups) {
  wr_program *program = decode->program;
  const wr_instruction *each = wr_module_definition(program->module, function);
  uint32_t first_op = (uint32_t)program->ops.count;
  wr_program_id(program, function)->index = first_op;
  for (each = each ? each->next : NULL; each && each->opcode != SpvOpFunctionEnd;
       each = each->next) {
    if (is_ignored(program, each)) continue;
    if (each->type) {
      wr_id *id = wr_program_id(program, each->result);
      id->type = wr_type_of_result(program, each);
      id->slot = wr_program_allocate(program, id->type->scalar_count);
    }
    if (program->has_loose_pointers) wr_check_loose_pointers(program, each);
    if (has_subgroups && may_branch_back(program, each)) emit_rendezvous(decode, each);
    if (each->opcode == SpvOpLabel)
      start_block(decode, each);
    else if (each->opcode != SpvOpFunctionParameter)
      emit_instruction(decode, each);
    else if (function == decode->queue.items[0])
      wr_decode_argument(program, each);
    if (each->opcode == SpvOpLabel && program->ops.count == first_op)
      emit_copies_by_value(decode, each);
  }
  if (program->ops.count == first_op) wr_program_refuse(program, "a function has no body");
}

// This spares most instructions a search of the tables.
static bool may_need_company(uint32_t opcode) {
  return opcode >= SpvOpDPdx ? opcode < SpvOpPhi || opcode > SpvOpUnreachable
                             : wr_opcode_class_of(opcode) == WR_CLASS_IMAGE;
}

static bool needs_quad(const wr_program *program) {
  if (program->interface.stage != SpvExecutionModelFragment) return false;
  WR_FOREACH(op, &program->ops) {
    if (op->company >= WR_WITH_QUAD) return true;
    if (op->company && op->opcode != SpvOpNop && program->interface.helpers_join_groups)
      return true;
  }
  return false;
}

static bool uses_subgroups(const wr_program *program) {
  WR_FOREACH_INSTRUCTION(instruction, program->module) {
    if (instruction->opcode == SpvOpExtInst &&
        import_of(program, instruction) == WR_IMPORT_AMD_BALLOT)
      return true;
    uint32_t opcode = instruction->opcode;
    if (opcode == SpvOpControlBarrier
            ? wr_program_constant(program, instruction->operands[0]) == SpvScopeSubgroup
            : may_need_company(opcode) && core_row(opcode).company)
      return true;
  }
  return false;
}

bool wr_program_names(const wr_program *program, uint32_t id) {
  WR_FOREACH(op, &program->ops) {
    WR_FOREACH_ID_OPERAND(operand, program->module, op->instruction) {
      if (*operand->words == id) return true;
    }
  }
  return false;
}

static void drop_unnamed_payloads(wr_program *program) {
  for (size_t i = program->outputs.count; i--;) {
    const wr_stage_slot *slot = &program->outputs.items[i];
    if (slot->kind == WR_OUTPUT_PAYLOAD &&
        !wr_program_names(program, program->variables.items[slot->variable].id))
      WR_REMOVE_AT(&program->outputs, i);
  }
}

void wr_decode_functions(wr_program *program) {
  decoder decode = {program};
  bool has_subgroups = uses_subgroups(program);
  WR_RESERVE(program->arena, &program->ops, program->module->instruction_count / 2);
  enqueue(&decode, wr_instruction_operand(program->entry, 1));
  for (size_t i = 0; i < decode.queue.count; i++)
    decode_function(&decode, decode.queue.items[i], has_subgroups);
  if (program->unsupported) return;
  WR_FOREACH(op, &program->ops) {
    if (op->skipped == UINT8_MAX) continue;
    wr_op_link(program, op);
    wr_note_write_site(program, op);
    wr_note_ways(program, op);
  }
  drop_unnamed_payloads(program);
  if (has_subgroups) wr_place_blocks(program);
  program->interface.helpers_join_groups =
      program->reconverges_maximally && program->interface.stage == SpvExecutionModelFragment;
  program->interface.runs_in_quads = needs_quad(program);
}
