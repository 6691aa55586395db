// The instructions that compute, as operations on their operands' leaves.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/types.h"

typedef struct {
  wr_symbolic_run *run;
  const wr_instruction *instruction;
  wr_computation how;
  const wr_datum *operands[4];
  wr_datum *result;
} work;

#define CORE_ROW(name, operand_count) [SpvOp##name] = WR_OP_##name,
#define GLSL_ROW(name, operand_count) [GLSLstd450##name] = WR_OP_##name,
static const wr_operation CORE_OPERATIONS[] = {[SpvOpVectorTimesScalar] = WR_OP_FMul,
                                               [SpvOpMatrixTimesScalar] = WR_OP_FMul,
                                               [SpvOpSelect] = WR_OP_Select,
                                               WR_CORE_OPERATIONS(CORE_ROW)};
static const wr_operation GLSL_OPERATIONS[] = {WR_GLSL_OPERATIONS(GLSL_ROW)};

static wr_operation operation_of(const wr_symbolic_run *run, const wr_instruction *instruction) {
  uint32_t extended = wr_glsl_opcode(run, instruction), opcode = instruction->opcode;
  if (extended < WR_COUNT_OF(GLSL_OPERATIONS)) return GLSL_OPERATIONS[extended];
  if (opcode == SpvOpFmaKHR) return WR_OP_FusedMultiplyAdd;
  return opcode < WR_COUNT_OF(CORE_OPERATIONS) ? CORE_OPERATIONS[opcode] : WR_OP_NONE;
}

// Float controls bind each opcode in a way of its own.
static wr_computation computation_of(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_marks marks = wr_marks_of(run, instruction->result, WR_NO_MEMBER);
  wr_computation how = {.fault = wr_term_truth(run->terms, false)};
  how.mode = (marks.flags & WR_MARK_NO_CONTRACTION ? WR_MODE_NO_CONTRACTION : 0) |
             (marks.flags & WR_MARK_RELAXED ? WR_MODE_RELAXED : 0) |
             (marks.flags & WR_MARK_NO_SIGNED_WRAP ? WR_MODE_NO_SIGNED_WRAP : 0) |
             (marks.flags & WR_MARK_NO_UNSIGNED_WRAP ? WR_MODE_NO_UNSIGNED_WRAP : 0);
  if (run->float_controls || marks.flags & WR_MARK_FLOAT_CONTROL)
    how.controls = wr_hash_combine(run->float_controls + marks.hash, instruction->opcode) | 1;
  return how;
}

static void start(work *w) {
  const wr_instruction *instruction = w->instruction;
  uint32_t first = instruction->opcode == SpvOpExtInst ? 2 : 0;
  for (uint32_t i = first; i < instruction->operand_count && i - first < 4; i++) {
    const wr_datum *operand = wr_datum_of(w->run, instruction->operands[i]);
    w->operands[i - first] =
        w->how.mode & WR_MODE_RELAXED ? wr_datum_relax(w->run, operand) : operand;
  }
  w->result = wr_undefined_datum(w->run, wr_shape_of(w->run, instruction->type));
}

static wr_symbolic operate2(work *w, wr_operation operation, wr_symbolic a, wr_symbolic b) {
  w->how.result_width = a.bits->width;
  return wr_symbolic_operate(&w->how, operation, (wr_symbolic[]){a, b});
}

static void each_component(work *w, wr_operation operation) {
  for (uint32_t i = 0; i < w->result->count; i++) {
    wr_symbolic operands[4];
    for (unsigned k = 0; k < wr_operation_operand_count(operation); k++) {
      const wr_datum *operand = w->operands[k];
      if (!operand || (operand->count != 1 && operand->count != w->result->count))
        wr_refuse_instruction(w->run, w->instruction);
      operands[k] = operand->leaves[operand->count == 1 ? 0 : i];
    }
    w->how.result_width = w->result->leaves[i].bits->width;
    w->result->leaves[i] = wr_symbolic_operate(&w->how, operation, operands);
    if (w->result->leaves[i].bits->width != w->how.result_width)
      wr_refuse_instruction(w->run, w->instruction);
  }
}

static void two_results(work *w, wr_operation low, wr_operation high) {
  for (uint32_t i = 0, count = w->result->count / 2; i < count; i++) {
    wr_symbolic a = w->operands[0]->leaves[i], b = w->operands[1]->leaves[i];
    w->result->leaves[i] = operate2(w, low, a, b);
    w->result->leaves[count + i] = operate2(w, high, a, b);
  }
}

static void reduce(work *w, wr_operation operation) {
  wr_symbolic *result = w->result->leaves;
  *result = w->operands[0]->leaves[0];
  for (uint32_t i = 1; i < w->operands[0]->count; i++)
    *result = operate2(w, operation, *result, w->operands[0]->leaves[i]);
}

// Both are in columns. The left one has `inner` of them, and the right one as many rows.
static void multiply_matrices(work *w) {
  uint32_t opcode = w->instruction->opcode;
  const wr_datum *left = w->operands[0], *right = w->operands[1];
  uint32_t inner =
      opcode == SpvOpOuterProduct ? 1 : wr_shape_of(w->run, w->instruction->operands[0])->length;
  uint32_t rows = left->count / inner;
  for (uint32_t i = 0; i < w->result->count; i++) {
    wr_symbolic *sum = &w->result->leaves[i];
    for (uint32_t k = 0; k < inner; k++) {
      wr_symbolic product = operate2(w, WR_OP_FMul, left->leaves[k * rows + i % rows],
                                     right->leaves[i / rows * inner + k]);
      *sum = k ? operate2(w, WR_OP_FAdd, *sum, product) : product;
    }
  }
}

// Where nothing may be regrouped, the order of a dot product's sum is still open.
static bool is_free_product(const work *w) {
  uint32_t opcode = w->instruction->opcode;
  return opcode >= SpvOpVectorTimesMatrix && opcode <= SpvOpDot && !w->how.controls &&
         !(w->how.mode & WR_MODE_NO_CONTRACTION);
}

static void compute(work *w, wr_operation operation) {
  switch (w->instruction->opcode) {
  case SpvOpIAddCarry: two_results(w, WR_OP_IAdd, WR_OP_Carry); break;
  case SpvOpISubBorrow: two_results(w, WR_OP_ISub, WR_OP_Borrow); break;
  case SpvOpUMulExtended: two_results(w, WR_OP_IMul, WR_OP_UMulHigh); break;
  case SpvOpSMulExtended: two_results(w, WR_OP_IMul, WR_OP_SMulHigh); break;
  case SpvOpAny: reduce(w, WR_OP_LogicalOr); break;
  case SpvOpAll: reduce(w, WR_OP_LogicalAnd); break;
  default: operation ? each_component(w, operation) : multiply_matrices(w);
  }
}

bool wr_execute_arithmetic(wr_symbolic_run *run, const wr_instruction *instruction,
                           const wr_datum **result) {
  work w = {run, instruction, computation_of(run, instruction)};
  wr_operation operation = operation_of(run, instruction);
  uint32_t opcode = instruction->opcode;
  if (!operation && !is_free_product(&w) && !(opcode >= SpvOpIAddCarry && opcode <= SpvOpAll))
    return false;
  start(&w);
  compute(&w, operation);
  wr_fault_if(run, w.how.fault, wr_opcode_name(opcode));
  *result = w.result;
  return true;
}
