// Drops in one cut all effects but those that the verdict points to: the write of the wrong word,
// or else the effects that depend on an instruction which the pass rewrote. What they need stays.
#include "core/case/message.h"
#include "reducer/spirv/liveness.h"
#include "reducer/spirv/passes.h"

static const wr_instruction *instruction_at(const wr_module *module, uint32_t position) {
  const wr_instruction *each = position ? module->first : NULL;
  while (each && --position) each = each->next;
  return each;
}

static bool is_rewritten(const wr_module *after, const wr_instruction *instruction) {
  const wr_instruction *now = wr_module_definition(after, instruction->result);
  return !now || now->opcode != instruction->opcode ||
         !wr_words_equal(wr_instruction_operands(now), wr_instruction_operands(instruction));
}

static bool uses_any(const wr_module *module, const wr_instruction *instruction, wr_id_set ids) {
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    if (wr_id_set_has(ids, *operand->words)) return true;
  }
  return false;
}

static wr_id_set affected_by_rewrite(wr_editor *editor, const wr_module *after) {
  wr_id_set affected = wr_id_set_create(editor->arena, editor->module);
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    WR_FOREACH_IN_BLOCK(each, block) {
      uint32_t id = each->result ? each->result : wr_stored_local(editor->module, each);
      if (id && id < affected.limit)
        affected.flags[id] |=
            (each->result && is_rewritten(after, each)) || uses_any(editor->module, each, affected);
    }
  }
  return affected;
}

// Calls and stores to local variables are left to the sweep, which knows whether they are needed.
static bool is_outward_effect(const wr_module *module, const wr_instruction *instruction) {
  return wr_has_effect(module, instruction) && instruction->opcode != SpvOpFunctionCall &&
         !wr_stored_local(module, instruction);
}

void wr_pass_slice(wr_editor *editor) {
  const wr_verdict *verdict = editor->verdict;
  const wr_module *module = editor->module;
  if (!verdict || !verdict->before.len ||
      !wr_words_equal(wr_field_words(verdict->reference.len ? verdict->reference : verdict->before),
                      wr_module_write(editor->arena, module)))
    return;
  const wr_instruction *writer =
      instruction_at(module, verdict->witness ? verdict->witness->writer : 0);
  const wr_module *after = wr_module_parse(editor->arena, wr_field_words(verdict->after), NULL);
  if ((!writer && !after) || !wr_chooser_take_keyed(editor->chooser, 1)) return;
  wr_id_set affected = writer ? (wr_id_set){0} : affected_by_rewrite(editor, after);
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    WR_FOREACH_IN_BLOCK(each, block) {
      if (each != writer && is_outward_effect(module, each) && !uses_any(module, each, affected))
        wr_instruction_remove(each);
    }
  }
}
