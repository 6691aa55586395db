#include "mutators/afl/trim.h"

#include "core/base/text.h"
#include "core/spirv/uses.h"
#include "mutators/spirv/mutations/mutator.h"

enum { FIRST_PASS, DEBUG_NAMES, UNUSED_VALUES, FIRST_SHARE, SHARES = WR_TRIM_STEPS - FIRST_SHARE };

static bool is_in_share(size_t index, size_t count, int step) {
  return index * SHARES / count == (size_t)(step - FIRST_SHARE);
}

static bool may_go_when_unused(const wr_module *module, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  // A composite constant may be the workgroup size.
  return opcode == SpvOpConstant || opcode == SpvOpConstantNull || opcode == SpvOpUndef ||
         opcode == SpvOpLoad || opcode == SpvOpAccessChain || opcode == SpvOpVariable ||
         (wr_opcode_is_type(opcode) && instruction->result) || wr_is_pure(module, instruction);
}

// Backwards, so that a chain of them goes in one sweep.
static void remove_unused(wr_module *module) {
  wr_uses uses = wr_uses_collect(module->arena, module);
  for (wr_instruction *each = module->last; each; each = each->previous) {
    if (each->module && may_go_when_unused(module, each) && !wr_uses_any(&uses, each->result))
      wr_uses_remove_definition(&uses, each);
  }
}

static void trim_module(wr_module *module, int step) {
  size_t index = 0, count = module->instruction_count;
  WR_FOREACH_INSTRUCTION(each, module) {
    bool is_name = wr_section_of(each->opcode) == WR_SECTION_NAMES || each->opcode == SpvOpLine;
    bool in_share = step >= FIRST_SHARE && is_in_share(index++, count, step);
    if (step == DEBUG_NAMES ? is_name : in_share && each->opcode == SpvOpStore)
      wr_instruction_remove(each);
  }
  if (step == UNUSED_VALUES || module->instruction_count < count) remove_unused(module);
}

static void trim_lines(wr_arena *arena, wr_case *test_case, int step) {
  wr_strings lines =
      wr_string_split(arena, wr_string_from_bytes(arena, wr_case_shader(test_case)), "\n");
  wr_strings kept = {0};
  for (size_t i = 0; i < lines.count; i++) {
    if (!is_in_share(i, lines.count, step)) WR_PUSH(arena, &kept, lines.items[i]);
  }
  wr_case_set_shader(test_case, wr_string_as_bytes(wr_strings_join(arena, kept, "\n")));
}

wr_case *wr_trim_case(wr_arena *arena, const wr_case *original, int step) {
  wr_case *trimmed = wr_case_clone(arena, original);
  if (step == FIRST_PASS) {
    if (trimmed->n_passes < 2) return NULL;
    wr_strings passes = wr_case_passes(trimmed);
    WR_REMOVE_AT(&passes, 0);
    wr_case_set_passes(trimmed, passes);
  } else if (trimmed->language == WR_LANGUAGE(SPIRV)) {
    wr_module *module = wr_module_parse(arena, wr_case_words(trimmed), NULL);
    if (!module || !wr_module_is_well_formed(module)) return NULL;
    trim_module(module, step);
    wr_case_set_words(trimmed, wr_module_write(arena, module));
  } else if (trimmed->language == WR_LANGUAGE(SPIRV_ASSEMBLY) && step >= FIRST_SHARE) {
    trim_lines(arena, trimmed, step);
  }
  return wr_case_encode(arena, trimmed).size < wr_case_encode(arena, original).size ? trimmed
                                                                                    : NULL;
}
