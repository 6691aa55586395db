#include "core/oracle/signature.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "core/passes/passes.h"
#include "core/spirv/uses.h"

enum { MOST_MARKS = 4 };

// Any change drags these along, so they say nothing about the fault.
static bool is_plumbing(uint32_t opcode) {
  wr_opcode_class class = wr_opcode_class_of(opcode);
  return class == WR_CLASS_DEBUG || class == WR_CLASS_ANNOTATION ||
         class == WR_CLASS_MODE_SETTING || class == WR_CLASS_TYPE_DECLARATION ||
         opcode == SpvOpConstant || opcode == SpvOpLabel || opcode == SpvOpBranch ||
         opcode == SpvOpAccessChain || opcode == SpvOpStore;
}

// A pass may leave what it replaced in place, unused.
static bool survives(const wr_instruction *instruction, const wr_module *after,
                     const wr_uses *old_uses, const wr_uses *new_uses) {
  if (wr_uses_any(old_uses, instruction->result) && !wr_uses_any(new_uses, instruction->result))
    return false;
  const wr_instruction *same = wr_module_definition(after, instruction->result);
  return same && same->opcode == instruction->opcode &&
         wr_words_equal(wr_instruction_operands(same), wr_instruction_operands(instruction));
}

static int compare_names(const void *first, const void *second) {
  return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static wr_strings changed_opcodes(wr_arena *arena, const wr_verdict *verdict) {
  const wr_module *before = wr_module_parse(arena, wr_field_words(verdict->before), NULL);
  const wr_module *after = wr_module_parse(arena, wr_field_words(verdict->after), NULL);
  wr_strings names = {0};
  if (!before || !after) return names;
  wr_uses old_uses = wr_uses_collect(arena, before), new_uses = wr_uses_collect(arena, after);
  WR_FOREACH_INSTRUCTION(instruction, before) {
    if (!instruction->result || is_plumbing(instruction->opcode) ||
        survives(instruction, after, &old_uses, &new_uses))
      continue;
    const wr_opcode_info *extended = wr_instruction_extended_info(before, instruction, NULL);
    const char *name = extended ? extended->name : wr_opcode_name(instruction->opcode);
    if (!wr_strings_contain(names, name)) WR_PUSH(arena, &names, name);
  }
  return names;
}

const char *wr_signature_of(wr_arena *arena, const wr_case *reduced, const wr_verdict *verdict) {
  wr_strings marks = {0};
  bool blames_front_end = reduced->language == WR_LANGUAGE(HLSL) && !verdict->before.len;
  if (verdict->kind == WR_KIND(MISCOMPILE) || verdict->kind == WR_KIND(REJECTS_VALID))
    marks = blames_front_end ? wr_hlsl_telling_features(arena, wr_hlsl_load(arena, reduced))
                             : changed_opcodes(arena, verdict);
  if (marks.count) qsort(marks.items, marks.count, sizeof *marks.items, compare_names);
  marks.count = WR_MIN(marks.count, MOST_MARKS);
  return marks.count
             ? wr_arena_format(arena, "%s | %s", verdict->key, wr_strings_join(arena, marks, " "))
             : verdict->key;
}

static bool share_code(const char *first_flag, const char *second_flag) {
  const wr_pass *first = wr_pass_find(first_flag), *second = wr_pass_find(second_flag);
  if (!first || !second) return false;
  return (first->terms & second->terms & WR_TERMS_FOLDS) ||
         (first->class_name && second->class_name &&
          !strcmp(first->class_name, second->class_name));
}

bool wr_signatures_are_relatives(const char *first, const char *second) {
  WR_SCOPED_ARENA(arena);
  wr_strings one = wr_string_split(&arena, first, "|"),
             other = wr_string_split(&arena, second, "|");
  if (one.count < 3 || one.count != other.count) return false;
  for (size_t i = 0; i < one.count; i++) {
    if (!strcmp(one.items[i], other.items[i]) == (i == 1)) return false;
  }
  // Two frames name a place in the source, whichever pass got there.
  if (wr_string_starts_with(first, "crash ") && strstr(one.items[2], " < ")) return true;
  return share_code(wr_strings_join(&arena, wr_string_split(&arena, one.items[1], " "), " "),
                    wr_strings_join(&arena, wr_string_split(&arena, other.items[1], " "), " "));
}
