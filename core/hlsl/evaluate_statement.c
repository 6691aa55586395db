// Statements and function bodies.
#include "core/hlsl/machine.h"

static wr_hlsl_flow execute(wr_hlsl_machine *machine, const wr_hlsl_node *node);

static bool holds(wr_hlsl_machine *machine, const wr_hlsl_node *condition) {
  if (!wr_hlsl_is_present(condition)) return true;
  wr_scalar *top = machine->top;
  wr_scalar test = *wr_hlsl_value_as(machine, condition, wr_hlsl_scalar_type(WR_HLSL_BOOL));
  machine->top = top;
  return wr_hlsl_decide(machine, test, "a branch");
}

// A static local has a constant initialiser, so the first time here is as good as the start.
void wr_hlsl_initialize(wr_hlsl_machine *machine, const wr_hlsl_node *variable, wr_scalar *slots) {
  const wr_hlsl_node *value = wr_hlsl_child(variable, WR_HLSL_INITIAL_VALUE);
  if (wr_hlsl_is_present(value))
    wr_hlsl_write(machine, (wr_hlsl_place){variable->type, slots},
                  wr_hlsl_value_as(machine, value, variable->type));
  else if (!(variable->flags & WR_HLSL_IS_STATIC) || wr_hlsl_type_has_resource(variable->type))
    wr_hlsl_make_undefined(slots, variable->type);
}

static void declare(wr_hlsl_machine *machine, const wr_hlsl_node *variable) {
  wr_hlsl_start(machine, variable);
  if (variable->flags & WR_HLSL_IS_TYPEDEF) return;
  bool is_static = variable->flags & WR_HLSL_IS_STATIC;
  wr_scalar *slots = (is_static ? machine->statics : machine->frame) + variable->slot;
  if (is_static && slots[variable->type->slot_count].bits) return;
  if (is_static) slots[variable->type->slot_count].bits = true;
  wr_hlsl_initialize(machine, variable, slots);
}

static wr_hlsl_flow execute_from(wr_hlsl_machine *machine, const wr_hlsl_node *block,
                                 size_t first) {
  wr_hlsl_flow flow = WR_HLSL_NEXT;
  for (size_t i = first; i < block->children.count && flow == WR_HLSL_NEXT; i++)
    flow = execute(machine, wr_hlsl_child(block, i));
  return flow;
}

static wr_hlsl_flow execute_arm(wr_hlsl_machine *machine, const wr_hlsl_node *node, size_t place) {
  wr_hlsl_enter_region(machine, place);
  wr_hlsl_flow flow = execute(machine, wr_hlsl_child(node, place));
  wr_hlsl_leave_region(machine);
  return flow;
}

static wr_hlsl_flow loop(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  execute(machine, wr_hlsl_child(node, WR_HLSL_LOOP_START));
  wr_hlsl_enter_region(machine, 0);
  wr_hlsl_flow flow = WR_HLSL_NEXT;
  for (bool skips_test = *node->text == 'd';
       skips_test || holds(machine, wr_hlsl_child(node, WR_HLSL_LOOP_CONDITION));
       skips_test = false) {
    flow = execute_arm(machine, node, WR_HLSL_LOOP_BODY);
    if (flow == WR_HLSL_RETURN || flow == WR_HLSL_BREAK) break;
    execute(machine, wr_hlsl_child(node, WR_HLSL_LOOP_STEP));
  }
  wr_hlsl_leave_region(machine);
  return flow == WR_HLSL_RETURN ? flow : WR_HLSL_NEXT;
}

static uint64_t selector(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  return wr_hlsl_decide(
      machine, *wr_hlsl_value_as(machine, node, wr_hlsl_scalar_type(WR_HLSL_UINT)), "a switch");
}

// A jump past a declaration leaves its variable undefined, and that of a static unsupported.
static void skip(wr_hlsl_machine *machine, const wr_hlsl_node *statement) {
  if (statement->kind == WR_HLSL_OPAQUE) wr_hlsl_start(machine, statement);
  if (statement->kind != WR_HLSL_DECLARATION) return;
  for (size_t i = WR_HLSL_CONTENTS; i < statement->children.count; i++) {
    const wr_hlsl_node *variable = wr_hlsl_child(statement, i);
    wr_hlsl_start(machine, variable);
    if (variable->flags & (WR_HLSL_IS_STATIC | WR_HLSL_IS_CONSTANT))
      declare(machine, variable);
    else if (!(variable->flags & WR_HLSL_IS_TYPEDEF))
      wr_hlsl_make_undefined(machine->frame + variable->slot, variable->type);
  }
}

static wr_hlsl_flow choose(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  uint64_t wanted = selector(machine, wr_hlsl_child(node, 0));
  const wr_hlsl_node *block = wr_hlsl_child(node, 1);
  size_t start = block->children.count;
  bool matched = false;
  for (size_t i = 0; i < block->children.count && !matched; i++) {
    const wr_hlsl_node *item = wr_hlsl_child(block, i);
    skip(machine, item);
    if (item->kind != WR_HLSL_LABEL) continue;
    wr_hlsl_start(machine, item);
    bool is_default = !wr_hlsl_is_present(wr_hlsl_child(item, 0));
    matched = !is_default && selector(machine, wr_hlsl_child(item, 0)) == wanted;
    if (matched || is_default) start = i;
  }
  wr_hlsl_enter_region(machine, wanted);
  machine->invocation->open_switches++;
  wr_hlsl_flow flow = execute_from(machine, block, start);
  machine->invocation->open_switches--;
  wr_hlsl_leave_region(machine);
  return flow == WR_HLSL_BREAK ? WR_HLSL_NEXT : flow;
}

void wr_hlsl_discard(wr_hlsl_machine *machine) {
  if (strcmp(machine->options.stage, "frag"))
    WR_HLSL_UNSUPPORTED(machine, "discard outside the fragment stage");
  machine->run->discarded = true;
  longjmp(machine->exit, WR_HLSL_RUN_ENDS);
}

static wr_hlsl_flow jump(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  if (*node->text == 'b') return WR_HLSL_BREAK;
  if (*node->text == 'c') return WR_HLSL_CONTINUE;
  if (*node->text == 'd') wr_hlsl_discard(machine);
  const wr_hlsl_type *type = machine->function->type;
  if (!wr_hlsl_is_present(wr_hlsl_child(node, 0))) return WR_HLSL_RETURN;
  const wr_scalar *value = wr_hlsl_value_as(machine, wr_hlsl_child(node, 0), type);
  wr_hlsl_write(machine, (wr_hlsl_place){type, machine->result}, value);
  return WR_HLSL_RETURN;
}

static wr_hlsl_flow dispatch(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  switch (node->kind) {
  case WR_HLSL_BLOCK:
  case WR_HLSL_STATEMENT: return execute_from(machine, node, 0);
  case WR_HLSL_ATTRIBUTED: return execute_from(machine, node, 1);
  case WR_HLSL_DECLARATION: return execute_from(machine, node, WR_HLSL_CONTENTS);
  case WR_HLSL_VARIABLE: declare(machine, node); return WR_HLSL_NEXT;
  case WR_HLSL_IF:
    return execute_arm(machine, node, holds(machine, wr_hlsl_child(node, 0)) ? 1 : 2);
  case WR_HLSL_LOOP: return loop(machine, node);
  case WR_HLSL_SWITCH: return choose(machine, node);
  case WR_HLSL_JUMP: return jump(machine, node);
  default:
    if (wr_hlsl_is_expression(node)) wr_hlsl_value(machine, node);
    return WR_HLSL_NEXT;
  }
}

static wr_hlsl_flow execute(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_start(machine, node);
  wr_scalar *top = machine->top;
  machine->depth++;
  wr_hlsl_flow flow = dispatch(machine, node);
  machine->depth--;
  machine->top = top;
  return flow;
}

wr_scalar *wr_hlsl_push_frame(wr_hlsl_machine *machine, const wr_hlsl_node *function) {
  wr_hlsl_start(machine, function);
  wr_scalar *frame = wr_hlsl_push(machine, function->slot);
  for (size_t i = 0; i < wr_hlsl_parameter_count(function); i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    wr_hlsl_make_undefined(frame + parameter->slot, parameter->type);
  }
  return frame;
}

wr_scalar *wr_hlsl_enter(wr_hlsl_machine *machine, const wr_hlsl_node *function, wr_scalar *frame) {
  const wr_hlsl_node *caller = machine->function;
  wr_scalar *callers_frame = machine->frame, *callers_result = machine->result;
  wr_scalar *result = machine->result = wr_hlsl_push_undefined(machine, function->type);
  machine->function = function;
  machine->frame = frame;
  execute_arm(machine, function, WR_HLSL_BODY);
  machine->function = caller;
  machine->frame = callers_frame;
  machine->result = callers_result;
  return result;
}
