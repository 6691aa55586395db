#include "reducer/spirv/composites.h"

#include "core/base/hash.h"

typedef struct {
  uint32_t opcode;
  uint32_t base, first_index; // Positions among the operands.
  bool by_pointer;
} indexer;

static const indexer indexers[] = {
    {SpvOpAccessChain, 0, 1, true},       {SpvOpInBoundsAccessChain, 0, 1, true},
    {SpvOpPtrAccessChain, 0, 2, true},    {SpvOpInBoundsPtrAccessChain, 0, 2, true},
    {SpvOpCompositeExtract, 0, 1, false}, {SpvOpCompositeInsert, 1, 2, false},
};

static uint32_t index_value(const wr_module *module, const indexer *how, uint32_t word) {
  uint64_t bits = word;
  return !how->by_pointer || wr_constant_bits(module, word, &bits) ? (uint32_t)bits : UINT32_MAX;
}

static void rewrite_path(wr_editor *editor, wr_instruction *user, const indexer *how, uint32_t type,
                         wr_index_rule *rule, uint32_t element, wr_words *emptied) {
  wr_module *module = editor->module;
  uint32_t current = wr_type_of(module, wr_instruction_operand(user, how->base));
  if (how->by_pointer) current = wr_type_pointee(module, current);
  for (uint32_t i = how->first_index; i < user->operand_count; i++) {
    uint32_t word = user->operands[i], old = index_value(module, how, word), index = old;
    wr_index_fate fate = current == type ? rule(&index, element) : WR_INDEX_KEEP;
    current = wr_type_element(module, current, old);
    if (index != old)
      user->operands[i] =
          how->by_pointer ? wr_builder_constant(&editor->builder, wr_type_of(module, word), index)
                          : index;
    if (fate == WR_INDEX_KEEP) continue;
    if (fate == WR_INDEX_DROP) wr_instruction_splice(module, user, i--, 1, WR_NO_WORDS);
    if (fate == WR_INDEX_DROP && user->operand_count > how->first_index) continue;
    // An insertion into a part that is gone leaves the composite as it was.
    uint32_t same = fate == WR_INDEX_DROP ? user->operands[0] : how->base ? user->operands[1] : 0;
    WR_APPEND(editor->arena, emptied, WR_WORDS(user->result, same).items, 2);
    return;
  }
}

void wr_rewrite_indices(wr_editor *editor, uint32_t type, wr_index_rule *rule, uint32_t element) {
  // These go only at the end, because later paths start from their types.
  wr_words emptied = {0};
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    for (const indexer *how = indexers; how < indexers + WR_COUNT_OF(indexers); how++) {
      if (each->opcode == how->opcode)
        rewrite_path(editor, each, how, type, rule, element, &emptied);
    }
  }
  for (size_t i = 0; i < emptied.count; i += 2) {
    wr_instruction *user = wr_module_definition(editor->module, emptied.items[i]);
    if (user && emptied.items[i + 1]) wr_editor_replace(editor, user, emptied.items[i + 1]);
    if (user) wr_instruction_remove(user);
  }
}

bool wr_builds_composite(const wr_instruction *instruction, uint32_t type) {
  uint32_t opcode = instruction->opcode;
  return instruction->type == type &&
         (opcode == SpvOpCompositeConstruct || opcode == SpvOpConstantComposite ||
          opcode == SpvOpSpecConstantComposite);
}

static uint64_t resolve_and_hash(const wr_editor *editor, wr_instruction *global) {
  global->type = wr_editor_resolve(editor, global->type);
  WR_FOREACH_ID_OPERAND(operand, editor->module, global)
    *operand->words = wr_editor_resolve(editor, *operand->words);
  return wr_hash_combine(wr_hash_bytes(wr_words_as_bytes(wr_instruction_operands(global))),
                         (uint64_t)global->opcode << 32 | global->type);
}

static bool must_be_unique(uint32_t opcode) {
  return wr_opcode_is_type(opcode) && opcode != SpvOpTypeStruct && opcode != SpvOpTypeArray &&
         opcode != SpvOpTypeRuntimeArray;
}

void wr_merge_equal_globals(wr_editor *editor, bool asks_chooser) {
  wr_map first_by_content = {0};
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (each->opcode == SpvOpFunction) return;
    if (!each->result || each->opcode == SpvOpVariable) continue;
    wr_map_value *first =
        wr_map_insert(editor->arena, &first_by_content, resolve_and_hash(editor, each));
    if (!first->number)
      first->number = each->result;
    else if (asks_chooser ? wr_editor_take(editor, each, 0) : must_be_unique(each->opcode))
      wr_editor_replace(editor, each, (uint32_t)first->number);
  }
}

static bool only_changes_type(uint32_t opcode) {
  return opcode == SpvOpBitcast || opcode == SpvOpUConvert || opcode == SpvOpSConvert ||
         opcode == SpvOpFConvert || opcode == SpvOpCopyLogical;
}

void wr_replace_type(wr_editor *editor, wr_instruction *type, uint32_t replacement) {
  wr_module *module = editor->module;
  wr_instruction *other = wr_module_definition(module, replacement);
  // A scalar type needs nothing before it, so it can move up to where the old one's users begin.
  for (wr_instruction *each = type; each && wr_type_is_scalar(module, replacement);
       each = each->next) {
    if (each != other) continue;
    wr_instruction_remove(other);
    wr_module_insert(module, type, other);
    break;
  }
  wr_editor_replace(editor, type, replacement);
  wr_merge_equal_globals(editor, false);
  WR_FOREACH_INSTRUCTION(each, module) each->type = wr_editor_resolve(editor, each->type);
  WR_FOREACH_INSTRUCTION(each, module) {
    uint32_t source = wr_editor_resolve(editor, wr_instruction_operand(each, 0));
    if (only_changes_type(each->opcode) && wr_type_of(module, source) == each->type)
      wr_editor_replace(editor, each, source);
  }
}
