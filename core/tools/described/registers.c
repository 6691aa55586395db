#include "core/tools/described/registers.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/map.h"
#include "core/base/text.h"

static bool read_register(const char *name, uint64_t *number) {
  size_t letters = wr_string_starts_with(name, "cb") ? 2 : *name && strchr("uts", *name);
  if (!letters || !isdigit((unsigned char)name[letters])) return false;
  *number = strtoul(name + letters, NULL, 10);
  return true;
}

wr_words wr_bind_at_registers(wr_arena *arena, wr_words words) {
  wr_module *module = wr_module_parse(arena, words, NULL);
  if (!module) return words;
  wr_map registers = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    uint32_t target = wr_instruction_operand(each, 0);
    uint64_t number;
    if (each->opcode == SpvOpName && read_register(wr_instruction_string(each, 1), &number))
      wr_map_insert(arena, &registers, target)->number = number;
    if (each->opcode != SpvOpDecorate || each->operand_count != 3 ||
        each->operands[1] != SpvDecorationBinding)
      continue;
    const wr_map_value *known = wr_map_find(&registers, target);
    if (known) each->operands[2] = (uint32_t)known->number;
  }
  return wr_module_write(arena, module);
}
