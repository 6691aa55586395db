// Compares what two modules offer to a linker.
#include "core/base/text.h"
#include "core/refinement/interface/interface.h"

// A group that is left without targets exports nothing.
static bool has_target(const wr_module *module, uint32_t id) {
  if (wr_module_opcode_of(module, id) != SpvOpDecorationGroup) return true;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpGroupDecorate && each->operand_count > 1 &&
        wr_instruction_operand(each, 0) == id)
      return true;
  }
  return false;
}

// LinkOnceODR is left out: every module that needs such a definition has its own.
static wr_strings exports_of(wr_arena *arena, const wr_module *module) {
  wr_strings names = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) break;
    if (each->opcode == SpvOpDecorate &&
        wr_instruction_operand(each, 1) == SpvDecorationLinkageAttributes &&
        wr_instruction_operand(each, each->operand_count - 1) == SpvLinkageTypeExport &&
        has_target(module, wr_instruction_operand(each, 0)))
      WR_PUSH(arena, &names, wr_instruction_string(each, 2));
  }
  return names;
}

const char *wr_lost_export(wr_arena *arena, const wr_module *before, const wr_module *after) {
  wr_strings old = exports_of(arena, before), kept = exports_of(arena, after);
  WR_FOREACH(name, &old) {
    if (!wr_strings_contain(kept, *name)) return *name;
  }
  return NULL;
}
