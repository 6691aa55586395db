// The instructions that only move leaves about, and constants.
#include "core/refinement/proof/execution/invocation.h"

static wr_datum *result_for(wr_symbolic_run *run, const wr_instruction *instruction) {
  return wr_undefined_datum(run, wr_shape_of(run, instruction->type));
}

static void copy_leaves(wr_symbolic_run *run, wr_datum *target, uint32_t at, const wr_datum *source,
                        uint32_t from, uint32_t count) {
  if (at + count > target->count || from + count > source->count)
    WR_REFUSE(run, "a composite does not fit its type");
  memcpy(target->leaves + at, source->leaves + from, count * sizeof(wr_symbolic));
}

static const wr_datum *construct(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_datum *result = result_for(run, instruction);
  for (uint32_t i = 0, at = 0; at < result->count; i = (i + 1) % instruction->operand_count) {
    const wr_datum *part = wr_datum_of(run, instruction->operands[i]);
    wr_terms_charge(run->terms, 1);
    copy_leaves(run, result, at, part, 0, part->count);
    at += part->count;
  }
  return result;
}

static uint32_t leaf_named(wr_symbolic_run *run, const wr_instruction *instruction,
                           uint32_t composite) {
  const wr_shape *shape = wr_shape_of(run, instruction->operands[composite]);
  uint32_t leaf = 0;
  for (uint32_t i = composite + 1; i < instruction->operand_count; i++)
    shape = wr_shape_part(run, shape, instruction->operands[i], &leaf);
  return leaf;
}

static const wr_datum *extract(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_datum *result = result_for(run, instruction);
  copy_leaves(run, result, 0, wr_datum_of(run, instruction->operands[0]),
              leaf_named(run, instruction, 0), result->count);
  return result;
}

static const wr_datum *insert(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_datum *result = wr_datum_copy(run, wr_datum_of(run, instruction->operands[1]));
  const wr_datum *part = wr_datum_of(run, instruction->operands[0]);
  copy_leaves(run, result, leaf_named(run, instruction, 1), part, 0, part->count);
  return result;
}

static const wr_datum *shuffle(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_datum *result = result_for(run, instruction);
  const wr_datum *first = wr_datum_of(run, instruction->operands[0]);
  const wr_datum *second = wr_datum_of(run, instruction->operands[1]);
  for (uint32_t i = 2; i < instruction->operand_count; i++) {
    uint32_t index = instruction->operands[i];
    if (index == UINT32_MAX) continue;
    bool is_first = index < first->count;
    copy_leaves(run, result, i - 2, is_first ? first : second,
                is_first ? index : index - first->count, 1);
  }
  return result;
}

static const wr_datum *index_vector(wr_symbolic_run *run, const wr_instruction *instruction) {
  bool inserts = instruction->opcode == SpvOpVectorInsertDynamic;
  const wr_datum *vector = wr_datum_of(run, instruction->operands[0]);
  wr_term *index = wr_index_of(run, instruction->operands[1 + inserts]);
  wr_fault_if(run, wr_term_not(wr_term_below(index, wr_term_like(index, vector->count))),
              "an index past the end of a vector");
  wr_datum *result = result_for(run, instruction);
  for (uint32_t i = 0; i < vector->count; i++) {
    wr_term *is_here = wr_term_equal(index, wr_term_like(index, i));
    if (inserts)
      result->leaves[i] = wr_symbolic_choose(is_here, wr_scalar_of(run, instruction->operands[1]),
                                             vector->leaves[i]);
    else
      result->leaves[0] =
          i ? wr_symbolic_choose(is_here, vector->leaves[i], result->leaves[0]) : vector->leaves[0];
  }
  return result;
}

static const wr_datum *transpose(wr_symbolic_run *run, const wr_instruction *instruction) {
  const wr_datum *matrix = wr_datum_of(run, instruction->operands[0]);
  uint32_t columns = wr_shape_of(run, instruction->operands[0])->length;
  uint32_t rows = matrix->count / columns;
  wr_datum *result = result_for(run, instruction);
  for (uint32_t i = 0; i < matrix->count; i++)
    copy_leaves(run, result, i % rows * columns + i / rows, matrix, i, 1);
  return result;
}

static const wr_datum *reinterpret(wr_symbolic_run *run, const wr_instruction *instruction,
                                   uint32_t operand) {
  const wr_datum *source = wr_datum_of(run, operand);
  wr_datum *result = result_for(run, instruction);
  if (!source->count || !result->count) wr_refuse_instruction(run, instruction);
  uint32_t from = source->leaves[0].bits->width, to = result->leaves[0].bits->width;
  uint32_t unit = WR_MIN(from, to);
  if (from * source->count != to * result->count) wr_refuse_instruction(run, instruction);
  for (uint32_t bit = 0; bit < from * source->count; bit += unit) {
    wr_symbolic part = wr_symbolic_extract(source->leaves[bit / from], bit % from, unit);
    wr_symbolic *leaf = &result->leaves[bit / to];
    *leaf = bit % to ? wr_symbolic_concatenate(part, *leaf) : part;
  }
  return result;
}

static const wr_datum *constant(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_datum *result = result_for(run, instruction);
  uint32_t opcode = instruction->opcode;
  uint64_t bits = opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue;
  bits |= (uint64_t)wr_instruction_operand(instruction, 1) << 32 |
          wr_instruction_operand(instruction, 0);
  for (uint32_t i = 0; i < result->count; i++)
    result->leaves[i] = wr_symbolic_defined(wr_term_like(result->leaves[i].bits, bits));
  return result;
}

// Its default is part of its name, so two programs share it only if they agree on that.
static const wr_datum *specializable(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_datum *result = wr_datum_copy(run, constant(run, instruction));
  uint32_t id = wr_decorations_value(&run->decorations, instruction->result, WR_NO_MEMBER,
                                     SpvDecorationSpecId, UINT32_MAX);
  wr_term *usual = result->leaves[0].bits;
  if (id != UINT32_MAX && !(run->side == WR_BEFORE && run->execution->plan.fixes_spec_constants))
    result->leaves[0].bits =
        wr_input_term(run->execution, (wr_source){WR_SOURCE_SPECIALIZATION, .spec_id = id},
                      usual->width, WR_TERMS(usual));
  return result;
}

bool wr_execute_composite(wr_symbolic_run *run, const wr_instruction *instruction,
                          const wr_datum **result) {
  uint32_t extended = wr_glsl_opcode(run, instruction);
  if (extended == GLSLstd450PackDouble2x32 || extended == GLSLstd450UnpackDouble2x32)
    return (*result = reinterpret(run, instruction, instruction->operands[2]));
  switch (instruction->opcode) {
  case SpvOpUndef: return (*result = result_for(run, instruction));
  case SpvOpConstant:
  case SpvOpConstantTrue:
  case SpvOpConstantFalse:
  case SpvOpConstantNull: return (*result = constant(run, instruction));
  case SpvOpSpecConstant:
  case SpvOpSpecConstantTrue:
  case SpvOpSpecConstantFalse: return (*result = specializable(run, instruction));
  case SpvOpConstantComposite:
  case SpvOpSpecConstantComposite:
  case SpvOpConstantCompositeReplicateEXT:
  case SpvOpSpecConstantCompositeReplicateEXT:
  case SpvOpCompositeConstructReplicateEXT:
  case SpvOpCompositeConstruct: return (*result = construct(run, instruction));
  case SpvOpCopyObject:
  case SpvOpExpectKHR:
  case SpvOpCopyLogical: return (*result = wr_datum_of(run, instruction->operands[0]));
  case SpvOpCompositeExtract: return (*result = extract(run, instruction));
  case SpvOpCompositeInsert: return (*result = insert(run, instruction));
  case SpvOpVectorShuffle: return (*result = shuffle(run, instruction));
  case SpvOpVectorExtractDynamic:
  case SpvOpVectorInsertDynamic: return (*result = index_vector(run, instruction));
  case SpvOpTranspose: return (*result = transpose(run, instruction));
  case SpvOpConvertUToPtr:
  case SpvOpConvertPtrToU:
  case SpvOpBitcast: return (*result = reinterpret(run, instruction, instruction->operands[0]));
  default: return false;
  }
}
