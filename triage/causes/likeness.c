#include "triage/causes/likeness.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/spirv/operands.h"

typedef WR_VECTOR(uint64_t) traits;

static void add_module_traits(wr_arena *arena, const wr_module *module, traits *found) {
  WR_FOREACH_INSTRUCTION(each, module) {
    uint64_t own = wr_hash_number(each->opcode);
    WR_PUSH(arena, found, own);
    WR_PUSH(arena, found, wr_hash_combine(own, wr_module_opcode_of(module, each->type)));
    if (each->previous) WR_PUSH(arena, found, wr_hash_combine(~own, each->previous->opcode));
    if (each->opcode == SpvOpDecorate || each->opcode == SpvOpExtInst)
      WR_PUSH(arena, found, wr_hash_combine(own + 1, wr_instruction_operand(each, 1)));
    WR_FOREACH_ID_OPERAND(operand, module, each)
      WR_PUSH(arena, found, wr_hash_combine(own + 2, wr_module_opcode_of(module, *operand->words)));
  }
}

static traits traits_of(wr_arena *arena, const wr_case *test_case) {
  traits found = {0};
  if (test_case->language == WR_LANGUAGE(SPIRV)) {
    const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
    if (module) add_module_traits(arena, module, &found);
    return found;
  }
  wr_strings words = wr_string_split(arena, wr_string_from_bytes(arena, wr_case_shader(test_case)),
                                     " \t\n(){}[]<>,;.");
  WR_FOREACH(word, &words) WR_PUSH(arena, &found, wr_hash_string(*word));
  return found;
}

double wr_likeness(const wr_case *first, const wr_case *second) {
  WR_SCOPED_ARENA(arena);
  traits ones = traits_of(&arena, first), others = traits_of(&arena, second);
  wr_map unmatched = {0};
  size_t shared = 0;
  WR_FOREACH(trait, &ones) wr_map_insert(&arena, &unmatched, *trait)->number++;
  WR_FOREACH(trait, &others) {
    wr_map_value *count = wr_map_find(&unmatched, *trait);
    if (!count || !count->number) continue;
    count->number--;
    shared++;
  }
  return shared ? (double)shared / (double)(ones.count + others.count - shared) : 0;
}
