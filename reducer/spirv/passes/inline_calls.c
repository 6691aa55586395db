// Inlines a function at all its calls. Its last return goes on after the call; any other returns
// from the caller, which keeps the control flow structured.
#include "reducer/spirv/passes.h"

// With more copies than this, even a short body leaves the module larger.
enum { MOST_CALLS = 4 };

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

static void inline_call(wr_editor *editor, wr_instruction *call, const wr_block *site,
                        const wr_function *callee) {
  wr_module *module = editor->module;
  const wr_block *entry = callee->blocks.items[0];
  const wr_block *exit = redirect_early_returns(editor, callee, site->function);
  wr_block_rename_in_phis(site, exit->label->result);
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

// Appends a copy with fresh ids, and returns the id of that.
static uint32_t copy_function(wr_editor *editor, const wr_function *function) {
  wr_module *module = editor->module;
  wr_instructions copies = {0};
  wr_map fresh_ids = {0};
  for (wr_instruction *each = function->definition; each != function->end->next;
       each = each->next) {
    wr_instruction *copy = wr_instruction_copy(module, each);
    if (each->result) {
      copy->result = wr_module_fresh_id(module);
      wr_map_insert(editor->arena, &fresh_ids, each->result)->number = copy->result;
    }
    WR_PUSH(editor->arena, &copies, copy);
  }
  WR_FOREACH(copy, &copies) {
    WR_FOREACH_ID_OPERAND(operand, module, *copy) {
      const wr_map_value *fresh = wr_map_find(&fresh_ids, *operand->words);
      if (fresh) *operand->words = (uint32_t)fresh->number;
    }
    wr_module_insert(module, NULL, *copy);
  }
  return copies.items[0]->result;
}

static bool can_inline(const wr_function *callee, const wr_block *site) {
  return callee && site && callee != site->function && callee->blocks.count && callee->end;
}

// The last call gets the function itself, so that its ids and decorations stay.
static void inline_all(wr_editor *editor, uint32_t id, wr_instructions calls) {
  for (size_t i = 0; i < calls.count; i++) {
    wr_instruction *call = calls.items[i];
    wr_cfg cfg = wr_cfg_build(editor->arena, editor->module);
    const wr_function *callee = wr_cfg_function(&cfg, id);
    if (!can_inline(callee, wr_cfg_block(&cfg, call->result))) return;
    if (i + 1 < calls.count) {
      uint32_t copy = copy_function(editor, callee);
      cfg = wr_cfg_build(editor->arena, editor->module);
      callee = wr_cfg_function(&cfg, copy);
    }
    const wr_block *site = wr_cfg_block(&cfg, call->result);
    if (can_inline(callee, site)) inline_call(editor, call, site, callee);
  }
}

static wr_instructions calls_of(const wr_editor *editor, wr_instructions all, uint32_t id) {
  wr_instructions calls = {0};
  WR_FOREACH(call, &all) {
    if (wr_instruction_operand(*call, 0) == id) WR_PUSH(editor->arena, &calls, *call);
  }
  return calls;
}

void wr_pass_inline_calls(wr_editor *editor) {
  wr_instructions all = {0};
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (each->opcode == SpvOpFunctionCall) WR_PUSH(editor->arena, &all, each);
  }
  WR_FOREACH(function, &editor->cfg.functions) {
    uint32_t id = (*function)->definition->result;
    wr_instructions calls = calls_of(editor, all, id);
    if (!calls.count || calls.count > MOST_CALLS ||
        !can_inline(*function, wr_cfg_block(&editor->cfg, calls.items[0]->result)) ||
        !wr_editor_take(editor, calls.items[0], (uint32_t)calls.count))
      continue;
    inline_all(editor, id, calls);
    return;
  }
}
