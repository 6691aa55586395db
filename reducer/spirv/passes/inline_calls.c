// Inlines a function that is called once. Its last return goes on after the call; any other
// returns from the caller, which keeps the control flow structured.
#include "reducer/spirv/passes.h"

static void move(wr_module *module, wr_instruction *first, const wr_instruction *end,
                 wr_instruction *place) {
  for (wr_instruction *each = first, *next = NULL; each && each != end; each = next) {
    next = each->next;
    wr_instruction_remove(each);
    wr_module_insert(module, place, each);
  }
}

static bool returns(const wr_block *block) {
  return block->terminator->opcode == SpvOpReturn || block->terminator->opcode == SpvOpReturnValue;
}

static const wr_block *redirect_early_returns(wr_editor *editor, const wr_function *callee,
                                              const wr_function *caller) {
  const wr_block *last = callee->blocks.items[callee->blocks.count - 1];
  WR_FOREACH(block, &callee->blocks) last = returns(*block) ? *block : last;
  WR_FOREACH(block, &callee->blocks) {
    if (*block == last || !returns(*block)) continue;
    uint32_t zero = wr_editor_zero(editor, caller->definition->type);
    wr_instruction_rewrite(editor->module, (*block)->terminator,
                           zero ? SpvOpReturnValue : SpvOpReturn,
                           zero ? WR_WORDS(zero) : WR_NO_WORDS);
  }
  return last;
}

static void rename_parent(const wr_block *block, uint32_t label) {
  WR_FOREACH(successor, &block->successors) {
    WR_FOREACH_IN_BLOCK(each, *successor) {
      for (uint32_t i = 1; each->opcode == SpvOpPhi && i < each->operand_count; i += 2) {
        if (each->operands[i] == block->label->result) each->operands[i] = label;
      }
    }
  }
}

static void inline_call(wr_editor *editor, wr_instruction *call, const wr_block *site,
                        const wr_function *callee) {
  wr_module *module = editor->module;
  const wr_block *entry = callee->blocks.items[0];
  const wr_block *exit = redirect_early_returns(editor, callee, site->function);
  rename_parent(site, exit->label->result);
  for (size_t i = 0; i < callee->parameters.count; i++)
    wr_editor_replace(editor, callee->parameters.items[i], wr_instruction_operand(call, i + 1));
  move(module, entry->label->next, wr_block_body_start(entry),
       site->function->blocks.items[0]->label->next);
  wr_instruction *after_site = site->terminator->next;
  move(module, entry->label->next, exit->terminator, call);
  move(module, exit->terminator->next, callee->end, after_site);
  wr_editor_replace(editor, entry->label, site->label->result);
  if (exit->terminator->opcode == SpvOpReturnValue)
    wr_editor_replace(editor, call, wr_instruction_operand(exit->terminator, 0));
  wr_instruction_remove(call);
  wr_editor_remove(callee->definition);
}

void wr_pass_inline_calls(wr_editor *editor) {
  wr_map call_counts = {0};
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (each->opcode == SpvOpFunctionCall)
      wr_map_insert(editor->arena, &call_counts, wr_instruction_operand(each, 0))->number++;
  }
  WR_FOREACH_INSTRUCTION(call, editor->module) {
    if (call->opcode != SpvOpFunctionCall) continue;
    uint32_t id = wr_instruction_operand(call, 0);
    const wr_function *callee = wr_cfg_function(&editor->cfg, id);
    const wr_block *site = wr_cfg_block(&editor->cfg, call->result);
    if (!callee || !site || callee == site->function || !callee->blocks.count || !callee->end ||
        wr_map_find(&call_counts, id)->number > 1 || !wr_editor_take(editor, call, 0))
      continue;
    inline_call(editor, call, site, callee);
    return;
  }
}
