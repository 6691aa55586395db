// Branches, loops and calls. A function's blocks run in an order in which each loop's body comes
// before its merge block, each once for all the paths that have arrived at it.
#include "core/refinement/proof/execution/invocation.h"

enum { MOST_CERTAIN_ITERATIONS = 4096 };

typedef struct {
  const wr_block *merge;
  uint64_t outer_selectors;
} open_switch;

typedef struct {
  wr_symbolic_run *run;
  const wr_function *function;
  const wr_blocks *order;
  wr_path_states *arrivals; // By a block's index.
  wr_path_states returns;
  WR_VECTOR(open_switch) switches;
  uint32_t loop_depth;
  const wr_block *loop_merge;
  bool has_counted; // A comparison of constants has kept this iteration from leaving the loop.
} frame;

// A header's merge block and continue target come first, so that they end up last.
static wr_block *successor(const wr_symbolic_run *run, const wr_block *block, size_t index) {
  size_t named = !block->merge ? 0 : block->merge->opcode == SpvOpLoopMerge ? 2 : 1;
  if (index < named) return wr_cfg_block(&run->cfg, block->merge->operands[index]);
  index -= named;
  return index < block->successors.count
             ? block->successors.items[block->successors.count - 1 - index]
             : NULL;
}

static const wr_blocks *order_of(wr_symbolic_run *run, const wr_function *function) {
  wr_map_value *known = wr_map_insert(run->arena, &run->block_orders, (uintptr_t)function);
  if (known->pointer) return known->pointer;
  wr_blocks *order = known->pointer = WR_NEW(run->arena, wr_blocks), stack = {0};
  size_t *visits = WR_NEW_ARRAY(run->arena, size_t, function->blocks.count);
  WR_PUSH(run->arena, &stack, function->blocks.items[0]);
  while (stack.count) {
    wr_block *block = stack.items[stack.count - 1];
    wr_block *next = successor(run, block, visits[block->index]++);
    if (!next)
      WR_PUSH(run->arena, order, stack.items[--stack.count]);
    else if (!visits[next->index])
      WR_PUSH(run->arena, &stack, next);
  }
  for (size_t i = 0; i < order->count / 2; i++) {
    wr_block *moved = order->items[i];
    order->items[i] = order->items[order->count - 1 - i];
    order->items[order->count - 1 - i] = moved;
  }
  return order;
}

static void go_to(frame *f, const wr_block *from, uint32_t label, const wr_path *path) {
  wr_symbolic_run *run = f->run;
  if (wr_term_is_zero(path->condition)) return;
  const wr_block *target = wr_cfg_block(&run->cfg, label);
  wr_path_state *state = wr_state_fork(run, path);
  WR_FOREACH_IN_BLOCK(phi, target) {
    if (phi->opcode != SpvOpPhi && phi->opcode != SpvOpLine && phi->opcode != SpvOpNoLine &&
        phi->opcode != SpvOpExtInst)
      break;
    for (uint32_t i = 0; phi->opcode == SpvOpPhi && i + 1 < phi->operand_count; i += 2)
      if (phi->operands[i + 1] == from->label->result)
        wr_set_slot(run, state, phi->result,
                    wr_apply_marks(run, phi->result, wr_datum_of(run, phi->operands[i])));
  }
  WR_PUSH(run->arena, &f->arrivals[target->index], state);
}

static wr_term *decision(wr_symbolic_run *run, uint32_t id) {
  wr_symbolic value = wr_scalar_of(run, id);
  wr_fault_if(run, wr_symbolic_is_undefined(value), "a branch on an undefined value");
  return value.bits;
}

static void branch(frame *f, const wr_block *block) {
  wr_symbolic_run *run = f->run;
  const uint32_t *operands = block->terminator->operands;
  wr_term *condition = decision(run, operands[0]);
  uint32_t opcode = wr_module_opcode_of(run->module, operands[0]);
  if (wr_term_is_constant(condition) && f->loop_merge)
    f->has_counted |= opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual &&
                      operands[1 + condition->value] == f->loop_merge->label->result;
  go_to(f, block, operands[1], wr_path_extend(run, run->state->path, condition));
  go_to(f, block, operands[2], wr_path_extend(run, run->state->path, wr_term_not(condition)));
}

static void choose_case(frame *f, const wr_block *block) {
  wr_symbolic_run *run = f->run;
  const wr_instruction *choice = block->terminator;
  wr_term *selector = decision(run, choice->operands[0]);
  if (block->merge && choice->operand_count > 2 && !wr_term_is_constant(selector)) {
    WR_PUSH(run->arena, &f->switches,
            {wr_cfg_block(&run->cfg, block->merge->operands[0]), run->selectors});
    run->selectors = wr_hash_combine(run->selectors, selector->likeness);
  }
  const wr_path *rest = run->state->path;
  uint32_t words = selector->width > 32 ? 2 : 1;
  for (uint32_t i = 2; i + words < choice->operand_count; i += words + 1) {
    uint64_t literal =
        choice->operands[i] | (words > 1 ? (uint64_t)choice->operands[i + 1] << 32 : 0);
    wr_term *matches = wr_term_resolve(wr_term_equal(selector, wr_term_like(selector, literal)));
    go_to(f, block, choice->operands[i + words], wr_path_extend(run, rest, matches));
    rest = wr_path_extend(run, rest, wr_term_not(matches));
  }
  go_to(f, block, choice->operands[1], rest);
}

static void terminate(frame *f, const wr_block *block) {
  wr_symbolic_run *run = f->run;
  const wr_instruction *last = block->terminator;
  switch (last->opcode) {
  case SpvOpBranch: go_to(f, block, last->operands[0], run->state->path); break;
  case SpvOpBranchConditional: branch(f, block); break;
  case SpvOpSwitch: choose_case(f, block); break;
  case SpvOpUnreachable: wr_fault_if(run, wr_term_truth(run->terms, true), "OpUnreachable"); break;
  case SpvOpReturnValue:
    wr_set_slot(run, run->state, f->function->definition->result,
                wr_datum_of(run, last->operands[0]));
    // fall through
  case SpvOpReturn: WR_PUSH(run->arena, &f->returns, run->state); break;
  default:
    wr_execute_instruction(run, last);
    run->trace->ends = wr_term_or(run->trace->ends, wr_guard(run));
  }
}

static void run_block(frame *f, const wr_block *block) {
  wr_symbolic_run *run = f->run;
  wr_map_value *reach = wr_map_insert(run->arena, &run->trace->reach, block->label->result);
  reach->pointer = reach->pointer ? wr_term_or(reach->pointer, wr_guard(run)) : wr_guard(run);
  WR_FOREACH_IN_BLOCK(each, block) {
    if (!run->state) return;
    wr_terms_charge(run->terms, 1);
    if (each == block->terminator) {
      terminate(f, block);
    } else if (each->opcode != SpvOpPhi) {
      const wr_datum *result = wr_execute_instruction(run, each);
      if (result && run->state) wr_set_slot(run, run->state, each->result, result);
    }
  }
}

static bool gather_at(frame *f, const wr_block *block) {
  wr_state_enter(f->run, wr_states_merge(f->run, &f->arrivals[block->index], block));
  return f->run->state;
}

static void run_range(frame *f, size_t first, size_t end);

// Leaves current the state that goes round again.
static void iterate(frame *f, size_t header, size_t end) {
  f->has_counted = false;
  run_block(f, f->order->items[header]);
  run_range(f, header + 1, end);
  gather_at(f, f->order->items[header]);
}

static void unroll(frame *f, size_t header, size_t end) {
  wr_symbolic_run *run = f->run;
  const wr_execution_plan *plan = &run->execution->plan;
  uint32_t doubtful = 0;
  for (uint32_t count = 0; run->state; count++) {
    if (count > MOST_CERTAIN_ITERATIONS ||
        doubtful > (f->has_counted ? plan->known_depth : plan->depth)) {
      run->trace->is_cut = wr_term_or(run->trace->is_cut, wr_guard(run));
      WR_PUSH(run->arena, &run->trace->cut_loops, f->order->items[header]->label->result);
      return;
    }
    const wr_path *start = run->state->path;
    iterate(f, header, end);
    doubtful += run->state && run->state->path != start;
  }
}

// Gives the position of its merge block.
static size_t run_loop(frame *f, size_t header, size_t limit) {
  wr_symbolic_run *run = f->run;
  const wr_block *block = f->order->items[header], *outer_merge = f->loop_merge;
  bool outer_has_counted = f->has_counted;
  f->loop_merge = wr_cfg_block(&run->cfg, block->merge->operands[0]);
  size_t end = header + 1;
  while (end < limit && f->order->items[end] != f->loop_merge) end++;
  if (++f->loop_depth > WR_DEEPEST_NESTING) WR_REFUSE(run, "its loops are nested too deeply");
  run->trace->has_loops = true;
  struct wr_loop_summary *summary = wr_induction_enter(run, block);
  if (summary) {
    iterate(f, header, end);
    wr_induction_leave(run, summary);
  } else {
    unroll(f, header, end);
  }
  f->loop_depth--;
  f->loop_merge = outer_merge;
  f->has_counted = outer_has_counted;
  return end;
}

static void run_range(frame *f, size_t first, size_t end) {
  wr_terms_charge(f->run->terms, (end - first) / 4);
  for (size_t i = first; i < end; i++) {
    const wr_block *block = f->order->items[i];
    if (f->switches.count && f->switches.items[f->switches.count - 1].merge == block)
      f->run->selectors = f->switches.items[--f->switches.count].outer_selectors;
    if (!gather_at(f, block)) continue;
    if (block->merge && block->merge->opcode == SpvOpLoopMerge)
      i = run_loop(f, i, end) - 1;
    else
      run_block(f, block);
  }
}

const wr_datum *wr_execute_function(wr_symbolic_run *run, const wr_function *function) {
  if (!function || !function->blocks.count) WR_REFUSE(run, "it calls a function that has no body");
  if (++run->call_depth > WR_DEEPEST_NESTING) WR_REFUSE(run, "its calls are nested too deeply");
  wr_terms_charge(run->terms, 2 * function->blocks.count);
  frame f = {run, function, order_of(run, function),
             WR_NEW_ARRAY(run->arena, wr_path_states, function->blocks.count)};
  WR_PUSH(run->arena, &f.arrivals[0], run->state);
  run_range(&f, 0, f.order->count);
  for (size_t i = 0; i < function->blocks.count; i++)
    if (f.arrivals[i].count) WR_REFUSE(run, "its control flow is not structured");
  run->call_depth--;
  wr_state_enter(run, wr_states_merge(run, &f.returns, NULL));
  return run->state ? wr_slot(run->state, function->definition->result) : NULL;
}
