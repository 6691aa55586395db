// Modules for the validator, the binary parser and the disassembler.
#include "core/base/text.h"
#include "mutators/spirv/generator/generator.h"
#include "mutators/spirv/mutations/mutations.h"
#include "mutators/tasks/grammar_walk.h"
#include "mutators/tasks/tasks.h"

static void move_instruction(wr_module *module, wr_random *random) {
  wr_instruction *moved = wr_grammar_pick_instruction(module, random);
  if (!moved) return;
  wr_instruction_remove(moved);
  wr_module_insert(module, wr_grammar_pick_instruction(module, random), moved);
}

static void remove_instruction(wr_module *module, wr_random *random) {
  wr_instruction *removed = wr_grammar_pick_instruction(module, random);
  if (removed) wr_instruction_remove(removed);
}

static void repeat_instruction(wr_module *module, wr_random *random) {
  wr_instruction *original = wr_grammar_pick_instruction(module, random);
  if (!original) return;
  wr_instruction *copy = wr_instruction_copy(module, original);
  if (copy->result && wr_random_percent(random, 90)) copy->result = wr_module_fresh_id(module);
  wr_module_insert(module, original, copy);
}

// Opcodes that are neighbours in the grammar mostly take the same operands.
static void shift_opcode(wr_module *module, wr_random *random) {
  wr_instruction *changed = wr_grammar_pick_instruction(module, random);
  if (!changed) return;
  int32_t step = wr_random_between(random, -4, 4);
  const wr_opcode_info *old = wr_opcode_find(changed->opcode);
  const wr_opcode_info *new = wr_opcode_find(changed->opcode + (uint32_t)step);
  if (changed->opcode == SpvOpExtInst && changed->operand_count > 1)
    changed->operands[1] += (uint32_t)step;
  else if (old && new && old->has_type == new->has_type && old->has_result == new->has_result)
    changed->opcode = new->opcode;
}

// Branches that ignore the structure, for the rules of control flow.
static void retarget_branch(wr_module *module, wr_random *random) {
  wr_words labels = {0};
  WR_VECTOR(uint32_t *) targets = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpLabel) WR_PUSH(module->arena, &labels, each->result);
    if (wr_opcode_class_of(each->opcode) != WR_CLASS_CONTROL_FLOW) continue;
    for (uint32_t i = 0; i < each->operand_count; i++) {
      if (wr_module_opcode_of(module, each->operands[i]) == SpvOpLabel)
        WR_PUSH(module->arena, &targets, &each->operands[i]);
    }
  }
  if (!targets.count || !labels.count) return;
  uint32_t *target = targets.items[wr_random_below(random, targets.count)];
  *target = labels.items[wr_random_below(random, labels.count)];
}

static void change_version(wr_module *module, wr_random *random) {
  module->version = WR_SPIRV_VERSION(1, wr_random_below(random, 7));
}

static void mutate_validly(wr_module *module, wr_random *random) {
  wr_mutate_module(module, random);
}

static void edit_module(wr_module *module, wr_random *random) {
  static void (*const EDITS[])(wr_module *, wr_random *) = {wr_grammar_add_instruction,
                                                            wr_grammar_redraw_operand,
                                                            shift_opcode,
                                                            move_instruction,
                                                            remove_instruction,
                                                            repeat_instruction,
                                                            retarget_branch,
                                                            change_version,
                                                            mutate_validly};
  static const uint32_t WEIGHTS[WR_COUNT_OF(EDITS)] = {30, 35, 8, 5, 5, 4, 4, 1, 8};
  EDITS[wr_random_weighted(random, WEIGHTS, WR_COUNT_OF(EDITS))](module, random);
}

// The flags are those of core/toolchain/options.c, which this library must not link.
static void choose_options(const wr_task_context *context, wr_case *test_case) {
  static const char VALIDATOR[] =
      "--before-hlsl-legalization --relax-logical-pointer --relax-struct-store "
      "--relax-block-layout --scalar-block-layout --workgroup-scalar-block-layout "
      "--skip-block-layout --uniform-buffer-standard-layout --allow-localsizeid";
  static const char DISASSEMBLER[] = "--raw-id --no-indent --no-header --offsets --comment "
                                     "--nested-indent --reorder-blocks --preserve-numeric-ids";
  if (test_case->task != WR_TASK(VALIDATE) && test_case->task != WR_TASK(DISASSEMBLE)) return;
  bool validates = test_case->task == WR_TASK(VALIDATE);
  wr_strings all = wr_string_split(context->arena, validates ? VALIDATOR : DISASSEMBLER, " ");
  wr_strings chosen = {0};
  WR_FOREACH(flag, &all) {
    if (wr_random_percent(context->random, validates ? 8 : 35))
      WR_PUSH(context->arena, &chosen, *flag);
  }
  wr_case_set_options(test_case, chosen);
}

void wr_generate_nearly_valid(const wr_task_context *context, wr_case *test_case) {
  wr_random *random = context->random;
  wr_module *module;
  if (wr_random_percent(random, 25)) {
    const wr_case *rich = wr_generate_spirv_case(context->arena, random, context->settings);
    test_case->target_env = rich->target_env;
    module = wr_module_parse(context->arena, wr_case_words(rich), NULL);
    if (wr_random_percent(random, 70)) edit_module(module, random);
  } else {
    const char *target_env;
    module = wr_grammar_skeleton(context->arena, random, &target_env);
    test_case->target_env = wr_arena_string(context->arena, target_env);
    // The validator stops at the first fault, so more would seldom be looked at.
    do wr_grammar_add_instruction(module, random);
    while (wr_random_percent(random, 25));
  }
  wr_case_set_words(test_case, wr_module_write(context->arena, module));
  choose_options(context, test_case);
}

static void damage_words(const wr_task_context *context, wr_case *test_case) {
  static const uint32_t EDGES[] = {0,        1,        0xffff,    0x10000,
                                   0x3fffff, 0x400000, INT32_MAX, UINT32_MAX};
  wr_random *random = context->random;
  wr_words words = wr_words_from_bytes(context->arena, wr_case_shader(test_case));
  if (!words.count) WR_PUSH(context->arena, &words, SpvMagicNumber);
  size_t index = wr_random_below(random, words.count);
  uint32_t *word = &words.items[index];
  switch (wr_random_below(random, 12)) {
  case 0: words.count = index; break;
  case 1: WR_REMOVE_AT(&words, index); break;
  case 2: WR_INSERT_AT(context->arena, &words, index, WR_RANDOM_PICK(random, EDGES)); break;
  case 3:
    WR_FOREACH(each, &words) *each = __builtin_bswap32(*each);
    break;
  case 4:
  case 5: *word += (uint32_t)wr_random_between(random, -2, 2) << SpvWordCountShift; break;
  case 6:
  case 7: *word = WR_RANDOM_PICK(random, EDGES); break;
  case 8: *word += (uint32_t)wr_random_between(random, -3, 3); break;
  default: *word ^= 1U << wr_random_below(random, 32);
  }
  wr_case_set_words(test_case, words);
}

void wr_mutate_nearly_valid(const wr_task_context *context, wr_case *test_case) {
  wr_module *module = wr_module_parse(context->arena, wr_case_words(test_case), NULL);
  if (!module || !module->bound || wr_random_percent(context->random, 3)) {
    damage_words(context, test_case);
    return;
  }
  if (wr_random_percent(context->random, 15)) choose_options(context, test_case);
  edit_module(module, context->random);
  wr_case_set_words(test_case, wr_module_write(context->arena, module));
}

void wr_generate_malformed(const wr_task_context *context, wr_case *test_case) {
  wr_generate_nearly_valid(context, test_case);
  if (wr_random_percent(context->random, 50)) damage_words(context, test_case);
}

void wr_mutate_malformed(const wr_task_context *context, wr_case *test_case) {
  (wr_random_percent(context->random, 50) ? damage_words : wr_mutate_nearly_valid)(context,
                                                                                   test_case);
}
